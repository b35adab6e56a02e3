//! The formats that programs read, in which each finding is one line.

use percent_encoding::percent_encode_byte;
use serde::Serialize;
use spvasm_ide::navigating::origin::Origin;

use super::finding::Finding;
use super::lines::{Lines, Span};

pub fn short(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let Span { line, column, .. } = lines.span(&finding.range);
    let severity = finding.severity();
    let message = finding.whole_message();
    let text = format!("{name}:{line}:{column}: {severity}[{}]: {message}", finding.code);
    text.replace(char::is_control, " ")
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    file: &'a str,
    #[serde(flatten)]
    span: Span,
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    related: Vec<JsonRelated<'a>>,
    vuid: Option<&'a str>,
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<JsonSource<'a>>,
}

#[derive(Serialize)]
struct JsonSource<'a> {
    file: &'a str,
    line: u32,
    column: Option<u32>,
    text: Option<&'a str>,
}

impl<'a> From<&'a Origin> for JsonSource<'a> {
    fn from(origin: &'a Origin) -> Self {
        JsonSource {
            file: &origin.file,
            line: origin.line,
            column: if origin.column > 0 { Some(origin.column) } else { None },
            text: origin.text.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct JsonRelated<'a> {
    #[serde(flatten)]
    span: Span,
    message: &'a str,
}

fn json_finding<'a>(name: &'a str, lines: &Lines<'_>, finding: &'a Finding) -> JsonFinding<'a> {
    let mut related = Vec::new();
    for place in &finding.related {
        related.push(JsonRelated { span: lines.span(&place.range), message: &place.message });
    }
    JsonFinding {
        file: name,
        span: lines.span(&finding.range),
        severity: finding.severity(),
        code: finding.code,
        message: &finding.message,
        related,
        vuid: finding.vuid.as_deref(),
        help: finding.help.as_deref(),
        source: finding.source.as_ref().map(JsonSource::from),
    }
}

pub fn json(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let object = json_finding(name, lines, finding);
    serde_json::to_string(&object).expect("strings and numbers have a JSON form")
}

/// Findings as objects, to stand inside a larger JSON text.
pub fn json_values(name: &str, text: &str, findings: &[Finding]) -> Vec<serde_json::Value> {
    let lines = Lines::new(text);
    findings.iter().map(|finding| serde_json::json!(json_finding(name, &lines, finding))).collect()
}

/// A path as a repository spells it, on every platform.
pub fn with_slashes(name: &str) -> String {
    name.replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned()
}

/// What a workflow command needs escaped in its message, and in the value of a property.
const ESCAPED_IN_MESSAGE: &[char] = &['%', '\r', '\n'];
const ESCAPED_IN_PROPERTY: &[char] = &['%', '\r', '\n', ':', ','];

/// GitHub decodes only those few escapes, so every other character must stay as it is.
fn escape(text: &str, escaped: &[char]) -> String {
    let mut out = String::new();
    for character in text.chars() {
        if escaped.contains(&character) {
            out += percent_encode_byte(character as u8);
        } else {
            out.push(character);
        }
    }
    out
}

pub fn github(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let Span { line, column, end_line, end_column } = lines.span(&finding.range);
    let file = escape(&with_slashes(name), ESCAPED_IN_PROPERTY);
    let mut place = format!("file={file},line={line},endLine={end_line}");
    // GitHub takes columns only within one line.
    if line == end_line {
        place += &format!(",col={column},endColumn={end_column}");
    }
    let message = escape(&finding.whole_message(), ESCAPED_IN_MESSAGE);
    format!("::{} {place},title={}::{message}", finding.severity(), finding.code)
}
