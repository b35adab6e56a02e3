//! The `Input` and `Output` variables of fragment and vertex shaders, and their locations.

use rustc_hash::FxHashSet;
use spvasm_grammar::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use spvasm_semantics::{Decorated, EntryPoint, Id, Module, Ty};

use super::declared::alias;
use super::layouts::Layouts;
use crate::data::layout::{Layout, ListKind, Shape};
use crate::interface::{Role, Variable};
use crate::port::{KEPT_BUILT_INS, Location, Port, StageVariable};

/// Far more scalars than the locations of any device hold.
const MOST_SCALARS: usize = 4096;

/// The variables that an entry point lists, without its built-in inputs.
pub(super) fn variables<'a>(entry: EntryPoint<'a>, layouts: &mut Layouts<'a>) -> Vec<Variable> {
    let module = entry.module;
    let mut seen = FxHashSet::default();
    let mut variables = Vec::new();
    for id in entry.interface().filter_map(|arg| arg.id()) {
        // Before SPIR-V 1.4, a variable may be listed twice.
        if !seen.insert(id) {
            continue;
        }
        let Some(inst) = module.def(id) else {
            continue;
        };
        let is_output = match inst.variable_class() {
            Some(StorageClass::Input) => false,
            Some(StorageClass::Output) => true,
            _ => continue,
        };
        let Some(ty) = module.variable_type(inst) else {
            continue;
        };
        let declared = Declared { module, model: entry.model, id, ty, is_output };
        if !declared.has_built_ins() {
            variables.extend(declared.located(layouts));
        } else if is_output {
            variables.extend(declared.built_ins(layouts));
        }
    }
    variables
}

struct Declared<'a> {
    module: Module<'a>,
    model: ExecutionModel,
    id: Id,
    ty: Ty<'a>,
    is_output: bool,
}

impl<'a> Declared<'a> {
    fn number(&self, decoration: Decoration) -> Option<u32> {
        self.module.decoration(self.id, decoration).and_then(Decorated::word)
    }

    /// The built-in that each member is, if the variable is a struct.
    fn member_built_ins(&self) -> Vec<Option<BuiltIn>> {
        if !self.ty.is_struct() {
            return Vec::new();
        }
        let members = self.module.member_decorations(self.ty);
        members.iter().map(|member| find(member, Decoration::BuiltIn)?.get()).collect()
    }

    fn has_built_ins(&self) -> bool {
        self.module.has_decoration(self.id, Decoration::BuiltIn)
            || self.member_built_ins().iter().any(Option::is_some)
    }

    fn stage_variable(&self, layout: Layout) -> StageVariable {
        StageVariable {
            id: self.module.spell(self.id),
            model: self.model,
            layout,
            first_scalar: 0,
            locations: Vec::new(),
            is_block: false,
            interpolated: Vec::new(),
            is_per_vertex: false,
        }
    }

    fn variable(&self, port: Port, role: Role) -> Variable {
        Variable {
            name: self.module.spell(self.id),
            alias: alias(self.module, self.id),
            binding: None,
            port: Some(port),
            role,
            array: None,
        }
    }

    /// The outputs that a built-in variable, or a block of built-ins, stands for.
    fn built_ins(&self, layouts: &mut Layouts<'a>) -> Vec<Variable> {
        let Ok(layout) = self.layout(layouts) else {
            return Vec::new();
        };
        let mut variables = Vec::new();
        if let Shape::Struct(_, members) = &layout.shape {
            let mut first_scalar = 0;
            for (member, built_in) in members.iter().zip(self.member_built_ins()) {
                if let Some(built_in) = built_in.filter(|it| KEPT_BUILT_INS.contains(it)) {
                    let port = Port::BuiltIn(built_in);
                    let part = self.stage_variable(member.layout.clone());
                    let role = Role::Output(StageVariable { first_scalar, ..part });
                    let whole = self.variable(port, role);
                    variables.push(Variable { name: port.to_string(), alias: None, ..whole });
                }
                first_scalar += member.layout.scalars;
            }
        } else if let Some(built_in) = self.number(Decoration::BuiltIn).map(BuiltIn)
            && KEPT_BUILT_INS.contains(&built_in)
        {
            let role = Role::Output(self.stage_variable(layout));
            variables.push(self.variable(Port::BuiltIn(built_in), role));
        }
        variables
    }

    /// A variable with a location. The second source of blending is left out, as nothing blends.
    fn located(&self, layouts: &mut Layouts<'a>) -> Option<Variable> {
        if self.number(Decoration::Index).is_some_and(|index| index > 0) {
            return None;
        }
        let stated = Location {
            location: self.number(Decoration::Location).unwrap_or(0),
            component: self.number(Decoration::Component).unwrap_or(0),
        };
        let port = if self.is_output { Port::Output } else { Port::Input };
        let assigned = match self.layout(layouts) {
            Ok(layout) => self.assign(layout, stated),
            Err(why) => return Some(self.variable(port(stated), Role::Unsupported(why))),
        };
        let port = port(assigned.locations.iter().copied().min()?);
        if !self.is_output {
            return Some(self.variable(port, Role::Input(assigned)));
        }
        // Each location of a fragment shader's output is an image of its own.
        let images = assigned.distinct_locations().len() as u32;
        let array = if assigned.is_fragment() && images > 1 { Some(Some(images)) } else { None };
        Some(Variable { array, ..self.variable(port, Role::Output(assigned)) })
    }

    fn layout(&self, layouts: &mut Layouts<'a>) -> Result<Layout, String> {
        let layout = layouts.of(self.ty)?;
        if layout.scalars > MOST_SCALARS {
            return Err(format!("has more than {MOST_SCALARS} scalars, which no device can pass"));
        }
        Ok(layout)
    }

    /// Gives each scalar its location and component, as Vulkan's "Location Assignment" says.
    fn assign(&self, layout: Layout, start: Location) -> StageVariable {
        let is_per_vertex = self.module.has_decoration(self.id, Decoration::PerVertexKHR);
        let mut one_vertex = (&layout, self.ty);
        if is_per_vertex
            && let Shape::List(list) = &layout.shape
            && let Some(element) = self.ty.element()
        {
            one_vertex = (&list.element, element);
        }
        let (one_layout, one_type) = one_vertex;
        let is_flat = is_per_vertex || self.module.has_decoration(self.id, Decoration::Flat);
        let mut assigner = Assigner { next: start.location, ..Assigner::default() };
        assigner.visit(one_layout, one_type, start.component, is_flat);
        StageVariable {
            locations: assigner.locations,
            interpolated: assigner.interpolated,
            is_block: one_type.is_block(),
            is_per_vertex,
            ..self.stage_variable(layout.clone())
        }
    }
}

fn find<'a>(decorations: &[Decorated<'a>], wanted: Decoration) -> Option<Decorated<'a>> {
    decorations.iter().copied().find(|it| it.decoration == wanted)
}

#[derive(Default)]
struct Assigner {
    /// The first location that is not taken yet.
    next: u32,
    locations: Vec<Location>,
    interpolated: Vec<bool>,
}

impl Assigner {
    fn visit(&mut self, layout: &Layout, ty: Ty, component: u32, is_flat: bool) {
        match &layout.shape {
            _ if layout.scalars == 0 => {}
            Shape::List(list) if list.kind != ListKind::Vector => {
                let element = ty.element().unwrap_or(ty);
                for _ in 0..list.len.unwrap_or(0) {
                    self.visit(&list.element, element, component, is_flat);
                }
            }
            Shape::Struct(_, members) => {
                let decorations = ty.module.member_decorations(ty);
                for ((member, member_type), own) in
                    members.iter().zip(ty.members()).zip(decorations)
                {
                    let number = |wanted| find(&own, wanted).and_then(Decorated::word);
                    self.next = number(Decoration::Location).unwrap_or(self.next);
                    let component = number(Decoration::Component).unwrap_or(0);
                    let is_flat = is_flat || find(&own, Decoration::Flat).is_some();
                    self.visit(&member.layout, member_type.unwrap_or(ty), component, is_flat);
                }
            }
            _ => self.vector(layout, component, is_flat),
        }
    }

    /// A 64-bit scalar takes two components, so a vector of them may go on in the next location.
    fn vector(&mut self, layout: &Layout, first_component: u32, is_flat: bool) {
        let mut component = first_component.min(3);
        let mut last = self.next;
        for (scalar, _) in layout.scalars_in_order() {
            last = self.next.saturating_add(component / 4);
            self.locations.push(Location { location: last, component: component % 4 });
            self.interpolated.push(!is_flat && scalar.is_float() && scalar.size() <= 4);
            component += scalar.size().div_ceil(4) as u32;
        }
        self.next = last.saturating_add(1);
    }
}
