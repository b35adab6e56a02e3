//! The language of `;!` comments, and of the flags that stand for them. See `docs/run-comments.md`.

mod cursor;
mod parse;
mod port;
mod value;

pub use self::parse::{parse_flag, parse_place};
pub use self::value::{FUNCTIONS, Value, ValueKind};
use crate::{Port, Problem, Span};

/// Each directive, with an example of what follows it and what it means.
pub const DIRECTIVES: &[(&str, &str, &str)] = &[
    ("target", "vulkan1.2", "The environment to check and run in"),
    ("allow", "unused-id", "Findings to leave out, by their codes"),
    ("entry", "main", "The entry point to run"),
    ("groups", "4, 1, 1", "The number of workgroups"),
    ("local", "64, 1, 1", "The size of a kernel's workgroup"),
    ("size", "64, 64", "The width and height of a fragment shader's frame"),
    ("vertices", "3", "The number of vertices that a vertex shader runs on"),
    (
        "dispatch",
        "main groups 4 push { n: 1 } times 2",
        "One of several dispatches over the same buffers",
    ),
    ("subgroup", "32", "The subgroup size to require"),
    ("push", "= { scale: 2.0 }", "The push constants"),
    ("spec", "0 = 64", "A specialization constant, by its `SpecId`"),
    ("expect", "%y[0..2] = [1.0, 3.0] within 1e-6", "What a buffer holds after the run"),
];

/// A file's `;!` comments, parsed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The statements that could be read, in order. A later one outranks an earlier one for the same thing.
    pub statements: Vec<Statement>,
    /// One problem for each statement that could not.
    pub problems: Vec<Problem>,
    /// Every `%name` in the comments, with the `%`.
    pub ids: Vec<Name>,
}

/// A directive with what follows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What it says.
    pub directive: Directive,
    /// Where it stands.
    pub span: Span,
    /// The flag that it came from, if it is not in the file. Its spans then mean nothing.
    pub flag: Option<String>,
}

/// What a statement says.
#[derive(Clone, Debug, PartialEq)]
pub enum Directive {
    /// `target ENV`, which the checker acts on.
    Target(Name),
    /// `allow CODE...`, which the checker acts on.
    Allow(Vec<Name>),
    /// `entry NAME`.
    Entry(Name),
    /// `groups X, Y, Z`.
    Groups([u32; 3]),
    /// `local X, Y, Z`.
    Local([u32; 3]),
    /// `size WIDTH, HEIGHT`.
    Size([u32; 2]),
    /// `vertices N`.
    Vertices(u32),
    /// `subgroup N`.
    Subgroup(u32),
    /// `dispatch NAME ...`.
    Dispatch(Dispatch),
    /// `PLACE = VALUE`.
    Input(Place, Value),
    /// `expect PLACE = VALUE`.
    Expect(Place, Value, Tolerance),
}

/// A word and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The word.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// One step of a sequence of dispatches.
#[derive(Clone, Debug, PartialEq)]
pub struct Dispatch {
    /// The entry point.
    pub entry: Name,
    /// Its workgroups, instead of the file's.
    pub groups: Option<[u32; 3]>,
    /// Its push constants, instead of the file's.
    pub push: Option<Value>,
    /// How often it runs.
    pub times: u32,
}

/// A resource or a constant, or a part of one: `%particles[2].position`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Where it starts.
    pub root: Root,
    /// Where the root stands.
    pub span: Span,
    /// The way into it.
    pub steps: Vec<(Step, Span)>,
}

/// How a place names a resource or a constant.
#[derive(Clone, Debug, PartialEq)]
pub enum Root {
    /// `%name`, with the `%`.
    Id(String),
    /// `SET:BINDING` and, in an array of descriptors, `:ELEMENT`.
    Slot(u32, u32, Option<u32>),
    /// `arg:INDEX`, `in:LOCATION`, `out:LOCATION` or `out:BUILT_IN`.
    Port(Port),
    /// `push`.
    Push,
    /// `spec ID`.
    Spec(u32),
}

/// A step into a composite.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `.name` or `.0`.
    Member(String),
    /// `[3]`.
    Index(usize),
    /// `[0..3]`, where the end is left out and may be missing.
    Slice(usize, Option<usize>),
    /// The second slice of `[0..3, 4..8]`, which applies to each element of the first.
    Columns(usize, Option<usize>),
}

/// How far a value may be from the expected one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// Not at all.
    Exact,
    /// By this much.
    Absolute(f64),
    /// By this share of the expected value.
    Relative(f64),
    /// By this many representable values.
    Ulp(f64),
}

impl Script {
    /// Parses comments, each given with its offset in the file. Those that do not start with `;!` are passed over, and
    /// so are banners that start with `;!!`.
    pub fn parse<'a>(comments: impl IntoIterator<Item = (usize, &'a str)>) -> Script {
        let bodies =
            comments.into_iter().filter_map(|(at, text)| Some((at + 2, text.strip_prefix(";!")?)));
        parse::script(bodies.filter(|(_, body)| !body.starts_with('!')))
    }

    /// Parses the comments of assembly text that starts at `offset` in its file.
    pub fn of_text(text: &str, offset: usize) -> Script {
        let comments =
            spvasm_tree::lex(text).filter(|token| token.kind == spvasm_tree::SyntaxKind::Comment);
        Script::parse(comments.map(|token| (offset + token.offset as usize, token.text)))
    }

    /// The `expect` statements.
    pub fn expectations(&self) -> impl Iterator<Item = &Statement> {
        self.statements.iter().filter(|it| matches!(it.directive, Directive::Expect(..)))
    }

    /// Whether a `dispatch` statement names this entry point.
    pub fn dispatches(&self, entry: &str) -> bool {
        self.statements
            .iter()
            .any(|it| matches!(&it.directive, Directive::Dispatch(it) if it.entry.text == entry))
    }
}
