//! Writes the `;!` statements that a module lacks in order to run.

use std::cmp::Reverse;

use spvasm_grammar::{Api, BuiltIn, Decoration, Environment, ExecutionModel};
use spvasm_job::{Dim, Kind};
use spvasm_semantics::writer::Style;
use spvasm_semantics::{Decorated, Encoding, Module, TextRange};
use spvasm_tree::Edit;

use crate::data::layout::{Layout, ListKind, Shape};
use crate::interface::{Entry, Interface, Role, SpecConstant, Variable};
use crate::plan::frame::DEFAULT_SIZE;
use crate::plan::state::{Plan, Settings};
use crate::plan::steps::NO_ENTRY_POINT;
use crate::plan::vertices::DEFAULT_VERTICES;
use crate::problem::Problem;
use crate::reflect::accesses::Accesses;
use crate::syntax::script::Script;
use crate::syntax::statement::{Directive, Root};

/// The least and the greatest length that a runtime array is given.
const SHORTEST_ARRAY: usize = 64;
const LONGEST_ARRAY: usize = 1024;
/// The descriptors that an array without a length is given.
const OPEN_DESCRIPTORS: u32 = 4;
/// The most descriptors of an array that get a line.
const MOST_DESCRIPTORS: u32 = 64;

/// The statements to add, without their `;!`. `entry` names the entry point that they are for.
pub fn starter_statements(module: Module, entry: Option<&str>) -> Vec<String> {
    let script = Script::of(module);
    let settings = Settings { statements: &script.statements, entry: None, files: None };
    let interface = Plan::new(module, settings).interface;
    Starter { module, script: &script, interface: &interface }.statements(entry)
}

/// Why there is no entry point to write statements for, if there is none.
pub fn missing_entry(module: Module, entry: Option<&str>) -> Option<Problem> {
    if module.entry_points().next().is_none() {
        return Some(Problem::new(NO_ENTRY_POINT));
    }
    let plan = Plan::new(module, Settings { statements: &[], entry: Some(entry?), files: None });
    if plan.entries.is_empty() { plan.problems.into_iter().next() } else { None }
}

/// The edit that writes [`starter_statements`] above the first instruction, if there are any.
pub fn starter(module: Module, entry: Option<&str>) -> Option<Edit> {
    let statements = starter_statements(module, entry);
    if statements.is_empty() {
        return None;
    }
    Some(above_code(module, &statements))
}

/// The edit that writes statements above a module's first instruction.
pub fn above_code(module: Module, statements: &[String]) -> Edit {
    let db = module.db();
    let first = match module.code().next() {
        Some(inst) => db.range(inst.whole_place()).start(),
        None => module.range().start(),
    };
    let line = db.line_range(db.position(first, Encoding::Utf8).line);
    let line_end = Style::of(db.piece_at(first).text()).line_end;
    let text = statements.iter().map(|statement| format!(";! {statement}{line_end}")).collect();
    Edit { range: TextRange::empty(line.start()), text }
}

/// An entry point's name as a statement writes it.
pub fn entry_label(name: &str) -> String {
    let is_bare =
        !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || ";,".contains(c));
    if is_bare { name.into() } else { format!("\"{}\"", name.replace(['\r', '\n'], " ")) }
}

struct Starter<'a> {
    module: Module<'a>,
    script: &'a Script,
    interface: &'a Interface,
}

impl Starter<'_> {
    fn has(&self, is_wanted: impl Fn(&Directive) -> bool) -> bool {
        self.script.statements.iter().any(|statement| is_wanted(&statement.directive))
    }

    fn has_input(&self, is_wanted: impl Fn(&Root) -> bool) -> bool {
        self.has(|it| matches!(it, Directive::Input(place, _) if is_wanted(&place.root)))
    }

    fn has_dispatches(&self) -> bool {
        self.has(|directive| matches!(directive, Directive::Dispatch(_)))
    }

    fn statements(&self, wanted: Option<&str>) -> Vec<String> {
        let mut lines = Vec::new();
        let entries = self.choose_entries(wanted, &mut lines);
        let Some(&first) = entries.first() else { return Vec::new() };
        let groups_at = lines.len();
        for constant in &self.interface.constants {
            let names_it = |root: &Root| SpecConstant::find(&self.interface.constants, root);
            let is_given =
                self.has_input(|root| names_it(root).is_some_and(|it| it.id == constant.id));
            if !is_given && self.speaks_for_its_id(constant) {
                let value = constant.scalar.show(constant.default);
                lines.push(format!("{} = {value}", constant.label()));
            }
        }
        lines.extend(self.extent(first));
        lines.extend(self.inputs(&entries));
        let has_groups = self.has(|directive| matches!(directive, Directive::Groups(_)));
        let takes_groups =
            matches!(first.model, ExecutionModel::GLCompute | ExecutionModel::Kernel);
        if takes_groups && !has_groups && !self.has_dispatches() {
            lines.insert(groups_at, groups_statement(self.groups(first, &lines)));
        }
        let target = self.module.target();
        let has_target = self.has(|directive| matches!(directive, Directive::Target(_)));
        let is_kernel = first.model == ExecutionModel::Kernel;
        if !lines.is_empty() && !is_kernel && !target.is_vulkan() && !has_target {
            lines.insert(0, format!("target {}", Environment::oldest(Api::Vulkan, target.version)));
        }
        lines
    }

    /// One value serves all constants with a `SpecId`. glslang gives that of a workgroup's size the
    /// default 1, so the greatest default is the one that the author chose.
    fn speaks_for_its_id(&self, constant: &SpecConstant) -> bool {
        let sharers = self.interface.constants.iter().filter(|other| other.id == constant.id);
        let chosen = sharers.min_by_key(|other| Reverse(other.default));
        chosen.is_some_and(|chosen| chosen.name == constant.name)
    }

    /// The entry points that will run. If the script must name one, that statement is added.
    fn choose_entries(&self, wanted: Option<&str>, lines: &mut Vec<String>) -> Vec<&Entry> {
        let entries = &self.interface.entries;
        let statements = &self.script.statements;
        let settings = Settings { statements, entry: wanted, files: None };
        let planned = Plan::new(self.module, settings).entries;
        let is_named = self.has_dispatches() || self.has(|it| matches!(it, Directive::Entry(_)));
        if is_named {
            return planned.into_iter().map(|index| &entries[index]).collect();
        }
        let runnable: Vec<_> = self.interface.runnable().collect();
        let chosen = match wanted {
            Some(_) => runnable.iter().find(|(index, _)| planned.contains(index)),
            None => {
                runnable.iter().min_by_key(|(index, _)| self.lacks_a_resource(&entries[*index]))
            }
        };
        let Some((index, name)) = chosen else { return Vec::new() };
        if runnable.len() > 1 {
            lines.push(format!("entry {}", entry_label(name)));
        }
        vec![&entries[*index]]
    }

    /// The statement that sizes a frame, a list of vertices or a kernel's workgroup, if it is
    /// missing.
    fn extent(&self, entry: &Entry) -> Option<String> {
        let gives_a_list = |root: &Root| {
            let mut named = self.interface.candidates(root).into_iter();
            named.any(|index| matches!(self.interface.variables[index].role, Role::Input(_)))
        };
        match entry.model {
            ExecutionModel::Fragment if !self.has(|it| matches!(it, Directive::Size(_))) => {
                let [width, height] = DEFAULT_SIZE;
                Some(format!("size {width}, {height}"))
            }
            ExecutionModel::Vertex
                if !self.has(|it| matches!(it, Directive::Vertices(_)))
                    && !self.has_input(gives_a_list) =>
            {
                Some(format!("vertices {DEFAULT_VERTICES}"))
            }
            ExecutionModel::Kernel
                if !entry.requires_size && !self.has(|it| matches!(it, Directive::Local(_))) =>
            {
                Some("local 1".into())
            }
            _ => None,
        }
    }

    /// The number of vertices that the script gives a vertex shader.
    fn vertices(&self, entry: &Entry) -> usize {
        let name = entry.full_name();
        let statements = &self.script.statements;
        let plan = Plan::new(self.module, Settings { statements, entry: Some(&name), files: None });
        plan.job.dispatches.first().map_or(DEFAULT_VERTICES, |it| it.groups[0]) as usize
    }

    fn lacks_a_resource(&self, entry: &Entry) -> bool {
        let mut roles = entry.uses.iter().map(|&index| &self.interface.variables[index].role);
        roles.any(|role| matches!(role, Role::Unsupported(_)))
    }

    /// A statement for each variable that the entry points use and that has no value.
    fn inputs(&self, entries: &[&Entry]) -> Vec<String> {
        let variables = &self.interface.variables;
        let invocations = invocations(entries[0]);
        let len = SHORTEST_ARRAY.next_multiple_of(invocations.min(LONGEST_ARRAY));
        let vertex_shader = entries.iter().find(|entry| entry.model == ExecutionModel::Vertex);
        let vertices = vertex_shader.map_or(0, |entry| self.vertices(entry));
        let mut lines = Vec::new();
        let mut written: Vec<&Variable> = Vec::new();
        for (index, variable) in variables.iter().enumerate() {
            let is_used = entries.iter().any(|entry| entry.uses.contains(&index));
            let is_given = self.has_input(|root| {
                let named = self.interface.candidates(root);
                named.into_iter().any(|other| variables[other].shares_place_with(variable))
            });
            let is_written = written.iter().any(|other| other.shares_place_with(variable));
            // Each dispatch of a sequence has its own push constants.
            let is_per_dispatch = variable.is_push() && self.has_dispatches();
            if !is_used || is_given || is_written || is_per_dispatch {
                continue;
            }
            let len = if matches!(variable.role, Role::Input(_)) { vertices } else { len };
            let Some(example) = variable.example_with(len, &self.interface.pointees) else {
                continue;
            };
            written.push(variable);
            let count = variable.array.map_or(1, |len| len.unwrap_or(OPEN_DESCRIPTORS));
            for element in 0..count.min(MOST_DESCRIPTORS) {
                lines.push(format!("{} = {example}", variable.label(element)));
            }
        }
        lines
    }

    /// The workgroups that cover what an entry point writes: its image, or else its longest array.
    fn groups(&self, entry: &Entry, added: &[String]) -> [usize; 3] {
        if !tells_workgroups_apart(self.module) {
            return [1; 3];
        }
        let text: String = added.iter().map(|line| format!(";! {line}\n")).collect();
        let mut statements = self.script.statements.clone();
        statements.extend(Script::of_text(&text, 0).statements);
        let settings = Settings { statements: &statements, entry: None, files: None };
        let plan = Plan::new(self.module, settings);
        let accesses = Accesses::of(self.module);
        let mut longest = 1;
        for (block, resource) in plan.blocks.iter().zip(&plan.job.resources) {
            let Some(variable) = block.variable else { continue };
            let declared = &plan.interface.variables[variable];
            if !accesses.writes(&declared.name) && !matches!(declared.role, Role::Pointer(_)) {
                continue;
            }
            match resource.kind {
                Kind::Image(image, _) if image.dim != Dim::Buffer => {
                    let groups = |axis: usize| {
                        image.size[axis].div_ceil(entry.workgroup_size[axis].max(1)).max(1) as usize
                    };
                    return [groups(0), groups(1), groups(2)];
                }
                _ => longest = longest.max(block.layout.as_ref().map_or(1, longest_array)),
            }
        }
        [longest.div_ceil(invocations(entry)).min(u16::MAX.into()), 1, 1]
    }
}

fn invocations(entry: &Entry) -> usize {
    let sides = entry.workgroup_size.map(|side| side.max(1) as usize);
    sides.into_iter().fold(1, usize::saturating_mul)
}

/// Without these built-ins, further workgroups would repeat the first one's work.
fn tells_workgroups_apart(module: Module) -> bool {
    module.decorating(Decoration::BuiltIn).iter().any(|inst| {
        let built_in = Decorated::of(inst).and_then(Decorated::get);
        matches!(built_in, Some(BuiltIn::GlobalInvocationId | BuiltIn::WorkgroupId))
    })
}

/// The length of the longest array that a buffer is, or has as a member.
fn longest_array(layout: &Layout) -> usize {
    let length = |layout: &Layout| match &layout.shape {
        Shape::List(list) if list.kind == ListKind::Array => list.len.unwrap_or(1),
        _ => 1,
    };
    let (contents, _) = layout.unwrapped();
    match &contents.shape {
        Shape::Struct(_, members) => members.iter().map(|it| length(&it.layout)).max().unwrap_or(1),
        _ => length(contents),
    }
}

fn groups_statement(groups: [usize; 3]) -> String {
    match groups {
        [x, 1, 1] => format!("groups {x}"),
        [x, y, 1] => format!("groups {x}, {y}"),
        [x, y, z] => format!("groups {x}, {y}, {z}"),
    }
}
