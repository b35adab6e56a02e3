//! Addresses and samples images, as the chapters "Images" and "Sampling" of Vulkan and "Image
//! Addressing and Filtering" of OpenCL's SPIR-V environment say.
//!
//! Nothing here holds an image's bytes. The caller reads each texel, so that it can check the read.

mod cube;
mod detail;
mod filter;
mod opencl;
#[cfg(test)]
mod tests;

use spvasm_job::{Dim, Format, Image};

/// Reads the texel at a byte offset, as a little-endian number.
pub trait ReadTexel: FnMut(usize) -> u128 {}

impl<F: FnMut(usize) -> u128> ReadTexel for F {}

/// An image, with what is needed to find its texels.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Its shape.
    pub image: Image,
    /// Its format.
    pub format: Format,
    texel_bytes: usize,
    levels: Vec<MipLevel>,
}

#[derive(Clone, Copy, Debug)]
struct MipLevel {
    offset: usize,
    size: [u32; 3],
}

/// The operands of an instruction that samples or gathers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lookup {
    /// The `Coordinate`: the position or a cube's direction, and then the layer or the divisor.
    pub coordinate: [f32; 4],
    /// Where the level of detail comes from.
    pub level: Level,
    /// The `Bias`.
    pub bias: f32,
    /// The `MinLod`.
    pub min_lod: f32,
    /// The `Offset` or `ConstOffset`, in texels.
    pub offset: [i32; 3],
    /// The `Dref`.
    pub reference: Option<f32>,
}

/// Where a level of detail comes from.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// The `Lod` operand.
    Explicit(f32),
    /// The derivatives of the coordinate: implicit ones, or the `Grad` operands.
    Gradients {
        /// The change from one pixel to the next in a row.
        dx: [f32; 3],
        /// The change from one row to the next.
        dy: [f32; 3],
    },
}

impl Default for Level {
    fn default() -> Level {
        Level::Explicit(0.0)
    }
}

impl Texture {
    /// The texture of a job's image.
    pub fn new(image: Image) -> Texture {
        let format = image.format();
        let levels = (0..image.levels)
            .map(|level| MipLevel {
                offset: image.level_offset(level),
                size: image.level_size(level),
            })
            .collect();
        Texture { image, format, texel_bytes: format.bytes(), levels }
    }

    /// The size of a texel.
    pub fn texel_bytes(&self) -> usize {
        self.texel_bytes
    }

    /// What `OpImageQuerySizeLod` gives, unless there is no such level.
    pub fn size(&self, level: u32) -> Option<[u32; 3]> {
        let mut size = self.levels.get(level as usize)?.size;
        if self.image.dim == Dim::Cube {
            size[2] /= cube::FACES;
        }
        Some(size)
    }

    /// How many components of an integer `Coordinate` count. The others must be given as 0.
    pub fn coordinates(&self) -> usize {
        let has_layers = self.image.arrayed || self.image.dim == Dim::Cube;
        self.image.dim.axes() + usize::from(has_layers)
    }

    /// Where a texel's bytes start, unless it is outside the image.
    ///
    /// The layer follows the position. A cube's layer is its face, plus 6 for each cube before it.
    pub fn texel_offset(&self, coordinates: [i64; 3], level: u32, sample: u32) -> Option<usize> {
        let level = self.levels.get(level as usize)?;
        let mut texel = 0;
        for axis in (0..3).rev() {
            let side = i64::from(level.size[axis]);
            if !(0..side).contains(&coordinates[axis]) {
                return None;
            }
            texel = texel * side + coordinates[axis];
        }
        if sample >= self.image.samples {
            return None;
        }
        let index = texel as usize * self.image.samples as usize + sample as usize;
        Some(level.offset + index * self.texel_bytes)
    }

    /// Divides as the `Proj` instructions do. Implicit derivatives are taken of the result.
    pub fn project(&self, lookup: &mut Lookup) {
        let axes = self.image.dim.axes();
        let divisor = lookup.coordinate[axes];
        for position in &mut lookup.coordinate[..axes] {
            *position /= divisor;
        }
        if let Some(reference) = &mut lookup.reference {
            *reference /= divisor;
        }
    }
}
