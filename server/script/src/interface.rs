//! What a module needs from the outside, as plain data.

use spvasm_grammar::{ExecutionModel, ImageFormat};
use spvasm_job::Dim;

use crate::data::layout::Layout;
use crate::data::scalar::Scalar;
use crate::data::signedness::Signedness;
use crate::port::{Port, StageVariable};
use crate::syntax::statement::Root;

/// A module's entry points, resources and specialization constants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// The entry points, in order.
    pub entries: Vec<Entry>,
    /// The variables and the kernel parameters that the host fills or reads.
    pub variables: Vec<Variable>,
    /// The constants that have a `SpecId`.
    pub constants: Vec<SpecConstant>,
    /// What device addresses point to. A type may point to itself, so layouts hold only an index
    /// into this.
    pub pointees: Vec<Layout>,
}

impl Interface {
    pub(crate) fn signedness(&self) -> Signedness {
        let has_kernel = self.entries.iter().any(|entry| entry.model == ExecutionModel::Kernel);
        if has_kernel { Signedness::Unknown } else { Signedness::Declared }
    }
}

/// An entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The name in its `OpEntryPoint`.
    pub name: String,
    /// Its stage.
    pub model: ExecutionModel,
    /// The size of its workgroup.
    pub workgroup_size: [u32; 3],
    /// Whether an execution mode fixes that size. A kernel may leave it to the run.
    pub requires_size: bool,
    /// The least `Workgroup` memory that it needs, in bytes.
    pub workgroup_memory: u64,
    /// The variables that it can reach, as indexes into [`Interface::variables`].
    pub uses: Vec<usize>,
}

/// A variable or a kernel's parameter that the host fills or reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its id, with the `%`.
    pub name: String,
    /// `%` and its `OpName`, which also names it.
    pub alias: Option<String>,
    /// Its set and binding, if it is a descriptor.
    pub binding: Option<(u32, u32)>,
    /// Its place, if it is a kernel's parameter or a stage's input or output.
    pub port: Option<Port>,
    /// What each of its descriptors is.
    pub role: Role,
    /// Whether it is an array of descriptors or of a frame's images, and then its length, unless
    /// that is open.
    pub array: Option<Option<u32>>,
}

/// What a variable is.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// Push constants.
    Push(Layout),
    /// A storage buffer.
    Storage(Layout),
    /// A uniform buffer.
    Uniform(Layout),
    /// An image or a texel buffer.
    Image(ImageType),
    /// A sampler.
    Sampler(SamplerType),
    /// A kernel's pointer to a buffer, which is an array of what it points to.
    Pointer(Layout),
    /// A kernel's pointer to workgroup memory, which is an array of what it points to.
    Local(Layout),
    /// A kernel's parameter that is passed by value.
    Value(Layout),
    /// An input of a fragment or vertex shader.
    Input(StageVariable),
    /// An output of a fragment or vertex shader.
    Output(StageVariable),
    /// Something that cannot be supplied, and why, as the rest of a sentence.
    Unsupported(String),
}

/// What an `OpTypeImage` says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageType {
    /// How it is addressed.
    pub dim: Dim,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is used without a sampler.
    pub storage: bool,
    /// Whether a sampler comes with it.
    pub combined: bool,
    /// Its format, which may be `Unknown`.
    pub format: ImageFormat,
    /// The type that reading it gives.
    pub sampled: Scalar,
    /// Whether it is declared or used as an image of depths.
    pub depth: bool,
    /// Whether it reaches a depth comparison.
    pub compared: bool,
    /// Whether a texel has several samples.
    pub multisampled: bool,
    /// Whether it is a kernel's, so that OpenCL's rules hold.
    pub is_kernels: bool,
}

/// What is known of a sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SamplerType {
    /// Whether it reaches a depth comparison.
    pub compares: bool,
    /// Whether it is a kernel's, so that OpenCL's rules hold.
    pub is_kernels: bool,
}

/// A specialization constant.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecConstant {
    /// Its id, with the `%`.
    pub name: String,
    /// `%` and its `OpName`, which also names it.
    pub alias: Option<String>,
    /// Its `SpecId`.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bits that it has by default.
    pub default: u64,
}

impl Variable {
    /// Its kind and its place, in a few words.
    pub fn describe(&self) -> String {
        let kind = match &self.role {
            Role::Push(layout) => format!("push constants {layout}"),
            Role::Storage(layout) => format!("storage buffer {}", layout.unwrapped().0),
            Role::Uniform(layout) => format!("uniform buffer {}", layout.unwrapped().0),
            Role::Image(ImageType { dim: Dim::Buffer, .. }) => "texel buffer".into(),
            Role::Image(_) => "image".into(),
            Role::Sampler(_) => "sampler".into(),
            Role::Pointer(layout) => format!("buffer {layout}"),
            Role::Local(layout) => format!("workgroup memory {layout}"),
            Role::Value(layout) => format!("value {layout}"),
            Role::Input(input) => format!("input {}", input.layout),
            Role::Output(output) => format!("output {}", output.layout),
            Role::Unsupported(_) => "resource".into(),
        };
        match (self.binding, self.port) {
            (Some((set, binding)), _) => format!("{kind} at {set}:{binding}"),
            (_, Some(port)) => format!("{kind} at {port}"),
            _ => kind,
        }
    }

    /// A value for one of its descriptors, with `len` elements where the length is open.
    pub fn example(&self, len: usize) -> Option<String> {
        self.example_with(len, &[])
    }

    /// The same, where it is known [what its pointers point to](Interface::pointees).
    pub fn example_with(&self, len: usize, pointees: &[Layout]) -> Option<String> {
        match &self.role {
            Role::Image(image) => Some(image.example()),
            Role::Sampler(_) => Some("{ filter: nearest, wrap: clamp }".into()),
            Role::Local(layout) => Some(format!("local({})", layout.with_tail(len).size)),
            Role::Input(input) => Some(input.example(len)),
            role => role.layout().map(|layout| layout.example_with(len, pointees)),
        }
    }

    /// Which of its elements a port names, if it names one. A fragment shader's output has an
    /// element for each location.
    pub(crate) fn element_at(&self, port: Port) -> Option<usize> {
        match (&self.role, port) {
            (Role::Output(output), Port::Output(wanted)) if output.is_fragment() => {
                output.distinct_locations().iter().position(|&it| it == wanted.location)
            }
            _ if self.port == Some(port) => Some(0),
            _ => None,
        }
    }

    /// Whether it is in the `PushConstant` storage class.
    pub(crate) fn is_push(&self) -> bool {
        self.binding.is_none() && self.port.is_none()
    }

    /// Whether one value serves both.
    pub(crate) fn shares_place_with(&self, other: &Variable) -> bool {
        self.binding == other.binding && self.port == other.port
    }

    /// What messages call one of its descriptors.
    pub(crate) fn element_name(&self, element: u32) -> String {
        if self.array.is_some() { format!("{}[{element}]", self.name) } else { self.name.clone() }
    }
}

impl Role {
    /// Whether one descriptor can serve both.
    pub(crate) fn is_like(&self, other: &Role) -> bool {
        match (self, other) {
            (Role::Image(one), Role::Image(other)) => {
                (one.dim, one.arrayed, one.storage, one.combined)
                    == (other.dim, other.arrayed, other.storage, other.combined)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// The layout of a buffer, of push constants, or of a kernel's value.
    pub fn layout(&self) -> Option<&Layout> {
        match self {
            Role::Push(layout) | Role::Storage(layout) | Role::Uniform(layout) => Some(layout),
            Role::Pointer(layout) | Role::Value(layout) => Some(layout),
            _ => None,
        }
    }
}

impl SpecConstant {
    /// The constant that a place names, if it names one.
    pub(crate) fn find<'a>(constants: &'a [SpecConstant], root: &Root) -> Option<&'a SpecConstant> {
        match root {
            Root::Spec(id) => constants.iter().find(|it| it.id == *id),
            Root::Id(name) => {
                constants.iter().find(|it| it.name == *name || it.alias.as_ref() == Some(name))
            }
            _ => None,
        }
    }
}

/// Whether an id will be the same when the module is compiled again. A disassembler makes up
/// numbers, `%_`, and `%data_0` for the second `data`.
fn is_stable(name: &str, alias: Option<&String>) -> bool {
    let is_made_up = name[1..].starts_with(|c: char| c == '_' || c.is_ascii_digit());
    let is_numbered = name.rsplit_once('_').is_some_and(|(stem, number)| {
        alias.is_some_and(|alias| alias == stem) && number.parse::<u32>().is_ok()
    });
    !is_made_up && !is_numbered
}

impl Variable {
    /// What a statement calls one of its descriptors, in a way that survives recompiling.
    pub fn label(&self, element: u32) -> String {
        if is_stable(&self.name, self.alias.as_ref()) {
            return self.element_name(element);
        }
        match (self.binding, self.port) {
            (Some((set, binding)), _) if self.array.is_some() => {
                format!("{set}:{binding}:{element}")
            }
            (Some((set, binding)), _) => format!("{set}:{binding}"),
            (None, Some(port)) => port.to_string(),
            (None, None) => "push".into(),
        }
    }
}

impl SpecConstant {
    pub(crate) fn label(&self) -> String {
        if is_stable(&self.name, self.alias.as_ref()) {
            self.name.clone()
        } else {
            format!("spec {}", self.id)
        }
    }
}
