//! URIs as the client spells them.
//!
//! Handlers see a URI as a [`Url`], which is normalized: `file:/a b` becomes `file:///a%20b`. A
//! client that compares URIs as strings would not know its own document in our answers.

use std::collections::HashMap;
use std::sync::Mutex;

use lsp_types::Url;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::threads::lock;

/// Where the parameters of a message name its document.
const URI_FIELDS: &[&str] = &["/textDocument/uri", "/item/uri", "/data/uri", "/arguments/0/uri"];

/// The client's spelling of each normalized URI, where the two differ.
#[derive(Default)]
pub struct Spellings {
    by_normal_form: Mutex<HashMap<String, String>>,
}

/// [`Url`] refuses some valid URIs, such as a `file:` one with a port. Those get a scheme of ours.
fn normal_form(uri: &str) -> String {
    match Url::parse(uri) {
        Ok(url) => url.into(),
        Err(_) => format!("spvasm-opaque:{}", utf8_percent_encode(uri, NON_ALPHANUMERIC)),
    }
}

impl Spellings {
    /// Normalizes the URI in the parameters of the client's message, and remembers its spelling.
    pub fn normalize(&self, params: &mut Value) {
        for field in URI_FIELDS {
            let Some(Value::String(uri)) = params.pointer_mut(field) else { continue };
            let normal = normal_form(uri);
            let mut spellings = lock(&self.by_normal_form);
            if normal == *uri {
                spellings.remove(&normal);
            } else {
                spellings.insert(normal.clone(), uri.clone());
                *uri = normal;
            }
        }
    }

    /// Whether the client has spelled every URI in its normal form, as most do.
    pub fn are_all_normal(&self) -> bool {
        lock(&self.by_normal_form).is_empty()
    }

    /// Puts the client's spellings into a message of ours.
    pub fn restore(&self, message: &mut Value) {
        restore(&lock(&self.by_normal_form), message);
    }
}

fn restore(spellings: &HashMap<String, String>, value: &mut Value) {
    if let Value::Array(items) = value {
        for item in items {
            restore(spellings, item);
        }
    } else if let Value::Object(fields) = value {
        for (key, field) in fields {
            match (key.as_str(), field) {
                ("uri", Value::String(uri)) => respell(spellings, uri),
                // A `WorkspaceEdit` has URIs as keys.
                ("changes", Value::Object(changes)) => {
                    for (mut uri, edits) in std::mem::take(changes) {
                        respell(spellings, &mut uri);
                        changes.insert(uri, edits);
                    }
                }
                (_, field) => restore(spellings, field),
            }
        }
    }
}

fn respell(spellings: &HashMap<String, String>, uri: &mut String) {
    if let Some(spelling) = spellings.get(uri) {
        uri.clone_from(spelling);
    }
}
