//! The values of images, texel buffers and samplers: `{ size: [64, 64], format: Rgba8, texels: ..., filter: linear }`.

use spvasm_grammar::{ImageFormat, counted};
use spvasm_job::{Dim, Image, Kind, Sampler, Wrap};

use super::formats::{FORMATS, Format};
use crate::data::{Encoded, Encoder, Files, Layout, ListKind};
use crate::interface::ImageType;
use crate::problem::{Result, choices};
use crate::syntax::{Value, ValueKind};
use crate::{Problem, Span};

/// The members of an image's or a sampler's value, with the words that each takes.
pub fn image_members(image: Option<&ImageType>) -> Vec<(&'static str, Vec<String>)> {
    let words = |words: &[&str]| words.iter().map(|it| it.to_string()).collect();
    let mut members = Vec::new();
    if let Some(image) = image {
        let formats = FORMATS.iter().filter(|it| it.reads_as(image.sampled));
        let formats = formats.filter(|it| [ImageFormat::Unknown, it.spirv].contains(&image.format));
        members.extend([
            ("size", Vec::new()),
            ("texels", Vec::new()),
            ("format", formats.map(|it| it.spirv.to_string()).collect()),
        ]);
    }
    if image.is_none_or(|it| it.combined && it.dim != Dim::Buffer) {
        members.extend([
            ("filter", words(&["nearest", "linear"])),
            ("wrap", words(&["clamp", "repeat", "mirror"])),
        ]);
    }
    members
}

/// The members that a value gives.
struct Given<'a>(Vec<(&'a str, &'a Value)>);

impl<'a> Given<'a> {
    /// Anything but a record stands for the texels.
    fn new(value: &'a Value, image: Option<&ImageType>) -> Result<Given<'a>> {
        let ValueKind::Record(given) = &value.kind else {
            let wrong = || {
                Problem::at(
                    &value.span,
                    "a sampler is written as `{ filter: linear, wrap: repeat }`",
                )
            };
            return image.map(|_| Given(vec![("texels", value)])).ok_or_else(wrong);
        };
        let known = image_members(image);
        for (name, value) in given {
            let Some((_, words)) = known.iter().find(|it| it.0 == name.text) else {
                let names: Vec<_> = known.iter().map(|it| it.0).collect();
                return Err(Problem::at(
                    &name.span,
                    format!("this has no `{}`{}", name.text, choices(&name.text, &names)),
                ));
            };
            let word = word(value).unwrap_or_default();
            if !words.is_empty() && !words.iter().any(|it| it == word) {
                return Err(Problem::at(
                    &value.span,
                    format!("this cannot be its {}{}", name.text, choices(word, words)),
                ));
            }
        }
        Ok(Given(given.iter().map(|(name, value)| (&*name.text, value)).collect()))
    }

    fn get(&self, name: &str) -> Option<&'a Value> {
        self.0.iter().rfind(|it| it.0 == name).map(|it| it.1)
    }

    fn sampler(&self) -> Sampler {
        let wrap = match self.get("wrap").and_then(word) {
            Some("repeat") => Wrap::Repeat,
            Some("mirror") => Wrap::Mirror,
            _ => Wrap::Clamp,
        };
        Sampler { linear: self.get("filter").and_then(word) == Some("linear"), wrap }
    }
}

fn word(value: &Value) -> Option<&str> {
    if let ValueKind::Atom(word) = &value.kind { Some(word) } else { None }
}

pub fn sampler(value: &Value) -> Result<Kind> {
    Ok(Kind::Sampler(Given::new(value, None)?.sampler()))
}

impl ImageType {
    /// How many numbers its size has. Layers come last.
    fn axes(&self) -> usize {
        match self.dim {
            Dim::Buffer => 1,
            Dim::D1 => 1 + usize::from(self.arrayed),
            Dim::D2 => 2 + usize::from(self.arrayed),
            Dim::D3 | Dim::Cube => 3,
        }
    }

    /// A value for it.
    pub fn example(&self) -> String {
        let size = if self.dim == Dim::Cube {
            "64, 64, 6".into()
        } else {
            ["64", "64", "1"][..self.axes()].join(", ")
        };
        format!("{{ size: [{size}] }}")
    }

    fn size(&self, value: &Value) -> Result<Vec<usize>> {
        let sides = if let ValueKind::List(sides) = &value.kind {
            &sides[..]
        } else {
            std::slice::from_ref(value)
        };
        let sides = sides.iter().map(|it| {
            word(it)?.parse::<u32>().ok().filter(|&side| side > 0).map(|side| side as usize)
        });
        sides.collect::<Option<Vec<_>>>().filter(|sides| sides.len() == self.axes()).ok_or_else(
            || {
                let axes = counted(self.axes(), "whole number");
                Problem::at(
                    &value.span,
                    format!("this image's size is {axes} above 0, as in `{}`", self.example()),
                )
            },
        )
    }
}

/// An image's shape and texels. Without `files` it is only checked, and a size that is in a file stays open.
pub fn image(
    declared: &ImageType,
    value: &Value,
    files: Option<&Files>,
    room: usize,
) -> Result<(Kind, Encoded)> {
    let given = Given::new(value, Some(declared))?;
    let zeros = Value::zeros(&value.span);
    let texels = given.get("texels").unwrap_or(&zeros);
    let path = if let ValueKind::File(path) = &texels.kind { Some(path) } else { None };
    let picture = files
        .zip(path)
        .map(|(files, path)| files.picture(path, &texels.span))
        .transpose()?
        .flatten();

    let named = given
        .get("format")
        .and_then(word)
        .and_then(|word| FORMATS.iter().copied().find(|it| it.spirv.to_string() == word));
    let is_png =
        path.is_some_and(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")));
    let deep = is_png.then(|| picture.as_ref().is_some_and(|it| it.deep));
    let format = named
        .or(Format::of(declared.format))
        .or(Format::of(Format::default_for(declared.sampled, deep)));
    let format = format.expect("the defaults are in the table");

    let sides: Vec<_> = match (given.get("size"), &picture) {
        (Some(size), _) => declared.size(size)?.into_iter().map(Some).collect(),
        (None, _) if declared.axes() == 1 && given.get("texels").is_some() => vec![None],
        (None, Some(it)) if declared.dim == Dim::Cube => {
            vec![Some(it.width), Some(it.width), Some(it.height / it.width)]
        }
        (None, Some(it)) => {
            [it.width, it.height, 1][..declared.axes()].iter().copied().map(Some).collect()
        }
        (None, None) if is_png => vec![None; declared.axes()],
        (None, None) => {
            return Err(Problem::at(
                &value.span,
                format!("this image needs a size, as in `{}`, or a PNG file", declared.example()),
            ));
        }
    };
    let layout = sides
        .iter()
        .fold(format.texel(), |element, &len| Layout::packed(ListKind::Array, element, len));
    if let ValueKind::Packed(..) = texels.kind {
        return Err(Problem::at(
            &texels.span,
            "an image's `format` decides the type of its texels",
        ));
    }
    let mut encoded = Encoder::new(files, room).buffer(texels, &layout)?;
    if let Some(note) = encoded.notes.pop() {
        return Err(Problem::at(&texels.span, note));
    }
    let side = |axis: usize| {
        sides.get(axis).map_or(1, |side| side.unwrap_or(encoded.layout.size / format.texel().size))
            as u32
    };
    let size = [side(0), side(1), side(2)];
    if encoded.layout.tail().is_none() {
        check_size(declared, size, &value.span)?;
    }
    let image = Image {
        dim: declared.dim,
        arrayed: declared.arrayed,
        storage: declared.storage,
        format: format.vulkan,
        size,
    };
    Ok((Kind::Image(image, declared.combined.then(|| given.sampler())), encoded))
}

fn check_size(declared: &ImageType, [width, height, layers]: [u32; 3], span: &Span) -> Result<()> {
    let whole_cubes = width == height && layers % 6 == 0 && (declared.arrayed || layers == 6);
    match declared.dim {
        _ if width == 0 || layers == 0 => {
            Err(Problem::at(span, "an image needs at least one texel"))
        }
        Dim::Cube if !whole_cubes => {
            Err(Problem::at(span, "a cube is six square layers, as in `size: [64, 64, 6]`"))
        }
        _ => Ok(()),
    }
}
