//! `spvasm as`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use spvasm_binary::{Error, Options, assemble, binaries_in, is_binary, to_bytes};
use spvasm_grammar::Environment;
use spvasm_ide::config::Configs;
use spvasm_tree::{advice, near_miss};
use spvasm_validate::{Code, code};

use super::output;
use super::report::{self, Finding};
use super::settings::GrammarArgs;
use crate::project::source::Source;
use crate::project::write::write;
use crate::project::{Status, files};

#[derive(clap::Args)]
pub struct Args {
    /// The assembly, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where the binary goes, or `-` for standard output. Several modules go to OUT.1.spv,
    /// OUT.2.spv and so on
    #[arg(short, value_name = "OUT", default_value = "out.spv")]
    output: PathBuf,
    /// Write the newest SPIR-V version of this environment, such as vulkan1.2 or spv1.4, whatever
    /// the header comment says
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
    /// Give ids such as %7 that number; other ids fill the gaps
    #[arg(long)]
    preserve_numeric_ids: bool,
    /// Of a file with several modules, write only the Nth, counting from 1
    #[arg(long, value_name = "N")]
    module: Option<usize>,
    #[command(flatten)]
    grammar: GrammarArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let name = files::name(&args.file);
    let source = Source::read(&args.file)?;
    let text = source.text.as_str();
    let settings = args.grammar.settings(&Configs::default(), &args.file)?;
    let options = Options {
        grammar: settings.grammar,
        version: args.target_env.map(|env| env.spirv),
        preserve_numeric_ids: args.preserve_numeric_ids,
    };
    let modules = match assemble(text, &options) {
        Ok(modules) => modules,
        Err(errors) => return Ok(report::refuse(&name, text, &findings(text, errors))),
    };
    if let Some(string) = source.damaged_string() {
        return Ok(report::refuse(&name, text, &[Finding::damaged_string(string)]));
    }

    let count = modules.len();
    if count == 1 || args.module.is_some() {
        let number = args.module.unwrap_or(1);
        ensure!((1..=count).contains(&number), "`--module` takes 1 to {count} here");
        write(&args.output, &to_bytes(&modules[number - 1].words))?;
    } else if files::is_standard(&args.output) {
        let start = modules[1].range.start;
        let second_header = start..start + "; SPIR-V".len();
        let message = format!(
            "the file holds {count} modules; choose one with `--module`, or write files with `-o`"
        );
        let finding = Finding::error(code::SYNTAX, second_header, message);
        return Ok(report::refuse(&name, text, &[finding]));
    } else {
        for (module, number) in modules.iter().zip(1..) {
            let path = args.output.with_extension(format!("{number}.spv"));
            write(&path, &to_bytes(&module.words))?;
            output::say(format_args!("wrote module {number} of {count} to {}", path.display()));
        }
    }
    Ok(Status::Success)
}

/// The assembler's errors, with one finding for all that share a cause.
pub fn findings(text: &str, mut errors: Vec<Error>) -> Vec<Finding> {
    if let Some(finding) = spelled_out_binary(text) {
        return vec![finding];
    }
    let mut findings = Vec::new();
    if let Some(miss) = near_miss(text) {
        errors.retain(|error| !miss.explains(error.range));
        let mut cause = Finding::error(code::SYNTAX, miss.range, &miss.message);
        cause.help = Some(miss.help.into());
        findings.push(cause);
    }
    for error in errors {
        let mut finding = Finding::error(Code::from(error.fault), error.range, error.message);
        finding.help = error.suggestion.as_deref().map(advice);
        findings.push(finding);
    }
    findings
}

/// The error of a text that is a dump of a binary, or source code with one as an array.
pub fn spelled_out_binary(text: &str) -> Option<Finding> {
    if is_binary(text.as_bytes()) || binaries_in(text.as_bytes()).is_empty() {
        return None;
    }
    let message = "this is a SPIR-V binary written out as numbers, not assembly";
    let mut finding = Finding::error(code::SYNTAX, 0..0, message);
    finding.help = Some("`spvasm dis` turns it into text".into());
    Some(finding)
}
