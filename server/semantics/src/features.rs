//! What a module declares that it uses.

use rustc_hash::FxHashSet;
use spvasm_grammar::{AddressingModel, Capability, Decoration, MemoryModel, Op};

use crate::db::Db;
use crate::db::inputs::ModuleId;
use crate::module::Module;

/// A module's capabilities, extensions and models.
#[derive(Debug, PartialEq, Eq)]
pub struct Features {
    /// The declared capabilities, and those that they declare implicitly.
    pub capabilities: FxHashSet<Capability>,
    /// The declared extensions.
    pub extensions: FxHashSet<String>,
    /// Whether a shader may declare some 8- or 16-bit type that it may not compute with.
    pub has_storage_only_types: bool,
    /// Whether anything is decorated `NoSignedWrap` or `NoUnsignedWrap`.
    pub forbids_wrapping: bool,
    /// From the first `OpMemoryModel`.
    pub addressing: Option<AddressingModel>,
    /// From the first `OpMemoryModel`.
    pub memory: Option<MemoryModel>,
    /// Whether one of these declarations has a syntax error, so that what seems missing may only be
    /// misspelt.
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
    let mut is_incomplete = false;

    let mut capabilities = FxHashSet::default();
    for inst in module.all(Op::Capability).iter().chain(module.all(Op::ConditionalCapabilityINTEL))
    {
        is_incomplete |= !inst.is_whole();
        if let Some((_, capability)) = inst.find::<Capability>() {
            capabilities.extend(module.grammar().implied(capability));
        }
    }
    let mut extensions = FxHashSet::default();
    for inst in module.all(Op::Extension).iter().chain(module.all(Op::ConditionalExtensionINTEL)) {
        is_incomplete |= !inst.is_whole();
        if let Some(name) = inst.operands().next_back().and_then(|last| last.string()) {
            extensions.insert(name.to_owned());
        }
    }
    let memory_model = module.all(Op::MemoryModel).first();
    let is_used = |decoration: Decoration| !module.decorating(decoration).is_empty();
    Features {
        forbids_wrapping: is_used(Decoration::NoSignedWrap) || is_used(Decoration::NoUnsignedWrap),
        has_storage_only_types: has_storage_only_types(&capabilities, &extensions),
        capabilities,
        extensions,
        addressing: memory_model.and_then(|inst| inst.find()).map(|(_, model)| model),
        memory: memory_model.and_then(|inst| inst.find()).map(|(_, model)| model),
        is_incomplete,
    }
}

fn has_storage_only_types(
    capabilities: &FxHashSet<Capability>,
    extensions: &FxHashSet<String>,
) -> bool {
    let has = |capability: Capability| capabilities.contains(&capability);
    let stores_8 = Features::STORAGE_8.iter().copied().any(has);
    let stores_16 = Features::STORAGE_16.iter().copied().any(has)
        || has(Capability::Float16Buffer)
        || extensions.iter().any(|name| name.starts_with("SPV_AMD_gpu_shader_half_float"));
    let computes_8 = has(Capability::Int8);
    let computes_16 = has(Capability::Int16) && has(Capability::Float16);
    has(Capability::Shader) && ((stores_8 && !computes_8) || (stores_16 && !computes_16))
}

impl<'a> Module<'a> {
    /// Its capabilities, extensions and models.
    pub fn features(self) -> &'a Features {
        features(self.db, self.id())
    }
}
