//! Follows a device's trace of one invocation, to find where the device goes wrong.
//!
//! After each result, the simulator compares its own value with the device's, and then goes on with
//! the device's. So every instruction is judged on the operands that the device really had, and
//! errors that Vulkan allows do not add up.

use std::ops::Range;
use std::time::Instant;

use rustc_hash::FxHashMap;
use spvasm_job::{Control, Error, Job, Recording, Stage};
use spvasm_semantics::Id;
use spvasm_semantics::arithmetic::{Precision, ScalarType};

use crate::agent::Agent;
use crate::machine::Subgroup;
use crate::memory::Record;
use crate::program::{Access, Action, Site, Space, Step, Value};
use crate::report::Names;
use crate::schedule::{Execution, Pause, Plan, Supervisor, Workgroup};
use crate::simulator::{Simulator, interrupted, plan};
use crate::undefined::Datum;

/// A byte of a job's resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Byte {
    /// An index into the job's resources.
    pub resource: usize,
    /// From the start of the resource.
    pub offset: usize,
}

/// What wrote a byte last.
#[derive(Clone, Debug, PartialEq)]
pub struct Writer {
    /// The invocation or the pixel.
    pub invocation: [u32; 3],
    /// The instruction, unless the byte is a stage's output.
    pub span: Option<Range<usize>>,
    /// Whether it is an atomic, so that the byte may depend on the order of invocations.
    pub is_atomic: bool,
}

/// An instruction whose result on the device is not one that Vulkan allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Departure {
    /// The instruction.
    pub span: Range<usize>,
    /// Its operands and both results.
    pub message: String,
}

/// What came of following a trace.
#[derive(Debug, Default)]
pub struct Followed {
    /// The first instruction at which the device went wrong.
    pub departure: Option<Departure>,
    /// The invocations that wrote values which this one read, and which differ on the device.
    pub leads: Vec<[u32; 3]>,
    /// Whether an atomic gave another old value on the device.
    pub depends_on_order: bool,
    /// Whether some value differed on the device in a way that Vulkan allows.
    pub has_rounded: bool,
    /// The writer of each byte that was asked about.
    pub writers: Vec<Option<Writer>>,
}

struct Follower<'a> {
    names: Names<'a>,
    plan: &'a Plan,
    theirs: &'a Recording,
    /// How many scalars of each result have been compared.
    compared: FxHashMap<Id, usize>,
    followed: Followed,
}

/// The traced invocation's lane, before a step.
#[derive(Clone, Copy)]
struct Position {
    first: Agent,
    lane: usize,
    site: Site,
}

impl Simulator {
    /// Runs a job along a device's recording of the invocation that the job traces, and says who
    /// writes some bytes. Without a trace it does only the latter.
    pub fn follow(
        &self,
        job: &Job,
        theirs: &Recording,
        asked: &[Byte],
        control: Control,
    ) -> Result<Followed, Error> {
        let document = self.document();
        let module = self.module(&document);
        let plan = plan(module, job)?;
        let names = Names { module, program: &plan.program, job };
        let followed = Followed { writers: vec![None; asked.len()], ..Followed::default() };
        let mut follower =
            Follower { names, plan: &plan, theirs, compared: FxHashMap::default(), followed };
        let supervisor = Supervisor::new(control, &self.progress);
        let mut execution = Execution::new(&plan, job);
        while !execution.is_over(&plan) && follower.followed.departure.is_none() {
            if execution.is_dispatch_over(&plan) {
                follower.note_writers(&execution, asked);
            }
            follower.advance(&mut execution);
            let now = Instant::now();
            if let Some(interruption) = supervisor.check(now, now, 0.0) {
                return Err(interrupted(interruption.ending(|| false), control));
            }
        }
        Ok(follower.followed)
    }
}

impl Follower<'_> {
    /// Takes one step in the traced invocation's workgroup, and many in any other.
    fn advance(&mut self, execution: &mut Execution) {
        if execution.advance(self.plan, &mut 0) != Pause::OutOfSteps {
            return;
        }
        let workgroup = &execution.resident[0];
        if workgroup.subgroups.iter().all(|subgroup| subgroup.traced.is_none()) {
            let mut steps = u64::MAX;
            execution.advance(self.plan, &mut steps);
            return;
        }
        let Subgroup { first, traced, ref flow, .. } = workgroup.subgroups[workgroup.current];
        let lane = traced.filter(|&lane| flow.active.has(lane));
        let position = lane.map(|lane| Position { first, lane, site: flow.site });
        execution.advance(self.plan, &mut 1);
        if let Some(position) = position {
            self.compare(execution, position);
        }
    }

    fn writer(&self, execution: &Execution, record: Record) -> Writer {
        let access = &self.plan.program.accesses[record.access.0 as usize];
        Writer {
            invocation: self.plan.launches[execution.dispatch].invocation(record.agent),
            span: Some(self.names.span(self.names.inst(access.site))),
            is_atomic: access.atomic.is_some(),
        }
    }

    fn note_writers(&mut self, execution: &Execution, asked: &[Byte]) {
        for (at, byte) in asked.iter().enumerate() {
            let shadow = execution.buffers[byte.resource].shadow.as_ref();
            let record =
                shadow.and_then(|shadow| shadow.writer(byte.offset, &self.plan.program.accesses));
            let writer = record.map(|record| self.writer(execution, record));
            if let Some(writer) = writer.or_else(|| self.pixel_of(execution.dispatch, *byte)) {
                self.followed.writers[at] = Some(writer);
            }
        }
    }

    fn pixel_of(&self, dispatch: usize, byte: Byte) -> Option<Writer> {
        let Stage::Fragment(frame) = &self.names.job.dispatches[dispatch].stage else {
            return None;
        };
        let column = frame.outputs.iter().find(|column| column.resource == byte.resource)?;
        let row = (byte.offset / column.stride) as u32;
        let width = frame.size[0];
        Some(Writer { invocation: [row % width, row / width, 0], span: None, is_atomic: false })
    }

    /// The device's value of a step's result this time, and the type of each of its scalars.
    fn their_value(&mut self, step: &Step, value: Value) -> Option<Vec<(ScalarType, u64)>> {
        let module = self.names.module;
        let id = step.inst.result()?;
        let all = self.theirs.values.get(&module.spell(id))?;
        let compared = self.compared.entry(id).or_default();
        let bits = all.get(*compared..*compared + value.len as usize)?;
        *compared += bits.len();
        let mut scalars = Vec::new();
        let mut pending = vec![module.type_of(id)?];
        while let Some(ty) = pending.pop() {
            match ScalarType::of(ty) {
                Some(scalar) => scalars.push((scalar, (*bits.get(scalars.len())?)?)),
                None => pending.extend((0..ty.count()?).rev().filter_map(|index| ty.child(index))),
            }
        }
        if scalars.len() == bits.len() { Some(scalars) } else { None }
    }

    fn compare(&mut self, execution: &mut Execution, position: Position) {
        let program = &self.plan.program;
        let step = program.step(position.site);
        let Some(value) = program.result_of(position.site) else { return };
        if !step.ends_instruction || step.function.is_none() {
            return;
        }
        let Some(theirs) = self.their_value(step, value) else { return };
        let mut subgroups = execution.resident.iter().flat_map(|workgroup| &workgroup.subgroups);
        let Some(subgroup) = subgroups.find(|it| it.first == position.first) else { return };
        let ours: Vec<Datum> =
            value.registers().map(|it| subgroup.registers.get(it, position.lane)).collect();
        let differs = |at: &usize| {
            let (scalar, bits) = theirs[*at];
            ours[*at].origin.is_defined() && !Precision::Exact.allows(scalar, ours[*at].bits, bits)
        };
        if let Some(component) = (0..ours.len()).find(differs) {
            if self.is_allowed(execution, subgroup, position, component, &ours, &theirs) {
                self.followed.has_rounded |= theirs[component].0.is_float();
            } else {
                self.followed.departure =
                    Some(self.departure(execution, subgroup, position, &ours, &theirs));
            }
        }

        let subgroups =
            execution.resident.iter_mut().flat_map(|workgroup| &mut workgroup.subgroups);
        for subgroup in subgroups.filter(|it| it.first == position.first) {
            for (register, &(_, bits)) in value.registers().zip(&theirs) {
                subgroup.registers.set(register, position.lane, Datum::defined(bits));
            }
        }
    }

    fn is_allowed(
        &mut self,
        execution: &Execution,
        subgroup: &Subgroup,
        position: Position,
        component: usize,
        ours: &[Datum],
        theirs: &[(ScalarType, u64)],
    ) -> bool {
        let step = self.plan.program.step(position.site);
        let is_float = theirs[component].0.is_float();
        match &step.action {
            Action::Arithmetic(arithmetic) if step.starts_instruction => {
                let bits_of = |value: Value| -> Vec<u64> {
                    value
                        .registers()
                        .map(|it| subgroup.registers.get(it, position.lane).bits)
                        .collect()
                };
                let operands: Vec<Vec<u64>> =
                    arithmetic.operands.iter().map(|it| bits_of(it.value)).collect();
                let operands: Vec<&[u64]> = operands.iter().map(Vec::as_slice).collect();
                let ours: Vec<u64> = ours.iter().map(|datum| datum.bits).collect();
                let theirs: Vec<u64> = theirs.iter().map(|&(_, bits)| bits).collect();
                arithmetic.operation.agrees(&operands, &ours, &theirs)
            }
            Action::Load { access, .. } => {
                match self.writer_of(execution, subgroup, position, access, component) {
                    Some(writer) if writer.agent != position.first.lane(position.lane) => {
                        self.followed.leads.push(self.writer(execution, writer).invocation);
                        true
                    }
                    Some(_) => false,
                    // An earlier dispatch may have written it, and an input is interpolated.
                    None => is_float && (execution.dispatch > 0 || access.id.is_none()),
                }
            }
            Action::Atomic(_) => {
                self.followed.depends_on_order = true;
                true
            }
            // Filtering and the order of a reduction are the implementation's.
            Action::Image(_)
            | Action::Derivative { .. }
            | Action::Interpolate { .. }
            | Action::Collective(_) => is_float,
            _ => is_float && !step.starts_instruction,
        }
    }

    /// Who wrote a component that a load has just read.
    fn writer_of(
        &self,
        execution: &Execution,
        subgroup: &Subgroup,
        position: Position,
        access: &Access,
        component: usize,
    ) -> Option<Record> {
        let program = &self.plan.program;
        let pointer = subgroup.registers.get(access.pointer, position.lane).bits;
        let location = program.addresses.locate(pointer, access.extent)?;
        let shadow = match location.space {
            Space::Global(index) => &execution.buffers[index as usize].shadow,
            Space::Workgroup => {
                let holds_it =
                    |it: &&Workgroup| it.subgroups.iter().any(|it| it.first == position.first);
                &execution.resident.iter().find(holds_it)?.shared.shadow
            }
            Space::Private | Space::Push => return None,
        };
        shadow
            .as_ref()?
            .writer(location.offset + access.leaves[component].offset as usize, &program.accesses)
    }

    fn departure(
        &self,
        execution: &Execution,
        subgroup: &Subgroup,
        position: Position,
        ours: &[Datum],
        theirs: &[(ScalarType, u64)],
    ) -> Departure {
        let step = self.plan.program.step(position.site);
        let shown = |scalars: Vec<String>| match &scalars[..] {
            [only] => only.clone(),
            _ => format!("[{}]", scalars.join(", ")),
        };
        let mut operands = Vec::new();
        if let Action::Arithmetic(arithmetic) = &step.action {
            for operand in &arithmetic.operands {
                let bits = operand
                    .value
                    .registers()
                    .map(|it| subgroup.registers.get(it, position.lane).bits);
                operands.push(shown(bits.map(|bits| operand.scalar.show(bits)).collect()));
            }
        }
        let of = if operands.is_empty() {
            String::new()
        } else {
            format!(" of {}", operands.join(" and "))
        };
        let on_simulator =
            shown(theirs.iter().zip(ours).map(|((scalar, _), it)| scalar.show(it.bits)).collect());
        let on_device = shown(theirs.iter().map(|&(scalar, bits)| scalar.show(bits)).collect());
        let launch = &self.plan.launches[execution.dispatch];
        let who = self.names.invocation(launch, position.first.lane(position.lane));
        let name = step.inst.name();
        let message = format!(
            "in {who}, `{name}`{of} is {on_device} on the device, but {on_simulator} on the \
             simulator"
        );
        Departure { span: self.names.span(&step.inst), message }
    }
}
