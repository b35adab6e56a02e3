//! A plan, which the other files of this folder each fill a part of.

use spvasm_job::{Address, Job, Slot, Stage};

use crate::data::encode::Encoder;
use crate::data::files::Files;
use crate::data::layout::Layout;
use crate::interface::Interface;
use crate::limits::MAX_BYTES;
use crate::port::Port;
use crate::problem::{Problem, Result, Span};
use crate::syntax::statement::{Directive, Statement};

/// The span of a value that nobody wrote.
pub(super) const NOWHERE: Span = 0..0;

/// Typed bytes: a resource, or push constants.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// What messages call it.
    pub name: String,
    /// The variable that gave it its layout.
    pub variable: Option<usize>,
    /// Where it is bound, if it is a descriptor.
    pub slot: Option<Slot>,
    /// Its place, if it is a kernel's argument or a stage's input or output.
    pub port: Option<Port>,
    /// A sampler has none. While settings are only checked, a runtime array may have no length.
    pub layout: Option<Layout>,
    /// The device addresses that it holds.
    pub addresses: Vec<Address>,
}

/// A resource that holds a port's bytes.
#[derive(Clone, Copy)]
pub(super) struct Ported {
    pub variable: usize,
    /// Which of the locations of a fragment shader's output it holds.
    pub element: u32,
    pub resource: usize,
}

/// A descriptor or push constants that no statement gives a value, so that they are zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unset {
    /// An index into [`Interface::variables`].
    pub variable: usize,
    /// Which descriptor of an array.
    pub element: u32,
}

/// A job without its words, and what is needed to read its results.
pub struct Plan {
    /// The module's interface, as specialized.
    pub interface: Interface,
    /// The job.
    pub job: Job,
    /// One for each of the job's resources.
    pub blocks: Vec<Block>,
    /// The push constants of the dispatches.
    pub pushes: Vec<Block>,
    /// For each dispatch, which of the pushes it takes.
    pub(super) pushed: Vec<Option<usize>>,
    /// The resources of the variables that have a port.
    pub(super) ported: Vec<Ported>,
    /// What each entry point that runs needs for its stage.
    pub(super) stages: Vec<(usize, Stage)>,
    /// The entry points that run, as indexes into [`Interface::entries`].
    pub entries: Vec<usize>,
    /// The bits that statements give to specialization constants, by `SpecId`.
    pub specialized: Vec<(u32, u64)>,
    /// What was left at zero.
    pub unset: Vec<Unset>,
    /// What keeps it from running.
    pub problems: Vec<Problem>,
    /// What is odd about it but not wrong.
    pub notes: Vec<String>,
    /// How many more bytes the resources may take.
    pub(super) room: usize,
}

/// What a plan is made from.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The file's statements, then those of the flags.
    pub statements: &'a [Statement],
    /// The entry point that a flag names.
    pub entry: Option<&'a str>,
    /// Without files, the settings are only checked. What they leave out is then no problem, as a
    /// flag may give it.
    pub files: Option<&'a Files>,
}

impl Settings<'_> {
    pub(super) fn only_checks(self) -> bool {
        self.files.is_none()
    }
}

/// The last statement that `pick` finds something in.
pub(super) fn setting<'a, T>(
    settings: Settings<'a>,
    pick: impl Fn(&'a Directive) -> Option<T>,
) -> Option<(T, &'a Statement)> {
    let mut latest_first = settings.statements.iter().rev();
    latest_first.find_map(|statement| Some((pick(&statement.directive)?, statement)))
}

impl Plan {
    /// An encoder for one more input, in the room that is left.
    pub(super) fn encoder<'a>(&self, settings: Settings<'a>) -> Encoder<'a> {
        Encoder::new(settings.files, self.room).with_signedness(self.interface.signedness())
    }

    pub(super) fn empty(interface: Interface) -> Plan {
        Plan {
            interface,
            job: Job::default(),
            blocks: Vec::new(),
            pushes: Vec::new(),
            pushed: Vec::new(),
            ported: Vec::new(),
            stages: Vec::new(),
            entries: Vec::new(),
            specialized: Vec::new(),
            unset: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            room: MAX_BYTES,
        }
    }

    /// Keeps the problem of a result that has one. One about a value that nobody wrote has no
    /// place.
    pub(super) fn keep<T>(&mut self, result: Result<T>, flag: Option<&str>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(mut problem) => {
                problem.span.take_if(|span| *span == NOWHERE);
                self.problems.push(problem.of_flag(flag));
                None
            }
        }
    }

    /// Whether the entry points that run reach a variable.
    pub fn uses(&self, variable: usize) -> bool {
        self.entries.iter().any(|&entry| self.interface.entries[entry].uses.contains(&variable))
    }
}
