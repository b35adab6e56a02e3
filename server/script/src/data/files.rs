//! Reads `@FILE` values and writes saved buffers. A file's extension says what it holds.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf, Prefix};

use serde_json::Value as Json;

use super::npy::{self, Array};
use super::{Layout, Number, Picture, Scalar, Shape};
use crate::problem::Result;
use crate::syntax::{Name, Value, ValueKind};
use crate::{MAX_BYTES, Problem, Span};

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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Files {
    pub(crate) fn load(&self, path: &Path, span: &Span, room: usize) -> Result<Contents> {
        let kind = extension(path);
        let bytes =
            self.read(path, if kind == "json" { MAX_JSON } else { room }).map_err(|error| {
                Problem {
                    usage: true,
                    ..Problem::at(span, format!("cannot read `{}`: {error}", path.display()))
                }
            })?;
        let contents = match &*kind {
            "json" => {
                let text = encoding_rs::UTF_8.decode(&bytes).0;
                serde_json::from_str(&text)
                    .map(|json| Contents::Json(from_json(json, span)))
                    .map_err(|it| it.to_string())
            }
            "npy" => Array::parse(bytes).map(Contents::Npy),
            "png" => Picture::decode(&bytes, room).map(Contents::Png),
            "csv" | "txt" | "npz" | "jpg" | "jpeg" => {
                Err("only raw bytes, `.json`, `.npy` and `.png` can be read".into())
            }
            _ => Ok(Contents::Raw(bytes)),
        };
        contents.map_err(|why| Problem::at(span, format!("cannot use `{}`: {why}", path.display())))
    }

    /// The picture in a file, if it is a PNG.
    pub(crate) fn picture(&self, path: &Path, span: &Span) -> Result<Option<Picture>> {
        let contents =
            (extension(path) == "png").then(|| self.load(path, span, MAX_BYTES)).transpose()?;
        Ok(if let Some(Contents::Png(picture)) = contents { Some(picture) } else { None })
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let outside = || Err(io::Error::other("it is outside the workspace"));
        // On Windows, merely resolving `\\host\share` would log in to that host.
        let is_remote = |part| matches!(part, Component::Prefix(prefix) if !matches!(prefix.kind(), Prefix::Disk(_)));
        if self.roots.is_some() && path.components().any(is_remote) {
            return outside();
        }
        let path = self.base.join(path).canonicalize()?;
        let holds = |root: &PathBuf| root.canonicalize().is_ok_and(|root| path.starts_with(root));
        if self.roots.as_ref().is_some_and(|roots| !roots.iter().any(holds)) {
            return outside();
        }
        // Opening a pipe could wait for ever, and a device has no end.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > limit as u64 {
            return Err(io::Error::other(format!(
                "it is larger than the {} MiB that it can have",
                limit >> 20
            )));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize)?;
        std::fs::File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn from_json(json: Json, span: &Span) -> Value {
    let member = |(text, json)| (Name { text, span: span.clone() }, from_json(json, span));
    let kind = match json {
        Json::Array(items) => {
            ValueKind::List(items.into_iter().map(|it| from_json(it, span)).collect())
        }
        Json::Object(members) => ValueKind::Record(members.into_iter().map(member).collect()),
        Json::String(text) => ValueKind::Atom(text),
        other => ValueKind::Atom(other.to_string()),
    };
    Value { kind, span: span.clone() }
}

/// The bytes of a file that holds a value, in the format that the file's name asks for.
pub fn export(path: &Path, bytes: &[u8], layout: &Layout) -> Result<Vec<u8>, String> {
    match &*extension(path) {
        "json" => Ok(format!("{}\n", layout.to_json(bytes, 0)).into_bytes()),
        "npy" => npy::write(bytes, layout),
        "png" => super::to_png(bytes, layout, usize::MAX).map(|(png, _)| png),
        _ => Ok(bytes.to_vec()),
    }
}

impl Layout {
    /// The value at an offset as JSON text, which has no infinity or NaN, so that those are strings.
    pub fn to_json(&self, bytes: &[u8], at: usize) -> String {
        let (layout, offset) = self.unwrapped();
        let at = at + offset;
        match &layout.shape {
            Shape::Pointer(_) => Scalar::Address.read(bytes, at).to_string(),
            Shape::Scalar(scalar) => {
                match (scalar.number(scalar.read(bytes, at)), layout.show(bytes, at, 0)) {
                    (Number::Float(float), text) if !float.is_finite() => format!("\"{text}\""),
                    (_, text) => text,
                }
            }
            Shape::List(list) => {
                let mut text = String::from("[");
                for i in 0..list.len.unwrap_or(0) {
                    text.extend([
                        if i > 0 { "," } else { "" },
                        &list.element.to_json(bytes, at + i * list.stride),
                    ]);
                }
                text + "]"
            }
            Shape::Struct(_, members) => {
                let members = members.iter().map(|it| {
                    format!(
                        "{}:{}",
                        Json::from(&*it.name),
                        it.layout.to_json(bytes, at + it.offset)
                    )
                });
                format!("{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }
}
