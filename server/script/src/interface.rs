//! What a module needs from the outside, as plain data.

use spvasm_grammar::{ExecutionModel, ImageFormat, counted};
use spvasm_job::Dim;

use crate::data::{Layout, ListKind, Member, Scalar, Shape};
use crate::plan::descend;
use crate::port::{Port, StageVariable};
use crate::problem::{Result, choices};
use crate::syntax::{Place, Root, Step};
use crate::{Problem, Span};

/// A module's entry points, resources and specialization constants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// The entry points, in order.
    pub entries: Vec<Entry>,
    /// The variables and the kernel parameters that the host fills or reads.
    pub variables: Vec<Variable>,
    /// The constants that have a `SpecId`.
    pub constants: Vec<SpecConstant>,
    /// What device addresses point to. A type may point to itself, so layouts hold only an index into this.
    pub pointees: Vec<Layout>,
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
        match &self.role {
            Role::Image(image) => Some(image.example()),
            Role::Sampler(_) => Some("{ filter: nearest, wrap: clamp }".into()),
            Role::Local(layout) => Some(format!("local({})", layout.with_tail(len).size)),
            Role::Input(input) if input.is_fragment() => Some(input.layout.example(len)),
            Role::Input(input) => {
                Some(Layout::packed(ListKind::Array, input.layout.clone(), None).example(len))
            }
            role => role.layout().map(|layout| layout.example(len)),
        }
    }

    /// Which of its elements a port names, if it names one. A fragment shader's output has an
    /// element for each location.
    fn element_at(&self, port: Port) -> Option<usize> {
        match (&self.role, port) {
            (Role::Output(output), Port::Output(wanted)) if output.is_fragment() => {
                output.distinct_locations().iter().position(|&it| it == wanted.location)
            }
            _ => (self.port == Some(port)).then_some(0),
        }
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

/// A place whose root is resolved.
pub(crate) struct Located<'a> {
    pub variable: usize,
    /// Which descriptor of an array. Without it, the place is the whole variable.
    pub element: Option<u32>,
    pub steps: &'a [(Step, Span)],
}

impl Interface {
    /// The variable that a place starts at. Of several that fit, it is the first that `is_used`.
    pub(crate) fn locate<'a>(
        &self,
        place: &'a Place,
        is_used: impl Fn(usize) -> bool,
    ) -> Result<Located<'a>> {
        let find = |fits: &dyn Fn(&Variable) -> bool| {
            (0..self.variables.len())
                .filter(|&at| fits(&self.variables[at]))
                .min_by_key(|&at| !is_used(at))
        };
        let found = match &place.root {
            Root::Id(name) => {
                find(&|it| it.name == *name).or_else(|| find(&|it| it.alias.as_ref() == Some(name)))
            }
            Root::Slot(set, binding, _) => find(&|it| it.binding == Some((*set, *binding))),
            Root::Port(port) => find(&|it| it.element_at(*port).is_some()),
            Root::Push => find(&|it| it.binding.is_none() && it.port.is_none()),
            Root::Spec(_) => None,
        };
        let variable = found.ok_or_else(|| Problem::at(&place.span, self.missing(&place.root)))?;
        let Variable { name, array, .. } = &self.variables[variable];
        let (element, steps) = match (&place.root, &place.steps[..]) {
            (Root::Slot(_, _, element), steps) => (Some(element.unwrap_or(0) as usize), steps),
            (Root::Port(port), steps) => (self.variables[variable].element_at(*port), steps),
            (_, [(Step::Index(element), _), steps @ ..]) if array.is_some() => {
                (Some(*element), steps)
            }
            (_, steps) => (array.is_none().then_some(0), steps),
        };
        let len = array.map_or(1, |len| len.map_or(crate::MAX_RESOURCES, |len| len as usize));
        match element {
            Some(element) if element >= len => {
                let has = counted(len, "descriptor");
                Err(Problem::at(
                    &place.span,
                    format!("`{name}` has room for {has}, so there is no element {element}"),
                ))
            }
            _ => Ok(Located { variable, element: element.map(|it| it as u32), steps }),
        }
    }

    /// The variable that a place starts at.
    pub fn variable_at(&self, place: &Place) -> Option<&Variable> {
        Some(&self.variables[self.locate(place, |_| true).ok()?.variable])
    }

    /// The members that can be named at a place, through any address and any wrapper of a struct.
    pub fn members_at(&self, place: &Place) -> Vec<Member> {
        let through = |layout: Layout| match layout.shape {
            Shape::Pointer(Some(pointee)) => self.pointees[pointee].clone(),
            _ => layout,
        };
        let reached = self.locate(place, |_| true).ok().and_then(|located| {
            let root = self.variables[located.variable].role.layout()?.clone();
            located.steps.iter().try_fold(root, |layout, (step, span)| {
                Some(through(descend(&layout, step, span).ok()?.0))
            })
        });
        match reached.as_ref().map(|it| (&it.unwrapped().0.shape, &it.shape)) {
            Some((Shape::Struct(_, members), _) | (_, Shape::Struct(_, members))) => {
                members.to_vec()
            }
            _ => Vec::new(),
        }
    }

    fn missing(&self, root: &Root) -> String {
        let variables = self.variables.iter();
        match root {
            Root::Id(name) => {
                let names: Vec<_> = variables
                    .map(|it| &it.name)
                    .chain(self.constants.iter().map(|it| &it.name))
                    .collect();
                match names.contains(&name) {
                    true => format!("`{name}` is a constant, not a buffer"),
                    false => format!(
                        "`{name}` is not a resource or a specialization constant of this module{}",
                        choices(name, &names)
                    ),
                }
            }
            Root::Slot(set, binding, _) => {
                let slots: Vec<_> = variables
                    .filter_map(|it| it.binding)
                    .map(|(set, binding)| format!("{set}:{binding}"))
                    .collect();
                format!("nothing has set {set} and binding {binding}{}", choices("", &slots))
            }
            Root::Port(port) => {
                let ports = variables.filter_map(|it| it.port);
                let alike = ports.filter(|it| it.is_like(*port));
                let mut known: Vec<_> = alike.map(|it| it.to_string()).collect();
                known.sort_unstable();
                known.dedup();
                format!("nothing starts at `{port}`{}", choices("", &known))
            }
            Root::Push => "the module has no push constants".into(),
            Root::Spec(id) => format!("no constant has `SpecId` {id}"),
        }
    }
}
