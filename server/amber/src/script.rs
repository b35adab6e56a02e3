//! A parsed script. Its names are resolved to indexes.

use std::path::PathBuf;

use spvasm_grammar::Environment;
use spvasm_job::Slot;
use spvasm_script::Span;
use spvasm_script::data::Number;

use crate::types::DataType;

/// Why a script did not run to its end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stop {
    /// Whose fault it is.
    pub kind: StopKind,
    /// The command, or the part of a shader, that stopped it.
    pub span: Span,
    /// What is wrong there.
    pub message: String,
}

/// The kinds of [`Stop`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopKind {
    /// The script needs more than spvasm can run.
    Unsupported,
    /// The script or one of its shaders is at fault, or its run failed.
    Failed,
    /// A flag or an unreadable file is at fault.
    Usage,
}

impl Stop {
    pub(crate) fn failed(span: &Span, message: impl Into<String>) -> Stop {
        Stop { kind: StopKind::Failed, span: span.clone(), message: message.into() }
    }

    pub(crate) fn unreadable(span: &Span, path: &std::path::Path, error: &std::io::Error) -> Stop {
        let message = format!("cannot read `{}`: {error}", path.display());
        Stop { kind: StopKind::Usage, span: span.clone(), message }
    }
}

/// A script that has only compute pipelines, with shaders in SPIR-V assembly.
#[derive(Debug, Clone, Default)]
pub struct Script {
    pub(crate) shaders: Vec<Shader>,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) pipelines: Vec<Pipeline>,
    pub(crate) commands: Vec<Command>,
    /// What the script asks for that a run leaves out.
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Shader {
    pub name: String,
    pub span: Span,
    pub target: Option<Environment>,
    pub source: Source,
}

#[derive(Debug, Clone)]
pub(crate) enum Source {
    /// These bytes of the script.
    Inline(Span),
    /// The same, where a line that begins with `#` is a comment.
    Section(Span),
    File(PathBuf),
}

#[derive(Debug, Clone)]
pub(crate) struct Buffer {
    pub name: String,
    pub span: Span,
    pub ty: DataType,
    /// The number of elements, where `SIZE` gives it.
    pub size: Option<usize>,
    pub initializer: Initializer,
}

#[derive(Debug, Clone)]
pub(crate) enum Initializer {
    /// The bits of each scalar.
    Data(Vec<u64>),
    Fill(u64),
    Series {
        start: Number,
        step: Number,
    },
    TextFile(PathBuf),
    BinaryFile(PathBuf),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Pipeline {
    pub name: String,
    pub stage: Option<Stage>,
    pub bindings: Vec<Binding>,
    /// The buffer that holds the push constants.
    pub push: Option<usize>,
    pub subgroup_size: Option<u32>,
}

/// A shader as `ATTACH` gives it to a pipeline.
#[derive(Debug, Clone)]
pub(crate) struct Stage {
    pub shader: usize,
    pub entry: String,
    pub constants: Vec<Constant>,
}

/// What `SPECIALIZE` says.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Constant {
    pub id: u32,
    pub bits: u64,
}

/// Some bytes of a buffer at a descriptor.
#[derive(Debug, Clone)]
pub(crate) struct Binding {
    pub span: Span,
    pub buffer: usize,
    pub slot: Slot,
    pub is_uniform: bool,
    pub offset: usize,
    /// Without it, the rest of the buffer.
    pub length: Option<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Command {
    pub span: Span,
    pub action: Action,
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Run {
        pipeline: usize,
        groups: [u32; 3],
    },
    Copy {
        from: usize,
        to: usize,
    },
    /// Stores the bits of scalars from a byte offset on. The buffer has room for them.
    Write {
        buffer: usize,
        ty: DataType,
        offset: usize,
        values: Vec<u64>,
    },
    Expect {
        buffer: usize,
        check: Check,
    },
    Repeat {
        times: u32,
        body: Vec<Command>,
    },
}

#[derive(Debug, Clone)]
pub(crate) enum Check {
    /// The scalars from a byte offset on, against these bits.
    Values {
        ty: DataType,
        offset: usize,
        comparator: Comparator,
        tolerances: Vec<Tolerance>,
        values: Vec<u64>,
    },
    EqualTo {
        other: usize,
    },
    /// The root of the mean squared difference from another buffer.
    CloseTo {
        other: usize,
        most: f64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Tolerance {
    Absolute(f64),
    Percent(f64),
}

impl Script {
    /// The commands that a run gives a verdict on: each `EXPECT` or, in a script without any, each
    /// `RUN`.
    pub fn checks(&self) -> Vec<Span> {
        let mut expectations = Vec::new();
        let mut runs = Vec::new();
        for outer in &self.commands {
            let commands = match &outer.action {
                Action::Repeat { body, .. } => body.as_slice(),
                _ => std::slice::from_ref(outer),
            };
            for command in commands {
                match command.action {
                    Action::Expect { .. } => expectations.push(command.span.clone()),
                    Action::Run { .. } => runs.push(command.span.clone()),
                    Action::Copy { .. } | Action::Write { .. } | Action::Repeat { .. } => {}
                }
            }
        }
        if expectations.is_empty() { runs } else { expectations }
    }
}
