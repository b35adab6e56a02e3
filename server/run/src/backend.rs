//! Chooses the backend of a run, and makes the module ready for it.

use spvasm_grammar::Version;
use spvasm_job::{Backend, Stage};
use spvasm_script::{Plan, Problem};
use spvasm_semantics::Module;

use crate::{probe, vertex_stage};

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
    if let Some(why) = plan.needs_simulator() {
        let message = format!("{why}, which only the simulator can run; use `--device sim`");
        return Err(Problem::new(message));
    }
    let (text, probed) = probe::add(module, plan, spvasm_device::Vulkan);
    plan.job.words = assemble(&text, module, module.target().version)?;
    for dispatch in &mut plan.job.dispatches {
        if let Stage::Fragment(frame) = &mut dispatch.stage {
            let text = vertex_stage::text(frame, &plan.interface);
            frame.vertex_stage = assemble(&text, module, Version(1, 0))?;
        }
    }
    Ok(Chosen { backend: Box::new(probed), text })
}

fn assemble(text: &str, module: Module, version: Version) -> Result<Vec<u32>, Problem> {
    let options = spvasm_binary::Options {
        grammar: module.grammar(),
        version: Some(version),
        ..Default::default()
    };
    let assembled = spvasm_binary::assemble(text, &options);
    let mut modules = assembled.map_err(|errors| Problem::new(&errors[0].message))?;
    Ok(modules.swap_remove(0).words)
}
