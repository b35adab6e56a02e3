//! `spvasm explain`.

use anyhow::{Context, Result};
use spvasm_grammar::closest;
use spvasm_validate::Code;

use super::{Status, files};

#[derive(clap::Args)]
pub struct Args {
    /// A finding's code, such as operand-type. Without one, every code is listed
    code: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let text = match &args.code {
        Some(name) => Code::named(name).with_context(|| unknown(name))?.page().to_owned(),
        None => {
            let width = Code::all().map(|code| code.name().len()).max().unwrap_or(0);
            Code::all().map(|code| format!("{:width$}  {}\n", code.name(), summary(code))).collect()
        }
    };
    files::write("-".as_ref(), text.as_bytes()).map(|()| Status::Success)
}

fn unknown(name: &str) -> String {
    match closest(name, Code::all().map(Code::name)) {
        Some(near) => format!("no finding has the code `{name}`; did you mean `{near}`?"),
        None => format!("no finding has the code `{name}`; `spvasm explain` lists them"),
    }
}

/// The first sentence of a code's page.
pub fn summary(code: Code) -> String {
    let paragraph = code
        .page()
        .lines()
        .skip(2)
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
