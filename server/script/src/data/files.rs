//! Reads `@FILE` values. A file's extension says what it holds.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf, Prefix};

use serde_json::Value as Json;

use super::npy::Array;
use super::picture::Picture;
use crate::problem::{Problem, Result, Span};
use crate::syntax::statement::{Name, Value, ValueKind};

/// Text takes far more memory once it is parsed, so a JSON file has a lower limit.
const MAX_JSON: usize = 64 << 20;

/// Where `@FILE` values are read from.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// The folder that relative paths start in.
    pub base: PathBuf,
    /// If given, files must be inside one of these folders, after links are followed.
    pub roots: Option<Vec<PathBuf>>,
}

pub enum Contents {
    Raw(Vec<u8>),
    Json(Value),
    Npy(Array),
    Png(Picture),
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Files {
    pub(crate) fn load(&self, path: &Path, span: &Span, room: usize) -> Result<Contents> {
        let name = path.display();
        let kind = extension(path);
        let limit = if kind == "json" { MAX_JSON } else { room };
        let bytes = self.read(path, limit).map_err(|error| Problem {
            usage: true,
            ..Problem::at(span, format!("cannot read `{name}`: {error}"))
        })?;
        let contents = match &*kind {
            "json" => parse_json(&bytes, span).map(Contents::Json),
            "npy" => Array::parse(bytes).map(Contents::Npy),
            "png" => Picture::decode(&bytes, room).map(Contents::Png),
            "csv" | "txt" | "npz" | "jpg" | "jpeg" => {
                Err("only raw bytes, `.json`, `.npy` and `.png` can be read".into())
            }
            _ => Ok(Contents::Raw(bytes)),
        };
        contents.map_err(|why| Problem::at(span, format!("cannot use `{name}`: {why}")))
    }

    /// The bytes of a regular file that has at most `limit` of them.
    pub fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let path = self.resolve(path)?;
        // Opening a pipe could wait for ever, and a device has no end.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > limit as u64 {
            let message = format!("it is larger than the {} MiB that it can have", limit >> 20);
            return Err(io::Error::other(message));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize)?;
        std::fs::File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A path with its links followed, if it may be read.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let Some(roots) = &self.roots else { return self.base.join(path).canonicalize() };
        // On Windows, merely resolving `\\host\share` would log in to that host.
        if !path.components().any(is_remote) {
            let path = self.base.join(path).canonicalize()?;
            let mut roots = roots.iter().filter_map(|root| root.canonicalize().ok());
            if roots.any(|root| path.starts_with(root)) {
                return Ok(path);
            }
        }
        Err(io::Error::other("it is outside the workspace"))
    }
}

fn is_remote(component: Component) -> bool {
    match component {
        Component::Prefix(prefix) => !matches!(prefix.kind(), Prefix::Disk(_)),
        _ => false,
    }
}

fn parse_json(bytes: &[u8], span: &Span) -> Result<Value, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let json = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    Ok(from_json(json, span))
}

fn from_json(json: Json, span: &Span) -> Value {
    let member = |(text, json)| (Name { text, span: span.clone() }, from_json(json, span));
    let kind = match json {
        Json::Array(items) => {
            ValueKind::List(items.into_iter().map(|item| from_json(item, span)).collect())
        }
        Json::Object(members) => ValueKind::Record(members.into_iter().map(member).collect()),
        Json::String(text) => ValueKind::Atom(text),
        other => ValueKind::Atom(other.to_string()),
    };
    Value { kind, span: span.clone() }
}
