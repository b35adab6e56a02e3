//! Turns settings and a module's interface into a job for the device.

mod dispatches;
mod expectation;
mod formats;
mod frame;
mod image;
mod inputs;
mod kernel;
mod members;
mod mipmaps;
mod sampler;
mod select;
mod stage;
mod vertices;

use spvasm_job::{Address, Job, Slot, Stage};
use spvasm_semantics::Module;

pub use self::dispatches::why_it_cannot_run;
pub use self::expectation::Expectation;
pub use self::image::image_members;
pub use self::select::Selection;
pub(crate) use self::select::descend;
use self::stage::Ported;
pub use self::stage::RUNNABLE;
use crate::data::{Files, Layout};
use crate::interface::{Interface, SpecConstant};
use crate::problem::Result;
use crate::syntax::{Directive, Root, Statement, Value, ValueKind};
use crate::{MAX_BYTES, Port, Problem, reflect};

/// Typed bytes: a resource, or push constants.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    /// The variable that gave it its layout.
    pub variable: Option<usize>,
    pub slot: Option<Slot>,
    pub port: Option<Port>,
    /// A sampler has none. While settings are only checked, a runtime array may have no length.
    pub layout: Option<Layout>,
    pub addresses: Vec<Address>,
}

/// A job without its words, and what is needed to read its results.
pub struct Plan {
    pub interface: Interface,
    pub job: Job,
    /// One for each of the job's resources.
    pub blocks: Vec<Block>,
    /// The push constants of the dispatches.
    pub pushes: Vec<Block>,
    /// For each dispatch, which of the pushes it takes.
    pushed: Vec<Option<usize>>,
    /// The resources of the variables that have a port.
    ported: Vec<Ported>,
    /// What each entry point that runs needs for its stage.
    stages: Vec<(usize, Stage)>,
    /// The entry points that run.
    pub entries: Vec<usize>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// How many more bytes the resources may take.
    room: usize,
}

/// What a plan is made from.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The file's statements, then those of the flags.
    pub statements: &'a [Statement],
    /// The entry point that a flag names.
    pub entry: Option<&'a str>,
    /// Without files, the settings are only checked. What they leave out is then no problem, as a flag may give it.
    pub files: Option<&'a Files>,
}

impl Plan {
    /// Plans as much as it can, and keeps a problem for each statement that is at fault.
    pub fn new(module: Module, settings: Settings) -> Plan {
        let (given, mut problems) = specialize(&reflect::constants(module), settings.statements);
        let mut plan = Plan::for_interface(Interface::of(module, &given), settings);
        for (id, bits) in given {
            let constant = plan.interface.constants.iter().find(|it| it.id == id);
            let size = constant.map_or(4, |it| it.scalar.size());
            plan.job.specialization.push((id, bits.to_le_bytes()[..size].to_vec()));
        }
        plan.problems.append(&mut problems);
        plan
    }

    fn for_interface(interface: Interface, settings: Settings) -> Plan {
        let mut plan = Plan {
            interface,
            job: Job::default(),
            blocks: Vec::new(),
            pushes: Vec::new(),
            pushed: Vec::new(),
            ported: Vec::new(),
            stages: Vec::new(),
            entries: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            room: MAX_BYTES,
        };
        let steps = plan.steps(settings);
        let mut pending = plan.bind_inputs(settings);
        plan.add_dispatches(&steps, settings, &mut pending);
        plan.check_stage_statements(settings);
        plan.follow_pointers(pending, settings);
        plan.link_pushes();
        plan
    }

    /// Keeps the problem of a result that has one.
    fn keep<T>(&mut self, result: Result<T>, flag: Option<&str>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem.of_flag(flag))).ok()
    }

    /// Whether the entry points that run reach a variable.
    pub fn uses(&self, variable: usize) -> bool {
        self.entries.iter().any(|&entry| self.interface.entries[entry].uses.contains(&variable))
    }
}

/// The bits that statements give to specialization constants, by `SpecId`, and the problems among those statements.
fn specialize(
    constants: &[SpecConstant],
    statements: &[Statement],
) -> (Vec<(u32, u64)>, Vec<Problem>) {
    let mut given = Vec::new();
    let mut problems = Vec::new();
    for statement in statements {
        let Directive::Input(place, value) = &statement.directive else { continue };
        let bits = match (SpecConstant::find(constants, &place.root), &place.root) {
            (Some(constant), _) if place.steps.is_empty() => {
                constant_bits(constant, value).map(|bits| (constant.id, bits))
            }
            (Some(constant), _) => {
                Err(Problem::at(&place.steps[0].1, format!("`{}` has no parts", constant.name)))
            }
            (None, Root::Spec(id)) => {
                Err(Problem::at(&place.span, format!("no constant has `SpecId` {id}")))
            }
            (None, _) => continue,
        };
        match bits {
            Ok((id, bits)) => {
                given.retain(|&(other, _)| other != id);
                given.push((id, bits));
            }
            Err(problem) => problems.push(problem.of_flag(statement.flag.as_deref())),
        }
    }
    (given, problems)
}

fn constant_bits(constant: &SpecConstant, value: &Value) -> Result<u64> {
    use crate::data::Scalar::{Int, Uint};
    let ValueKind::Atom(text) = &value.kind else {
        return Err(Problem::at(
            &value.span,
            format!("`{}` is a single {}", constant.name, constant.scalar),
        ));
    };
    // Vulkan hands a constant its bits alone, and compilers differ on which signedness they declare.
    let other = match constant.scalar {
        Uint(size) => Int(size),
        Int(size) => Uint(size),
        same => same,
    };
    constant
        .scalar
        .parse(text)
        .or_else(|why| other.parse(text).map_err(|_| Problem::at(&value.span, why)))
}
