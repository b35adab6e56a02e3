//! A fragment shader's frame: its inputs, and an image for each location that it writes.

use std::collections::BTreeMap;

use spvasm_grammar::BuiltIn;
use spvasm_job::{
    Attachment, Column, Conversion, Dim, Format, Frame, Image, Interpolant, Kind, Stage, Varying,
};

use super::resources::Pending;
use super::stage::Given;
use super::state::{Block, NOWHERE, Plan, Ported, Settings, setting};
use crate::data::layout::{Layout, List, ListKind, Shape};
use crate::data::scalar::Scalar;
use crate::interface::Role;
use crate::port::{Location, Port, StageVariable};
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Value, ValueKind};

/// The frame of a run that gives no `size`.
pub const DEFAULT_SIZE: [u32; 2] = [64, 64];

/// One scalar of an output, as a channel of an image.
struct Channel {
    variable: usize,
    /// Which of the variable's locations the image is.
    element: u32,
    /// Which of the variable's scalars it is.
    index: usize,
    scalar: Scalar,
    component: u32,
}

impl Plan {
    pub(super) fn frame(&mut self, entry: usize, settings: Settings) -> Stage {
        let size = setting(settings, |directive| match directive {
            Directive::Size(size) => Some(*size),
            _ => None,
        });
        let mut frame = Frame { size: size.map_or(DEFAULT_SIZE, |it| it.0), ..Frame::default() };
        // The channels at each location. The depth has no location.
        let mut images: BTreeMap<Option<u32>, Vec<Channel>> = BTreeMap::new();
        for variable in self.ports_of(entry) {
            let declared = self.interface.variables[variable].clone();
            match &declared.role {
                Role::Input(input) => {
                    let given = self.given(variable, settings);
                    let varying = self.varying(input, given, settings);
                    frame.inputs.extend(self.keep_of_port(varying, given));
                    let end = input.locations.iter().map(|it| it.location.saturating_add(1)).max();
                    frame.input_locations = frame.input_locations.max(end.unwrap_or(0));
                }
                Role::Output(output) => add_channels(&mut images, variable, output),
                Role::Unsupported(why) => {
                    self.problems.push(Problem::new(format!("`{}` {why}", declared.name)));
                }
                _ => {}
            }
        }
        for (location, channels) in images {
            if let Err(problem) = self.attach(&mut frame, location, &channels, settings) {
                let is_too_large = problem.span.is_some();
                self.problems.push(match size {
                    Some((_, statement)) if is_too_large => statement.problem(problem.message),
                    _ => Problem { span: None, ..problem },
                });
                break;
            }
        }
        Stage::Fragment(frame)
    }

    fn varying(
        &mut self,
        input: &StageVariable,
        given: Option<Given>,
        settings: Settings,
    ) -> Result<Varying> {
        if given.is_none() && settings.files.is_some() {
            self.notes.push(format!("`{}` has no value, so it is zero", input.id));
        }
        let zeros = Value::zeros(&NOWHERE);
        let value = given.map_or(&zeros, |it| it.value);
        let scalars = match &value.kind {
            ValueKind::Corners(corners) => self.interpolants(input, value, corners, settings)?,
            _ => {
                let bits = self.bits(value, &input.layout, settings)?;
                bits.into_iter().map(Interpolant::Constant).collect()
            }
        };
        Ok(Varying { variable: input.id.clone(), scalars })
    }

    fn interpolants(
        &mut self,
        input: &StageVariable,
        whole: &Value,
        corners: &[Value; 3],
        settings: Settings,
    ) -> Result<Vec<Interpolant>> {
        let wrong = |why: &str| Problem::at(&whole.span, format!("`{}` {why}", input.id));
        let flat = || wrong("is `Flat`, so it has one value in the whole frame");
        if !input.interpolated.contains(&true) {
            return Err(flat());
        }
        let top_left = self.bits(&corners[0], &input.layout, settings)?;
        let top_right = self.bits(&corners[1], &input.layout, settings)?;
        let bottom_left = self.bits(&corners[2], &input.layout, settings)?;
        let mut interpolants = Vec::new();
        for (index, (scalar, _)) in input.layout.scalars_in_order().into_iter().enumerate() {
            let bits = [top_left[index], top_right[index], bottom_left[index]];
            if bits == [bits[0]; 3] {
                interpolants.push(Interpolant::Constant(bits[0]));
                continue;
            }
            if !input.interpolated[index] {
                return Err(wrong("has a `Flat` member, which must be the same at every corner"));
            }
            let corners = bits.map(|bits| scalar.number(bits).to_f64());
            if !corners.iter().all(|corner| corner.is_finite()) {
                return Err(wrong("can only be interpolated between finite numbers"));
            }
            interpolants.push(Interpolant::Corners { size: scalar.size(), corners });
        }
        Ok(interpolants)
    }

    /// The bits of a value's scalars. They are zeros while the settings are only checked.
    fn bits(&mut self, value: &Value, layout: &Layout, settings: Settings) -> Result<Vec<u64>> {
        let mut encoded = self.encoder(settings).buffer(value, layout)?;
        self.notes.append(&mut encoded.notes);
        let scalars = layout.scalars_in_order().into_iter();
        Ok(scalars.map(|(scalar, offset)| scalar.read(&encoded.bytes, offset)).collect())
    }

    /// Adds the image of one location, or of the depth.
    fn attach(
        &mut self,
        frame: &mut Frame,
        location: Option<u32>,
        channels: &[Channel],
        settings: Settings,
    ) -> Result<()> {
        let first = &channels[0];
        let declared = &self.interface.variables[first.variable];
        let name = declared.element_name(first.element);
        let (stored, format) = match first.scalar {
            _ if location.is_none() => (Scalar::Float(4), "D32f"),
            Scalar::Float(2 | 4) => (Scalar::Float(4), "Rgba32f"),
            Scalar::Int(2 | 4) => (Scalar::Int(4), "Rgba32i"),
            Scalar::Uint(2 | 4) => (Scalar::Uint(4), "Rgba32ui"),
            other => {
                let message = format!("`{name}` is an output of {other}, which no frame can hold");
                return Err(Problem::new(message));
            }
        };
        let format = Format::named(format).expect("the formats of frames are in the table");
        let used = channels.iter().fold(0u32, |used, channel| used | 1 << channel.component);
        let layout = pixels(frame.size, stored, used.ilog2() as usize + 1, format.bytes());
        let zeros = Value::zeros(&NOWHERE);
        let encoded = self.encoder(settings).buffer(&zeros, &layout)?;
        let image = Image {
            dim: Dim::D2,
            arrayed: false,
            storage: false,
            format: format.vulkan,
            size: [frame.size[0], frame.size[1], 1],
            levels: 1,
            samples: 1,
        };
        let port = match location {
            Some(location) => Port::Output(Location { location, component: 0 }),
            None => Port::BuiltIn(BuiltIn::FragDepth),
        };
        let block = Block {
            name,
            variable: Some(first.variable),
            slot: None,
            port: Some(port),
            layout: None,
            addresses: Vec::new(),
        };
        let kind = Kind::Image(image, None);
        let resource =
            self.add(block, kind, Some(encoded), &NOWHERE, None, &mut Pending::default())?;
        frame.attachments.push(Attachment { location, resource, channels: used });
        for channel in channels {
            let Channel { variable, element, .. } = *channel;
            self.ported.push(Ported { variable, element, resource });
            frame.outputs.push(Column {
                variable: self.interface.variables[variable].name.clone(),
                scalar: channel.index,
                resource,
                offset: 4 * channel.component as usize,
                stride: format.bytes(),
                size: 4,
                conversion: match channel.scalar {
                    _ if location.is_none() => Conversion::ClampDepth,
                    Scalar::Float(2) => Conversion::WidenFloat16,
                    Scalar::Int(2) => Conversion::WidenInt16,
                    Scalar::Uint(2) => Conversion::WidenUint16,
                    _ => Conversion::None,
                },
            });
        }
        Ok(())
    }
}

fn add_channels(
    images: &mut BTreeMap<Option<u32>, Vec<Channel>>,
    variable: usize,
    output: &StageVariable,
) {
    let locations = output.distinct_locations();
    for (index, (scalar, _)) in output.layout.scalars_in_order().into_iter().enumerate() {
        let place = output.locations.get(index);
        let location = place.map(|it| it.location);
        let element = locations.iter().position(|&it| Some(it) == location).unwrap_or(0);
        images.entry(location).or_default().push(Channel {
            variable,
            element: element as u32,
            index,
            scalar,
            component: place.map_or(0, |it| it.component),
        });
    }
}

/// Rows of pixels that lie `stride` bytes apart, of which only the first channels are shown.
fn pixels([width, height]: [u32; 2], stored: Scalar, channels: usize, stride: usize) -> Layout {
    let pixel = match channels {
        1 => stored.into(),
        _ => Layout::packed(ListKind::Vector, stored.into(), Some(channels)),
    };
    let row =
        List { kind: ListKind::Array, element: pixel.into(), stride, len: Some(width as usize) };
    Layout::packed(ListKind::Array, Shape::List(row).into(), Some(height as usize))
}
