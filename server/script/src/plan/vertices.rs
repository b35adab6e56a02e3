//! A vertex shader's inputs and outputs: a list for each variable, with an element for each vertex.

use spvasm_grammar::counted;
use spvasm_job::{Column, Conversion, Kind, Stage, Vertices};

use super::resources::Pending;
use super::stage::Given;
use super::state::{NOWHERE, Plan, Settings, setting};
use crate::data::encode::Encoded;
use crate::data::layout::{Layout, ListKind};
use crate::interface::Role;
use crate::port::StageVariable;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Value, ValueKind};

/// The number of vertices in a run that gives neither `vertices` nor an input.
pub const DEFAULT_VERTICES: u32 = 3;

impl Plan {
    pub(super) fn vertices(&mut self, entry: usize, settings: Settings) -> Stage {
        let stated = setting(settings, |directive| match directive {
            Directive::Vertices(count) => Some(*count as usize),
            _ => None,
        });
        let mut count = stated.map(|it| it.0);
        let mut vertices = Vertices::default();
        // The first list with a length of its own decides the count.
        let mut variables = self.ports_of(entry);
        variables.sort_by_key(|&variable| match self.given(variable, settings) {
            Some(given) if has_own_length(given.value) => 0,
            Some(_) => 1,
            None => 2,
        });
        for variable in variables {
            let declared = self.interface.variables[variable].clone();
            let given = self.given(variable, settings);
            match &declared.role {
                Role::Input(input) => {
                    if given.is_none() && settings.files.is_some() {
                        self.notes.push(format!("`{}` has no value, so it is zero", input.id));
                    }
                    let columns = self.list(variable, input, given, &mut count, settings);
                    vertices.inputs.extend(self.keep_of_port(columns, given).unwrap_or_default());
                }
                Role::Output(output) if given.is_none() => {
                    let columns = self.list(variable, output, None, &mut count, settings);
                    vertices.outputs.extend(self.keep_of_port(columns, None).unwrap_or_default());
                }
                Role::Unsupported(why) => {
                    self.problems.push(Problem::new(format!("`{}` {why}", declared.name)));
                }
                _ => {}
            }
        }
        vertices.count = count.map_or(DEFAULT_VERTICES, |count| count as u32);
        Stage::Vertex(vertices)
    }

    /// Adds a variable's list. A value decides the `count`, or must agree with it.
    fn list(
        &mut self,
        variable: usize,
        declared: &StageVariable,
        given: Option<Given>,
        count: &mut Option<usize>,
        settings: Settings,
    ) -> Result<Vec<Column>> {
        let is_open = given.is_none_or(|it| !has_own_length(it.value));
        if is_open && count.is_none() && settings.files.is_some() {
            *count = Some(DEFAULT_VERTICES as usize);
        }
        let layout = Layout::packed(ListKind::Array, declared.layout.clone(), *count);
        let zeros = Value::zeros(&NOWHERE);
        let value = given.map_or(&zeros, |it| it.value);
        let mut encoded = if is_open && count.is_none() {
            // A flag or a file may yet decide the count.
            Encoded::unknown(&layout)
        } else {
            self.encoder(settings).buffer(value, &layout)?
        };
        if encoded.layout.tail().is_none() {
            let len = encoded.layout.size / declared.layout.size;
            let wanted = *count.get_or_insert(len);
            if len != wanted {
                let values = counted(len, "value");
                let message = format!("this has {values}, and needs one for each vertex: {wanted}");
                return Err(Problem::at(&value.span, message));
            }
            // `f32(...)` gives the bytes another type, but the list is still one of vertices.
            encoded.layout = layout.with_tail(len);
        }
        let kind = Kind::Storage;
        let resource =
            self.add_port(variable, kind, Some(encoded), given, &mut Pending::default())?;
        let scalars = declared.layout.scalars_in_order().into_iter().enumerate();
        let columns = scalars.map(|(index, (scalar, offset))| Column {
            variable: declared.id.clone(),
            scalar: declared.first_scalar + index,
            resource,
            offset,
            stride: declared.layout.size,
            size: scalar.size(),
            conversion: Conversion::None,
        });
        Ok(columns.collect())
    }
}

fn has_own_length(value: &Value) -> bool {
    !matches!(value.kind, ValueKind::Fill(_, None) | ValueKind::Random(_, _, None, _))
}
