//! Makes a module ready for the debugger, or says why it cannot run.

use anyhow::{Error, Result, anyhow, bail};
use serde_json::Value;
use spvasm_debugger::{Question, Start};
use spvasm_run::{Options, Prepared, SIMULATOR};
use spvasm_script::{Problem, Script, Statement};
use spvasm_semantics::{Encoding, LineColumn, Module};

use super::arguments::Launch;
use super::text::Text;

/// The most problems in the message of a launch that fails.
const MOST_PROBLEMS: usize = 10;

/// The module that the arguments mean.
pub fn module<'a>(launch: &Launch, text: &'a Text) -> Module<'a> {
    match launch.line {
        Some(line) if text.hosted.is_none() => {
            let position = LineColumn { line: line.saturating_sub(1), column: 0 };
            text.document.piece_at(text.document.offset(position, Encoding::Utf8)).module()
        }
        _ => spvasm_run::module_for(&text.document, launch.entry.as_deref()),
    }
}

pub fn prepare(launch: &Launch, text: &Text, module: Module) -> Result<Prepared> {
    let mut flags = text.hosted.as_ref().map_or(Vec::new(), |hosted| hosted.inputs.clone());
    flags.extend(inputs(launch)?);
    // An entry point that is one step of a sequence runs the whole sequence.
    let entry = launch.entry.clone().filter(|entry| !Script::of(module).dispatches(entry));
    let options = Options {
        entry,
        flags,
        device: Some(SIMULATOR.into()),
        files: launch.files(&text.path),
        ..Options::default()
    };
    Prepared::new(module, &options).map_err(|problems| refusal(text, &problems))
}

fn inputs(launch: &Launch) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    for input in launch.inputs.iter().flatten() {
        let comment = format!(";! {}", input.trim_start_matches(";!").replace(['\n', '\r'], " "));
        let script = Script::parse([(0, comment.as_str())]);
        if let Some(problem) = script.problems.first() {
            bail!("in the input `{input}`: {problem}");
        }
        let flag = Some(format!("the input `{input}`"));
        statements
            .extend(script.statements.into_iter().map(|it| Statement { flag: flag.clone(), ..it }));
    }
    Ok(statements)
}

/// A line for each problem.
pub fn refusal(text: &Text, problems: &[Problem]) -> Error {
    let mut lines = Vec::from_iter(text.hosted.as_ref().and_then(|hosted| hosted.note.clone()));
    for problem in problems.iter().take(MOST_PROBLEMS) {
        match &problem.span {
            Some(span) => lines.push(format!("{}: {problem}", text.describe(span.start))),
            None => lines.push(problem.to_string()),
        }
    }
    anyhow!(lines.join("\n"))
}

/// How the arguments let the run begin.
pub fn start(launch: &Launch, text: &Text) -> Result<Start> {
    let question = match &launch.who {
        _ if launch.no_debug == Some(true) => return Ok(Start::WithoutStops),
        None | Some(Value::Bool(false)) => {
            let stops = launch.stop_on_entry == Some(true);
            return Ok(if stops { Start::AtEntry } else { Start::Running });
        }
        Some(Value::Bool(true)) => Question::Failure(None),
        Some(Value::String(path)) => Question::Place(path.clone()),
        Some(other) => {
            let line = other.as_u64().and_then(|line| u32::try_from(line).ok()?.checked_sub(1));
            let Some(bytes) = line.and_then(|line| text.bytes_of_statement_line(line)) else {
                bail!("`who` is a place, `true`, or the line of an expectation, not `{other}`");
            };
            Question::Failure(Some(bytes))
        }
    };
    Ok(Start::Asking(question))
}
