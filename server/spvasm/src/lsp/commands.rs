//! The table of `workspace/executeCommand`.

use lsp_types::ExecuteCommandParams;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use super::Server;

/// Each row names an `async fn(&Server, Argument) -> Result<Answer>`. The argument is read from the request's first,
/// and gets the request's `workDoneToken` as one more field.
macro_rules! commands {
    ($($name:literal => $handler:path,)*) => {
        /// The name of every command.
        pub const NAMES: &[&str] = &[$($name),*];

        /// Answers `workspace/executeCommand`.
        pub async fn execute(server: &Server, mut params: ExecuteCommandParams) -> Result<Option<Value>> {
            match params.command.as_str() {
                $($name => Ok(Some(json!($handler(server, argument(&mut params)?).await?))),)*
                other => Err(Error::invalid_params(format!("there is no command `{other}`"))),
            }
        }
    };
}

commands! {
    "spvasm.run" => super::run::run,
    "spvasm.trace" => super::run::trace,
    "spvasm.clearTrace" => super::run::clear_trace,
    "spvasm.rows" => super::run::results::rows,
    "spvasm.series" => super::run::results::series,
    "spvasm.devices" => super::run::devices,
    "spvasm.expectations" => super::run::expectations,
    "spvasm.target" => super::target::show,
    "spvasm.setTarget" => super::target::set,
    "spvasm.cfg" => super::graph::show,
    "spvasm.sources" => super::navigation::sources,
    "spvasm.assemble" => super::binaries::assemble,
    "spvasm.disassemble" => super::binaries::disassemble,
}

fn argument<T: DeserializeOwned>(params: &mut ExecuteCommandParams) -> Result<T> {
    let mut argument = params
        .arguments
        .first_mut()
        .map(Value::take)
        .filter(|it| !it.is_null())
        .unwrap_or(json!({}));
    if let (Some(fields), Some(token)) =
        (argument.as_object_mut(), &params.work_done_progress_params.work_done_token)
    {
        fields.insert("workDoneToken".into(), json!(token));
    }
    serde_json::from_value(argument)
        .map_err(|why| Error::invalid_params(format!("{}: {why}", params.command)))
}
