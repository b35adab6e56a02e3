//! Messages as bytes.

use std::io::{self, BufRead, Write};

use serde::Serialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

use super::repairs;
use super::spellings::Spellings;
use crate::project::framing;

/// What the client sent.
pub enum Incoming {
    /// A request or a notification.
    Call(Request),
    /// The answer to a request of ours.
    Answer(Response),
    /// Something else, with the reply that it gets.
    Broken(Response),
}

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead, spellings: &Spellings) -> Option<Incoming> {
    let Ok(body) = framing::read(input)? else {
        return Some(broken(Id::Null, Error::invalid_request(), "the message is too large"));
    };
    let parsed = serde_json::from_slice(&body)
        .or_else(|_| serde_json::from_str(&repairs::well_formed(&body)));
    match parsed {
        Ok(message) => Some(classify(message, spellings)),
        Err(why) => Some(broken(Id::Null, Error::parse_error(), why)),
    }
}

fn broken(id: Id, mut error: Error, why: impl ToString) -> Incoming {
    error.message = why.to_string().into();
    Incoming::Broken(Response::from_error(id, error))
}

fn take(message: &mut Value, key: &str) -> Option<Value> {
    message.get_mut(key).map(Value::take)
}

fn classify(mut message: Value, spellings: &Spellings) -> Incoming {
    let id = take(&mut message, "id").and_then(|id| serde_json::from_value(id).ok());
    let method = take(&mut message, "method");
    let is_answer = message.get("result").is_some() || message.get("error").is_some();
    match (method, id) {
        (Some(Value::String(method)), id) => {
            let params = repairs::params(&method, take(&mut message, "params"));
            let mut request = Request::build(method);
            if let Some(id) = id {
                request = request.id(id);
            }
            if let Some(mut params) = params {
                spellings.normalize(&mut params);
                request = request.params(params);
            }
            Incoming::Call(request.finish())
        }
        (None, Some(id)) if is_answer => Incoming::Answer(response(id, message)),
        (_, id) => {
            broken(id.unwrap_or(Id::Null), Error::invalid_request(), "the message has no method")
        }
    }
}

fn response(id: Id, mut message: Value) -> Response {
    let error = take(&mut message, "error").and_then(|error| serde_json::from_value(error).ok());
    match error {
        Some(error) => Response::from_error(id, error),
        None => Response::from_ok(id, take(&mut message, "result").unwrap_or_default()),
    }
}

/// Sends one message, in one write.
pub fn write(
    output: &mut impl Write,
    message: &impl Serialize,
    spellings: &Spellings,
) -> io::Result<()> {
    let mut body = if spellings.are_all_normal() {
        serde_json::to_string(message)?
    } else {
        let mut message = serde_json::to_value(message)?;
        spellings.restore(&mut message);
        message.to_string()
    };
    // Standard output is flushed at each line break, so a final one saves a second system call.
    body.push('\n');
    body.insert_str(0, &format!("Content-Length: {}\r\n\r\n", body.len()));
    output.write_all(body.as_bytes())?;
    output.flush()
}
