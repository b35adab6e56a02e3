//! `spvasm regions`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::json;
use spvasm_grammar::counted;
use spvasm_hosts::{Host, HostFile, Region};

use super::output::{self, printable};
use crate::project::source::Source;
use crate::project::{Status, files};

#[derive(clap::Args)]
pub struct Args {
    /// A C or C++ file, an Amber script, a VkScript or a Markdown file
    file: PathBuf,
    /// Print the assembly of the region with this number, instead of the list
    #[arg(long, value_name = "N")]
    print: Option<usize>,
    /// Print the assembly of the region on this line, instead of the list
    #[arg(long, value_name = "LINE", conflicts_with = "print")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    /// List each region as a JSON object on a line of its own
    #[arg(long, conflicts_with_all = ["print", "line"])]
    json: bool,
}

/// The first and the last line of a region, from 1.
fn lines(file: &HostFile, region: &Region) -> (u32, u32) {
    let range = region.range();
    let written = file.text()[range].trim_end_matches(['\n', '\r']);
    let end = range.start() + spvasm_tree::TextSize::of(written);
    (file.line_of(range.start()) + 1, file.line_of(end) + 1)
}

fn as_json(file: &HostFile, number: usize, region: &Region) -> String {
    let (line, end_line) = lines(file, region);
    let fields = json!({
        "number": number,
        "line": line,
        "endLine": end_line,
        "name": region.name(),
        "whole": region.is_whole(),
        "holes": region.content().holes().len(),
        "target": region.target().map(|target| target.env.name),
        "invalid": region.is_marked_invalid(),
    });
    format!("{fields}\n")
}

fn as_text(file: &HostFile, number: usize, region: &Region) -> String {
    let (first, last) = lines(file, region);
    let mut facts = vec![if region.is_whole() { "module" } else { "piece" }.to_owned()];
    facts.extend(region.name().map(|name| format!("`{name}`")));
    let holes = region.content().holes().len();
    if holes > 0 {
        facts.push(format!("with {}", counted(holes, "hole")));
    }
    facts.extend(region.target().map(|target| format!("for {}", target.env)));
    if region.is_marked_invalid() {
        facts.push("(invalid on purpose)".to_owned());
    }
    printable(&format!("{number:>4}  lines {first}-{last}: {}\n", facts.join(" ")))
}

fn chosen<'a>(args: &Args, file: &'a HostFile) -> Result<Option<&'a Region>> {
    let name = files::name(&args.file);
    let regions = file.regions();
    if let Some(number) = args.print {
        let region = number.checked_sub(1).and_then(|index| regions.get(index));
        let count = counted(regions.len(), "region");
        return region
            .map(Some)
            .with_context(|| format!("{name} has {count}, so there is no region {number}"));
    }
    let Some(line) = args.line else { return Ok(None) };
    let index = file
        .region_on_line(line - 1)
        .with_context(|| format!("{name} has no assembly on line {line}"))?;
    Ok(Some(&regions[index]))
}

pub fn run(args: &Args) -> Result<Status> {
    let Some(host) = Host::of_path(&args.file) else {
        let extensions: Vec<&str> =
            Host::ALL.iter().flat_map(|host| host.extensions).copied().collect();
        bail!(
            "{} is no host file: its name must end in .{}",
            files::name(&args.file),
            extensions.join(", .")
        );
    };
    let file = HostFile::new(host, Source::read(&args.file)?.text);
    if let Some(region) = chosen(args, &file)? {
        output::print(region.text())?;
        return Ok(Status::Success);
    }
    let describe = if args.json { as_json } else { as_text };
    let mut list = String::new();
    for (number, region) in (1..).zip(file.regions()) {
        list += &describe(&file, number, region);
    }
    output::print(list)?;
    Ok(Status::Success)
}
