//! What the code does with each image and sampler, where its type does not say.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;
use spvasm_semantics::{Id, Inst, Module};

use super::declared::parameters_of;
use super::layouts::scalar;
use crate::data::scalar::Scalar;

const COMPARING: &[Op] = &[
    Op::ImageSampleDrefImplicitLod,
    Op::ImageSampleDrefExplicitLod,
    Op::ImageSampleProjDrefImplicitLod,
    Op::ImageSampleProjDrefExplicitLod,
    Op::ImageDrefGather,
    Op::ImageSparseSampleDrefImplicitLod,
    Op::ImageSparseSampleDrefExplicitLod,
    Op::ImageSparseDrefGather,
];

/// The uses of the variables and parameters that hold images and samplers.
#[derive(Default)]
pub(super) struct ImageUses {
    /// Those that reach a depth comparison.
    compared: FxHashSet<Id>,
    /// The type that is read from or written to each. A kernel's image types do not state it.
    texels: FxHashMap<Id, Scalar>,
}

impl ImageUses {
    pub fn of(module: Module) -> ImageUses {
        let mut uses = ImageUses::default();
        if module.all(Op::TypeImage).is_empty() {
            return uses;
        }
        let sources = Sources::of(module);
        for inst in module.code() {
            let Some(image) = inst.arg(0).and_then(|arg| arg.id()) else {
                continue;
            };
            if COMPARING.contains(&inst.op()) {
                sources.visit(image, |id| uses.compared.insert(id));
            } else if let Some(texel) = texel_type(module, inst) {
                sources.visit(image, |id| uses.texels.insert(id, texel).is_none());
            }
        }
        uses
    }

    pub fn is_compared(&self, id: Id) -> bool {
        self.compared.contains(&id)
    }

    pub fn texel_type(&self, id: Id) -> Option<Scalar> {
        self.texels.get(&id).copied()
    }
}

fn texel_type(module: Module, inst: &Inst) -> Option<Scalar> {
    let texel = match inst.op() {
        Op::ImageRead | Op::ImageSampleExplicitLod => module.result_type(inst)?,
        Op::ImageWrite => module.type_at(inst.arg(2)?)?,
        _ => return None,
    };
    scalar(texel.scalar()?)
}

/// Finds where a handle may have come from.
pub struct Sources<'a> {
    module: Module<'a>,
    /// What is passed to each parameter, and what is stored through each pointer.
    assigned: FxHashMap<Id, Vec<Id>>,
}

impl<'a> Sources<'a> {
    /// Those of a whole module.
    pub fn of(module: Module<'a>) -> Sources<'a> {
        let mut assigned: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for inst in module.code().filter(|inst| matches!(inst.op(), Op::FunctionCall | Op::Store)) {
            let mut operands = inst.args_from(0).map_while(|arg| arg.id());
            let Some(target) = operands.next() else {
                continue;
            };
            let targets = match inst.op() {
                Op::Store => vec![target],
                _ => parameters_of(module, target).filter_map(Inst::result).collect(),
            };
            for (target, value) in targets.into_iter().zip(operands) {
                assigned.entry(target).or_default().push(value);
            }
        }
        Sources { module, assigned }
    }

    /// Calls `is_new` for a handle and for its sources. It stops where the answer is `false`.
    pub fn visit(&self, handle: Id, mut is_new: impl FnMut(Id) -> bool) {
        let mut pending = vec![handle];
        while let Some(id) = pending.pop() {
            if !is_new(id) {
                continue;
            }
            pending.extend(self.assigned.get(&id).into_iter().flatten());
            let Some(def) = self.module.def(id) else {
                continue;
            };
            let operands = def.args_from(0).filter_map(|arg| arg.id());
            match def.op() {
                Op::SampledImage | Op::Select | Op::Phi => pending.extend(operands),
                Op::Load
                | Op::Image
                | Op::CopyObject
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::CompositeExtract => pending.extend(operands.take(1)),
                _ => {}
            }
        }
    }
}
