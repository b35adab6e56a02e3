//! Reads `spvasm.toml`, and places each complaint in it.

use std::ops::Range;

use globset::{GlobBuilder, GlobSetBuilder};
use spvasm_grammar::closest;
use spvasm_semantics::Options;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FLAGS, Section};

/// The bytes at fault, and what is wrong with them.
pub(super) type Complaint = (Range<usize>, String);

type Value<'a> = Spanned<DeValue<'a>>;

/// The top level, and then each `[[files]]` table.
pub(super) fn sections(text: &str) -> Result<Vec<Section>, Complaint> {
    let root = DeTable::parse(text)
        .map_err(|error| (error.span().unwrap_or(0..0), error.message().to_owned()))?;
    let mut sections = vec![section(root.get_ref(), "files")?];
    for table in root.get_ref().get("files").map_or(&[][..], items) {
        let complain = |message: &str| (table.span(), message.to_owned());
        let table = table
            .get_ref()
            .as_table()
            .ok_or_else(|| complain("write `[[files]]` and then its `glob`"))?;
        let patterns = table
            .get("glob")
            .ok_or_else(|| complain("`[[files]]` needs a `glob`, such as \"kernels/**\""))?;
        let mut globs = GlobSetBuilder::new();
        for item in items(patterns) {
            // As in `.gitignore`, a pattern without a slash matches at any depth, and one for a folder takes its files.
            let pattern = string("glob", item)?.trim_end_matches('/');
            let depth = if pattern.contains('/') { "" } else { "**/" };
            for below in ["", "/**"] {
                let whole = format!(
                    "{depth}{}{below}",
                    pattern.trim_start_matches("./").trim_start_matches('/')
                );
                let glob = GlobBuilder::new(&whole).literal_separator(true).build();
                globs.add(glob.map_err(|error| (item.span(), error.kind().to_string()))?);
            }
        }
        let globs = globs.build().map_err(|error| (patterns.span(), error.to_string()))?;
        sections.push(Section { globs: Some(globs), ..section(table, "glob")? });
    }
    Ok(sections)
}

/// One value stands for a list of one.
fn items<'a, 'i>(value: &'a Value<'i>) -> &'a [Value<'i>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}

fn string<'a>(key: &str, value: &'a Value<'_>) -> Result<&'a str, Complaint> {
    value.get_ref().as_str().ok_or_else(|| (value.span(), format!("`{key}` takes a quoted string")))
}

/// `own` is the key that the caller reads.
fn section(table: &DeTable<'_>, own: &str) -> Result<Section, Complaint> {
    let mut section = Section::default();
    for (key, value) in table {
        match key.get_ref().as_ref() {
            name if name == own => {}
            "target" => {
                section.target =
                    Some(string("target", value)?.parse().map_err(|why| (value.span(), why))?)
            }
            "grammar" => {
                for item in items(value) {
                    section.grammars.push((string("grammar", item)?.to_owned(), item.span()));
                }
            }
            name if let Some(flag) = FLAGS.iter().find(|flag| flag.name == name) => {
                let text = match value.get_ref() {
                    DeValue::Boolean(on) => on.to_string(),
                    DeValue::Integer(n) => {
                        i64::from_str_radix(n.as_str(), n.radix()).unwrap_or(-1).to_string()
                    }
                    other => other.as_str().unwrap_or_default().to_owned(),
                };
                let tried = flag.set(&mut Options::default(), &text);
                tried.map_err(|takes| (value.span(), format!("`{name}` takes {takes}")))?;
                section.flags.push((flag, text));
            }
            name => {
                let known = FLAGS.iter().map(|flag| flag.name).chain(["target", "grammar", own]);
                let near = closest(name, known).or(name.starts_with("target").then_some("target"));
                let advice =
                    near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                return Err((key.span(), format!("`{name}` is not a setting{advice}")));
            }
        }
    }
    Ok(section)
}
