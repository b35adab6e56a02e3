//! Gives each descriptor its contents.

use std::collections::BTreeMap;

use spvasm_grammar::counted;
use spvasm_job::{Kind, Slot};

use super::image;
use super::resources::Pending;
use super::state::{Block, NOWHERE, Plan, Settings, Unset};
use crate::data::encode::Encoded;
use crate::interface::{Role, SpecConstant, Variable};
use crate::limits::MAX_RESOURCES;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Place, Root, Value, ValueKind};

/// The variable whose type a descriptor takes, and the statement that gives it a value.
#[derive(Clone, Copy)]
struct Input<'a> {
    variable: usize,
    given: Option<Given<'a>>,
}

#[derive(Clone, Copy)]
struct Given<'a> {
    place: &'a Place,
    value: &'a Value,
    flag: Option<&'a str>,
}

type Inputs<'a> = BTreeMap<Slot, Input<'a>>;

impl Plan {
    pub(super) fn bind_inputs(&mut self, settings: Settings) -> Pending {
        let mut inputs = self.given_inputs(settings);
        for variable in 0..self.interface.variables.len() {
            let added = self.add_missing_inputs(variable, &mut inputs, settings);
            self.keep(added, None);
        }
        let mut pending = Pending::default();
        for (slot, input) in inputs {
            let bound = self.bind(slot, input, settings, &mut pending);
            self.keep(bound, input.given.and_then(|given| given.flag));
        }
        pending
    }

    /// The descriptors that statements give a value.
    fn given_inputs<'a>(&mut self, settings: Settings<'a>) -> Inputs<'a> {
        let mut inputs = Inputs::new();
        for statement in settings.statements {
            let Directive::Input(place, value) = &statement.directive else { continue };
            let names_constant =
                SpecConstant::find(&self.interface.constants, &place.root).is_some();
            if names_constant || matches!(place.root, Root::Spec(_)) {
                continue;
            }
            let flag = statement.flag.as_deref();
            if settings.only_checks() {
                self.check_push(place, value, flag);
            }
            let added = self.add_given_inputs(Given { place, value, flag }, &mut inputs);
            self.keep(added, flag);
        }
        inputs
    }

    fn add_given_inputs<'a>(&self, given: Given<'a>, inputs: &mut Inputs<'a>) -> Result<()> {
        let located = self.interface.locate(given.place, |variable| self.uses(variable))?;
        let variable = located.variable;
        let declared = &self.interface.variables[variable];
        if let Some((_, span)) = located.steps.first() {
            let name = &declared.name;
            let message = format!("an input is given whole, as in `{name} = {{ member: value }}`");
            return Err(Problem::at(span, message));
        }
        let Some((set, binding)) = declared.binding else { return Ok(()) };
        let values = match located.element {
            Some(_) => vec![given.value],
            None => values_of_array(declared, given.value)?,
        };
        for (element, value) in (located.element.unwrap_or(0)..).zip(values) {
            let given = Some(Given { value, ..given });
            inputs.insert(Slot { set, binding, element }, Input { variable, given });
        }
        Ok(())
    }

    /// Adds the descriptors of a variable that have no value.
    fn add_missing_inputs(
        &self,
        variable: usize,
        inputs: &mut Inputs,
        settings: Settings,
    ) -> Result<()> {
        let declared = &self.interface.variables[variable];
        let Some((set, binding)) = declared.binding else { return Ok(()) };
        let slot = |element| Slot { set, binding, element };
        let last_given = inputs.range(slot(0)..=slot(u32::MAX)).next_back();
        let given_count = last_given.map(|(last, _)| last.element + 1);
        if given_count.is_none() && !self.uses(variable) {
            return Ok(());
        }
        let count = match (declared.array, given_count) {
            (Some(Some(count)), _) | (_, Some(count)) => count,
            (Some(None), None) if !settings.only_checks() => return Err(needs_a_length(declared)),
            (_, None) => 1,
        };
        // One more than the limit is enough to have the run refused.
        let room = (MAX_RESOURCES + 1).saturating_sub(inputs.len());
        for element in (0..count).take(room) {
            inputs.entry(slot(element)).or_insert(Input { variable, given: None });
        }
        Ok(())
    }

    fn bind(
        &mut self,
        slot: Slot,
        input: Input,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<()> {
        self.check_kinds(slot, input.variable)?;
        let declared = &self.interface.variables[input.variable];
        let name = declared.element_name(slot.element);
        let (kind, encoded) = self.contents(slot, input, settings)?;
        let span = input.given.map_or(NOWHERE, |given| given.value.span.clone());
        if let Some(encoded) = &encoded {
            if encoded.layout.size == 0
                && encoded.layout.tail().is_none()
                && encoded.bytes.is_empty()
            {
                let message =
                    format!("`{name}` would be empty, and Vulkan cannot bind an empty buffer");
                return Err(Problem::at(&span, message));
            }
            match input.given {
                Some(given) => self.check_unambiguous(input.variable, given, encoded, settings)?,
                None => self.unset.push(Unset { variable: input.variable, element: slot.element }),
            }
        }
        let variable = Some(input.variable);
        let block = Block { name, variable, slot: Some(slot), ..Block::default() };
        let flag = input.given.and_then(|given| given.flag);
        self.add(block, kind, encoded, &span, flag, pending)?;
        Ok(())
    }

    /// One descriptor must serve all the variables that are used at a binding.
    fn check_kinds(&self, slot: Slot, variable: usize) -> Result<()> {
        let declared = &self.interface.variables[variable];
        for (index, other) in self.interface.variables.iter().enumerate() {
            let differs = other.binding == declared.binding && !other.role.is_like(&declared.role);
            if differs && self.uses(index) {
                return Err(Problem::new(format!(
                    "`{}` and `{}` are both at {slot}, but are different kinds of resource; give \
                     each its own binding",
                    declared.name, other.name
                )));
            }
        }
        Ok(())
    }

    /// A slot or an `OpName` may mean several variables, whose types must then agree on the bytes.
    fn check_unambiguous(
        &self,
        variable: usize,
        given: Given,
        encoded: &Encoded,
        settings: Settings,
    ) -> Result<()> {
        let declared = &self.interface.variables[variable];
        for index in self.interface.candidates(&given.place.root) {
            let other = &self.interface.variables[index];
            if index == variable || other.binding != declared.binding || !self.uses(index) {
                continue;
            }
            let (Some(own_type), Some(other_type)) = (declared.role.layout(), other.role.layout())
            else {
                continue;
            };
            let encoder = self.encoder(settings);
            let Ok(as_other) = encoder.buffer(given.value, other_type) else { continue };
            if encoded.bytes.iter().zip(&as_other.bytes).any(|(one, other)| one != other) {
                let message = format!(
                    "this is ambiguous: `{}` holds {} and `{}` holds {} at the same binding; name \
                     the one whose type the value has",
                    declared.name,
                    own_type.unwrapped().0,
                    other.name,
                    other_type.unwrapped().0
                );
                return Err(Problem::at(&given.place.span, message));
            }
        }
        Ok(())
    }

    /// What a descriptor is, and its bytes unless it is a sampler.
    fn contents(
        &self,
        slot: Slot,
        input: Input,
        settings: Settings,
    ) -> Result<(Kind, Option<Encoded>)> {
        let declared = &self.interface.variables[input.variable];
        let name = declared.element_name(slot.element);
        let role = &declared.role;
        let given = input.given.map(|given| given.value);
        let needs_value = match role {
            Role::Image(_) | Role::Unsupported(_) => true,
            _ => role.layout().is_some_and(|layout| layout.tail().is_some()),
        };
        // A flag may yet give it, so its type is all that is known.
        if given.is_none() && needs_value && settings.only_checks() {
            return Ok((Kind::Storage, role.layout().map(Encoded::unknown)));
        }
        let zeros = Value::zeros(&NOWHERE);
        let value = given.unwrap_or(&zeros);
        let encoder = self.encoder(settings);
        match role {
            Role::Unsupported(why) => Err(Problem::at(&value.span, format!("`{name}` {why}"))),
            _ if given.is_none() && needs_value => Err(Problem::new(format!(
                "`{name}` has no fixed size, so it needs a value; add a line such as `;! {} = {}`",
                declared.label(slot.element),
                declared.example_with(64, &self.interface.pointees).unwrap_or_default()
            ))),
            Role::Sampler(ty) => Ok((Kind::Sampler(ty.alone(given)?), None)),
            Role::Image(ty) => {
                let (kind, encoded) = image::image(ty, value, settings.files, self.room)?;
                Ok((kind, Some(encoded)))
            }
            Role::Uniform(layout) => Ok((Kind::Uniform, Some(encoder.buffer(value, layout)?))),
            Role::Storage(layout) => Ok((Kind::Storage, Some(encoder.buffer(value, layout)?))),
            _ => unreachable!("only a descriptor has a slot"),
        }
    }
}

/// The value of each descriptor, where a statement names a whole array.
fn values_of_array<'a>(declared: &Variable, value: &'a Value) -> Result<Vec<&'a Value>> {
    let len = declared.array.flatten().map(|len| len as usize);
    let fits = |count: usize| len.is_none_or(|len| len == count);
    match &value.kind {
        ValueKind::List(values) if fits(values.len()) => return Ok(values.iter().collect()),
        ValueKind::Fill(each, count) if !matches!(each.kind, ValueKind::Atom(_)) => {
            match count.or(len) {
                Some(count) if fits(count) => return Ok(vec![each; count.min(MAX_RESOURCES + 1)]),
                Some(_) => {}
                None => return Err(Problem::at(&value.span, needs_a_length(declared).message)),
            }
        }
        _ => {}
    }
    let name = &declared.name;
    let descriptors = len.map_or("descriptors".into(), |len| counted(len, "descriptor"));
    let message = format!(
        "`{name}` is an array of {descriptors}; give a list with a value for each, or write \
         `{name}[0] = ...`"
    );
    Err(Problem::at(&value.span, message))
}

fn needs_a_length(declared: &Variable) -> Problem {
    let name = &declared.name;
    let example = declared.example(64).unwrap_or_default();
    Problem::new(format!(
        "`{name}` is a runtime array of descriptors, so it needs a length; add a line such as \
         `;! {name} = fill({example}, 4)`"
    ))
}
