//! `spvasm as`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use spvasm_binary::{Error, Options, assemble, to_bytes};
use spvasm_grammar::Environment;
use spvasm_ide::config::Configs;
use spvasm_tree::{advice, near_miss};
use spvasm_validate::{Code, code};

use super::report::{self, Finding};
use super::settings::GrammarArgs;
use super::source::Source;
use super::{Status, files};

#[derive(clap::Args)]
pub struct Args {
    /// The assembly, or `-` for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Where the binary goes, or `-` for standard output. Several modules go to OUT.1.spv, OUT.2.spv and so on
    #[arg(short, value_name = "OUT", default_value = "out.spv")]
    output: PathBuf,
    /// Write the newest SPIR-V version of this environment, such as vulkan1.2 or spv1.4, whatever the header comment says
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
    let source = Source::read(&args.file)?;
    let text = source.text.as_str();
    let refuse =
        |findings: &[Finding]| Ok(report::refuse(&files::name(&args.file), text, findings));
    let options = Options {
        grammar: args.grammar.settings(&Configs::default(), &args.file)?.grammar,
        version: args.target_env.map(|env| env.spirv),
        preserve_numeric_ids: args.preserve_numeric_ids,
    };
    let modules = match assemble(text, &options) {
        Ok(modules) => modules,
        Err(errors) => return refuse(&findings(text, errors)),
    };
    if let Some(damaged) = source.damaged_string() {
        return refuse(&[damaged]);
    }
    let count = modules.len();
    if let Some(number) = args.module.or((count == 1).then_some(1)) {
        let module = modules
            .get(number.wrapping_sub(1))
            .with_context(|| format!("`--module` takes 1 to {count} here"))?;
        files::write(&args.output, &to_bytes(&module.words))?;
    } else if files::is_standard(&args.output) {
        let start = modules[1].range.start;
        let message = format!(
            "the file holds {count} modules; choose one with `--module`, or write files with `-o`"
        );
        return refuse(&[Finding::error(code::SYNTAX, start..start + "; SPIR-V".len(), message)]);
    } else {
        for (module, number) in modules.iter().zip(1..) {
            let path = args.output.with_extension(format!("{number}.spv"));
            files::write(&path, &to_bytes(&module.words))?;
            report::say(format_args!("wrote module {number} of {count} to {}", path.display()));
        }
    }
    Ok(Status::Success)
}

/// The assembler's errors, with one finding for all that share a cause.
fn findings(text: &str, errors: Vec<Error>) -> Vec<Finding> {
    let miss = near_miss(text);
    let own = errors
        .into_iter()
        .filter(|error| !miss.as_ref().is_some_and(|miss| miss.explains(error.range)));
    let own = own.map(|error| Finding {
        help: error.suggestion.as_deref().map(advice),
        ..Finding::error(Code::from(error.fault), error.range, error.message)
    });
    let cause = miss.iter().map(|miss| Finding {
        help: Some(miss.help.into()),
        ..Finding::error(code::SYNTAX, miss.range, &miss.message)
    });
    cause.chain(own).collect()
}
