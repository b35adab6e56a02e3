//! `spvasm run`.

pub mod device;
mod faults;
mod human;
pub mod inputs;
mod json;
pub mod loaded;
mod write_back;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use spvasm_job::Control;
use spvasm_run::{Options, Prepared, Report};
use spvasm_script::{Place, Problem, parse_place};
use spvasm_semantics::Module;
use spvasm_validate::code;

use self::device::DeviceArgs;
use self::inputs::InputArgs;
use self::loaded::Loaded;
use super::output;
use super::report::Finding;
use super::settings::SettingsArgs;
use crate::project::write::write;
use crate::project::{Status, files};

#[derive(clap::Args)]
#[command(
    after_help = "Every input can also stand in the file as a `;!` comment; flags outrank those.\n\
    Values: 1.5, [1, 2], {scale: 2}, range(0, 256), fill(0, 256), random(0, 1, 256), @FILE"
)]
pub struct Args {
    /// The assembly or a binary, or `-` for standard input
    file: PathBuf,
    /// The entry point, if there are several. Fragment:main tells it from the main of another stage
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    #[command(flatten)]
    inputs: InputArgs,
    /// Write into the file the `;!` lines that it lacks in order to run, and do not run
    #[arg(long, conflicts_with_all = ["inputs", "record", "save", "trace", "emit"])]
    init: bool,
    /// Write the results into the file as its expectations
    #[arg(long, conflicts_with_all = ["inputs", "trace"])]
    record: bool,
    /// Write a buffer, an image or out:LOCATION after the run, as .json, .npy, .png or else raw
    /// bytes
    #[arg(long, value_name = "SLOT=FILE")]
    save: Vec<String>,
    /// Record the values of one invocation, pixel or vertex, and print them beside the instructions
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_invocation)]
    trace: Option<[u32; 3]>,
    /// In a trace, show the Nth value of each instruction that ran more than once
    #[arg(long, value_name = "N", requires = "trace")]
    turn: Option<NonZeroUsize>,
    /// Time the dispatch this often, each time from the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    repeat: u32,
    /// Run on the device and on the simulator, and name the first instruction at which they differ
    #[arg(long, conflicts_with_all = ["init", "record"])]
    compare: bool,
    /// Run on the simulator at every subgroup size, and say whether the results depend on it
    #[arg(long, conflicts_with_all = ["init", "record", "compare", "subgroup", "device"])]
    every_subgroup: bool,
    /// Print every value, not only the first of each buffer
    #[arg(long)]
    all: bool,
    /// Print the results for people or as one JSON object
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Write the assembly that the device gets, with its instrumentation
    #[arg(long, value_name = "FILE")]
    emit: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

/// Reads `X[,Y[,Z]]`. An axis that is left out is 0.
fn parse_invocation(text: &str) -> Result<[u32; 3], &'static str> {
    const EXPECTED: &str = "expected up to three whole numbers, such as 5,0,0";
    let mut invocation = [0; 3];
    for (axis, number) in text.split(',').enumerate() {
        let coordinate = invocation.get_mut(axis).ok_or(EXPECTED)?;
        *coordinate = number.trim().parse().or(Err(EXPECTED))?;
    }
    Ok(invocation)
}

/// One `--save`.
struct Save {
    place: Place,
    path: PathBuf,
}

impl Save {
    fn parse(text: &str) -> Result<Save> {
        let (place, path) =
            text.split_once('=').with_context(|| format!("expected `SLOT=FILE`, not `{text}`"))?;
        Ok(Save { place: parse_place(place)?, path: path.into() })
    }
}

impl Args {
    fn options(&self) -> Result<Options> {
        Ok(Options {
            entry: self.entry.clone(),
            flags: self.inputs.statements()?,
            rounds: self.repeat,
            trace: self.trace,
            ..self.device.options(&self.file)
        })
    }

    /// If a trace was cut and one turn is asked for, a second run records that turn alone.
    fn at_turn(
        &self,
        report: Report,
        module: Module,
        options: &Options,
    ) -> Result<Report, Vec<Problem>> {
        match (self.turn, &report.trace) {
            (Some(turn), Some(trace)) if trace.cut => {
                self.device.run(Prepared::with_turn(module, options, Some(turn.get()))?)
            }
            _ => Ok(report),
        }
    }

    fn saves(&self) -> Result<Vec<Save>> {
        self.save.iter().map(|text| Save::parse(text).context("--save")).collect()
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let options = args.options()?;
    let saves = args.saves()?;
    let file = Loaded::read(&args.file, &args.settings)?;
    let module = spvasm_run::module_for(&file.document, args.entry.as_deref());
    if args.init {
        return write_back::init(&file, module, args.entry.as_deref());
    }
    let prepared = match Prepared::new(module, &options) {
        Ok(prepared) => prepared,
        Err(problems) => return Ok(file.refuse(module, &problems)),
    };
    for save in &saves {
        prepared.check_place(&save.place).context("--save")?;
    }
    if let Some(path) = &args.emit {
        write(path, prepared.text().as_bytes())?;
    }
    let control = Control { timeout: args.device.timeout(), cancelled: &|| false };
    let ran = if args.compare {
        spvasm_run::compare_with_device(module, &options, control)
    } else if args.every_subgroup {
        spvasm_run::compare_subgroup_sizes(module, &options, control)
    } else {
        args.device.run(prepared).and_then(|report| args.at_turn(report, module, &options))
    };
    let report = match ran {
        Ok(report) => report,
        Err(problems) => return Ok(file.refuse(module, &problems)),
    };

    // The results are printed even if they cannot be saved.
    let saved = if report.stopped.is_some() { Ok(()) } else { save_all(&report, &saves) };
    let mut outputs = saves.iter().map(|save| &save.path).chain(&args.emit);
    let standard_output_is_taken = outputs.any(|path| files::is_standard(path))
        || (args.record && files::is_standard(&args.file));
    if !standard_output_is_taken {
        let text = match args.format {
            Format::Human => human::render(&file, &report, args.all, args.turn)?,
            Format::Json => json::render(&file, &report)?,
        };
        output::print(text)?;
    }
    print_notes(&report);
    saved?;

    if let Some(problem) = &report.stopped {
        output::error(problem);
        return Ok(Status::Fault);
    }
    let has_faults = report.failing_faults().next().is_some();
    file.show(faults::findings(&file, &report));
    // What a faulty run computed is no result to keep.
    if args.record && !has_faults {
        return write_back::record(&file, module, &report);
    }
    show_failures(&file, &report);
    Ok(if has_faults || report.failures() > 0 { Status::Fault } else { Status::Success })
}

fn save_all(report: &Report, saves: &[Save]) -> Result<()> {
    for Save { place, path } in saves {
        let bytes = report.export(place, path).context("--save")?;
        write(path, &bytes)?;
    }
    Ok(())
}

fn show_failures(file: &Loaded, report: &Report) {
    let mut findings = Vec::new();
    for verdict in &report.verdicts {
        let Some(failure) = &verdict.failure else { continue };
        if let Some(flag) = &verdict.flag {
            output::error(format_args!("{flag}: {failure}"));
            continue;
        }
        let mut lines = failure.lines();
        let message = lines.next().unwrap_or_default();
        let mut finding = Finding::error(code::FAILED_EXPECTATION, verdict.span.clone(), message);
        finding.notes = lines.map(String::from).collect();
        findings.push(finding);
    }
    file.show(findings);
}

/// Writes what the driver said, and the run's own notes, to standard error.
pub fn print_notes(report: &Report) {
    for message in &report.messages {
        output::say(format_args!("vulkan: {message}"));
    }
    for note in &report.notes {
        output::say(format_args!("note: {note}"));
    }
}
