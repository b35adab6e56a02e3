//! The values of images and texel buffers:
//! `{ size: [64, 64], format: Rgba8, texels: ..., levels: all }`.

use spvasm_grammar::counted;
use spvasm_job::{Dim, Format, Image, Kind};

use super::formats::{self, Stored};
use super::members::{Members, word, words};
use super::mipmaps;
use crate::data::encode::{Encoded, Encoder};
use crate::data::files::{Contents, Files, extension};
use crate::data::layout::{Layout, ListKind};
use crate::data::scalar::Scalar;
use crate::interface::{ImageType, SamplerType};
use crate::limits::MAX_BYTES;
use crate::problem::{Problem, Result, Span};
use crate::syntax::statement::{Value, ValueKind};

/// The samples in a texel of a multisampled image whose value does not say.
const DEFAULT_SAMPLES: u32 = 4;

/// The members of an image's or a sampler's value, with the words that each takes.
pub fn image_members(image: Option<&ImageType>) -> Vec<(&'static str, Vec<String>)> {
    image.map_or_else(|| SamplerType::default().members(), ImageType::members)
}

/// What is known of an image's texels from the file that holds them.
#[derive(Default)]
struct InFile {
    /// The width, the height and so on. While the settings are only checked, they are unknown.
    sides: Option<Vec<Option<usize>>>,
    stored: Option<Stored>,
}

impl ImageType {
    /// The members of its value, with the words that each takes.
    pub fn members(&self) -> Vec<(&'static str, Vec<String>)> {
        let mut members =
            vec![("size", Vec::new()), ("texels", Vec::new()), ("format", words(&self.formats()))];
        if self.multisampled {
            members.push(("samples", Vec::new()));
        } else if self.can_have_levels() {
            members.extend([("levels", vec!["all".into()]), ("mips", Vec::new())]);
        }
        if self.combined && self.dim != Dim::Buffer {
            members.extend(self.sampler_type().members());
        }
        members
    }

    /// A value for it.
    pub fn example(&self) -> String {
        let size = match self.dim {
            Dim::Cube => "64, 64, 6".into(),
            _ => ["64", "64", "1"][..self.axes()].join(", "),
        };
        format!("{{ size: [{size}] }}")
    }

    fn can_have_levels(&self) -> bool {
        !matches!(self.dim, Dim::Buffer | Dim::Subpass) && (!self.storage || self.is_kernels)
    }

    fn sampler_type(&self) -> SamplerType {
        SamplerType { compares: self.compared, is_kernels: self.is_kernels }
    }

    /// How many numbers its size has. Layers come last.
    fn axes(&self) -> usize {
        self.dim.axes() + usize::from(self.arrayed || self.dim == Dim::Cube)
    }

    fn size(&self, value: &Value) -> Result<Vec<Option<usize>>> {
        let items = match &value.kind {
            ValueKind::List(items) => &items[..],
            _ => std::slice::from_ref(value),
        };
        let sides: Vec<_> = items.iter().map(|item| Some(positive(item)? as usize)).collect();
        if sides.len() != self.axes() || sides.contains(&None) {
            let axes = counted(self.axes(), "whole number");
            let example = self.example();
            let message = format!("this image's size is {axes} above 0, as in `{example}`");
            return Err(Problem::at(&value.span, message));
        }
        Ok(sides)
    }

    /// A PNG has a size, and so has a `.npy` array, whose last axis may count channels.
    fn look_in_file(&self, texels: &Value, files: Option<&Files>) -> Result<InFile> {
        let ValueKind::File(path) = &texels.kind else {
            return Ok(InFile::default());
        };
        if !matches!(&*extension(path), "png" | "npy") {
            return Ok(InFile::default());
        }
        let Some(files) = files else {
            let mut sides = vec![None; self.axes()];
            sides[..self.axes() - 1].fill(Some(1));
            return Ok(InFile { sides: Some(sides), stored: None });
        };
        Ok(match files.load(path, &texels.span, MAX_BYTES)? {
            Contents::Png(picture) => {
                let width = picture.width;
                let height = picture.height;
                let sides = match self.dim {
                    Dim::Cube => [width, width, height / width],
                    _ => [width, height, 1],
                };
                let scalar = Scalar::Uint(if picture.deep { 2 } else { 1 });
                // An image of integers has the widest format, whatever the depth of the picture.
                let stored = if self.sampled.is_float() {
                    Some(Stored { channels: 4, scalar })
                } else {
                    None
                };
                let sides = sides[..self.axes()].iter().copied().map(Some).collect();
                InFile { sides: Some(sides), stored }
            }
            Contents::Npy(array) if self.axes() > 1 && !self.multisampled => {
                let (sides, channels) = match array.shape().split_at_checked(self.axes()) {
                    Some((sides, [])) => (sides, 1),
                    Some((sides, &[channels @ 1..=4])) => (sides, channels),
                    _ => return Ok(InFile::default()),
                };
                let sides = sides.iter().rev().copied().map(Some).collect();
                let stored = Stored { channels, scalar: array.scalar() };
                InFile { sides: Some(sides), stored: Some(stored) }
            }
            _ => InFile::default(),
        })
    }
}

fn positive(value: &Value) -> Option<u32> {
    word(value)?.parse().ok().filter(|&number| number > 0)
}

/// An image's shape and texels. Without `files` it is only checked, and a size that is in a file
/// stays open.
pub fn image(
    declared: &ImageType,
    value: &Value,
    files: Option<&Files>,
    room: usize,
) -> Result<(Kind, Encoded)> {
    let given = match &value.kind {
        ValueKind::Record(members) => Members::new(members, &declared.members())?,
        _ => Members::only("texels", value),
    };
    let zeros = Value::zeros(&value.span);
    let texels = given.get("texels").unwrap_or(&zeros);
    let in_file = declared.look_in_file(texels, files)?;
    let is_png = matches!(&texels.kind, ValueKind::File(path) if extension(path) == "png");
    let (sides, stored) = match (given.get("size"), in_file.sides) {
        // With a size, the numbers of an array are converted to the widest format.
        (Some(size), _) => (declared.size(size)?, if is_png { in_file.stored } else { None }),
        (None, Some(sides)) => (sides, in_file.stored),
        (None, None) if declared.axes() == 1 && given.get("texels").is_some() => (vec![None], None),
        (None, None) => {
            let example = declared.example();
            let message = format!(
                "this image needs a size, as in `{example}`, or a PNG or `.npy` file of that shape"
            );
            return Err(Problem::at(&value.span, message));
        }
    };
    let named = given.choice("format", &declared.formats())?;
    let format = named.unwrap_or_else(|| declared.default_format(stored));
    let samples = samples(declared, &given)?;
    let texel = texel(format, samples);

    let mut encoded = encode(texels, &rows(texel.clone(), &sides), files, room)?;
    let open_side = encoded.layout.size / texel.size;
    let side = |axis: usize| sides.get(axis).map_or(1, |side| side.unwrap_or(open_side)) as u32;
    let mut image = Image {
        dim: declared.dim,
        arrayed: declared.arrayed,
        storage: declared.storage,
        format: format.vulkan,
        size: [side(0), side(1), side(2)],
        levels: 1,
        samples,
    };
    if encoded.layout.tail().is_none() {
        check_size(&image, &value.span)?;
        add_levels(&mut image, &given, &mut encoded.bytes, files, room)?;
    } else {
        encoded.layout = rows(texel, &vec![None; declared.axes()]);
    }
    let mut sampler = None;
    if declared.combined {
        let mut read = declared.sampler_type().read(&given)?;
        read.integer_border = format.is_integer();
        sampler = Some(read);
    }
    Ok((Kind::Image(image, sampler), encoded))
}

fn samples(declared: &ImageType, given: &Members) -> Result<u32> {
    let Some(value) = given.get("samples") else {
        return Ok(if declared.multisampled { DEFAULT_SAMPLES } else { 1 });
    };
    match positive(value) {
        Some(samples @ (2 | 4 | 8 | 16 | 32 | 64)) => Ok(samples),
        _ => Err(Problem::at(&value.span, "a texel has 2, 4, 8, 16, 32 or 64 samples")),
    }
}

fn texel(format: Format, samples: u32) -> Layout {
    match samples {
        1 => formats::texel(format),
        _ => Layout::packed(ListKind::Array, formats::texel(format), Some(samples as usize)),
    }
}

/// Arrays of arrays, with the first side innermost.
fn rows(texel: Layout, sides: &[Option<usize>]) -> Layout {
    sides.iter().fold(texel, |element, &len| Layout::packed(ListKind::Array, element, len))
}

fn encode(texels: &Value, layout: &Layout, files: Option<&Files>, room: usize) -> Result<Encoded> {
    if let ValueKind::Packed(..) = texels.kind {
        let message = "an image's `format` decides the type of its texels";
        return Err(Problem::at(&texels.span, message));
    }
    let mut encoded = Encoder::new(files, room).buffer(texels, layout)?;
    match encoded.notes.pop() {
        Some(note) => Err(Problem::at(&texels.span, note)),
        None => Ok(encoded),
    }
}

fn check_size(image: &Image, span: &Span) -> Result<()> {
    let [width, height, layers] = image.size;
    if image.size.contains(&0) {
        return Err(Problem::at(span, "an image needs at least one texel"));
    }
    let whole_cubes = width == height && layers % 6 == 0 && (image.arrayed || layers == 6);
    if image.dim == Dim::Cube && !whole_cubes {
        return Err(Problem::at(span, "a cube is six square layers, as in `size: [64, 64, 6]`"));
    }
    Ok(())
}

/// Appends the levels that `mips` gives, and makes any further ones that `levels` asks for.
fn add_levels(
    image: &mut Image,
    given: &Members,
    bytes: &mut Vec<u8>,
    files: Option<&Files>,
    room: usize,
) -> Result<()> {
    let most = image.most_levels();
    let too_many = |value: &Value| {
        let levels = counted(most as usize, "mip level");
        Problem::at(&value.span, format!("an image of this size has at most {levels}"))
    };
    let mips = match given.get("mips") {
        None => &[][..],
        Some(value) => match &value.kind {
            ValueKind::List(mips) if mips.len() < most as usize => mips,
            ValueKind::List(_) => return Err(too_many(value)),
            _ => {
                let message = "`mips` is a list with the texels of each level after the first";
                return Err(Problem::at(&value.span, message));
            }
        },
    };
    image.levels = mips.len() as u32 + 1;
    if let Some(value) = given.get("levels") {
        image.levels = match positive(value) {
            _ if word(value) == Some("all") => most,
            Some(levels) if levels > most => return Err(too_many(value)),
            Some(levels) if levels >= image.levels => levels,
            _ => {
                let message = format!("`levels` is `all`, or a number from {} up", image.levels);
                return Err(Problem::at(&value.span, message));
            }
        };
        if image.level_offset(image.levels) > room {
            let limit = MAX_BYTES >> 20;
            let message =
                format!("these are too large: a run's images can hold {limit} MiB in all");
            return Err(Problem::at(&value.span, message));
        }
    }
    let axes = image.dim.axes() + usize::from(image.arrayed || image.dim == Dim::Cube);
    for level in 1..image.levels {
        if let Some(texels) = mips.get(level as usize - 1) {
            let sides = image.level_size(level).map(|side| Some(side as usize));
            let layout = rows(formats::texel(image.format()), &sides[..axes]);
            let room = room.saturating_sub(image.level_offset(level));
            bytes.append(&mut encode(texels, &layout, files, room)?.bytes);
        } else if files.is_some() {
            mipmaps::append_level(image, level, bytes);
        }
    }
    Ok(())
}
