//! What a module declares that it uses.

use rustc_hash::FxHashSet;
use spvasm_grammar::{AddressingModel, Capability, MemoryModel, Op};

use crate::{Db, Inst, Module, ModuleId};

/// A module's capabilities, extensions and models.
#[derive(Debug, PartialEq, Eq)]
pub struct Features {
    /// The declared capabilities, and those that they declare implicitly.
    pub capabilities: FxHashSet<Capability>,
    /// The declared extensions.
    pub extensions: FxHashSet<String>,
    /// Whether a shader may declare some 8- or 16-bit type that it may not compute with.
    pub has_storage_only_types: bool,
    /// From the first `OpMemoryModel`.
    pub addressing: Option<AddressingModel>,
    /// From the first `OpMemoryModel`.
    pub memory: Option<MemoryModel>,
    /// Whether one of these declarations has a syntax error, so that what seems missing may only be misspelt.
    pub is_incomplete: bool,
}

impl Features {
    /// The capabilities that allow 8-bit integers in memory alone.
    pub const STORAGE_8: &[Capability] = &[
        Capability::StorageBuffer8BitAccess,
        Capability::StoragePushConstant8,
        Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
    ];

    /// The capabilities that allow 16-bit integers and floats in memory alone.
    pub const STORAGE_16: &[Capability] = &[
        Capability::StorageBuffer16BitAccess,
        Capability::StoragePushConstant16,
        Capability::StorageInputOutput16,
        Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
    ];
}

#[salsa::tracked]
fn features(db: &dyn Db, id: ModuleId) -> Features {
    let module = Module::new(db, id);
    let both = |plain: Op, conditional: Op| module.all(plain).iter().chain(module.all(conditional));
    let declared = both(Op::Capability, Op::ConditionalCapabilityINTEL);
    let extensions = both(Op::Extension, Op::ConditionalExtensionINTEL);
    let is_incomplete = declared.clone().chain(extensions.clone()).any(|inst| !inst.is_whole());
    let declared = declared.filter_map(Inst::find).map(|(_, capability)| capability);
    let capabilities: FxHashSet<_> =
        declared.flat_map(|capability| module.grammar().implied(capability)).collect();
    let model = module.all(Op::MemoryModel).first();
    let extensions: FxHashSet<String> = extensions
        .filter_map(|inst| Some(inst.operands().next_back()?.string()?.to_owned()))
        .collect();
    let has = |capability: &Capability| capabilities.contains(capability);
    let stores_8 = Features::STORAGE_8.iter().any(has);
    let stores_16 = Features::STORAGE_16.iter().chain([&Capability::Float16Buffer]).any(has)
        || extensions.iter().any(|name| name.starts_with("SPV_AMD_gpu_shader_half_float"));
    let has_storage_only_types = has(&Capability::Shader)
        && (stores_8 && !has(&Capability::Int8)
            || stores_16 && ![Capability::Int16, Capability::Float16].iter().all(has));
    Features {
        capabilities,
        extensions,
        has_storage_only_types,
        addressing: model.and_then(|inst| Some(inst.find()?.1)),
        memory: model.and_then(|inst| Some(inst.find()?.1)),
        is_incomplete,
    }
}

impl<'a> Module<'a> {
    /// Its capabilities, extensions and models.
    pub fn features(self) -> &'a Features {
        features(self.db, self.id())
    }
}
