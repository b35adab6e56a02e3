//! Sorts what a frame sees into scopes.

use spvasm_grammar::{Decoration, Op, StorageClass};
use spvasm_script::Port;
use spvasm_semantics::{Id, Inst};
use spvasm_simulator::stepping::{Extent, Home};

use super::frames::Frame;
use super::node::{Content, Node, ScopeKind, Variable};
use crate::debuggee::Debuggee;
use crate::expression::{Expression, Named};
use crate::values::Context;

/// The most ids that a scope lists. They are the latest.
const MOST_IDS: usize = 1000;

const SCOPES: &[(ScopeKind, &str)] = &[
    (ScopeKind::Locals, "Locals"),
    (ScopeKind::Globals, "Globals"),
    (ScopeKind::Ids, "Ids"),
    (ScopeKind::Variables, "Variables"),
    (ScopeKind::Workgroup, "Workgroup"),
    (ScopeKind::Buffers, "Buffers"),
    (ScopeKind::Stage, "Inputs and outputs"),
    (ScopeKind::BuiltIns, "Built-ins"),
    (ScopeKind::Lanes, "Lanes"),
];

/// A group of a frame's variables.
pub struct Scope {
    /// Its heading.
    pub name: &'static str,
    /// Whether its variables are the frame's own.
    pub is_local: bool,
    /// Whether it should be unfolded only when the user asks.
    pub is_expensive: bool,
    /// Its variables.
    pub node: Node,
}

impl<'a> Debuggee<'a> {
    /// The scopes of a frame that have something in them.
    pub fn scopes(&self, frame: &Frame) -> Vec<Scope> {
        let context = &frame.context;
        let has_ids = !self.results(context).is_empty();
        let mut scopes = Vec::new();
        for &(kind, name) in SCOPES {
            let is_shown = match kind {
                ScopeKind::Locals => frame.source.is_some() && context.inst.is_some(),
                ScopeKind::Globals => frame.source.is_some() && !self.globals(context).is_empty(),
                ScopeKind::Ids => context.inst.is_some(),
                ScopeKind::Lanes => has_ids,
                ScopeKind::Buffers => !self.buffers(context).is_empty(),
                _ => !self.variable_ids(context, kind).is_empty(),
            };
            if is_shown {
                scopes.push(Scope {
                    name,
                    is_local: scopes.is_empty() && context.inst.is_some(),
                    is_expensive: kind == ScopeKind::Lanes,
                    node: Node { context: context.clone(), content: Content::Scope(kind) },
                });
            }
        }
        scopes
    }

    pub(super) fn variables_in(&self, context: &Context, kind: ScopeKind) -> Vec<Variable> {
        let of_name =
            |named: Named| self.variable(context, named.name.clone(), named.name, named.value);
        let of_id = |id: Id| self.variable_of_id(context, id);
        let across_lanes = |id: Id| {
            let expression = Expression::Id(self.module.name(id).into());
            self.across_lanes(context, self.module.spell(id), expression)
        };
        match kind {
            ScopeKind::Locals => self.locals(context).into_iter().map(of_name).collect(),
            ScopeKind::Globals => self.globals(context).into_iter().map(of_name).collect(),
            ScopeKind::Ids => self.results(context).into_iter().map(of_id).collect(),
            ScopeKind::Lanes => self.results(context).into_iter().map(across_lanes).collect(),
            ScopeKind::Buffers => self.buffers(context),
            _ => self.variable_ids(context, kind).into_iter().map(of_id).collect(),
        }
    }

    pub(super) fn variable_of_id(&self, context: &Context, id: Id) -> Variable {
        let name = self.module.spell(id);
        self.variable(context, name.clone(), name, self.value_of(context, id))
    }

    /// The instructions of a frame's function that have given their results, in order.
    pub(super) fn computed(&self, context: &Context) -> Vec<&'a Inst> {
        let module = self.module;
        let Some(here) = &context.inst else { return Vec::new() };
        let Some(function) = module.function_at(here.key()) else { return Vec::new() };
        let has_value = |def: &&Inst| {
            let has_register =
                def.result().is_some_and(|id| self.replay.first_register(id).is_some());
            let is_void = module.result_type(def).is_none_or(|ty| ty.is_void());
            has_register && !is_void && def.op() != Op::Function && self.has_run(context, def)
        };
        let latest_first =
            function.code(module.db()).rev().skip_while(|def| def.key() >= here.key());
        let mut computed: Vec<&Inst> = latest_first.filter(has_value).take(MOST_IDS).collect();
        computed.reverse();
        computed
    }

    fn results(&self, context: &Context) -> Vec<Id> {
        let results = self.computed(context).into_iter().filter(|def| !def.is_variable());
        results.filter_map(Inst::result).collect()
    }

    fn scope_of(&self, def: &Inst, extent: &Extent) -> ScopeKind {
        let is_built_in =
            def.result().is_some_and(|id| self.module.has_decoration(id, Decoration::BuiltIn));
        match (extent.home, def.variable_class()) {
            (Home::Dispatch, _) => ScopeKind::Buffers,
            (Home::Workgroup, _) => ScopeKind::Workgroup,
            (Home::Invocation, Some(StorageClass::Output)) => ScopeKind::Stage,
            (Home::Invocation, _) if is_built_in => ScopeKind::BuiltIns,
            (Home::Invocation, Some(StorageClass::Input)) => ScopeKind::Stage,
            (Home::Invocation, _) => ScopeKind::Variables,
        }
    }

    /// The variables of a scope that exist for a frame, in the order of the module.
    pub(super) fn variable_ids(&self, context: &Context, kind: ScopeKind) -> Vec<Id> {
        let is_running = !self.replay.subgroup_of(context.invocation).is_empty();
        if !is_running && kind != ScopeKind::Buffers {
            return Vec::new();
        }
        let mut found: Vec<(&Inst, Id)> = Vec::new();
        for (&id, extents) in &self.variables {
            let Some(def) = self.module.def(id) else { continue };
            let is_own = kind == ScopeKind::Variables && !def.is_global_variable();
            if self.scope_of(def, &extents[0]) == kind && (!is_own || self.has_run(context, def)) {
                found.push((def, id));
            }
        }
        found.sort_by_key(|(def, _)| def.key());
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// The plan's resources, and then the push constants and a kernel's program-scope variables.
    fn buffers(&self, context: &Context) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (index, block) in self.plan().blocks.iter().enumerate() {
            let Some(value) = self.resource(context.invocation, index) else { continue };
            // The name of a stage's variable means the invocation's own.
            let name = match block.port {
                None | Some(Port::Argument(_)) => block.name.clone(),
                Some(port) => port.to_string(),
            };
            variables.push(self.variable(context, name.clone(), name, Ok(value)));
        }
        for id in self.variable_ids(context, ScopeKind::Buffers) {
            if self.variables[&id][0].resource.is_none() {
                variables.push(self.variable_of_id(context, id));
            }
        }
        variables
    }
}
