//! Hands each request to its handler.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::Value;
use spvasm_debugger::StepKind;

use super::server::Server;
use super::{breakpoints, capabilities, frames, motion, variables};

/// The arguments of a request, in the type that its handler takes.
pub fn typed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).context("the arguments are wrong")
}

/// The body of the answer to a request. `serve.rs` answers those that begin or end a run.
pub fn answer(server: &mut Server, command: &str, arguments: Value) -> Result<Value> {
    match command {
        "initialize" => capabilities::initialize(server, typed(arguments)?),
        "configurationDone" => motion::configuration_done(server, typed(arguments)?),
        "terminate" => motion::terminate(server, typed(arguments)?),
        "attach" => bail!("there is nothing to attach to; use `launch`"),

        "setBreakpoints" => breakpoints::set_on_lines(server, typed(arguments)?),
        "setFunctionBreakpoints" => breakpoints::set_on_functions(server, typed(arguments)?),
        "setDataBreakpoints" => breakpoints::set_on_memory(server, typed(arguments)?),
        "setExceptionBreakpoints" => breakpoints::set_filters(server, typed(arguments)?),
        "breakpointLocations" => breakpoints::locations(server, typed(arguments)?),
        "dataBreakpointInfo" => breakpoints::describe_memory(server, typed(arguments)?),

        "continue" => motion::resume(server, typed(arguments)?),
        "reverseContinue" => motion::reverse(server, typed(arguments)?),
        "pause" => motion::pause(server, typed(arguments)?),
        "next" => motion::step(server, typed(arguments)?, StepKind::Over),
        "stepIn" => motion::step(server, typed(arguments)?, StepKind::In),
        "stepOut" => motion::step(server, typed(arguments)?, StepKind::Out),
        "stepBack" => motion::step(server, typed(arguments)?, StepKind::Back),

        "threads" => frames::threads(server, typed(arguments)?),
        "stackTrace" => frames::stack_trace(server, typed(arguments)?),
        "source" => frames::source(server, typed(arguments)?),
        "exceptionInfo" => frames::exception_info(server, typed(arguments)?),
        "scopes" => variables::scopes(server, typed(arguments)?),
        "variables" => variables::variables(server, typed(arguments)?),
        "evaluate" => variables::evaluate(server, typed(arguments)?),
        "completions" => variables::completions(server, typed(arguments)?),

        "spvasm/focus" => motion::focus(server, typed(arguments)?),
        "spvasm/who" => motion::who(server, typed(arguments)?),
        "spvasm/other" => motion::other(server, typed(arguments)?),
        "spvasm/view" => motion::view(server, typed(arguments)?),
        "spvasm/stopFor" => motion::stop_for(server, typed(arguments)?),
        "spvasm/state" => motion::state(server, typed(arguments)?),
        "spvasm/inlineValues" => frames::inline_values(server, typed(arguments)?),
        _ => bail!("spvasm does not know the request `{command}`"),
    }
}
