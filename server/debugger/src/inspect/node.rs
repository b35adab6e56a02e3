//! The tree of variables.

use spvasm_script::data::Shape;

use crate::expression::Expression;
use crate::values::{Context, Value};

/// Something that unfolds. It holds only until the run moves.
#[derive(Clone)]
pub struct Node {
    pub(crate) context: Context,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    Scope(ScopeKind),
    /// `first` is the index of the first element of a slice in the list that `path` names.
    Value {
        value: Value,
        path: String,
        first: usize,
    },
    /// An expression in each lane of a subgroup.
    Lanes(Expression),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ScopeKind {
    Locals,
    Globals,
    Ids,
    Variables,
    Workgroup,
    Buffers,
    Stage,
    BuiltIns,
    Lanes,
}

/// One row of the tree.
#[derive(Clone, Default)]
pub struct Variable {
    /// What it is called among its siblings.
    pub name: String,
    /// Its value, on one line.
    pub text: String,
    /// Its type, if it has a value.
    pub type_name: Option<String>,
    /// An expression that gives it.
    pub path: Option<String>,
    /// Whether it can be watched.
    pub is_in_memory: bool,
    /// What it unfolds to.
    pub node: Option<Node>,
    /// How many elements it has, if it is a list.
    pub elements: Option<usize>,
    /// Its value, with the frame that it was read in.
    pub(crate) value: Option<(Context, Value)>,
}

/// Some of a node's children.
#[derive(Clone, Copy, Default)]
pub struct Page {
    /// The index of the first.
    pub start: usize,
    /// How many. Without it, a long list unfolds to slices of itself.
    pub count: Option<usize>,
}

impl Node {
    /// Whether its children are a list's elements.
    pub fn is_indexed(&self) -> bool {
        let Content::Value { value, .. } = &self.content else { return false };
        matches!(value.layout.shape, Shape::List(_))
    }
}
