//! The uniformity of any one id, for the editor. It asks the callers too, and is no query.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Capability, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::built_ins::is_single;
use super::needs::Group;
use super::tracer::{Input, MOST_DEPENDENCES, Tracer};
use super::trail::Step;
use crate::db::inputs::Function;
use crate::entry::EntryPoint;
use crate::inst::Inst;
use crate::module::Module;
use crate::names::Id;
use crate::variables::span::Span;
use crate::variables::versions::versions;

/// How many times a function's calls are looked for, for one id and group.
const MOST_CALLEES: usize = 64;

/// Whether something is the same throughout a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It is.
    Uniform,
    /// It depends on what the analysis does not follow, such as memory that can be written.
    Unknown,
    /// It depends on this source of divergence.
    Differs(Step),
}

/// The verdicts for the groups of the stages that an id is used in, from the smallest group up.
///
/// For a label they say whether the block is reached together, and for a variable whether what it
/// holds is uniform. An id that is no value has none.
pub fn verdicts(module: Module<'_>, id: Id) -> Vec<(Group, Verdict)> {
    let Some(def) = module.def(id) else { return Vec::new() };
    let is_value = module.result_type(def).is_some_and(|ty| !ty.is_void());
    if def.op() == Op::Function || !(is_value || def.op() == Op::Label) {
        return Vec::new();
    }
    let function = module.function_at(def.key());
    let entries: Vec<EntryPoint<'_>> = match function {
        Some(function) => function.entry_points(module.db).collect(),
        None => module.entry_points().collect(),
    };
    let verdict = |group| {
        let mut inquiry = Inquiry::new(module, group);
        let verdict =
            if is_single(module, group) { Some(Verdict::Uniform) } else { inquiry.of(def) };
        (group, verdict.unwrap_or(Verdict::Unknown))
    };
    groups(module, &entries).into_iter().map(verdict).collect()
}

fn groups(module: Module<'_>, entries: &[EntryPoint<'_>]) -> Vec<Group> {
    let mut groups = vec![Group::Subgroup, Group::Dispatch];
    if entries.is_empty() && module.features().capabilities.contains(&Capability::Kernel) {
        groups.push(Group::Workgroup);
    }
    for entry in entries {
        match entry.model {
            ExecutionModel::Fragment => groups.extend([Group::Quad, Group::Primitive]),
            ExecutionModel::GLCompute
            | ExecutionModel::Kernel
            | ExecutionModel::TessellationControl
            | ExecutionModel::TaskEXT
            | ExecutionModel::MeshEXT
            | ExecutionModel::TaskNV
            | ExecutionModel::MeshNV => groups.push(Group::Workgroup),
            _ => {}
        }
        let quads =
            [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
        if quads.into_iter().any(|mode| entry.mode(mode).is_some()) {
            groups.push(Group::Quad);
        }
    }
    groups.sort_unstable();
    groups.dedup();
    groups
}

/// Searches that go from a function on to its callers, with one budget between them.
struct Inquiry<'a> {
    module: Module<'a>,
    group: Group,
    budget: usize,
    is_unknown: bool,
    /// The inputs that the callers are yet to be asked about.
    pending: Vec<(Function, Vec<Input>)>,
    asked: FxHashSet<(Function, Input)>,
}

impl<'a> Inquiry<'a> {
    fn new(module: Module<'a>, group: Group) -> Inquiry<'a> {
        let (pending, asked) = Default::default();
        Inquiry { module, group, budget: MOST_DEPENDENCES, is_unknown: false, pending, asked }
    }

    fn of(&mut self, def: &'a Inst) -> Option<Verdict> {
        let function = match self.module.function_at(def.key()) {
            Some(function) => function,
            None if def.is_constant() => return Some(Verdict::Uniform),
            // What shared memory holds is the same from any function with a body.
            None => *self.module.functions().last()?,
        };
        let mut source = self.search(function, |tracer| tracer.depend_on_definition(def));
        let mut callees = 0;
        while source.is_none()
            && let Some((callee, inputs)) = self.pending.pop()
        {
            callees += 1;
            if callees > MOST_CALLEES {
                return None;
            }
            source = self.ask_callers(callee, &inputs);
        }
        Some(match source {
            Some(step) => Verdict::Differs(step),
            None if self.is_unknown => Verdict::Unknown,
            None => Verdict::Uniform,
        })
    }

    /// Gives the source that a function shows, if any, and leaves its inputs for later.
    fn search(
        &mut self,
        function: Function,
        begin: impl FnOnce(&mut Tracer<'a>) -> Option<()>,
    ) -> Option<Step> {
        let Some(mut tracer) = Tracer::new(self.module, function, self.group) else {
            self.is_unknown = true;
            return None;
        };
        let root = tracer.begin_root();
        tracer.budget = self.budget;
        self.is_unknown |= begin(&mut tracer).is_none();
        tracer.run();
        self.budget = tracer.budget;
        self.is_unknown |= tracer.is_unknown;
        let inputs = tracer.inputs().map(|(input, _)| input);
        let new: Vec<Input> = inputs.filter(|&it| self.asked.insert((function, it))).collect();
        if !new.is_empty() {
            self.pending.push((function, new));
        }
        tracer.steps_to_source(root)?.pop()
    }

    fn ask_callers(&mut self, callee: Function, inputs: &[Input]) -> Option<Step> {
        let module = self.module;
        let id = callee.header(module.db).result()?;
        let mentions = module.mentions(id).filter(|arg| arg.position() == Some(0));
        let calls = mentions.map(|arg| arg.inst()).filter(|inst| inst.op() == Op::FunctionCall);
        let calls: Vec<(Function, &Inst)> =
            calls.filter_map(|call| Some((module.function_at(call.key())?, call))).collect();
        // An entry point starts together, with the same arguments for all.
        let is_entry_point = module.notes(id).iter().any(|note| note.op() == Op::EntryPoint);
        self.is_unknown |= calls.is_empty() && !is_entry_point;
        for of_caller in calls.chunk_by(|one, other| one.0 == other.0) {
            let source = self.search(of_caller[0].0, |tracer| {
                for (_, call) in of_caller {
                    let block = tracer.cfg.block_at(call.key())?;
                    inputs.iter().for_each(|&input| tracer.depend_on_argument(call, input, block));
                }
                Some(())
            });
            if source.is_some() {
                return source;
            }
        }
        None
    }
}

impl Tracer<'_> {
    fn depend_on_definition(&mut self, def: &Inst) -> Option<()> {
        let id = def.result()?;
        let block = self.cfg.block_at(def.key()).unwrap_or(0);
        match def.variable_class() {
            _ if def.op() == Op::Label => self.depend_on_reaching(block, def),
            None => self.depend_on_operand(id, Span::ALL, block),
            Some(StorageClass::Function) => {
                let versions = versions(self.module.db, self.function)?;
                let Some(variable) = versions.index_of(id) else { return Some(()) };
                let followed = &versions.variables[variable as usize];
                self.is_unknown |= followed.escapes;
                for &version in &followed.changes {
                    self.depend_on_version(
                        variable,
                        version,
                        Span::ALL,
                        versions.block_of(version),
                    )?;
                }
            }
            Some(class) => self.depend_on_shared(id, class, Span::ALL)?,
        }
        Some(())
    }
}
