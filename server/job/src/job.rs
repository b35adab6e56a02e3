//! What to run. These types know nothing of a module's types or names.

use serde::{Deserialize, Serialize};

use crate::image::{Image, Sampler};
use crate::stage::Stage;

/// A module, its resources and the dispatches to make over them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Job {
    /// A valid module. It is empty for a backend that compiles from the module's semantics.
    pub words: Vec<u32>,
    /// An index, or part of a name. Without it, the fastest kind of device is taken.
    pub device: Option<String>,
    /// What the module reads and writes.
    pub resources: Vec<Resource>,
    /// The dispatches, in order. Each sees what the earlier ones wrote.
    pub dispatches: Vec<Dispatch>,
    /// The bytes of each specialization constant, by `SpecId`.
    pub specialization: Vec<(u32, Vec<u8>)>,
    /// The subgroup size to require.
    pub subgroup_size: Option<u32>,
    /// How often to time the dispatches. Every round starts from the same inputs.
    pub rounds: u32,
    /// The invocation to trace: a `GlobalInvocationId`, a pixel's x and y, or a vertex's index.
    pub trace: Option<[u32; 3]>,
    /// If given, the trace keeps one value of each result: the one of this turn, counted from 1, or
    /// else the last. Such a trace is never cut for its length.
    pub turn: Option<usize>,
    /// What the dispatches do with images, for a backend that cannot do all with every format.
    pub image_uses: Vec<ImageUse>,
}

/// Something that a dispatch does with an image.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImageUse {
    /// The image, as an index into [`Job::resources`].
    pub resource: usize,
    /// What is done with it.
    pub usage: Usage,
}

/// The uses of an image that not every format allows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Usage {
    /// It is sampled with a linear filter, and without a comparison.
    LinearFilter,
    /// It is sampled with a depth comparison.
    DepthComparison,
    /// It is read, and its type has the format `Unknown`.
    ReadWithoutFormat,
    /// It is written, and its type has the format `Unknown`.
    WriteWithoutFormat,
    /// It is written.
    Write {
        /// How many components the written texel has.
        components: u32,
    },
    /// An atomic works on it.
    Atomic,
}

/// One dispatch of an entry point.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dispatch {
    /// The entry point's name.
    pub entry: String,
    /// Its stage, with what that needs.
    pub stage: Stage,
    /// The number of workgroups. Each pixel of a frame, and each vertex, counts as one.
    pub groups: [u32; 3],
    /// The size of a workgroup, to hold against the device's limits.
    pub workgroup_size: [u32; 3],
    /// The least `Workgroup` memory that it needs, in bytes.
    pub workgroup_memory: u64,
    /// The push constants.
    pub push: Vec<u8>,
    /// The device addresses among the push constants.
    pub addresses: Vec<Address>,
}

/// Eight bytes that receive a buffer's device address.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    /// Where the bytes are.
    pub offset: usize,
    /// The buffer, as an index into [`Job::resources`].
    pub of: usize,
}

/// A descriptor's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// The `DescriptorSet`.
    pub set: u32,
    /// The `Binding`.
    pub binding: u32,
    /// The index in an array of descriptors.
    pub element: u32,
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.set, self.binding)?;
        if self.element > 0 { write!(f, ":{}", self.element) } else { Ok(()) }
    }
}

/// A buffer, an image or a sampler.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    /// What messages call it.
    pub name: String,
    /// Where it is bound. What a [`Stage`] or an address refers to has no slot.
    pub slot: Option<Slot>,
    /// What it is.
    pub kind: Kind,
    /// Its contents. Texels are packed tightly.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The device addresses among the bytes.
    pub addresses: Vec<Address>,
}

/// The kinds of resource.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// A storage buffer.
    Storage,
    /// A uniform buffer.
    Uniform,
    /// An image or a texel buffer, with the sampler that is combined with it.
    Image(Image, Option<Sampler>),
    /// A sampler alone.
    Sampler(Sampler),
}

/// Writes device addresses into `bytes`. `known` holds the address of each resource.
pub fn write_addresses(bytes: &mut [u8], addresses: &[Address], known: &[u64]) {
    for address in addresses {
        bytes[address.offset..][..8].copy_from_slice(&known[address.of].to_le_bytes());
    }
}
