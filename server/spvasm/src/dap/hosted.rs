//! Finds the module to debug inside a host file.

use std::path::Path;

use anyhow::{Context, Result};
use spvasm_amber::{RunInputs, Setup, Stop, inputs_of_run};
use spvasm_hosts::{HostFile, Region};
use spvasm_job::Control;
use spvasm_run::{Options, SIMULATOR};
use spvasm_script::Statement;
use spvasm_semantics::{Settings, TextRange, TextSize};

use super::arguments::Launch;

/// A module inside a host file.
pub struct Hosted {
    pub file: HostFile,
    pub region: Region,
    /// What an Amber script gives the module.
    pub inputs: Vec<Statement>,
    /// Why an Amber script gives it nothing.
    pub note: Option<String>,
}

impl Hosted {
    pub fn find(
        launch: &Launch,
        path: &Path,
        file: HostFile,
        settings: &Settings,
    ) -> Result<Hosted> {
        let mut note = None;
        if file.host().is_amber() {
            match run_script(launch, path, &file, settings) {
                Ok(RunInputs { shader, statements }) => {
                    let index = file.region_at(TextSize::new(shader.start as u32));
                    let region =
                        file.regions()[index.context("the shader is no assembly")?].clone();
                    return Ok(Hosted { file, region, inputs: statements, note });
                }
                Err(stop) => {
                    let line = file.line_of(TextSize::new(stop.span.start as u32)) + 1;
                    note = Some(format!(
                        "the script gives no inputs: on line {line}, {}",
                        stop.message
                    ));
                }
            }
        }
        let region = choose_region(launch, &file)?;
        Ok(Hosted { file, region, inputs: Vec::new(), note })
    }
}

/// Runs an Amber script up to the `RUN` that the arguments mean.
fn run_script(
    launch: &Launch,
    path: &Path,
    file: &HostFile,
    settings: &Settings,
) -> Result<RunInputs, Stop> {
    let region = launch.region.and_then(|index| file.regions().get(index));
    let asked = match (region, launch.line) {
        (Some(region), _) => region.range(),
        (None, Some(line)) => file.line_range(line.saturating_sub(1)),
        (None, None) => TextRange::up_to(TextSize::of(file.text())),
    };
    let device = Some(SIMULATOR.into());
    let options = Options { device, files: launch.files(path), ..Options::default() };
    let setup = Setup { settings: settings.clone(), options };
    let control = Control { timeout: launch.timeout(), cancelled: &|| false };
    inputs_of_run(file.text(), asked.into(), &setup, control)
}

/// The region that the arguments choose or, without a choice, the first whole module that can run.
fn choose_region(launch: &Launch, file: &HostFile) -> Result<Region> {
    let whole = || file.regions().iter().filter(|region| region.is_whole());
    let region = match (launch.region, launch.line) {
        (Some(index), _) => {
            let region = file.regions().get(index).filter(|region| region.is_whole());
            region.with_context(|| format!("region {index} is no whole module"))?
        }
        (None, Some(line)) => {
            let region = file.module_on_line(line.saturating_sub(1));
            region.with_context(|| format!("line {line} is in no whole module"))?
        }
        (None, None) => {
            let can_run = |region: &&Region| {
                let document = spvasm_run::load(region.text(), Settings::default());
                document.modules().any(|module| spvasm_run::refusal(module).is_none())
            };
            whole().find(can_run).or(whole().next()).context("the file holds no whole module")?
        }
    };
    Ok(region.clone())
}
