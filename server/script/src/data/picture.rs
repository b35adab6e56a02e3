//! PNG files to texels and back.
//!
//! A float channel runs from 0 to 1, a `u16` channel to 65535, an `i8` or `i16` channel to its largest value, and any
//! other to 255. There is no conversion of colour spaces.

use std::io::Cursor;

use super::{Layout, List, ListKind, Number, Scalar, Shape};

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
        let size = reader
            .output_buffer_size()
            .filter(|&size| size <= room && samples.try_reserve_exact(size).is_ok());
        samples.resize(size.ok_or("the picture is too large")?, 0);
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

    pub fn sample(&self, pixel: usize, channel: usize, scalar: Scalar) -> Number {
        let held = match (channel, self.channels) {
            (3, 1 | 3) => None,
            (3, channels) => Some(channels - 1),
            (_, 1 | 2) => Some(0),
            _ => Some(channel),
        };
        let share = match held.map(|held| pixel * self.channels + held) {
            Some(at) if self.deep => {
                f64::from(u16::from_be_bytes([self.samples[2 * at], self.samples[2 * at + 1]]))
                    / 65535.0
            }
            Some(at) => f64::from(self.samples[at]) / 255.0,
            None => 1.0,
        };
        Number::Float(if scalar.is_float() { share } else { (share * white(scalar)).round() })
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
        let (row, outer) = levels
            .split_last()
            .filter(|(_, outer)| !outer.is_empty() && (1..=4).contains(&texel.scalars))?;
        let height = outer.iter().try_fold(1usize, |height, it| height.checked_mul(it.len?))?;
        Some(Grid { width: row.len?, height, texel, levels, offset })
    }

    fn offset(&self, x: usize, y: usize) -> usize {
        let step = |(at, rest): (usize, usize), list: &&List| {
            let len = list.len.unwrap_or(1);
            (at + rest % len * list.stride, rest / len)
        };
        self.levels.iter().rev().fold((self.offset, y * self.width + x), step).0
    }
}

/// Encodes an array of rows, and gives its full width and height. Pixels are left out to keep each side within `side`.
pub fn to_png(bytes: &[u8], layout: &Layout, side: usize) -> Result<(Vec<u8>, [usize; 2]), String> {
    let grid = Grid::of(layout)
        .ok_or(format!("a PNG needs an array of rows of texels, not {}", layout.unwrapped().0))?;
    let channels: Vec<_> = (0..4).filter_map(|n| grid.texel.nth_scalar(n)).collect();
    let deep = channels[0].1 == Scalar::Uint(2);
    let step = grid.width.max(grid.height).div_ceil(side);
    let mut samples = Vec::new();
    for (x, y) in (0..grid.height)
        .step_by(step)
        .flat_map(|y| (0..grid.width).step_by(step).map(move |x| (x, y)))
    {
        let texel = grid.offset(x, y);
        let shares = channels
            .iter()
            .map(|&(_, it, at)| it.number(it.read(bytes, texel + at)).to_f64() / white(it));
        for share in shares.chain((channels.len() == 2).then_some(0.0)) {
            match deep {
                true => samples.extend(((share * 65535.0).round() as u16).to_be_bytes()),
                false => samples.push((share * 255.0).round() as u8),
            }
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(
        &mut file,
        grid.width.div_ceil(step) as u32,
        grid.height.div_ceil(step) as u32,
    );
    encoder.set_depth(if deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_color(match channels.len() {
        1 => png::ColorType::Grayscale,
        4 => png::ColorType::Rgba,
        _ => png::ColorType::Rgb,
    });
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&samples).and_then(|()| writer.finish()));
    written.map_err(|error| error.to_string())?;
    Ok((file, [grid.width, grid.height]))
}
