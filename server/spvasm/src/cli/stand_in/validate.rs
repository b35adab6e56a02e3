//! `spirv-val`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use spvasm_binary::read_words;
use spvasm_grammar::Environment;
use spvasm_semantics::Settings;

use super::arguments::{self, Dialect};
use super::exit::Exit;
use crate::cli::check::{Checker, check_words};
use crate::cli::settings::ValidatorArgs;
use crate::cli::{output, report};
use crate::project::files;
use crate::project::threads::on_large_stacks;

/// The most findings that are looked for in a binary. Errors come before warnings.
const MOST_FINDINGS: usize = 100;

const DEFAULT_ENVIRONMENT: &str = "spv1.6";

/// Validate a SPIR-V binary. This is spvasm, standing in for spirv-val.
#[derive(clap::Parser)]
#[command(name = "spirv-val")]
struct Args {
    /// The binary, a folder of `.spv` files, or `-` for standard input
    #[arg(default_value = "-")]
    path: PathBuf,
    /// The environment to check against, such as vulkan1.2, opencl2.0 or spv1.4
    #[arg(long, value_name = "ENV", value_parser = arguments::environment)]
    target_env: Option<Environment>,
    #[command(flatten)]
    validator: ValidatorArgs,
}

pub fn run() -> Result<Exit> {
    let args: Args = arguments::parse(Dialect::WithoutEquals);
    let default = DEFAULT_ENVIRONMENT.parse().map_err(anyhow::Error::msg)?;
    let mut settings = Settings {
        forced: args.target_env,
        configured: Some((default, "the default of `spirv-val`".into())),
        ..Settings::default()
    };
    args.validator.apply(&mut settings.options)?;
    let paths = binaries(&args.path)?;
    on_large_stacks(move || {
        let checker = Checker { max_findings: MOST_FINDINGS, is_only_file: paths.len() == 1 };
        let exits = paths.par_iter().map(|path| validate(path, &settings, &checker));
        Ok(exits.max().unwrap_or(Exit::Success))
    })
}

/// A folder stands for every `.spv` file below it, hidden or ignored ones too.
fn binaries(path: &Path) -> Result<Vec<PathBuf>> {
    if files::is_standard(path) || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in ignore::WalkBuilder::new(path).standard_filters(false).build() {
        let file = entry?.into_path();
        if file.extension().is_some_and(|extension| extension == "spv") && file.is_file() {
            found.push(file);
        }
    }
    Ok(found)
}

fn validate(path: &Path, settings: &Settings, checker: &Checker) -> Exit {
    let name = files::name(path);
    let bytes = match files::read(path) {
        Ok(bytes) => bytes,
        Err(error) => {
            output::error(error);
            return Exit::Failure;
        }
    };
    let mut checked = match read_words(&bytes) {
        Ok((words, spare_bytes)) => check_words(&words, spare_bytes, settings, checker),
        Err(why) => {
            output::error(format_args!("{name}: {why}"));
            return Exit::Failure;
        }
    };
    checked.findings.retain(|finding| !finding.is_warning);
    if checked.findings.is_empty() {
        return Exit::Success;
    }
    report::refuse(&name, &checked.text, &checked.findings);
    Exit::Failure
}
