//! Messages as bytes, and the repairs that tower-lsp 0.20 needs before it sees them.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

/// The most bytes of a message. It keeps every document under the 4 GiB that offsets can reach.
const LARGEST_MESSAGE: u64 = 1 << 30;
/// The most bytes of a header line that are kept at once.
const LONGEST_HEADER: u64 = 4096;

/// What the client sent.
pub enum Incoming {
    /// A request or a notification.
    Call(Request),
    /// The answer to a request of ours.
    Answer(Response),
    /// Something else, with the reply that it gets.
    Broken(Response),
}

/// The next message, or `None` at the end of the input. Anything before a `Content-Length` header is passed over.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let mut line = Vec::new();
    let mut length = None;
    let length = loop {
        line.clear();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once("content-length:"), length) {
            (Some((_, value)), _) => length = value.trim().parse::<u64>().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            (None, _) => {}
        }
    };
    let mut body = Vec::new();
    if length > LARGEST_MESSAGE || body.try_reserve_exact(length as usize).is_err() {
        io::copy(&mut input.take(length), &mut io::sink()).ok()?;
        return Some(broken(Id::Null, Error::invalid_request(), "the message is too large"));
    }
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(
        match serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&well_formed(&body))) {
            Ok(message) => classify(message),
            Err(why) => broken(Id::Null, Error::parse_error(), why),
        },
    )
}

fn broken(id: Id, error: Error, why: impl ToString) -> Incoming {
    Incoming::Broken(Response::from_error(id, Error { message: why.to_string().into(), ..error }))
}

/// The JSON with U+FFFD for bad bytes and for escapes of lone surrogates, which keeps every UTF-16 column.
fn well_formed(body: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(body).into_owned();
    let mut at = 0;
    let unit = |text: &str, at: usize| {
        u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    while let Some(skipped) = text.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest))
    {
        at += skipped;
        match (unit(&text, at), unit(&text, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => text.replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
        at += 2;
    }
    text
}

fn classify(mut message: Value) -> Incoming {
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    let mut take = |key: &str| message.get_mut(key).map(Value::take);
    let method = take("method");
    let params = take("params");
    let result = take("result");
    let error = take("error");
    match (method, id) {
        (Some(Value::String(method)), id) => {
            let params = params.and_then(|params| mended(&method, params));
            let mut request = Request::build(method);
            if let Some(id) = id {
                request = request.id(id);
            }
            Incoming::Call(
                if let Some(params) = params { request.params(params) } else { request }.finish(),
            )
        }
        (None, Some(id)) if result.is_some() || error.is_some() => {
            let error = error.and_then(|error| serde_json::from_value(error).ok());
            Incoming::Answer(Response::from_parts(
                id,
                error.map_or(Ok(result.unwrap_or_default()), Err),
            ))
        }
        (_, id) => {
            broken(id.unwrap_or(Id::Null), Error::invalid_request(), "the message has no method")
        }
    }
}

fn mended(method: &str, mut params: Value) -> Option<Value> {
    match method {
        // Clients send `null` or `{}` here, and tower-lsp refuses both.
        "shutdown" | "exit" => return None,
        "initialized" => params = Value::Object(Default::default()),
        // lsp-types 0.94 reads `workspace.diagnostics` under the wrong name.
        "initialize"
            if let Some(Value::Object(workspace)) =
                params.pointer_mut("/capabilities/workspace") =>
        {
            workspace.extend(
                workspace.get("diagnostics").map(|found| ("diagnostic".to_owned(), found.clone())),
            );
        }
        _ => {}
    }
    Some(params)
}

/// Sends one message, in one write.
pub fn write(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    // Standard output is flushed at each line break, so a final one saves a second system call.
    let body = serde_json::to_string(message)? + "\n";
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

#[test]
fn only_lone_surrogates_are_replaced() {
    let text = well_formed(br#""\ud83d\ude00 \ud800 \\ud800 \udc00\ud800\ud83d\ude00 \"#);
    assert_eq!(text, r#""\ud83d\ude00 \ufffd \\ud800 \ufffd\ufffd\ud83d\ude00 \"#);
}
