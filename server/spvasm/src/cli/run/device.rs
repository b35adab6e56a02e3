//! The flags that say where, and for how long, `run` and `test` run a module.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use spvasm_job::Control;
use spvasm_run::{Options, Prepared, Report};
use spvasm_script::Problem;
use spvasm_script::data::Files;

/// A run that is shorter than this shows no progress.
const QUIET_TIME: Duration = Duration::from_secs(1);
const BAR_STEPS: u64 = 1000;

#[derive(clap::Args)]
pub struct DeviceArgs {
    /// The device: an index from `spvasm devices`, a kind such as `cpu`, part of a name, or `sim`
    /// for the simulator
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// Stop a run after this long, the driver's compiler included
    #[arg(long, value_name = "SECONDS", default_value_t = spvasm_run::DEFAULT_TIMEOUT)]
    #[arg(value_parser = parse_seconds)]
    timeout: f64,
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(seconds) if seconds > 0.0 && Duration::try_from_secs_f64(seconds).is_ok() => Ok(seconds),
        _ => Err("expected a number of seconds above 0"),
    }
}

impl DeviceArgs {
    /// The options for a file. Its `@FILE` values are relative to its folder.
    pub fn options(&self, path: &Path) -> Options {
        let base = path.parent().map(PathBuf::from).unwrap_or_default();
        let files = Files { base, roots: None };
        Options { device: self.device.clone(), files, ..Options::default() }
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }

    /// Runs under the time limit. An interrupt ends this process, and the worker with it.
    pub fn run(&self, prepared: Prepared) -> Result<Report, Vec<Problem>> {
        let timeout = self.timeout();
        let progress = prepared.progress();
        let bar = ProgressBar::new(BAR_STEPS)
            .with_style(bar_style())
            .with_finish(ProgressFinish::AndClear);
        let show_progress = || {
            if let Some(share) = progress.get()
                && bar.elapsed() >= QUIET_TIME
            {
                bar.set_position((share * BAR_STEPS as f64) as u64);
            }
            false
        };
        let control = Control { timeout, cancelled: &show_progress };
        prepared.run(control).map_err(|problem| vec![problem])
    }
}

fn bar_style() -> ProgressStyle {
    ProgressStyle::with_template("simulating {bar:30} {percent}%, {elapsed}")
        .expect("the template is valid")
}
