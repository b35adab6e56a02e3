//! The table of `workspace/executeCommand`.

use lsp_types::ExecuteCommandParams;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use super::server::Server;

/// Each row names an `async fn(&Server, Argument) -> Result<Answer>`. The argument is read from the
/// request's first, and gets the request's `workDoneToken` as one more field.
macro_rules! commands {
    ($($name:literal => $handler:path,)*) => {
        /// The name of every command.
        pub const NAMES: &[&str] = &[$($name),*];

        /// Answers `workspace/executeCommand`.
        pub async fn execute(
            server: &Server,
            mut params: ExecuteCommandParams,
        ) -> Result<Option<Value>> {
            match params.command.as_str() {
                $($name => Ok(Some(json!($handler(server, argument(&mut params)?).await?))),)*
                other => Err(Error::invalid_params(format!("there is no command `{other}`"))),
            }
        }
    };
}

commands! {
    "spvasm.run" => super::run::commands::run,
    "spvasm.trace" => super::run::commands::trace,
    "spvasm.record" => super::run::commands::record,
    "spvasm.showTurn" => super::run::turns::show,
    "spvasm.values" => super::run::turns::values,
    "spvasm.clearTrace" => super::run::commands::clear_trace,
    "spvasm.rows" => super::run::tables::rows,
    "spvasm.series" => super::run::tables::series,
    "spvasm.devices" => super::run::commands::devices,
    "spvasm.expectations" => super::run::commands::expectations,
    "spvasm.target" => super::target::show,
    "spvasm.setTarget" => super::target::set,
    "spvasm.applyEdit" => super::edits::apply,
    "spvasm.cfg" => super::graph::show,
    "spvasm.sources" => super::navigation::sources,
    "spvasm.regions" => super::hosts::export::regions,
    "spvasm.openRegion" => super::hosts::export::open,
    "spvasm.sourceLine" => super::navigation::source_line,
    "spvasm.instructions" => super::navigation::instructions,
    "spvasm.assemble" => super::binaries::assemble,
    "spvasm.disassemble" => super::binaries::disassemble,
}

fn argument<T: DeserializeOwned>(params: &mut ExecuteCommandParams) -> Result<T> {
    let mut argument = match params.arguments.first_mut() {
        None | Some(Value::Null) => json!({}),
        Some(first) => first.take(),
    };
    if let Some(fields) = argument.as_object_mut()
        && let Some(token) = &params.work_done_progress_params.work_done_token
    {
        fields.insert("workDoneToken".into(), json!(token));
    }
    serde_json::from_value(argument)
        .map_err(|why| Error::invalid_params(format!("{}: {why}", params.command)))
}
