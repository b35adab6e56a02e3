//! Operations on images.

use spvasm_job::Sampler;

use super::access::AccessId;
use super::value::{Register, Typed};
use crate::texture::Texture;

/// The handle of an image or a sampler is its index among the program's [`Opaque`]s. That of a
/// sampled image has the sampler's handle above this many bits of the image's.
pub const HANDLE_BITS: u32 = 16;

/// What a handle stands for.
#[derive(Clone, Debug, Default)]
pub struct Opaque {
    pub texture: Option<Texture>,
    pub sampler: Option<Sampler>,
}

/// An instruction that takes an image or a sampled image.
#[derive(Clone, Debug)]
pub struct ImageUse {
    pub action: ImageAction,
    pub handle: Register,
    /// The result or, for a write, the texel.
    pub data: Typed,
    pub operands: ImageOperands,
    /// An instruction that touches no texel has none.
    pub access: Option<AccessId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageAction {
    Read,
    Write,
    TexelPointer,
    Sample { is_projective: bool, is_implicit: bool },
    Gather,
    QueryLod,
    QuerySize,
    QueryLevels,
    QuerySamples,
    QueryFormat,
    QueryOrder,
}

/// The operands that an instruction may have besides the image.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImageOperands {
    pub coordinate: Option<Typed>,
    pub reference: Option<Typed>,
    pub component: Option<Typed>,
    pub bias: Option<Typed>,
    pub lod: Option<Typed>,
    pub gradient_x: Option<Typed>,
    pub gradient_y: Option<Typed>,
    pub offset: Option<Typed>,
    /// The four offsets of a gather.
    pub offsets: Option<Typed>,
    pub sample: Option<Typed>,
    pub min_lod: Option<Typed>,
}

impl ImageOperands {
    /// Those that are there.
    pub fn all(&self) -> impl Iterator<Item = Typed> {
        let positions = [self.coordinate, self.offset, self.offsets, self.sample, self.component];
        let details = [self.bias, self.lod, self.gradient_x, self.gradient_y, self.min_lod];
        positions.into_iter().chain(details).chain([self.reference]).flatten()
    }
}
