//! Writes a buffer as the contents of a file.

use std::path::Path;

use super::files::extension;
use super::layout::{Layout, Shape};
use super::npy;
use super::picture::to_png;
use super::scalar::Scalar;

/// The bytes of a file that holds a value, in the format that the file's name asks for.
pub fn export(path: &Path, bytes: &[u8], layout: &Layout) -> Result<Vec<u8>, String> {
    match &*extension(path) {
        "json" => Ok(format!("{}\n", layout.to_json(bytes, 0)).into_bytes()),
        "npy" => npy::write(bytes, layout),
        "png" => to_png(bytes, layout, usize::MAX).map(|(png, _)| png),
        _ => Ok(bytes.to_vec()),
    }
}

impl Layout {
    /// The value at an offset as JSON text. JSON has no infinity or NaN, so those are strings.
    pub fn to_json(&self, bytes: &[u8], at: usize) -> String {
        let mut text = String::new();
        self.write_json(&mut text, bytes, at);
        text
    }

    fn write_json(&self, out: &mut String, bytes: &[u8], at: usize) {
        let (layout, offset) = self.unwrapped();
        let at = at + offset;
        match &layout.shape {
            Shape::Pointer(_) => *out += &Scalar::Address.read(bytes, at).to_string(),
            Shape::Scalar(scalar) => *out += &scalar_json(*scalar, scalar.read(bytes, at)),
            Shape::List(list) => {
                out.push('[');
                for index in 0..list.len.unwrap_or(0) {
                    if index > 0 {
                        out.push(',');
                    }
                    list.element.write_json(out, bytes, at + index * list.stride);
                }
                out.push(']');
            }
            Shape::Struct(_, members) => {
                out.push('{');
                for (index, member) in members.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    *out += &format!("{}:", serde_json::Value::from(&*member.name));
                    member.layout.write_json(out, bytes, at + member.offset);
                }
                out.push('}');
            }
        }
    }
}

fn scalar_json(scalar: Scalar, bits: u64) -> String {
    let text = scalar.show(bits);
    if scalar.number(bits).to_f64().is_finite() { text } else { format!("\"{text}\"") }
}
