//! A kernel's arguments, and the size of its workgroup.

use spvasm_job::{Argument, Kind, Stage};

use super::image;
use super::resources::Pending;
use super::stage::Given;
use super::state::{NOWHERE, Plan, Ported, Settings, setting};
use crate::data::encode::Encoded;
use crate::data::layout::Layout;
use crate::interface::Role;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Value, ValueKind};

impl Plan {
    pub(super) fn kernel(
        &mut self,
        entry: usize,
        settings: Settings,
        pending: &mut Pending,
    ) -> Stage {
        let parameters = self.ports_of(entry);
        let mut arguments = vec![Argument::Null; parameters.len()];
        // An argument may be the address of a later one, so those that are addresses come last.
        let mut order: Vec<_> = (0..parameters.len()).collect();
        order.sort_by_key(|&index| {
            let given = self.given(parameters[index], settings);
            given.is_some_and(|it| matches!(it.value.kind, ValueKind::AddressOf(_)))
        });
        for index in order {
            let given = self.given(parameters[index], settings);
            let argument = self.argument(parameters[index], given, settings, pending);
            if let Some(argument) = self.keep_of_port(argument, given) {
                arguments[index] = argument;
            }
        }
        Stage::Kernel(arguments)
    }

    /// The size that `local` gives, which must be any that the module requires.
    pub(super) fn local_size(&mut self, entry: usize, settings: Settings) -> [u32; 3] {
        let entry = &self.interface.entries[entry];
        let local = setting(settings, |directive| match directive {
            Directive::Local(size) => Some(*size),
            _ => None,
        });
        let Some((size, statement)) = local else {
            return entry.workgroup_size;
        };
        if entry.requires_size && size != entry.workgroup_size {
            let [x, y, z] = entry.workgroup_size;
            let name = &entry.name;
            let message =
                format!("the `LocalSize` of `{name}` requires a workgroup of {x}, {y}, {z}");
            self.problems.push(statement.problem(message));
        }
        size
    }

    fn argument(
        &mut self,
        variable: usize,
        given: Option<Given>,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<Argument> {
        let declared = self.interface.variables[variable].clone();
        let name = &declared.name;
        let zeros = Value::zeros(&NOWHERE);
        let value = given.map_or(&zeros, |it| it.value);
        let needs_value =
            matches!(declared.role, Role::Pointer(_) | Role::Local(_) | Role::Image(_));
        if given.is_none() && needs_value {
            return self.missing_argument(variable, settings, pending);
        }
        let encoder = self.encoder(settings);
        match &declared.role {
            Role::Pointer(layout) => self.pointer(variable, layout, given, settings, pending),
            Role::Local(_) => match value.kind {
                ValueKind::Local(bytes) => Ok(Argument::Local(bytes)),
                _ => {
                    let message = format!(
                        "`{name}` points to workgroup memory, which has a size and no contents; \
                         write it as `local(BYTES)`"
                    );
                    Err(Problem::at(&value.span, message))
                }
            },
            Role::Value(layout) => {
                let mut encoded = encoder.buffer(value, layout)?;
                if settings.files.is_some() {
                    encoded.bytes.resize(layout.size, 0);
                    if given.is_none() {
                        self.notes.push(format!("`{name}` has no value, so it is zero"));
                    }
                }
                let added = self.add_port(variable, Kind::Uniform, Some(encoded), given, pending);
                added.map(Argument::Value)
            }
            Role::Image(ty) => {
                let (kind, encoded) = image::image(ty, value, settings.files, self.room)?;
                self.add_port(variable, kind, Some(encoded), given, pending).map(Argument::Opaque)
            }
            Role::Sampler(ty) => {
                let sampler = ty.alone(given.map(|it| it.value))?;
                let added = self.add_port(variable, Kind::Sampler(sampler), None, given, pending);
                added.map(Argument::Opaque)
            }
            Role::Unsupported(why) if given.is_some() || settings.files.is_some() => {
                Err(Problem::at(&value.span, format!("`{name}` {why}")))
            }
            _ => Ok(Argument::Null),
        }
    }

    /// While the settings are only checked, a flag may yet give it.
    fn missing_argument(
        &mut self,
        variable: usize,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<Argument> {
        let declared = &self.interface.variables[variable];
        if settings.files.is_none() {
            let unknown = declared.role.layout().map(Encoded::unknown);
            self.add_port(variable, Kind::Storage, unknown, None, pending)?;
            return Ok(Argument::Null);
        }
        let name = &declared.name;
        let port = declared.port.map(|port| port.to_string()).unwrap_or_default();
        let example = declared.example_with(64, &self.interface.pointees).unwrap_or_default();
        Err(Problem::new(format!(
            "the argument `{name}` has no fixed size, so it needs a value; add a line such as \
             `;! {port} = {example}`"
        )))
    }

    fn pointer(
        &mut self,
        variable: usize,
        layout: &Layout,
        given: Option<Given>,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<Argument> {
        let Some(Given { value, .. }) = given else {
            return Ok(Argument::Null);
        };
        let contents = match &value.kind {
            ValueKind::Atom(word) if word == "null" => return Ok(Argument::Null),
            ValueKind::AddressOf(place) => {
                let resource = self.addressed(place)?;
                return Ok(self.share(variable, resource));
            }
            ValueKind::NewBuffer(contents) => contents,
            _ => value,
        };
        if let Some(resource) = self.buffer_of(value, settings) {
            return Ok(self.share(variable, resource));
        }
        let encoded = self.encoder(settings).buffer(contents, layout)?;
        self.add_port(variable, Kind::Storage, Some(encoded), given, pending).map(Argument::Pointer)
    }

    /// The buffer that an earlier kernel of the sequence got from the same statement.
    fn buffer_of(&self, value: &Value, settings: Settings) -> Option<usize> {
        let is_from_it = |ported: &&Ported| {
            let given = self.given(ported.variable, settings);
            matches!(self.interface.variables[ported.variable].role, Role::Pointer(_))
                && given.is_some_and(|it| std::ptr::eq(it.value, value))
        };
        self.ported.iter().find(is_from_it).map(|ported| ported.resource)
    }

    fn share(&mut self, variable: usize, resource: usize) -> Argument {
        self.ported.push(Ported { variable, element: 0, resource });
        Argument::Pointer(resource)
    }
}
