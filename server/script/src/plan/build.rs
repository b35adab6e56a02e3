//! Makes a plan, one part after another.

use spvasm_semantics::Module;

use super::specialize::Specialization;
use super::state::{Plan, Settings};
use crate::interface::Interface;
use crate::reflect::module::constants;

impl Plan {
    /// Plans as much as it can, and keeps a problem for each statement that is at fault.
    pub fn new(module: Module, settings: Settings) -> Plan {
        let specialization = Specialization::new(&constants(module), settings.statements);
        let mut plan = Plan::empty(Interface::of(module, &specialization.bits()));
        plan.specialized = specialization.bits();
        plan.job.specialization = specialization.bytes();
        let steps = plan.steps(settings);
        let mut pending = plan.bind_inputs(settings);
        plan.add_dispatches(&steps, settings, &mut pending);
        plan.check_stage_statements(settings);
        plan.follow_pointers(pending, settings);
        plan.link_pushes();
        plan.problems.extend(specialization.problems);
        plan
    }
}
