//! Findings as a SARIF 2.1.0 log.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use spvasm_validate::Code;

use super::finding::Finding;
use super::lines::Lines;
use super::machine::with_slashes;
use crate::cli::explain::{description, summary};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// All but the slash and the unreserved characters of RFC 3986.
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// One finding as a `result` object, on one line.
pub fn result(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let uri = uri(name);
    let mut related = Vec::new();
    for (id, place) in finding.related.iter().enumerate() {
        related.push(json!({
            "id": id,
            "physicalLocation": physical_location(&uri, lines, &place.range),
            "message": message(&place.message),
        }));
    }
    let result = json!({
        "ruleId": finding.code,
        "level": finding.severity(),
        "message": message(&finding.whole_message()),
        "locations": [{"physicalLocation": physical_location(&uri, lines, &finding.range)}],
        "relatedLocations": related,
    });
    result.to_string()
}

fn uri(name: &str) -> String {
    let path = utf8_percent_encode(&with_slashes(name), ESCAPED_IN_PATH).to_string();
    if Path::new(name).is_absolute() {
        return format!("file:///{}", path.trim_start_matches('/'));
    }
    path
}

fn physical_location(uri: &str, lines: &Lines<'_>, range: &Range<usize>) -> Value {
    let span = lines.span(range);
    json!({
        "artifactLocation": {"uri": uri},
        "region": {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        },
    })
}

/// In any of SARIF's message strings, a single brace would begin or end a placeholder.
fn escape_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn message(text: &str) -> Value {
    // A bracket would begin a link.
    let without_links = text.replace('[', "\\[").replace(']', "\\]");
    json!({"text": escape_braces(&without_links)})
}

fn rule(code: Code) -> Value {
    let page = escape_braces(code.page());
    json!({
        "id": code.name(),
        "shortDescription": message(&summary(code)),
        "fullDescription": message(&description(code)),
        "help": {"text": page, "markdown": page},
    })
}

/// The log that holds some results, given one a line.
pub fn log(lines: &str) -> serde_json::Result<String> {
    let mut results = Vec::new();
    let mut codes = BTreeSet::new();
    for line in lines.lines() {
        let result: Value = serde_json::from_str(line)?;
        codes.extend(result["ruleId"].as_str().and_then(Code::named));
        results.push(result);
    }
    let rules: Vec<Value> = codes.into_iter().map(rule).collect();
    let driver = json!({"name": "spvasm", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    Ok(format!("{log}\n"))
}
