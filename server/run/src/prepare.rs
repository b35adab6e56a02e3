//! From a module and its script to a job that is ready, and from the job's outcome to a report.

use spvasm_job::{Control, Dispatch, Outcome, Progress, write_addresses};
use spvasm_script::data::Files;
use spvasm_script::reflect::Accesses;
use spvasm_script::{Directive, Place, Plan, Problem, Script, Settings, Statement};
use spvasm_semantics::Module;

use crate::backend::{self, Chosen};
use crate::expect::{Verdict, WrongValue};
use crate::load::{first_error, refusal};
use crate::options::Options;
use crate::report::Report;
use crate::trace::Outline;
use crate::{expect, notes, specialized};

const SKIPPED_EXPECTATIONS: &str = "the file's expectations are not checked, because this run \
    differs from the one that they describe";

/// A run that is ready for its backend. It no longer needs the document.
pub struct Prepared {
    plan: Plan,
    chosen: Chosen,
    /// What a trace can show, if one is asked for.
    outline: Option<Outline>,
    expectations: Vec<Statement>,
    skips_expectations: bool,
    files: Files,
    /// For each resource, whether the shader plainly stores to it.
    stored: Vec<bool>,
}

impl Prepared {
    /// Checks the module, reads the inputs, and makes it ready for a backend. The module must come
    /// from [`load`](crate::load).
    pub fn new(module: Module, options: &Options) -> Result<Prepared, Vec<Problem>> {
        Prepared::with_turn(module, options, None)
    }

    /// The same, for a trace that keeps only one turn of each instruction, counted from 1. That
    /// reads what lies beyond the end of a trace that was cut.
    pub fn with_turn(
        module: Module,
        options: &Options,
        turn: Option<usize>,
    ) -> Result<Prepared, Vec<Problem>> {
        // Drivers take invalid modules, and then crash or compute nonsense.
        if let Some(problem) = refusal(module).or_else(|| first_error(module)) {
            return Err(vec![problem]);
        }
        let Script { mut statements, problems, .. } = Script::of(module);
        if !problems.is_empty() {
            return Err(problems);
        }
        statements.extend(options.flags.iter().cloned());
        let mut plan = plan(module, &statements, options);
        let skips_expectations = differs_from_file(&statements, options);
        let mut expectations = statements;
        expectations.retain(|statement| matches!(statement.directive, Directive::Expect(..)));
        if skips_expectations && expectations.iter().any(|statement| statement.flag.is_none()) {
            expectations.retain(|statement| statement.flag.is_some());
            plan.notes.push(SKIPPED_EXPECTATIONS.into());
        }
        plan.problems.extend(options.trace.and_then(|invocation| outside(&plan, invocation)));
        if plan.problems.is_empty() {
            plan.problems = plan.check_expectations(&expectations);
        }
        if plan.problems.is_empty() {
            plan.problems.extend(specialized::first_error(module, &plan.specialized));
        }
        if !plan.problems.is_empty() {
            plan.problems.dedup();
            return Err(plan.problems);
        }

        plan.job.device = options.device.clone();
        plan.job.rounds = options.rounds;
        plan.job.trace = options.trace;
        plan.job.turn = turn;
        let outline =
            options.trace.map(|invocation| Outline::new(module, &plan.entries, invocation));
        let chosen = backend::choose(module, &mut plan).map_err(|problem| vec![problem])?;
        let accesses = Accesses::of(module);
        plan.notes.extend(notes::of(&plan, &accesses));
        let stored = stored(&plan, &accesses);
        let files = options.files.clone();
        Ok(Prepared { plan, chosen, outline, expectations, skips_expectations, files, stored })
    }

    /// The assembly that will run, with any instrumentation.
    pub fn text(&self) -> &str {
        &self.chosen.text
    }

    /// How far the run has got, for another thread to watch.
    pub fn progress(&self) -> Progress {
        self.chosen.progress.clone()
    }

    /// Whether a place can be [exported](Report::export) after the run.
    pub fn check_place(&self, place: &Place) -> Result<(), Problem> {
        self.plan.select(place).map(drop)
    }

    /// Its job, and what is needed to read the results.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How each expectation fares against the bytes of the plan's resources.
    pub fn verdicts(&self, contents: &[Vec<u8>]) -> Vec<Verdict> {
        expect::judge(&self.plan, contents, &self.expectations, &self.files)
    }

    /// The first scalar for which the expectation with an index among the verdicts fails.
    pub fn wrong_value(&self, contents: &[Vec<u8>], index: usize) -> Option<WrongValue> {
        expect::first_wrong_value(&self.plan, contents, self.expectations.get(index)?, &self.files)
    }

    /// What its backend makes of it, as the backend gives it.
    pub(crate) fn outcome(&self, control: Control) -> Result<Outcome, Problem> {
        Ok(self.chosen.backend.run(&self.plan.job, control)?)
    }

    /// Runs it on its backend.
    pub fn run(self, control: Control) -> Result<Report, Problem> {
        let Prepared { mut plan, chosen, outline, expectations, skips_expectations, files, stored } =
            self;
        let mut outcome = chosen.backend.run(&plan.job, control)?;

        // A backend's own resources follow the plan's.
        plan.job.resources.truncate(plan.blocks.len());
        let mut written = stored;
        for (at, resource) in plan.job.resources.iter_mut().enumerate() {
            write_addresses(&mut resource.bytes, &resource.addresses, &outcome.addresses);
            written[at] |= resource.bytes != outcome.contents[at];
        }

        let mut notes = std::mem::take(&mut plan.notes);
        notes.append(&mut outcome.notes);
        outcome.times.sort_by(f64::total_cmp);
        let entries: Vec<_> =
            plan.entries.iter().map(|&at| &*plan.interface.entries[at].name).collect();
        let mut verdicts = Vec::new();
        if outcome.stopped.is_none() {
            verdicts = expect::judge(&plan, &outcome.contents, &expectations, &files);
        }
        Ok(Report {
            entry: entries.join(", "),
            device: outcome.device,
            times: outcome.times,
            compile_time: outcome.compile_time,
            stopped: outcome.stopped.map(Problem::from),
            verdicts,
            skips_expectations,
            printed: outcome.printed,
            trace: outline
                .zip(outcome.recording)
                .map(|(outline, it)| outline.fill(it, plan.job.turn)),
            notes,
            messages: outcome.messages,
            faults: outcome.faults,
            plan,
            contents: outcome.contents,
            written,
        })
    }
}

/// Plans a run. A check comes first, so that a run that is too large is refused before any of it is
/// allocated.
fn plan(module: Module, statements: &[Statement], options: &Options) -> Plan {
    let settings = Settings { statements, entry: options.entry.as_deref(), files: None };
    let checked = Plan::new(module, settings);
    if !checked.problems.is_empty() {
        return checked;
    }
    Plan::new(module, Settings { files: Some(&options.files), ..settings })
}

/// For each resource, whether the shader plainly stores to it.
fn stored(plan: &Plan, accesses: &Accesses) -> Vec<bool> {
    let is_stored = |variable: usize| {
        plan.uses(variable) && accesses.writes(&plan.interface.variables[variable].name)
    };
    plan.blocks.iter().map(|it| it.variable.is_some_and(is_stored)).collect()
}

/// Whether flags change the inputs or the entry points that the file's expectations are about.
fn differs_from_file(statements: &[Statement], options: &Options) -> bool {
    let is_input = |flag: &Statement| {
        !matches!(flag.directive, Directive::Subgroup(_) | Directive::Expect(..))
    };
    if options.flags.iter().any(is_input) {
        return true;
    }
    let Some(entry) = &options.entry else { return false };
    statements.iter().any(|statement| match &statement.directive {
        Directive::Entry(name) => name.text != *entry,
        Directive::Dispatch(_) => true,
        _ => false,
    })
}

/// The problem of tracing an invocation that no dispatch has.
fn outside(plan: &Plan, invocation: [u32; 3]) -> Option<Problem> {
    let extents: Vec<[u64; 3]> = plan.job.dispatches.iter().map(extent).collect();
    let holds_it =
        |extent: &[u64; 3]| (0..3).all(|axis| u64::from(invocation[axis]) < extent[axis]);
    if extents.iter().any(holds_it) {
        return None;
    }
    let [x, y, z] = invocation;
    let [width, height, depth] = extents.into_iter().max()?;
    let message = format!(
        "there is no invocation {x},{y},{z} to trace: the dispatch has {width} x {height} x {depth}"
    );
    Some(Problem { usage: true, ..Problem::new(message) })
}

/// A dispatch's invocations along each axis.
fn extent(dispatch: &Dispatch) -> [u64; 3] {
    [0, 1, 2]
        .map(|axis| u64::from(dispatch.groups[axis]) * u64::from(dispatch.workgroup_size[axis]))
}
