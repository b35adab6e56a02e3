//! From a module and its settings to a job that is ready, and from the device's answer to a report.

use spvasm_device::{Control, write_addresses};
use spvasm_grammar::{Api, Capability, Environment, ExecutionModel, counted};
use spvasm_semantics::{Document, Module, Settings, Snapshot};
use spvasm_validate::{Scope, Severity};

use crate::data::Files;
use crate::interface::Interface;
use crate::plan::{self, Plan};
use crate::probe::{Probed, RECORD_WORDS};
use crate::problem::Result;
use crate::script::{Directive, Place, Script, Statement};
use crate::{Problem, Report, expect, reflect};

/// What a run takes from outside the file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The entry point to run once, instead of the file's `entry` and `dispatch` statements.
    pub entry: Option<String>,
    /// The statements of flags, which outrank the file's.
    pub flags: Vec<Statement>,
    /// The device's index, kind or part of its name.
    pub device: Option<String>,
    /// How often to time the dispatches.
    pub rounds: u32,
    /// The invocation to trace.
    pub trace: Option<[u32; 3]>,
    /// Where `@FILE` values are read.
    pub files: Files,
}

/// Loads a text for running: under Vulkan's rules, whatever other target the file or the settings name.
pub fn load(text: &str, settings: Settings) -> Document {
    let mut document = Document::new(text, Settings { fallback: Api::Vulkan, ..settings });
    let other = document
        .modules()
        .filter(|it| !it.target().is_vulkan())
        .map(|it| it.target().version)
        .max();
    if let Some(version) = other {
        let settings = Settings {
            forced: Some(Environment::oldest(Api::Vulkan, version)),
            ..document.settings().clone()
        };
        document.set_settings(settings);
    }
    document
}

/// The module of a file that a run means: the first with that compute entry point or, without a name, with any.
pub fn module_for<'a>(file: &'a Snapshot, entry: Option<&str>) -> Module<'a> {
    let has_it = |module: &Module| {
        module.entry_points().any(|it| {
            it.model == ExecutionModel::GLCompute && entry.is_none_or(|name| it.name == name)
        })
    };
    file.modules().min_by_key(|module| !has_it(module)).expect("a file has a module")
}

/// Why no entry point of a module can run, as when it has only other stages. This says more than its errors under
/// Vulkan's rules would, so ask it first.
pub fn refusal(module: Module) -> Option<Problem> {
    if module.features().capabilities.contains(&Capability::DescriptorHeapEXT) {
        return Some(Problem::new(
            "the module uses descriptor heaps, which spvasm cannot supply; use `DescriptorSet` and `Binding`",
        ));
    }
    let first = module
        .entry_points()
        .next()
        .filter(|_| module.entry_points().all(|it| it.model != ExecutionModel::GLCompute))?;
    Some(Problem::at(
        &module.db().range(first.inst.arg(0)?).into(),
        plan::why_it_cannot_run(first.name, first.model),
    ))
}

impl Script {
    /// The `;!` comments of a module.
    pub fn of(module: Module) -> Script {
        Script::parse(module.remarks().map(|(range, text)| (range.start().into(), text)))
    }

    /// What is wrong with it, as far as that is known without reading a file or allocating a buffer.
    pub fn check(&self, module: Module) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        if self
            .statements
            .iter()
            .any(|it| !matches!(it.directive, Directive::Target(_) | Directive::Allow(_)))
        {
            let mut plan = plan(
                module,
                plan::Settings { statements: &self.statements, entry: None, files: None },
            );
            let of_expectations = expect::check(&plan, &self.statements);
            problems.append(&mut plan.problems);
            problems.extend(of_expectations);
        }
        problems.retain(|it| it.span.as_ref().is_some_and(|span| !span.is_empty()));
        problems.sort_by_key(|it| it.span.as_ref().map(|span| span.start));
        problems.dedup();
        problems
    }
}

fn plan(module: Module, settings: plan::Settings) -> Plan {
    let (given, mut problems) = plan::specialize(&reflect::constants(module), settings.statements);
    let mut plan = Plan::new(Interface::of(module, &given), settings);
    for (id, bits) in given {
        let size =
            plan.interface.constants.iter().find(|it| it.id == id).map_or(4, |it| it.scalar.size());
        plan.job.specialization.push((id, bits.to_le_bytes()[..size].to_vec()));
    }
    plan.problems.append(&mut problems);
    plan
}

/// A run that is ready for the device. It no longer needs the document.
pub struct Prepared {
    plan: Plan,
    probed: Probed,
    expectations: Vec<Statement>,
    files: Files,
    /// For each resource, whether the shader plainly stores to it.
    stored: Vec<bool>,
}

impl Prepared {
    /// Checks the module, reads the inputs, instruments and assembles. The module must come from [`load`].
    pub fn new(module: Module, options: &Options) -> Result<Prepared, Vec<Problem>> {
        // Drivers take invalid modules, and then crash or compute nonsense.
        refusal(module)
            .or_else(|| first_error(module))
            .map_or(Ok(()), |problem| Err(vec![problem]))?;
        let Script { mut statements, problems, .. } = Script::of(module);
        if !problems.is_empty() {
            return Err(problems);
        }
        statements.extend(options.flags.iter().cloned());
        let settings = plan::Settings {
            statements: &statements,
            entry: options.entry.as_deref(),
            files: Some(&options.files),
        };
        // A check comes first, so that a run that is too large is refused before any of it is allocated.
        let checked = plan(module, plan::Settings { files: None, ..settings });
        let mut plan = if checked.problems.is_empty() { plan(module, settings) } else { checked };
        let expectations = applicable_expectations(&mut plan, statements, options);
        plan.problems.extend(options.trace.and_then(|invocation| outside(&plan, invocation)));
        if plan.problems.is_empty() {
            plan.problems = expect::check(&plan, &expectations);
        }
        if !plan.problems.is_empty() {
            plan.problems.dedup();
            return Err(plan.problems);
        }

        let probed = Probed::new(module, &plan.interface, &plan.entries, options.trace);
        let assembling = spvasm_binary::Options {
            grammar: module.grammar(),
            version: Some(module.target().version),
            ..Default::default()
        };
        let assembled = spvasm_binary::assemble(&probed.text, &assembling);
        plan.job.words = assembled
            .map_err(|errors| vec![Problem::new(&errors[0].message)])?
            .swap_remove(0)
            .words;
        plan.job.resources.extend(probed.resources());
        (plan.job.device, plan.job.rounds) = (options.device.clone(), options.rounds);
        let stored_to = reflect::stored_to(module);
        let is_stored = |variable: usize| {
            plan.uses(variable) && stored_to.contains(&plan.interface.variables[variable].name)
        };
        let stored = plan.blocks.iter().map(|it| it.variable.is_some_and(is_stored)).collect();
        Ok(Prepared { plan, probed, expectations, files: options.files.clone(), stored })
    }

    /// The assembly that will run, with its instrumentation.
    pub fn text(&self) -> &str {
        &self.probed.text
    }

    /// Whether a place can be [exported](Report::export) after the run.
    pub fn check_place(&self, place: &Place) -> Result<()> {
        self.plan.select(place).map(drop)
    }

    /// Dispatches it, in a child process.
    pub fn run(self, control: Control) -> Result<Report> {
        let Prepared { mut plan, probed, expectations, files, stored } = self;
        let mut outcome = spvasm_device::run(&plan.job, control)?;
        let readings =
            probed.read(outcome.contents.split_off(plan.blocks.len()), plan.job.dispatches.len());
        plan.job.resources.truncate(plan.blocks.len());
        plan.job
            .resources
            .iter_mut()
            .for_each(|it| write_addresses(&mut it.bytes, &it.addresses, &outcome.addresses));
        let written = (0..stored.len())
            .map(|at| stored[at] || plan.job.resources[at].bytes != outcome.contents[at])
            .collect();

        let mut notes = std::mem::take(&mut plan.notes);
        let full = |what| {
            format!(
                "{what} was cut short, because its record of {} MiB is full",
                RECORD_WORDS >> 18
            )
        };
        notes.extend(readings.printing_was_cut.then(|| full("the printed output")));
        notes.extend(readings.trace.as_ref().filter(|it| it.cut).map(|_| full("the trace")));
        outcome.times.sort_by(f64::total_cmp);
        let entries: Vec<_> =
            plan.entries.iter().map(|&at| &*plan.interface.entries[at].name).collect();
        Ok(Report {
            entry: entries.join(", "),
            device: outcome.device,
            times: outcome.times,
            verdicts: expect::judge(&plan, &outcome.contents, &expectations, &files),
            printed: readings.printed,
            trace: readings.trace,
            notes,
            messages: outcome.messages,
            plan,
            contents: outcome.contents,
            written,
        })
    }
}

fn first_error(module: Module) -> Option<Problem> {
    let findings = spvasm_validate::check(module.db(), Scope::all()).findings;
    let errors = findings.iter().filter(|it| it.severity == Severity::Error);
    let mut own =
        errors.filter(|it| module.db().piece_of(it.place.key).module().id() == module.id());
    let first = own.next()?;
    let errors = counted(1 + own.count(), "error");
    let target = module.target().env;
    let message = format!(
        "the module cannot run with {errors} under {target}, beginning with: {}",
        first.message
    );
    Some(Problem::at(&module.db().range(first.place).into(), message))
}

/// A file's expectations are about its own inputs and entry points, so they do not apply once flags change those.
fn applicable_expectations(
    plan: &mut Plan,
    statements: Vec<Statement>,
    options: &Options,
) -> Vec<Statement> {
    let other_entry = options.entry.as_ref().is_some_and(|entry| {
        statements.iter().any(|it| match &it.directive {
            Directive::Entry(name) => name.text != *entry,
            other => matches!(other, Directive::Dispatch(_)),
        })
    });
    let other_inputs =
        options.flags.iter().any(|it| !matches!(it.directive, Directive::Subgroup(_)));
    let mut expectations: Vec<_> =
        statements.into_iter().filter(|it| matches!(it.directive, Directive::Expect(..))).collect();
    if (other_entry || other_inputs) && !std::mem::take(&mut expectations).is_empty() {
        plan.notes.push(
            "the file's expectations are not checked, because this run differs from the one that they describe".into(),
        );
    }
    expectations
}

/// The problem of tracing an invocation that no dispatch has.
fn outside(plan: &Plan, invocation: [u32; 3]) -> Option<Problem> {
    let extent = |it: &spvasm_device::Dispatch| {
        [0, 1, 2].map(|axis| u64::from(it.groups[axis]) * u64::from(it.workgroup_size[axis]))
    };
    let extents = || plan.job.dispatches.iter().map(extent);
    let has_it =
        extents().any(|extent| (0..3).all(|axis| u64::from(invocation[axis]) < extent[axis]));
    let [x, y, z] = invocation;
    let [width, height, depth] = extents().max().filter(|_| !has_it)?;
    let message = format!(
        "there is no invocation {x},{y},{z} to trace: the dispatch has {width} x {height} x {depth}"
    );
    Some(Problem { usage: true, ..Problem::new(message) })
}
