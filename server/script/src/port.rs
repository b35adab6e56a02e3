//! The places of a kernel's arguments and of a stage's `Input` and `Output` variables.

use std::fmt;

use spvasm_grammar::{BuiltIn, ExecutionModel};

use crate::data::layout::{Layout, ListKind, Shape};

/// Where a value enters or leaves an entry point, other than through a descriptor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Port {
    /// `arg:INDEX`.
    Argument(u32),
    /// `in:LOCATION[:COMPONENT]`.
    Input(Location),
    /// `out:LOCATION[:COMPONENT]`.
    Output(Location),
    /// `out:NAME`, such as `out:Position`.
    BuiltIn(BuiltIn),
}

/// One of the four 32-bit components of a location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The `Location`.
    pub location: u32,
    /// The `Component`.
    pub component: u32,
}

/// The built-in outputs that a run keeps.
pub(crate) const KEPT_BUILT_INS: &[BuiltIn] = &[
    BuiltIn::Position,
    BuiltIn::PointSize,
    BuiltIn::ClipDistance,
    BuiltIn::CullDistance,
    BuiltIn::Layer,
    BuiltIn::ViewportIndex,
    BuiltIn::FragDepth,
];

/// An `Input` or `Output` variable, or one built-in member of a block.
#[derive(Clone, Debug, PartialEq)]
pub struct StageVariable {
    /// The variable's id, with the `%`.
    pub id: String,
    /// The stage that it belongs to.
    pub model: ExecutionModel,
    /// Its type, without gaps.
    pub layout: Layout,
    /// How many of the variable's scalars come before it. Only a built-in member has some.
    pub first_scalar: usize,
    /// Where each of its scalars lies. A built-in has no locations.
    pub locations: Vec<Location>,
    /// Whether it is a block, whose members have their own locations.
    pub is_block: bool,
    /// For each of its scalars, whether it is interpolated.
    pub interpolated: Vec<bool>,
    /// Whether it is an array with an element for each vertex of the triangle.
    pub is_per_vertex: bool,
}

impl StageVariable {
    /// Whether it belongs to a fragment shader.
    pub fn is_fragment(&self) -> bool {
        self.model == ExecutionModel::Fragment
    }

    /// A value for an input. A vertex shader's has `vertices` elements. A fragment shader's scalar
    /// or vector runs from 0 to 1 across the frame, and its second component down it.
    pub(crate) fn example(&self, vertices: usize) -> String {
        if !self.is_fragment() {
            return Layout::packed(ListKind::Array, self.layout.clone(), None).example(vertices);
        }
        match &self.layout.shape {
            _ if self.interpolated.contains(&false) => self.layout.example(vertices),
            Shape::Scalar(_) => "corners(0.0, 1.0, 0.0)".into(),
            Shape::List(list) if list.kind == ListKind::Vector => {
                let corners = [["0.0", "0.0"], ["1.0", "0.0"], ["0.0", "1.0"]].map(|first_two| {
                    let mut components = first_two.to_vec();
                    components.resize(self.layout.scalars, "1.0");
                    format!("[{}]", components.join(", "))
                });
                format!("corners({})", corners.join(", "))
            }
            _ => self.layout.example(vertices),
        }
    }

    /// The locations that it takes, in order.
    pub(crate) fn distinct_locations(&self) -> Vec<u32> {
        let mut locations: Vec<_> = self.locations.iter().map(|it| it.location).collect();
        locations.sort_unstable();
        locations.dedup();
        locations
    }
}

impl Port {
    /// Whether both are arguments, both inputs or both outputs.
    pub(crate) fn is_like(self, other: Port) -> bool {
        matches!(
            (self, other),
            (Port::Argument(_), Port::Argument(_))
                | (Port::Input(_), Port::Input(_))
                | (Port::Output(_) | Port::BuiltIn(_), Port::Output(_) | Port::BuiltIn(_))
        )
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.component {
            0 => write!(out, "{}", self.location),
            component => write!(out, "{}:{component}", self.location),
        }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Port::Argument(index) => write!(out, "arg:{index}"),
            Port::Input(location) => write!(out, "in:{location}"),
            Port::Output(location) => write!(out, "out:{location}"),
            Port::BuiltIn(built_in) => write!(out, "out:{built_in}"),
        }
    }
}
