//! A module with its run at one moment.

use std::collections::BTreeMap;

use spvasm_job::Stage;
use spvasm_run::Prepared;
use spvasm_script::{Plan, Problem};
use spvasm_semantics::debug_info::DebugInfo;
use spvasm_semantics::{Id, Inst, Module};
use spvasm_simulator::stepping::{Extent, Invocation, Replay};

use crate::code::Code;
use crate::types::Types;

/// An error is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// A module with its run at one moment.
pub struct Debuggee<'a> {
    pub(crate) module: Module<'a>,
    pub(crate) prepared: &'a Prepared,
    pub(crate) replay: Replay<'a>,
    pub(crate) info: DebugInfo<'a>,
    pub(crate) code: Code<'a>,
    pub(crate) types: Types<'a>,
    /// The memory of each variable, and of each kernel parameter that has some. An array of
    /// descriptors has several extents.
    pub(crate) variables: BTreeMap<Id, Vec<Extent>>,
    /// The address of each of the plan's resources.
    pub(crate) resources: Vec<u64>,
    line_at: &'a dyn Fn(usize) -> u32,
}

impl<'a> Debuggee<'a> {
    /// The start of a run. Its checkpoints take at most `memory_limit` bytes. `line_at` gives the
    /// line that the user sees for an offset of the module's text.
    pub fn new(
        module: Module<'a>,
        prepared: &'a Prepared,
        memory_limit: usize,
        line_at: &'a dyn Fn(usize) -> u32,
    ) -> std::result::Result<Debuggee<'a>, Problem> {
        let plan = prepared.plan();
        if plan.job.dispatches.is_empty() {
            return Err(Problem::new("the module's statements dispatch nothing"));
        }
        let replay = Replay::new(module, &plan.job, memory_limit)?;
        let info = DebugInfo::new(module);
        let code = Code::new(module, &info, &replay);
        let types = Types::new(module, plan, replay.matrix_holders());
        let mut variables: BTreeMap<Id, Vec<Extent>> = BTreeMap::new();
        for extent in replay.extents() {
            if let Some(id) = extent.id {
                variables.entry(id).or_default().push(extent);
            }
        }
        let resources = replay.extents().take(plan.blocks.len()).map(|it| it.address).collect();
        Ok(Debuggee { module, prepared, replay, info, code, types, variables, resources, line_at })
    }

    pub(crate) fn plan(&self) -> &'a Plan {
        self.prepared.plan()
    }

    /// The instructions that can run.
    pub fn code(&self) -> &Code<'a> {
        &self.code
    }

    /// The line on which the user sees an instruction.
    pub(crate) fn line_of(&self, inst: &Inst) -> u32 {
        (self.line_at)(self.code.span(inst).start)
    }

    /// An invocation in words, such as `pixel 3,4`.
    pub fn name_of(&self, invocation: Invocation) -> String {
        self.replay.name_of(invocation)
    }

    /// The stage of the current dispatch.
    pub fn stage(&self) -> &'a Stage {
        &self.plan().job.dispatches[self.replay.dispatch()].stage
    }

    /// The invocations along each axis, in the dispatch that has the most there.
    pub fn extent(&self) -> [u32; 3] {
        let mut extent = [1; 3];
        for dispatch in &self.plan().job.dispatches {
            for (axis, side) in extent.iter_mut().enumerate() {
                let own = dispatch.groups[axis].saturating_mul(dispatch.workgroup_size[axis]);
                *side = own.max(*side);
            }
        }
        extent
    }

    /// Fails unless some dispatch has an invocation.
    pub fn require(&self, invocation: Invocation) -> Result<()> {
        if self.replay.has(invocation) {
            return Ok(());
        }
        let [x, y, z] = invocation;
        let [width, height, depth] = self.extent();
        Err(format!(
            "there is no invocation {x},{y},{z}: the dispatch has {width} x {height} x {depth}"
        ))
    }

    /// How many steps the run has taken.
    pub fn moment(&self) -> u64 {
        self.replay.moment()
    }

    /// The bytes that the checkpoints take.
    pub fn checkpoint_bytes(&self) -> usize {
        self.replay.checkpoint_bytes()
    }
}
