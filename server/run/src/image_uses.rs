//! Tells a job what its entry points do with each image, since a device's formats differ in that.

use rustc_hash::FxHashSet;
use spvasm_grammar::{ImageFormat, Op};
use spvasm_job::{ImageUse, Kind, Usage};
use spvasm_script::reflect::Sources;
use spvasm_script::{Plan, Role};
use spvasm_semantics::{Id, Inst, Module};

use crate::trace::code::reached;

pub fn of(module: Module, plan: &Plan) -> Vec<ImageUse> {
    let mut uses = Vec::new();
    if !plan.job.resources.iter().any(|resource| matches!(resource.kind, Kind::Image(..))) {
        return uses;
    }
    let sources = Sources::of(module);
    let functions = reached(module, &plan.entries);
    for inst in functions.iter().flat_map(|function| function.code(module.db())) {
        let Some(access) = access(module, inst) else { continue };
        let Some(handle) = inst.arg(0).and_then(|arg| arg.id()) else { continue };
        let mut origins = FxHashSet::default();
        sources.visit(handle, |id| origins.insert(id));
        let resources = resources_of(module, plan, &origins);
        let is_linear = resources.iter().any(|&index| match plan.job.resources[index].kind {
            Kind::Sampler(sampler) | Kind::Image(_, Some(sampler)) => sampler.is_linear(),
            _ => false,
        });
        for resource in resources {
            let Some(variable) = plan.blocks[resource].variable else { continue };
            let Role::Image(ty) = &plan.interface.variables[variable].role else { continue };
            for usage in access.usages(ty.format == ImageFormat::Unknown, is_linear) {
                let image_use = ImageUse { resource, usage };
                if !uses.contains(&image_use) {
                    uses.push(image_use);
                }
            }
        }
    }
    uses
}

/// What an instruction does with the image that is its first operand.
#[derive(Clone, Copy)]
enum Access {
    Sample,
    Compare,
    Read,
    Write { components: u32 },
    Atomic,
}

impl Access {
    fn usages(self, lacks_format: bool, is_linear: bool) -> Vec<Usage> {
        match self {
            Access::Sample if is_linear => vec![Usage::LinearFilter],
            Access::Compare => vec![Usage::DepthComparison],
            Access::Read if lacks_format => vec![Usage::ReadWithoutFormat],
            Access::Write { components } if lacks_format => {
                vec![Usage::WriteWithoutFormat, Usage::Write { components }]
            }
            Access::Write { components } => vec![Usage::Write { components }],
            Access::Atomic => vec![Usage::Atomic],
            Access::Sample | Access::Read => Vec::new(),
        }
    }
}

fn access(module: Module, inst: &Inst) -> Option<Access> {
    match inst.op() {
        Op::ImageRead | Op::ImageSparseRead => Some(Access::Read),
        Op::ImageWrite => {
            let texel = module.type_at(inst.arg(2)?)?;
            Some(Access::Write { components: texel.count().unwrap_or(1) as u32 })
        }
        // Only an atomic can use the pointer.
        Op::ImageTexelPointer => Some(Access::Atomic),
        _ if inst.name().contains("Dref") => Some(Access::Compare),
        _ if inst.name().starts_with("OpImage") && inst.name().ends_with("plicitLod") => {
            Some(Access::Sample)
        }
        _ => None,
    }
}

/// The resources that are bound where some variables are.
fn resources_of(module: Module, plan: &Plan, variables: &FxHashSet<Id>) -> Vec<usize> {
    let names: Vec<String> = variables.iter().map(|&id| module.spell(id)).collect();
    let declared = plan.interface.variables.iter().filter(|it| names.contains(&it.name));
    let bindings: Vec<_> = declared.filter_map(|variable| variable.binding).collect();
    let is_bound_there = |&index: &usize| {
        plan.blocks[index].slot.is_some_and(|slot| bindings.contains(&(slot.set, slot.binding)))
    };
    (0..plan.blocks.len()).filter(is_bound_there).collect()
}
