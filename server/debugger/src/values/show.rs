//! Values as text, in the notation of `;!` comments.

use spvasm_grammar::Op;
use spvasm_script::data::Shape;
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_simulator::stepping::{Invocation, Undefined};

use super::value::Value;
use crate::debuggee::Debuggee;
use crate::types::Leaf;

/// The most scalars on the line of a composite: those of a 4 x 4 matrix.
const MOST_SCALARS: usize = 16;
/// The most parts on that line, since a composite may be empty.
const MOST_PARTS: usize = 4 * MOST_SCALARS;

/// How much more a line has room for.
struct Room {
    scalars: usize,
    parts: usize,
}

impl Debuggee<'_> {
    /// A value on one line. A scalar that is undefined says where that arose.
    pub(crate) fn show(&self, invocation: Invocation, value: &Value) -> String {
        if value.layout.scalar().is_some()
            && let Some(undefined) = value.sample(&self.replay).and_then(|it| it.undefined)
        {
            return format!("undefined: {}", self.why_undefined(&undefined));
        }
        self.show_briefly(invocation, value)
    }

    /// Like [`show`](Self::show), without the origin of an undefined scalar.
    pub(crate) fn show_briefly(&self, invocation: Invocation, value: &Value) -> String {
        let mut room = Room { scalars: MOST_SCALARS, parts: MOST_PARTS };
        self.show_within(invocation, &value.as_shown(), &mut room)
    }

    pub(crate) fn why_undefined(&self, undefined: &Undefined) -> String {
        match undefined {
            Undefined::Unwritten => "nothing has written it".into(),
            Undefined::Arose { inst, cause } => {
                format!("it arose on line {}, from {cause}", self.line_of(inst))
            }
        }
    }

    fn show_within(&self, invocation: Invocation, value: &Value, room: &mut Room) -> String {
        let count = match &value.layout.shape {
            Shape::Scalar(_) | Shape::Pointer(_) => {
                room.scalars -= 1;
                return self.show_leaf(invocation, value);
            }
            Shape::List(list) => list.len.unwrap_or(0),
            Shape::Struct(_, members) => members.len(),
        };
        let mut items = Vec::new();
        for index in 0..count {
            if room.scalars == 0 || room.parts == 0 {
                items.push(format!("... {} more", count - index));
                break;
            }
            room.parts -= 1;
            let (label, part) = match &value.layout.shape {
                Shape::Struct(_, members) => {
                    let member = &members[index];
                    (format!("{}: ", member.label()), value.part(&member.layout, member.offset))
                }
                Shape::List(list) => {
                    (String::new(), value.part(&list.element, index * list.stride))
                }
                Shape::Scalar(_) | Shape::Pointer(_) => break,
            };
            items.push(label + &self.show_within(invocation, &part, room));
        }
        match value.layout.shape {
            Shape::Struct(..) => format!("{{ {} }}", items.join(", ")),
            _ => format!("[{}]", items.join(", ")),
        }
    }

    fn show_leaf(&self, invocation: Invocation, value: &Value) -> String {
        let Some(sample) = value.sample(&self.replay) else { return "not available".into() };
        if sample.undefined.is_some() {
            return "undefined".into();
        }
        let bits = sample.bits;
        let index = match value.layout.shape {
            Shape::Scalar(scalar) => return scalar.show(bits),
            Shape::Pointer(index) => index,
            Shape::List(_) | Shape::Struct(..) => None,
        };
        let ty = match self.types.leaf(index) {
            Leaf::Typed(ty) if !ty.is_pointer() => ty,
            _ => return self.show_address(invocation, value, bits),
        };
        if let Some(scalar) = ScalarType::of(ty) {
            return scalar.show(bits);
        }
        let is_handle = matches!(ty.op(), Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler);
        match self.replay.handle_name(bits) {
            Some(name) if is_handle => name.to_owned(),
            _ => ty.to_string(),
        }
    }

    fn show_address(&self, invocation: Invocation, pointer: &Value, address: u64) -> String {
        if address == 0 {
            return "null".into();
        }
        let Some(extent) = self.replay.extent_at(address) else { return format!("{address:#x}") };
        let size = self.pointee(invocation, pointer).map_or(1, |it| it.layout.size as u64);
        let block = extent.resource.and_then(|resource| self.plan().blocks.get(resource));
        match block {
            Some(block) if address == extent.address && size >= extent.size => {
                format!("&{}", block.name)
            }
            _ => format!("&{}", self.replay.place_name(address, size.max(1))),
        }
    }

    pub(crate) fn type_name(&self, value: &Value) -> String {
        if let Shape::Pointer(index) = value.layout.shape
            && let Leaf::Typed(ty) = self.types.leaf(index)
        {
            return ty.to_string();
        }
        value.as_shown().layout.to_string()
    }
}
