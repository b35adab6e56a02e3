//! The console's commands. They give a plain client all that an editor's own commands do.

use anyhow::{Context, Error, Result};
use serde::de::IgnoredAny;
use spvasm_debugger::StepKind;

use super::breakpoints::{self, Memory};
use super::motion::{self, ChosenStops, ChosenView, Focus};
use super::server::Server;
use super::sources::Which;
use super::wishes::Wish;

/// What follows a command's name, and the frame that it was typed in.
struct Typed<'a> {
    argument: &'a str,
    frame_id: Option<usize>,
}

impl Typed<'_> {
    fn memory(&self) -> Memory {
        Memory {
            variables_reference: None,
            name: Some(self.argument.into()),
            frame_id: self.frame_id,
        }
    }
}

struct Command {
    name: &'static str,
    /// What it takes. Words in lower case stand for themselves.
    takes: &'static str,
    help: &'static str,
    /// It gives a line for the console. That is empty if a stop will say all.
    perform: fn(&mut Server, Typed) -> Result<String>,
}

const COMMANDS: &[Command] = &[
    Command {
        name: "focus",
        takes: "X,Y,Z",
        help: "move the focus to an invocation, a pixel or a vertex",
        perform: focus,
    },
    Command {
        name: "stop",
        takes: "focus|any",
        help: "choose whom breakpoints stop for",
        perform: stop,
    },
    Command {
        name: "view",
        takes: "source|assembly",
        help: "choose the language to step through",
        perform: view,
    },
    Command {
        name: "who",
        takes: "[PLACE]",
        help: "go back to the last write of a place, or of a failed expectation's",
        perform: who,
    },
    Command {
        name: "other",
        takes: "",
        help: "go back from a race to its earlier access",
        perform: other,
    },
    Command {
        name: "watch",
        takes: "PLACE",
        help: "stop at each write of a place",
        perform: watch,
    },
    Command { name: "unwatch", takes: "", help: "end every `watch`", perform: unwatch },
    Command { name: "back", takes: "", help: "step back", perform: back },
    Command {
        name: "reverse",
        takes: "",
        help: "go back to the last breakpoint or fault",
        perform: reverse,
    },
    Command {
        name: "until",
        takes: "LINE",
        help: "go on until the focus is at a line of the frame's file",
        perform: until,
    },
    Command { name: "help", takes: "", help: "print this", perform: help },
];

const EXPRESSIONS: &str =
    "Anything else is an expression, such as `%y[3]`, `%params.scale * 2` or `lanes(%x)`.";

/// Performs a text, if it is a command.
pub fn perform(server: &mut Server, text: &str, frame_id: Option<usize>) -> Option<Result<String>> {
    let text = text.trim();
    let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let command = COMMANDS.iter().find(|command| command.name == name)?;
    if command.takes.is_empty() && !argument.is_empty() {
        return None;
    }
    Some((command.perform)(server, Typed { argument: argument.trim(), frame_id }))
}

/// The words of commands that can follow a text.
pub fn words_after(text: &str) -> Vec<&'static str> {
    if text.trim().is_empty() {
        return COMMANDS.iter().map(|command| command.name).chain(["lanes"]).collect();
    }
    let command = COMMANDS.iter().find(|it| it.name == text.trim() && it.takes.contains('|'));
    command.map_or(Vec::new(), |command| command.takes.split('|').collect())
}

fn help(_: &mut Server, _: Typed) -> Result<String> {
    let mut text = String::new();
    for Command { name, takes, help, .. } in COMMANDS {
        text += &format!("{:22}{help}\n", format!("{name} {takes}"));
    }
    Ok(text + EXPRESSIONS)
}

fn focus(server: &mut Server, typed: Typed) -> Result<String> {
    if !typed.argument.is_empty() {
        motion::focus(server, Focus { invocation: typed.argument.into() })?;
    }
    let debugger = &server.launched()?.0.debugger;
    Ok(format!("the focus is {}", debugger.debuggee().name_of(debugger.focus())))
}

fn stop(server: &mut Server, typed: Typed) -> Result<String> {
    motion::stop_for(server, ChosenStops { stop_for: typed.argument.into() })?;
    Ok(format!("breakpoints stop for {}", typed.argument))
}

fn view(server: &mut Server, typed: Typed) -> Result<String> {
    let view = if !typed.argument.is_empty() { Some(typed.argument.to_owned()) } else { None };
    let answer = motion::view(server, ChosenView { view })?;
    Ok(format!("stepping through the {}", answer["view"].as_str().unwrap_or_default()))
}

fn who(server: &mut Server, typed: Typed) -> Result<String> {
    motion::who(server, typed.memory())?;
    Ok(String::new())
}

fn other(server: &mut Server, _: Typed) -> Result<String> {
    motion::other(server, IgnoredAny)?;
    Ok(String::new())
}

fn watch(server: &mut Server, typed: Typed) -> Result<String> {
    let (run, _) = server.launched()?;
    let place = typed.memory().place(run)?;
    let name = place.name.clone();
    run.places.insert(name.clone(), place);
    let wishes = &mut server.session.wishes;
    let numbered = wishes.numbered(vec![Wish { data_id: Some(name.clone()), ..Wish::default() }]);
    wishes.watched.extend(numbered);
    breakpoints::apply(server);
    Ok(format!("watching {name}"))
}

fn unwatch(server: &mut Server, _: Typed) -> Result<String> {
    server.session.wishes.watched.clear();
    breakpoints::apply(server);
    Ok("watching nothing".into())
}

fn back(server: &mut Server, typed: Typed) -> Result<String> {
    let invocation = server.launched()?.0.frame(typed.frame_id)?.invocation();
    motion::announce(server, |debugger| {
        debugger.step(invocation, StepKind::Back, debugger.view())
    })?;
    Ok(String::new())
}

fn reverse(server: &mut Server, _: Typed) -> Result<String> {
    motion::announce(server, |debugger| debugger.reverse())?;
    Ok(String::new())
}

fn until(server: &mut Server, typed: Typed) -> Result<String> {
    let line = typed.argument.parse::<u32>().ok().and_then(|line| line.checked_sub(1));
    let line = line.context("`until` takes the number of a line")?;
    let (run, _) = server.launched()?;
    let frame = run.frame(typed.frame_id)?;
    let which = run.shown_place(&frame).map_or(Which::Assembly, |place| Which::File(&place.file));
    let spots = breakpoints::place_on_line(run, which, line).map_err(Error::msg)?.spots;
    motion::announce(server, |debugger| debugger.run_to(spots))?;
    Ok(String::new())
}
