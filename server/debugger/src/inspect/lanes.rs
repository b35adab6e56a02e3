//! One expression across the lanes of a subgroup.

use spvasm_simulator::stepping::{Activity, Invocation};

use super::node::{Content, Node, Variable};
use crate::debuggee::Debuggee;
use crate::expression::Expression;
use crate::values::Context;

/// The line of all lanes is cut after this many bytes.
const LONGEST_LINE: usize = 200;

impl Debuggee<'_> {
    /// A row that unfolds to the lanes. On its own line, an inactive lane's value is in
    /// parentheses.
    pub(super) fn across_lanes(
        &self,
        context: &Context,
        name: String,
        expression: Expression,
    ) -> Variable {
        let mut items = Vec::new();
        let mut length = 0;
        for lane in self.replay.subgroup_of(context.invocation) {
            if length > LONGEST_LINE {
                items.push("...".into());
                break;
            }
            let value = self.value(&self.in_lane(context, lane), &expression);
            let text = value.map_or("-".into(), |value| self.show_briefly(lane, &value));
            length += text.len() + ", ".len();
            items.push(if self.inactivity(lane).is_some() { format!("({text})") } else { text });
        }
        let node = Node { context: context.clone(), content: Content::Lanes(expression) };
        let text = format!("[{}]", items.join(", "));
        Variable { name, text, node: Some(node), ..Variable::default() }
    }

    pub(super) fn lanes(&self, context: &Context, expression: &Expression) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (index, lane) in self.replay.subgroup_of(context.invocation).into_iter().enumerate() {
            let context = self.in_lane(context, lane);
            let name = format!("lane {index}: {}", self.name_of(lane));
            let value = self.value(&context, expression).map_err(|_| "no value".to_owned());
            let mut variable = self.variable(&context, name.clone(), name, value);
            variable.path = None;
            if let Some(why) = self.inactivity(lane) {
                variable.text = format!("{} ({why})", variable.text);
            } else if self.replay.is_helper(lane) {
                variable.text += " (helper)";
            }
            variables.push(variable);
        }
        variables
    }

    fn inactivity(&self, lane: Invocation) -> Option<&'static str> {
        match self.replay.activity(lane) {
            Activity::Active | Activity::AtBarrier => None,
            Activity::Finished => Some("inactive: finished"),
            Activity::Inactive | Activity::NotStarted | Activity::Absent => Some("inactive"),
        }
    }

    /// Another lane's frame of the same function.
    fn in_lane(&self, context: &Context, invocation: Invocation) -> Context {
        let function = context.inst.as_ref().and_then(|inst| self.module.function_at(inst.key()));
        let stack = self.replay.stack(invocation);
        let mut insts = stack.iter().map(|&site| self.replay.inst(site));
        let inst = insts.find(|inst| self.module.function_at(inst.key()) == function);
        Context { invocation, inst: inst.cloned(), inlined_frame: context.inlined_frame }
    }
}
