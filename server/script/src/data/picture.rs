//! PNG files to texels and back.
//!
//! A float channel runs from 0 to 1, a `u16` channel to 65535, an `i8` or `i16` channel to its
//! largest value, and any other to 255. There is no conversion of colour spaces.

use std::io::Cursor;

use super::layout::{Layout, List, ListKind, Shape};
use super::scalar::{Number, Scalar};

const ALPHA: usize = 3;

/// A decoded PNG.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Whether a sample has 16 bits.
    pub deep: bool,
    channels: usize,
    samples: Vec<u8>,
}

fn white(scalar: Scalar) -> f64 {
    match scalar {
        _ if scalar.is_float() => 1.0,
        Scalar::Uint(2) => 65535.0,
        Scalar::Int(2) => 32767.0,
        Scalar::Int(1) => 127.0,
        _ => 255.0,
    }
}

impl Picture {
    pub fn decode(file: &[u8], room: usize) -> Result<Picture, String> {
        let broken = |error: png::DecodingError| format!("it is not a whole PNG file ({error})");
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(broken)?;
        let mut samples = Vec::new();
        let size = reader.output_buffer_size().unwrap_or(usize::MAX);
        if size > room || samples.try_reserve_exact(size).is_err() {
            return Err("the picture is too large".into());
        }
        samples.resize(size, 0);
        let frame = reader.next_frame(&mut samples).map_err(broken)?;
        let width = frame.width as usize;
        let height = frame.height as usize;
        Ok(Picture {
            width,
            height,
            deep: frame.bit_depth == png::BitDepth::Sixteen,
            channels: frame.color_type.samples(),
            samples,
        })
    }

    pub fn pixels(&self) -> usize {
        self.width * self.height
    }

    /// How many of red, green, blue and alpha a layout takes from each pixel.
    pub fn channels_for(&self, layout: &Layout) -> Result<usize, String> {
        match (Grid::of(layout), layout.tail()) {
            (Some(grid), _) if (grid.width, grid.height) == (self.width, self.height) => {
                Ok(grid.texel.scalars)
            }
            (Some(grid), _) => Err(format!(
                "the picture is {}x{}, but the image is {}x{}",
                self.width, self.height, grid.width, grid.height
            )),
            (None, Some((list, _))) if (2..4).contains(&list.element.scalars) => {
                Ok(list.element.scalars)
            }
            (None, Some(_)) => Ok(4),
            (None, None) => Ok((layout.scalars / self.pixels()).clamp(1, 4)),
        }
    }

    /// The red, green, blue or alpha of a pixel, as a number of a type.
    pub fn sample(&self, pixel: usize, channel: usize, scalar: Scalar) -> Number {
        let share = match self.stored_channel(channel) {
            Some(stored) => self.share(pixel * self.channels + stored),
            None => 1.0,
        };
        Number::Float(if scalar.is_float() { share } else { (share * white(scalar)).round() })
    }

    /// Which of the file's channels gives red, green, blue or alpha. A file may have no alpha.
    fn stored_channel(&self, channel: usize) -> Option<usize> {
        let has_alpha = self.channels.is_multiple_of(2);
        let is_grey = self.channels <= 2;
        match channel {
            ALPHA if has_alpha => Some(self.channels - 1),
            ALPHA => None,
            _ if is_grey => Some(0),
            _ => Some(channel),
        }
    }

    /// A sample, from 0 to 1.
    fn share(&self, index: usize) -> f64 {
        if self.deep {
            let bytes = [self.samples[2 * index], self.samples[2 * index + 1]];
            f64::from(u16::from_be_bytes(bytes)) / 65535.0
        } else {
            f64::from(self.samples[index]) / 255.0
        }
    }
}

/// Rows of texels. The layers of a deeper array lie below each other.
struct Grid<'a> {
    width: usize,
    height: usize,
    texel: &'a Layout,
    /// The arrays, from the outermost in.
    levels: Vec<&'a List>,
    offset: usize,
}

impl<'a> Grid<'a> {
    fn of(layout: &'a Layout) -> Option<Grid<'a>> {
        let (mut texel, offset) = layout.unwrapped();
        let mut levels = Vec::new();
        while let Shape::List(list @ List { kind: ListKind::Array, len: Some(1..), .. }) =
            &texel.shape
        {
            levels.push(list);
            texel = &list.element;
        }
        let (row, outer) = levels.split_last()?;
        if outer.is_empty() || !(1..=4).contains(&texel.scalars) {
            return None;
        }
        let height = outer.iter().try_fold(1usize, |height, it| height.checked_mul(it.len?))?;
        Some(Grid { width: row.len?, height, texel, levels, offset })
    }

    fn offset(&self, x: usize, y: usize) -> usize {
        let mut offset = self.offset;
        let mut rest = y * self.width + x;
        for list in self.levels.iter().rev() {
            let len = list.len.unwrap_or(1);
            offset += rest % len * list.stride;
            rest /= len;
        }
        offset
    }

    /// The offset of every `step`th texel of every `step`th row.
    fn offsets(&self, step: usize) -> impl Iterator<Item = usize> {
        let row = move |y| (0..self.width).step_by(step).map(move |x| self.offset(x, y));
        (0..self.height).step_by(step).flat_map(row)
    }

    fn channels(&self) -> Vec<Channel> {
        let scalars = (0..self.texel.scalars).filter_map(|n| self.texel.nth_scalar(n));
        scalars
            .map(|(_, scalar, offset)| Channel { scalar, offset, white: white(scalar) })
            .collect()
    }

    fn to_png(&self, bytes: &[u8], channels: &[Channel], side: usize) -> Result<Png, String> {
        let deep = channels[0].scalar == Scalar::Uint(2);
        let step = self.width.max(self.height).div_ceil(side);
        let mut samples = Vec::new();
        for texel in self.offsets(step) {
            let shares = channels.iter().map(|channel| channel.read(bytes, texel) / channel.white);
            let blue = if channels.len() == 2 { Some(0.0) } else { None };
            for share in shares.chain(blue) {
                if deep {
                    samples.extend(((share * 65535.0).round() as u16).to_be_bytes());
                } else {
                    samples.push((share * 255.0).round() as u8);
                }
            }
        }
        let mut file = Vec::new();
        let width = self.width.div_ceil(step) as u32;
        let height = self.height.div_ceil(step) as u32;
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_depth(if deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
        encoder.set_color(match channels.len() {
            1 => png::ColorType::Grayscale,
            4 => png::ColorType::Rgba,
            _ => png::ColorType::Rgb,
        });
        write_samples(encoder, &samples).map_err(|error| error.to_string())?;
        Ok((file, [self.width, self.height]))
    }
}

fn write_samples(
    encoder: png::Encoder<&mut Vec<u8>>,
    samples: &[u8],
) -> Result<(), png::EncodingError> {
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()
}

/// One scalar of a texel.
struct Channel {
    scalar: Scalar,
    offset: usize,
    white: f64,
}

impl Channel {
    fn read(&self, bytes: &[u8], texel: usize) -> f64 {
        self.scalar.number(self.scalar.read(bytes, texel + self.offset)).to_f64()
    }
}

/// A PNG file, and the full width and height of what it shows.
type Png = (Vec<u8>, [usize; 2]);

/// Encodes an array of rows. Pixels are left out to keep each side within `side`.
pub fn to_png(bytes: &[u8], layout: &Layout, side: usize) -> Result<Png, String> {
    let Some(grid) = Grid::of(layout) else {
        return Err(format!(
            "a PNG needs an array of rows of texels, not {}",
            layout.unwrapped().0
        ));
    };
    grid.to_png(bytes, &grid.channels(), side)
}

/// Like [`to_png`], for looking at. Integers of 32 or 64 bits have no usual range, so the largest
/// value of each such channel is its white.
pub fn preview(bytes: &[u8], layout: &Layout, side: usize) -> Option<Png> {
    let grid = Grid::of(layout)?;
    let mut channels = grid.channels();
    for channel in &mut channels {
        if !channel.scalar.is_float() && channel.scalar.size() >= 4 {
            let values = grid.offsets(1).map(|texel| channel.read(bytes, texel));
            channel.white = values.fold(1.0, f64::max);
        }
    }
    grid.to_png(bytes, &channels, side).ok()
}

#[test]
fn a_preview_spreads_wide_integers_over_its_greys() {
    let row = Layout::packed(ListKind::Array, Scalar::Uint(4).into(), Some(3));
    let layout = Layout::packed(ListKind::Array, row, Some(1));
    let bytes = [1000u32, 2000, 5000].map(u32::to_le_bytes).concat();
    let (png, _) = preview(&bytes, &layout, 64).unwrap();
    assert_eq!(Picture::decode(&png, 64).unwrap().samples, [51, 102, 255]);
}
