//! The formats that programs read. Each finding is one line.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json};
use spvasm_validate::Code;

use super::Finding;
use super::lines::{Lines, Span};
use crate::cli::explain::summary;

/// The message with its help and its VUID, for the formats that have no field for those.
fn whole_message(finding: &Finding) -> String {
    let help = finding.help.iter().map(|help| format!("; {help}"));
    [finding.message.clone()]
        .into_iter()
        .chain(help)
        .chain(finding.vuid.iter().map(|vuid| format!(" [{vuid}]")))
        .collect()
}

pub fn short(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let Span { line, column, .. } = lines.span(&finding.range);
    let text = format!(
        "{name}:{line}:{column}: {}[{}]: {}",
        finding.severity(),
        finding.code,
        whole_message(finding)
    );
    text.replace(char::is_control, " ")
}

pub fn json(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    #[derive(Serialize)]
    struct Related<'a> {
        #[serde(flatten)]
        span: Span,
        message: &'a str,
    }
    #[derive(Serialize)]
    struct Object<'a> {
        file: &'a str,
        #[serde(flatten)]
        span: Span,
        severity: &'a str,
        code: &'a str,
        message: &'a str,
        related: Vec<Related<'a>>,
        vuid: Option<&'a str>,
        help: Option<&'a str>,
    }
    let object = Object {
        file: name,
        span: lines.span(&finding.range),
        severity: finding.severity(),
        code: finding.code,
        message: &finding.message,
        related: finding
            .related
            .iter()
            .map(|(range, message)| Related { span: lines.span(range), message })
            .collect(),
        vuid: finding.vuid.as_deref(),
        help: finding.help.as_deref(),
    };
    serde_json::to_string(&object).expect("strings and numbers have a JSON form")
}

/// Percent-encodes the bytes that `keep` does not allow.
fn encode(text: &str, keep: impl Fn(char) -> bool) -> String {
    let escape =
        |c: char| c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")).collect();
    text.chars().map(|c| if keep(c) { c.to_string() } else { escape(c) }).collect()
}

/// A path as a repository spells it, on every platform.
fn with_slashes(name: &str) -> String {
    name.replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned()
}

pub fn github(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let Span { line, column, end_line, end_column } = lines.span(&finding.range);
    let file = encode(&with_slashes(name), |c| !"%\r\n:,".contains(c));
    let message = encode(&whole_message(finding), |c| !"%\r\n".contains(c));
    // GitHub takes columns only within one line.
    let columns = if line == end_line {
        format!(",col={column},endColumn={end_column}")
    } else {
        String::new()
    };
    format!(
        "::{} file={file},line={line},endLine={end_line}{columns},title={}::{message}",
        finding.severity(),
        finding.code
    )
}

pub fn sarif_result(name: &str, lines: &Lines<'_>, finding: &Finding) -> String {
    let mut uri = encode(&with_slashes(name), |c| c.is_ascii_alphanumeric() || "/-._~".contains(c));
    if std::path::Path::new(name).is_absolute() {
        uri = format!("file:///{}", uri.trim_start_matches('/'));
    }
    let place = |range: &Range<usize>| {
        let Span { line, column, end_line, end_column } = lines.span(range);
        let region = json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column});
        json!({"artifactLocation": {"uri": uri}, "region": region})
    };
    // Brackets would begin a link.
    let message = |text: &str| json!({"text": text.replace('[', "\\[").replace(']', "\\]")});
    let related = finding.related.iter().enumerate();
    let related = related
        .map(|(id, (range, text))| json!({"id": id, "physicalLocation": place(range), "message": message(text)}));
    let result = json!({
        "ruleId": finding.code,
        "level": finding.severity(),
        "message": message(&whole_message(finding)),
        "locations": [{"physicalLocation": place(&finding.range)}],
        "relatedLocations": related.collect::<Value>(),
    });
    result.to_string()
}

/// The log that holds some results, given one a line.
pub fn sarif_log(results: &str) -> serde_json::Result<String> {
    let results = results.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let codes: BTreeSet<Code> =
        results.iter().filter_map(|result| Code::named(result["ruleId"].as_str()?)).collect();
    let rule = |code: Code| json!({"id": code.name(), "shortDescription": {"text": summary(code)}, "help": {"text": code.page(), "markdown": code.page()}});
    let driver = json!({"name": "spvasm", "version": env!("CARGO_PKG_VERSION"), "rules": codes.into_iter().map(rule).collect::<Value>()});
    let run =
        json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    Ok(json!({"version": "2.1.0", "runs": [run]}).to_string() + "\n")
}
