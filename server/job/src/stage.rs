//! What a kernel, a fragment shader and a vertex shader are given besides descriptors.
//!
//! An `Input` or `Output` variable is named by its id, and its scalars are counted in the order of
//! their declaration. So whatever runs a job need not assign locations.

use half::f16;
use serde::{Deserialize, Serialize};

/// The kind of entry point that a dispatch runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Stage {
    /// A compute shader.
    #[default]
    Compute,
    /// An OpenCL kernel, with an argument for each parameter.
    Kernel(Vec<Argument>),
    /// A fragment shader, which runs once for each pixel.
    Fragment(Frame),
    /// A vertex shader, which runs once for each vertex.
    Vertex(Vertices),
}

/// A kernel's argument. An index is one into [`Job::resources`](crate::Job::resources).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// A pointer to the start of a buffer.
    Pointer(usize),
    /// A null pointer.
    Null,
    /// A value, in OpenCL's layout. For a `ByVal` parameter, it is what each invocation gets a
    /// copy of.
    Value(usize),
    /// A pointer to this many bytes of `Workgroup` memory.
    Local(u64),
    /// An image or a sampler.
    Opaque(usize),
}

/// One front-facing triangle that covers a frame, at z = 0.5 and w = 1, with one sample a pixel.
///
/// Its vertices lie at the frame's top left corner, at twice the width to the right of that, and
/// at twice the height below it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    /// The width and the height.
    pub size: [u32; 2],
    /// The inputs that are not built-ins.
    pub inputs: Vec<Varying>,
    /// The number of locations up to the last one that an input takes.
    pub input_locations: u32,
    /// Where the outputs go. Pixel x, y is row `y * width + x` of a column.
    pub outputs: Vec<Column>,
    /// The images that the outputs go to.
    pub attachments: Vec<Attachment>,
    /// A module whose entry point `main` gives a device the triangle and the inputs.
    pub vertex_stage: Vec<u32>,
}

/// An image that a fragment shader's output goes to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The output's location. The depth has none.
    pub location: Option<u32>,
    /// The image, as an index into [`Job::resources`](crate::Job::resources).
    pub resource: usize,
    /// A bit for each channel that the shader has an output for, from red.
    pub channels: u32,
}

/// An input of a fragment shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varying {
    /// The variable's id, with the `%`.
    pub variable: String,
    /// Its scalars.
    pub scalars: Vec<Interpolant>,
}

/// A scalar that a fragment shader reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interpolant {
    /// The same bits at every pixel.
    Constant(u64),
    /// A float that changes linearly over the frame.
    Corners {
        /// The float's size in bytes: 2 or 4.
        size: usize,
        /// Its finite values at the frame's top left, top right and bottom left corners.
        corners: [f64; 3],
    },
}

impl Interpolant {
    /// Its bits at a position in a frame, such as a pixel's centre `[x + 0.5, y + 0.5]`.
    pub fn at(self, frame: [u32; 2], position: [f32; 2]) -> u64 {
        match self {
            Interpolant::Constant(bits) => bits,
            Interpolant::Corners { size, corners: [top_left, top_right, bottom_left] } => {
                let across = f64::from(position[0]) / f64::from(frame[0]);
                let down = f64::from(position[1]) / f64::from(frame[1]);
                let value =
                    top_left + across * (top_right - top_left) + down * (bottom_left - top_left);
                if size == 2 {
                    f16::from_f64(value).to_bits().into()
                } else {
                    (value as f32).to_bits().into()
                }
            }
        }
    }
}

impl Frame {
    /// The positions of the triangle's vertices.
    pub fn vertices(&self) -> [[f32; 2]; 3] {
        let [width, height] = self.size.map(|side| side as f32);
        [[0.0, 0.0], [2.0 * width, 0.0], [0.0, 2.0 * height]]
    }

    /// The weight of each vertex at a position.
    pub fn barycentric(&self, position: [f32; 2]) -> [f32; 3] {
        let second = position[0] / (2.0 * self.size[0] as f32);
        let third = position[1] / (2.0 * self.size[1] as f32);
        [1.0 - second - third, second, third]
    }
}

/// The vertices that a vertex shader runs on, as one instance. Vertex n is row n of a column.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vertices {
    /// How many there are.
    pub count: u32,
    /// Where the inputs that are not built-ins come from.
    pub inputs: Vec<Column>,
    /// Where the outputs go.
    pub outputs: Vec<Column>,
}

/// Where one scalar of a variable is kept, with a row for each pixel or vertex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The variable's id, with the `%`.
    pub variable: String,
    /// Which of its scalars this is.
    pub scalar: usize,
    /// What holds the rows, as an index into [`Job::resources`](crate::Job::resources).
    pub resource: usize,
    /// Where the first row's bytes start.
    pub offset: usize,
    /// The distance between rows.
    pub stride: usize,
    /// The size of a stored value.
    pub size: usize,
    /// What happens to a value that is written.
    pub conversion: Conversion,
}

/// How a shader's output becomes a stored value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Conversion {
    /// Its bits are kept.
    None,
    /// An `f16` becomes an `f32`.
    WidenFloat16,
    /// An `i16` becomes an `i32`.
    WidenInt16,
    /// A `u16` becomes a `u32`.
    WidenUint16,
    /// An `f32` is clamped to the range from 0 to 1.
    ClampDepth,
}

impl Column {
    /// The bits in a row. `bytes` are those of the resource.
    pub fn read(&self, bytes: &[u8], row: usize) -> u64 {
        let mut padded = [0; 8];
        padded[..self.size].copy_from_slice(&bytes[self.offset_of(row)..][..self.size]);
        u64::from_le_bytes(padded)
    }

    /// Stores a shader's output in a row. `bytes` are those of the resource.
    pub fn write(&self, bytes: &mut [u8], row: usize, bits: u64) {
        let stored = self.convert(bits).to_le_bytes();
        bytes[self.offset_of(row)..][..self.size].copy_from_slice(&stored[..self.size]);
    }

    /// Where a row's bytes start.
    pub fn offset_of(&self, row: usize) -> usize {
        self.offset + row * self.stride
    }

    /// The bits that are stored for a shader's output.
    pub fn convert(&self, bits: u64) -> u64 {
        match self.conversion {
            Conversion::None => bits,
            Conversion::WidenFloat16 => f16::from_bits(bits as u16).to_f32().to_bits().into(),
            Conversion::WidenInt16 => (i32::from(bits as i16) as u32).into(),
            Conversion::WidenUint16 => (bits as u16).into(),
            Conversion::ClampDepth => f32::from_bits(bits as u32).clamp(0.0, 1.0).to_bits().into(),
        }
    }
}
