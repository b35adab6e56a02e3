//! What kernels, fragment shaders and vertex shaders share in a plan: the values of their ports.

use rustc_hash::FxHashMap;
use spvasm_grammar::ExecutionModel;
use spvasm_job::{Dim, Dispatch, Kind, Stage};

use super::resources::Pending;
use super::state::{Block, NOWHERE, Plan, Ported, Settings};
use crate::data::encode::Encoded;
use crate::interface::{Entry, Interface, Role, Variable};
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Place, Root, Statement, Value};

/// The stages whose entry points can run.
pub const RUNNABLE: &[ExecutionModel] = &[
    ExecutionModel::GLCompute,
    ExecutionModel::Fragment,
    ExecutionModel::Vertex,
    ExecutionModel::Kernel,
];

/// The value that a statement gives to a variable.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub value: &'a Value,
    pub flag: Option<&'a str>,
}

impl Entry {
    /// Whether its stage is one that can run.
    pub fn can_run(&self) -> bool {
        RUNNABLE.contains(&self.model)
    }

    /// Whether a name means it. `Fragment:main` tells it from the `main` of another stage.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.full_name() == name
    }

    pub(crate) fn full_name(&self) -> String {
        format!("{}:{}", self.model, self.name)
    }

    /// Where nothing else decides, the entry point with the lowest rank runs.
    pub(super) fn rank(&self) -> u8 {
        match self.model {
            ExecutionModel::GLCompute => 0,
            _ if self.can_run() => 1,
            _ => 2,
        }
    }
}

impl Interface {
    /// The index of each entry point that can run, with the shortest name that means it.
    pub fn runnable(&self) -> impl Iterator<Item = (usize, String)> {
        let mut meant: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, entry) in self.entries.iter().enumerate() {
            let best = meant.entry(&entry.name).or_insert(index);
            if entry.rank() < self.entries[*best].rank() {
                *best = index;
            }
        }
        let runnable = self.entries.iter().enumerate().filter(|(_, entry)| entry.can_run());
        runnable.map(move |(index, entry)| {
            let is_meant = meant[&*entry.name] == index;
            (index, if is_meant { entry.name.clone() } else { entry.full_name() })
        })
    }
}

impl Variable {
    fn is_named_by(&self, place: &Place) -> bool {
        match &place.root {
            Root::Id(name) => self.name == *name || self.alias.as_ref() == Some(name),
            Root::Port(port) => self.port == Some(*port),
            _ => false,
        }
    }
}

impl Statement {
    /// A problem with the whole statement, or with the flag that it came from.
    pub(super) fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::at(&self.span, message).of_flag(self.flag.as_deref())
    }
}

impl Plan {
    /// Why only the simulator can run the job, as a clause, if that is so.
    pub fn needs_simulator(&self) -> Option<String> {
        for dispatch in &self.job.dispatches {
            let entry = &dispatch.entry;
            match dispatch.stage {
                Stage::Kernel(_) => return Some(format!("`{entry}` is an OpenCL kernel")),
                Stage::Vertex(_) => return Some(format!("`{entry}` is a vertex shader")),
                Stage::Compute | Stage::Fragment(_) => {}
            }
        }
        self.job.resources.iter().find_map(|resource| match resource.kind {
            Kind::Image(image, _) if image.dim == Dim::Subpass => {
                Some(format!("`{}` is an input attachment", resource.name))
            }
            Kind::Image(image, _) if image.samples > 1 => {
                Some(format!("`{}` is a multisampled image", resource.name))
            }
            _ => None,
        })
    }

    /// Gives a dispatch what its entry point's stage needs.
    pub(super) fn add_stage(
        &mut self,
        entry: usize,
        dispatch: &mut Dispatch,
        settings: Settings,
        pending: &mut Pending,
    ) {
        // A second dispatch of an entry point works on the same arguments and outputs.
        let stage = match self.stages.iter().find(|(planned, _)| *planned == entry) {
            Some((_, stage)) => stage.clone(),
            None => {
                let stage = match self.interface.entries[entry].model {
                    ExecutionModel::Kernel => self.kernel(entry, settings, pending),
                    ExecutionModel::Fragment => self.frame(entry, settings),
                    ExecutionModel::Vertex => self.vertices(entry, settings),
                    _ => Stage::Compute,
                };
                self.stages.push((entry, stage.clone()));
                stage
            }
        };
        match &stage {
            Stage::Compute => {}
            Stage::Kernel(_) => dispatch.workgroup_size = self.local_size(entry, settings),
            Stage::Fragment(frame) => dispatch.groups = [frame.size[0], frame.size[1], 1],
            Stage::Vertex(vertices) => dispatch.groups = [vertices.count, 1, 1],
        }
        dispatch.stage = stage;
    }

    /// Reports the statements that mean nothing to the stages that run.
    pub(super) fn check_stage_statements(&mut self, settings: Settings) {
        let entries = &self.interface.entries;
        let has = |wanted| entries.iter().any(|entry| entry.model == wanted);
        for statement in settings.statements {
            let why = match &statement.directive {
                Directive::Local(_) if !has(ExecutionModel::Kernel) => {
                    "`local` is the size of a kernel's workgroup, and the module has no kernel"
                }
                Directive::Size(_) if !has(ExecutionModel::Fragment) => {
                    "`size` is that of a frame, and the module has no fragment shader"
                }
                Directive::Vertices(_) if !has(ExecutionModel::Vertex) => {
                    "`vertices` is for a vertex shader, and the module has none"
                }
                Directive::Input(place, _)
                    if let Some(Role::Output(_)) =
                        self.interface.variable_at(place).map(|it| &it.role) =>
                {
                    "an output cannot be given a value; to check it, start the line with `expect`"
                }
                _ => continue,
            };
            self.problems.push(statement.problem(why));
        }
    }

    /// The variables of an entry point that have a port.
    pub(super) fn ports_of(&self, entry: usize) -> Vec<usize> {
        let uses = self.interface.entries[entry].uses.iter().copied();
        uses.filter(|&variable| self.interface.variables[variable].port.is_some()).collect()
    }

    /// The last value that a statement gives to a variable with a port.
    pub(super) fn given<'a>(&self, variable: usize, settings: Settings<'a>) -> Option<Given<'a>> {
        let declared = &self.interface.variables[variable];
        settings.statements.iter().rev().find_map(|statement| match &statement.directive {
            Directive::Input(place, value) if declared.is_named_by(place) => {
                Some(Given { value, flag: statement.flag.as_deref() })
            }
            _ => None,
        })
    }

    /// The resource that holds a variable with a port.
    pub(super) fn ported(&self, variable: usize, element: u32) -> Option<usize> {
        let found = self.ported.iter().find(|it| it.variable == variable && it.element == element);
        found.map(|it| it.resource)
    }

    /// Adds the resource that holds a variable with a port.
    pub(super) fn add_port(
        &mut self,
        variable: usize,
        kind: Kind,
        encoded: Option<Encoded>,
        given: Option<Given>,
        pending: &mut Pending,
    ) -> Result<usize> {
        let declared = &self.interface.variables[variable];
        let block = Block {
            name: declared.name.clone(),
            variable: Some(variable),
            slot: None,
            port: declared.port,
            layout: None,
            addresses: Vec::new(),
        };
        let span = given.map_or(NOWHERE, |it| it.value.span.clone());
        let flag = given.and_then(|it| it.flag);
        let resource = self.add(block, kind, encoded, &span, flag, pending)?;
        self.ported.push(Ported { variable, element: 0, resource });
        Ok(resource)
    }

    /// Keeps the problem of a port's value.
    pub(super) fn keep_of_port<T>(&mut self, result: Result<T>, given: Option<Given>) -> Option<T> {
        self.keep(result, given.and_then(|it| it.flag))
    }
}
