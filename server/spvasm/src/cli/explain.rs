//! `spvasm explain`.

use std::fmt::Write;

use anyhow::{Context, Result};
use spvasm_grammar::closest;
use spvasm_validate::Code;

use super::output;
use crate::project::Status;

#[derive(clap::Args)]
pub struct Args {
    /// A finding's code, such as operand-type. Without one, every code is listed
    code: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    match &args.code {
        Some(name) => {
            let code = Code::named(name).with_context(|| unknown_code(name))?;
            output::print(code.page())?;
        }
        None => output::print(list_of_codes()?)?,
    }
    Ok(Status::Success)
}

fn list_of_codes() -> Result<String> {
    let width = Code::all().map(|code| code.name().len()).max().unwrap_or(0);
    let mut list = String::new();
    for code in Code::all() {
        writeln!(list, "{:width$}  {}", code.name(), summary(code))?;
    }
    Ok(list)
}

fn unknown_code(name: &str) -> String {
    match closest(name, Code::all().map(Code::name)) {
        Some(near) => format!("no finding has the code `{name}`; did you mean `{near}`?"),
        None => format!("no finding has the code `{name}`; `spvasm explain` lists them"),
    }
}

/// The first paragraph of a code's page, on one line.
pub fn description(code: Code) -> String {
    let below_heading = code.page().lines().skip(2);
    let lines: Vec<&str> = below_heading.take_while(|line| !line.is_empty()).collect();
    lines.join(" ")
}

/// The first sentence of a code's page.
pub fn summary(code: Code) -> String {
    let paragraph = description(code);
    let sentence = paragraph.split_inclusive(". ").next().unwrap_or_default();
    sentence.trim_end().to_owned()
}
