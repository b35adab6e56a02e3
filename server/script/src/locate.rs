//! Finds the variable that a place starts at.

use spvasm_grammar::counted;

use crate::data::layout::{Member, Shape};
use crate::descend::descend;
use crate::interface::{Interface, Variable};
use crate::limits::MAX_RESOURCES;
use crate::problem::{Problem, Result, Span, choices};
use crate::syntax::statement::{Place, Root, Step};

/// A place whose root is resolved.
pub(crate) struct Located<'a> {
    pub variable: usize,
    /// Which descriptor of an array. Without it, the place is the whole variable.
    pub element: Option<u32>,
    pub steps: &'a [(Step, Span)],
}

impl Interface {
    /// The variables that a root may mean. An id outranks an `OpName`.
    pub(crate) fn candidates(&self, root: &Root) -> Vec<usize> {
        let matching = |fits: &dyn Fn(&Variable) -> bool| -> Vec<usize> {
            (0..self.variables.len()).filter(|&index| fits(&self.variables[index])).collect()
        };
        match root {
            Root::Id(name) => {
                let by_id = matching(&|variable| variable.name == *name);
                if !by_id.is_empty() {
                    return by_id;
                }
                matching(&|variable| variable.alias.as_ref() == Some(name))
            }
            Root::Slot(set, binding, _) => matching(&|it| it.binding == Some((*set, *binding))),
            Root::Port(port) => matching(&|variable| variable.element_at(*port).is_some()),
            Root::Push => matching(&Variable::is_push),
            Root::Spec(_) => Vec::new(),
        }
    }

    /// The variable that a place starts at. Of several that fit, it is the first that `is_used`.
    pub(crate) fn locate<'a>(
        &self,
        place: &'a Place,
        is_used: impl Fn(usize) -> bool,
    ) -> Result<Located<'a>> {
        let candidates = self.candidates(&place.root).into_iter();
        let Some(variable) = candidates.min_by_key(|&variable| !is_used(variable)) else {
            return Err(Problem::at(&place.span, self.missing(&place.root)));
        };
        let declared = &self.variables[variable];
        let (element, steps) = match (&place.root, &place.steps[..]) {
            (Root::Slot(_, _, element), steps) => (Some(element.unwrap_or(0) as usize), steps),
            (Root::Port(port), steps) => (declared.element_at(*port), steps),
            (_, steps) if declared.array.is_none() => (Some(0), steps),
            (_, [(Step::Index(element), _), steps @ ..]) => (Some(*element), steps),
            (_, steps) => (None, steps),
        };
        let len = match declared.array {
            None => 1,
            Some(None) => MAX_RESOURCES,
            Some(Some(len)) => len as usize,
        };
        if let Some(element) = element
            && element >= len
        {
            let name = &declared.name;
            let room = counted(len, "descriptor");
            let message = format!("`{name}` has room for {room}, so there is no element {element}");
            return Err(Problem::at(&place.span, message));
        }
        Ok(Located { variable, element: element.map(|element| element as u32), steps })
    }

    /// The variable that a place starts at.
    pub fn variable_at(&self, place: &Place) -> Option<&Variable> {
        let located = self.locate(place, |_| true).ok()?;
        Some(&self.variables[located.variable])
    }

    /// The members that can be named at a place, through any address and any struct of one member.
    pub fn members_at(&self, place: &Place) -> Vec<Member> {
        self.try_members_at(place).unwrap_or_default()
    }

    fn try_members_at(&self, place: &Place) -> Option<Vec<Member>> {
        let located = self.locate(place, |_| true).ok()?;
        let mut layout = self.variables[located.variable].role.layout()?.clone();
        for (step, span) in located.steps {
            (layout, _) = descend(&layout, step, span).ok()?;
            if let Shape::Pointer(Some(pointee)) = layout.shape {
                layout = self.pointees[pointee].clone();
            }
        }
        match (&layout.unwrapped().0.shape, &layout.shape) {
            (Shape::Struct(_, members), _) | (_, Shape::Struct(_, members)) => {
                Some(members.to_vec())
            }
            _ => None,
        }
    }

    /// Why a root means no variable.
    fn missing(&self, root: &Root) -> String {
        let variables = self.variables.iter();
        match root {
            Root::Id(name) if self.constants.iter().any(|constant| constant.name == *name) => {
                format!("`{name}` is a constant, not a buffer")
            }
            Root::Id(name) => {
                let mut names: Vec<_> = variables.map(|variable| &variable.name).collect();
                names.extend(self.constants.iter().map(|constant| &constant.name));
                let hint = choices(name, &names);
                format!(
                    "`{name}` is not a resource or a specialization constant of this module{hint}"
                )
            }
            Root::Slot(set, binding, _) => {
                let bindings = variables.filter_map(|variable| variable.binding);
                let slots: Vec<_> =
                    bindings.map(|(set, binding)| format!("{set}:{binding}")).collect();
                format!("nothing has set {set} and binding {binding}{}", choices("", &slots))
            }
            Root::Port(port) => {
                let ports = variables.filter_map(|variable| variable.port);
                let alike = ports.filter(|other| other.is_like(*port));
                let mut known: Vec<_> = alike.map(|other| other.to_string()).collect();
                known.sort_unstable();
                known.dedup();
                format!("nothing starts at `{port}`{}", choices("", &known))
            }
            Root::Push => "the module has no push constants".into(),
            Root::Spec(id) => format!("no constant has `SpecId` {id}"),
        }
    }
}
