//! Images, where their texels lie, and how they are sampled.

use serde::{Deserialize, Serialize};

use crate::format::Format;

/// The shape of an image or a texel buffer.
///
/// Its bytes are its mip levels, from the largest. A level is its layers or slices, each as rows
/// from the top, and the samples of a texel lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// How it is addressed.
    pub dim: Dim,
    /// Whether its last extent counts layers.
    pub arrayed: bool,
    /// Whether it is read and written without a sampler.
    pub storage: bool,
    /// The `VkFormat` of one of the [`FORMATS`](crate::FORMATS).
    pub format: i32,
    /// The width, the height, and the depth or number of layers. The layers of a row are its
    /// height.
    pub size: [u32; 3],
    /// The number of mip levels.
    pub levels: u32,
    /// The number of samples in a texel.
    pub samples: u32,
}

/// How an image is addressed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dim {
    /// A texel buffer.
    Buffer,
    /// A row.
    D1,
    /// A plane.
    D2,
    /// A volume.
    D3,
    /// Six square layers.
    Cube,
    /// An input attachment: a plane that a fragment shader reads at its own pixel.
    Subpass,
}

impl Dim {
    /// How many axes a layer has. These shrink from one mip level to the next.
    pub fn axes(self) -> usize {
        match self {
            Dim::Buffer | Dim::D1 => 1,
            Dim::D2 | Dim::Cube | Dim::Subpass => 2,
            Dim::D3 => 3,
        }
    }
}

impl Image {
    /// Its format.
    pub fn format(&self) -> Format {
        Format::of_vulkan(self.format).expect("an image has one of the known formats")
    }

    /// The number of levels down to a single texel.
    pub fn most_levels(&self) -> u32 {
        let longest = self.size[..self.dim.axes()].iter().fold(1, |most, &side| side.max(most));
        longest.ilog2() + 1
    }

    /// The size of a mip level, in the form of [`Image::size`].
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let mut size = self.size;
        for side in &mut size[..self.dim.axes()] {
            *side = side.unbounded_shr(level).max(1);
        }
        size
    }

    /// Where a mip level starts. The level after the last starts at the end of the bytes.
    pub fn level_offset(&self, level: u32) -> usize {
        let mut texels = 0;
        for earlier in 0..level {
            texels += self.level_size(earlier).iter().map(|&side| side as usize).product::<usize>();
        }
        texels * self.samples as usize * self.format().bytes()
    }
}

/// How an image is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    /// The filter where the level of detail is 0 or less.
    pub magnify: Filter,
    /// The filter elsewhere.
    pub minify: Filter,
    /// The filter between mip levels.
    pub mipmap: Filter,
    /// What lies beyond the edges of each axis.
    pub wrap: [Wrap; 3],
    /// The colour of [`Wrap::Border`].
    pub border: Border,
    /// Whether the border is made of integers, as it must be for an image of integers.
    pub integer_border: bool,
    /// How the reference of a `Dref` instruction is compared with a texel.
    pub compare: Option<Compare>,
    /// What is added to the level of detail.
    pub lod_bias: f32,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
    /// Whether coordinates run from 0 to 1. Otherwise they count texels.
    pub normalized: bool,
}

impl Default for Sampler {
    fn default() -> Sampler {
        Sampler {
            magnify: Filter::Nearest,
            minify: Filter::Nearest,
            mipmap: Filter::Nearest,
            wrap: [Wrap::Clamp; 3],
            border: Border::Transparent,
            integer_border: false,
            compare: None,
            lod_bias: 0.0,
            min_lod: 0.0,
            max_lod: Sampler::NO_MAX_LOD,
            normalized: true,
        }
    }
}

impl Sampler {
    /// Vulkan's `VK_LOD_CLAMP_NONE`.
    pub const NO_MAX_LOD: f32 = 1000.0;

    /// The sampler that the three operands of an `OpConstantSampler` describe.
    pub fn literal(addressing_mode: u32, normalized: u32, filter_mode: u32) -> Sampler {
        let wrap = match addressing_mode {
            1 => Wrap::Clamp,
            2 => Wrap::Border,
            3 => Wrap::Repeat,
            4 => Wrap::Mirror,
            _ => Wrap::None,
        };
        let filter = if filter_mode == 1 { Filter::Linear } else { Filter::Nearest };
        Sampler {
            magnify: filter,
            minify: filter,
            wrap: [wrap; 3],
            normalized: normalized != 0,
            ..Sampler::default()
        }
    }

    /// Whether it interpolates between texels or between mip levels.
    pub fn is_linear(&self) -> bool {
        [self.magnify, self.minify, self.mipmap].contains(&Filter::Linear)
    }
}

/// How a value between texels or between mip levels is found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Filter {
    /// It is the nearest one's.
    Nearest,
    /// It is interpolated.
    Linear,
}

/// What a sampler finds beyond an image's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Wrap {
    /// The nearest texel of the edge.
    #[default]
    Clamp,
    /// The image again.
    Repeat,
    /// The image's mirror image.
    Mirror,
    /// The border colour.
    Border,
    /// Nothing that is defined. Only OpenCL has this.
    None,
}

/// The colour beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Border {
    /// 0, 0, 0, 0.
    Transparent,
    /// 0, 0, 0, 1.
    Black,
    /// 1, 1, 1, 1.
    White,
}

/// A comparison of a reference with a depth. The order is that of `VkCompareOp`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Compare {
    /// It never holds.
    Never,
    /// The reference is less.
    Less,
    /// They are equal.
    Equal,
    /// The reference is less or equal.
    #[default]
    LessOrEqual,
    /// The reference is greater.
    Greater,
    /// They differ.
    NotEqual,
    /// The reference is greater or equal.
    GreaterOrEqual,
    /// It always holds.
    Always,
}
