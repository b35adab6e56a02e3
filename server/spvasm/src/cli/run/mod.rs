//! `spvasm run`.

pub mod loaded;
pub mod print;

use std::path::PathBuf;

use anyhow::{Context, Result};
use spvasm_run::script::{Place, Statement, parse_flag, parse_place};
use spvasm_run::{Options, Prepared, Report};

use self::loaded::{DeviceArgs, Loaded};
use super::report::{self, Finding};
use super::settings::SettingsArgs;
use super::{Status, files};

#[derive(clap::Args)]
#[command(
    after_help = "Every input can also stand in the file as a `;!` comment; flags outrank those.\n\
    Values: 1.5, [1, 2], {scale: 2}, range(0, 256), fill(0, 256), random(0, 1, 256), @FILE"
)]
pub struct Args {
    /// The assembly, or `-` for standard input
    file: PathBuf,
    /// The compute entry point, if there are several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The number of workgroups
    #[arg(long, value_name = "X[,Y[,Z]]")]
    groups: Option<String>,
    /// The contents of a buffer or an image. SLOT is %name or SET:BINDING[:ELEMENT]
    #[arg(long, value_name = "SLOT=VALUE")]
    buffer: Vec<String>,
    /// The push constants
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    push: Option<String>,
    /// A specialization constant
    #[arg(long, value_name = "ID|%name=VALUE")]
    spec: Vec<String>,
    /// The subgroup size to require
    #[arg(long, value_name = "SIZE")]
    subgroup: Option<String>,
    /// Write a buffer or an image after the run, as .json, .npy, .png or else raw bytes
    #[arg(long, value_name = "SLOT=FILE")]
    save: Vec<String>,
    /// Record the values of one invocation, and print them beside the instructions
    #[arg(long, value_name = "X,Y,Z", value_parser = invocation)]
    trace: Option<[u32; 3]>,
    /// Time the dispatch this often, each time from the same inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    repeat: u32,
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

fn invocation(text: &str) -> Result<[u32; 3], &'static str> {
    let given: Option<Vec<u32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let given = given
        .filter(|it| it.len() <= 3)
        .ok_or("expected up to three whole numbers, such as 5,0,0")?;
    Ok([0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(0)))
}

impl Args {
    fn statements(&self) -> Result<Vec<Statement>> {
        let single = [("groups", &self.groups), ("push", &self.push), ("subgroup", &self.subgroup)];
        let single = single.into_iter().filter_map(|(flag, text)| Some((flag, text.as_ref()?)));
        let flags = single
            .chain(self.buffer.iter().map(|it| ("buffer", it)))
            .chain(self.spec.iter().map(|it| ("spec", it)));
        let folder = std::env::current_dir()?;
        flags.map(|(flag, text)| Ok(parse_flag(flag, text, &folder)?)).collect()
    }

    fn saves(&self) -> Result<Vec<(Place, PathBuf)>> {
        let save = |text: &String| {
            let (place, path) = text
                .split_once('=')
                .with_context(|| format!("expected `SLOT=FILE`, not `{text}`"))?;
            anyhow::Ok((parse_place(place)?, path.into()))
        };
        self.save.iter().map(save).collect::<Result<_>>().context("--save")
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let flags = args.statements()?;
    let saves = args.saves()?;
    let options = Options {
        entry: args.entry.clone(),
        flags,
        rounds: args.repeat,
        trace: args.trace,
        ..args.device.options(&args.file)
    };
    let file = Loaded::read(&args.file, &args.settings)?;
    let module = spvasm_run::module_for(&file.document, args.entry.as_deref());
    let prepared = match Prepared::new(module, &options) {
        Ok(prepared) => prepared,
        Err(problems) => return Ok(file.refuse(module, &problems)),
    };
    saves.iter().try_for_each(|(place, _)| prepared.check_place(place)).context("--save")?;
    args.emit.iter().try_for_each(|path| files::write(path, prepared.text().as_bytes()))?;
    let report = match args.device.run(prepared) {
        Ok(report) => report,
        Err(problems) => return Ok(file.refuse(module, &problems)),
    };

    let saved = saves.iter().try_for_each(|(place, path)| {
        files::write(path, &report.export(place, path).context("--save")?)
    });
    if !saves.iter().map(|it| &it.1).chain(&args.emit).any(|path| files::is_standard(path)) {
        let text = match args.format {
            Format::Human => print::human(&file, &report, args.all)?,
            Format::Json => print::json(&file, &report)?,
        };
        files::write("-".as_ref(), text.as_bytes())?;
    }
    remark(&report);
    let failed = report.verdicts.iter().filter_map(|verdict| {
        let mut lines = verdict.failure.as_ref()?.lines();
        let finding = Finding::error(
            spvasm_validate::code::FAILED_EXPECTATION,
            verdict.span.clone(),
            lines.next()?,
        );
        Some(Finding { notes: lines.map(Into::into).collect(), ..finding })
    });
    let failed: Vec<_> = failed.collect();
    saved.map(|()| {
        if failed.is_empty() {
            Status::Success
        } else {
            report::refuse(&file.name, &file.text, &failed)
        }
    })
}

/// Passes on what the driver said, and the run's own notes.
pub fn remark(report: &Report) {
    report.messages.iter().for_each(|message| report::say(format_args!("vulkan: {message}")));
    report.notes.iter().for_each(|note| report::say(format_args!("note: {note}")));
}
