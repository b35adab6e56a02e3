//! Chooses the backend of a run, and makes the module ready for it.

use spvasm_grammar::Version;
use spvasm_job::{Backend, Progress, Stage};
use spvasm_script::{Plan, Problem};
use spvasm_semantics::Module;

use crate::simulated::{DeviceOrSimulator, Simulated};
use crate::{image_uses, probe, vertex_stage};

/// The name of the device that is the simulator.
pub const SIMULATOR: &str = "sim";

/// A backend that is ready for a plan's job.
pub(crate) struct Chosen {
    pub backend: Box<dyn Backend>,
    /// The assembly that it runs.
    pub text: String,
    pub progress: Progress,
}

/// The backend that the job's `device` names. It may add resources of its own to the job, after
/// the plan's; its outcome leaves those out.
pub(crate) fn choose(module: Module, plan: &mut Plan) -> Result<Chosen, Problem> {
    let is_simulated = match &plan.job.device {
        Some(name) => {
            name.eq_ignore_ascii_case(SIMULATOR) || name.eq_ignore_ascii_case("simulator")
        }
        None => plan.needs_simulator().is_some(),
    };
    if is_simulated {
        let simulated = Simulated::new(module);
        let progress = simulated.progress();
        let text = module.db().slice(module.range());
        return Ok(Chosen { backend: Box::new(simulated), text, progress });
    }

    let resources = plan.job.resources.len();
    let mut chosen = vulkan(module, plan)?;
    if plan.job.device.is_none() {
        let simulated = Simulated::new(module);
        chosen.progress = simulated.progress();
        chosen.backend =
            Box::new(DeviceOrSimulator { device: chosen.backend, simulated, resources });
    }
    Ok(chosen)
}

fn vulkan(module: Module, plan: &mut Plan) -> Result<Chosen, Problem> {
    if let Some(why) = plan.needs_simulator() {
        let message = format!("{why}, which only the simulator can run; use `--device sim`");
        return Err(Problem::new(message));
    }
    plan.job.image_uses = image_uses::of(module, plan);
    let (text, probed) = probe::add(module, plan);
    plan.job.words = assemble(&text, module, module.target().version)?;
    for dispatch in &mut plan.job.dispatches {
        if let Stage::Fragment(frame) = &mut dispatch.stage {
            let text = vertex_stage::text(frame, &plan.interface);
            frame.vertex_stage = assemble(&text, module, Version(1, 0))?;
        }
    }
    Ok(Chosen { backend: Box::new(probed), text, progress: Progress::default() })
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
