//! Chooses the backend of a run, and makes the module ready for it.

use spvasm_job::Backend;
use spvasm_script::{Plan, Problem};
use spvasm_semantics::Module;

use crate::probe;

/// A backend that is ready for a plan's job.
pub(crate) struct Chosen {
    pub backend: Box<dyn Backend>,
    /// The assembly that it runs.
    pub text: String,
}

/// The backend that the job's `device` names. It may add resources of its own to the job, after
/// the plan's; its outcome leaves those out.
pub(crate) fn choose(module: Module, plan: &mut Plan) -> Result<Chosen, Problem> {
    vulkan(module, plan)
}

fn vulkan(module: Module, plan: &mut Plan) -> Result<Chosen, Problem> {
    let (text, probed) = probe::add(module, plan, spvasm_device::Vulkan);
    let options = spvasm_binary::Options {
        grammar: module.grammar(),
        version: Some(module.target().version),
        ..Default::default()
    };
    let assembled = spvasm_binary::assemble(&text, &options);
    let mut modules = assembled.map_err(|errors| Problem::new(&errors[0].message))?;
    plan.job.words = modules.swap_remove(0).words;
    Ok(Chosen { backend: Box::new(probed), text })
}
