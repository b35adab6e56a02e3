//! What the memory model needs to know of each access, and which memory must be checked for races.

use spvasm_grammar::{Kind, MemoryModel, MemorySemantics, Scope, StorageClass};
use spvasm_semantics::Id;

use super::compiler::{Compiler, SharedUse};
use crate::program::{AccessId, AccessKind, Action, MemoryClass, Reach};

/// Memory is never checked in places wider than this, except for an image's texels.
pub const WIDEST_GRANULE: usize = 4;

/// How an access takes part in the memory model.
#[derive(Clone, Copy, Default)]
pub struct Sharing {
    pub writes: bool,
    pub atomic: Option<Reach>,
    pub is_non_private: bool,
    /// The scope of its own availability or visibility operation.
    pub coherence: Reach,
    pub polls: bool,
    pub commutes_as: Option<u8>,
}

/// The memory that other invocations can reach through a pointer of a storage class.
pub fn classes_of(class: StorageClass) -> &'static [MemoryClass] {
    match class {
        StorageClass::Function
        | StorageClass::Private
        | StorageClass::Input
        | StorageClass::Output
        | StorageClass::PushConstant
        | StorageClass::UniformConstant => &[],
        StorageClass::Workgroup => &[MemoryClass::Workgroup],
        StorageClass::Image => &[MemoryClass::Image],
        StorageClass::Generic => &[MemoryClass::Buffer, MemoryClass::Workgroup],
        _ => &[MemoryClass::Buffer],
    }
}

impl Compiler<'_> {
    /// The scope that an id gives. One that is not a constant counts as the widest.
    pub fn scope(&mut self, id: Id) -> Reach {
        match self.types.constant(id).map(|scope| Scope(scope as u32)) {
            Some(Scope::Invocation) => Reach::Invocation,
            Some(Scope::Subgroup) => Reach::Subgroup,
            Some(Scope::Workgroup) => Reach::Workgroup,
            _ => Reach::Device,
        }
    }

    /// Registers an access of the next step, unless no other invocation can reach its memory.
    pub fn share(
        &mut self,
        root: Option<Id>,
        classes: &'static [MemoryClass],
        granule: usize,
        sharing: Sharing,
    ) -> Option<AccessId> {
        if classes.is_empty() {
            return None;
        }
        let id = AccessId(self.program.accesses.len() as u32);
        let is_vulkan = self.memory_model == MemoryModel::Vulkan;
        self.program.accesses.push(AccessKind {
            site: self.next_site(),
            writes: sharing.writes,
            atomic: sharing.atomic,
            is_non_private: !is_vulkan || sharing.is_non_private,
            coherence: if is_vulkan { sharing.coherence } else { Reach::Device },
            polls: sharing.polls,
            commutes_as: sharing.commutes_as,
        });
        self.shared_uses.push(SharedUse { id, root, classes, granule });
        Some(id)
    }
}

/// Decides, once every access is known, how finely each memory is checked. Memory that nothing can
/// write is not checked at all.
pub fn plan_race_checks(compiler: &mut Compiler) {
    widen_coherence(compiler);
    let program = &mut compiler.program;
    program.synchronizes_by_atomics = program.steps.iter().any(|step| match &step.action {
        Action::MemoryBarrier(semantics) | Action::ControlBarrier { semantics, .. } => {
            semantics.releases
        }
        Action::Atomic(atomic) => atomic.semantics.releases,
        _ => false,
    });
    let finer = |granule: Option<usize>, other: usize| Some(granule.unwrap_or(other).min(other));
    let every_buffer: Vec<usize> = (0..program.buffers.len()).collect();
    for shared in &compiler.shared_uses {
        let writes = program.accesses[shared.id.0 as usize].writes;
        if shared.classes.contains(&MemoryClass::Workgroup) {
            let plan = &mut program.workgroup_memory;
            plan.granule = finer(plan.granule, shared.granule);
        }
        let bound = shared.root.and_then(|root| compiler.buffers_of.get(&root));
        for &index in bound.unwrap_or(&every_buffer) {
            let buffer = &mut program.buffers[index];
            if !shared.classes.contains(&buffer.class) {
                continue;
            }
            let texture = program.opaques.get(index).and_then(|opaque| opaque.texture.as_ref());
            let texel = texture.map(|texture| 1 << texture.texel_bytes().trailing_zeros());
            buffer.is_written |= writes;
            buffer.granule = finer(buffer.granule, texel.unwrap_or(shared.granule));
        }
    }
    for buffer in &mut program.buffers {
        if !buffer.is_written {
            buffer.granule = None;
        }
    }
}

/// `MakeAvailable` and `MakeVisible` in some semantics may serve any access. Whether one really
/// lies between two accesses is not followed, so its scope is granted to them all.
fn widen_coherence(compiler: &mut Compiler) {
    let mut available = Reach::Invocation;
    let mut visible = Reach::Invocation;
    let insts: Vec<_> = compiler.program.steps.iter().map(|step| step.inst.clone()).collect();
    for inst in &insts {
        let mut scope = None;
        for (arg, id) in inst.uses() {
            if arg.kind() == Kind::IdScope {
                scope = Some(compiler.scope(id));
            } else if arg.kind() == Kind::IdMemorySemantics {
                let semantics = compiler.types.constant(id).unwrap_or(u64::MAX);
                let semantics = MemorySemantics(semantics as u32);
                let scope = scope.unwrap_or(Reach::Device);
                if semantics.has(MemorySemantics::MakeAvailable) {
                    available = available.max(scope);
                }
                if semantics.has(MemorySemantics::MakeVisible) {
                    visible = visible.max(scope);
                }
            }
        }
    }
    for access in &mut compiler.program.accesses {
        let granted = match (access.atomic, access.writes) {
            (Some(_), _) => available.max(visible),
            (None, true) => available,
            (None, false) => visible,
        };
        access.coherence = access.coherence.max(granted);
    }
}
