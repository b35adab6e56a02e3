//! What the arguments of the three tools share.

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};
use spvasm_grammar::Environment;

use super::exit::Exit;

/// How a tool's flags are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// `--flag=value` is taken, also for a switch, and a flag may stand only once.
    WithEquals,
    /// A value is the next argument, and the last of a repeated flag counts.
    WithoutEquals,
}

/// Reads the process's arguments. After `--help`, `--version` or bad usage, it ends the process.
pub fn parse<Args: CommandFactory + FromArgMatches>(dialect: Dialect) -> Args {
    let version = format!("(spvasm {}, {})", env!("CARGO_PKG_VERSION"), spvasm_grammar::REVISION);
    let version_flag =
        Arg::new("version").long("version").action(ArgAction::Version).help("Print the version");
    let mut command =
        Args::command().version(&*version.leak()).disable_version_flag(true).arg(version_flag);
    command = match dialect {
        Dialect::WithEquals => command.mut_args(take_true_or_false),
        Dialect::WithoutEquals => command.args_override_self(true),
    };
    let parsed = match joined_value(dialect) {
        Some(argument) => {
            let message = format!("write `{argument}` with a space between the flag and its value");
            Err(command.error(clap::error::ErrorKind::UnknownArgument, message))
        }
        None => command.try_get_matches().and_then(|matches| Args::from_arg_matches(&matches)),
    };
    parsed.unwrap_or_else(|error| {
        _ = error.print();
        let exit = if error.use_stderr() { Exit::Failure } else { Exit::Success };
        std::process::exit(exit as i32)
    })
}

/// Lets a switch be written `--raw-id=true` or `--raw-id=false` too.
fn take_true_or_false(arg: Arg) -> Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    arg.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .value_name("true|false")
        .hide_possible_values(true)
        .hide_default_value(true)
        .required(false)
        .default_value("false")
        .default_missing_value("true")
}

/// The first argument that joins a flag and its value in a way that clap takes and the tool does
/// not.
fn joined_value(dialect: Dialect) -> Option<String> {
    let arguments = std::env::args_os().skip(1).filter_map(|argument| argument.into_string().ok());
    let mut flags = arguments.take_while(|argument| argument != "--");
    flags.find(|argument| match dialect {
        Dialect::WithEquals => argument.starts_with("-o") && argument != "-o",
        Dialect::WithoutEquals => argument.starts_with("--") && argument.contains('='),
    })
}

/// The tools take any text that begins with an environment's name.
pub fn environment(text: &str) -> Result<Environment, String> {
    let named = Environment::ALL.iter().filter(|env| text.starts_with(env.name));
    match named.max_by_key(|env| env.name.len()) {
        Some(&env) => Ok(env),
        None => text.parse(),
    }
}
