//! Follows pointers.

use std::sync::Arc;

use spvasm_script::data::{Layout, Shape};
use spvasm_semantics::Ty;
use spvasm_semantics::layout as placed;
use spvasm_simulator::stepping::{Extent, Invocation, part_at};

use super::value::Value;
use crate::debuggee::Debuggee;
use crate::types::{Leaf, Unit};

/// The layout of the outermost part of a variable that starts at an address and passes a test.
fn part_starting_at(
    extent: &Extent,
    address: u64,
    is_wanted: impl Fn(&placed::Layout) -> bool,
) -> Option<&Arc<placed::Layout>> {
    let mut layout = extent.layout.as_ref()?;
    let mut offset = address.checked_sub(extent.address)?;
    if extent.is_repeated {
        offset = offset.checked_rem(layout.size)?;
    }
    while offset != 0 || !is_wanted(layout) {
        let (start, part) = layout.part(part_at(layout, offset)?.index)?;
        offset -= start;
        layout = part;
    }
    Some(layout)
}

impl<'a> Debuggee<'a> {
    /// The address in a pointer, unless that is undefined.
    fn address_in(&self, pointer: &Value) -> Option<u64> {
        let sample = pointer.sample(&self.replay)?;
        if sample.undefined.is_some() { None } else { Some(sample.bits) }
    }

    /// What a value points to, if it is a pointer that leads into some memory.
    pub(crate) fn pointee(&self, invocation: Invocation, pointer: &Value) -> Option<Value> {
        let Shape::Pointer(index) = pointer.layout.shape else { return None };
        let address = self.address_in(pointer)?;
        let extent = self.replay.extent_at(address)?;
        let layout = match self.types.leaf(index) {
            Leaf::Resource => return self.resource(invocation, extent.resource?),
            Leaf::Address(layout) => layout.clone(),
            Leaf::Typed(ty) => {
                let pointee = ty.pointee()?;
                if pointee.without_arrays()?.image().is_some() && extent.resource.is_some() {
                    return self.resource(invocation, extent.resource?);
                }
                self.layout_at(&extent, pointee, address)?
            }
        };
        let room = (extent.address + extent.size).saturating_sub(address);
        Some(Value::in_memory(layout.fitted(room as usize), invocation, address))
    }

    /// The resource whose address a value holds, as a pointer, a `u64` or two `u32`s can.
    pub(crate) fn resource_behind(&self, invocation: Invocation, value: &Value) -> Option<Value> {
        let address = match &value.samples(&self.replay).ok()?[..] {
            [whole] => whole.bits,
            [low, high] => high.bits << 32 | low.bits,
            _ => return None,
        };
        self.resource(invocation, self.resources.iter().position(|&start| start == address)?)
    }

    /// The scalar of a variable that starts at an address.
    pub(crate) fn scalar_at(&self, address: u64) -> Option<Layout> {
        let extent = self.replay.extent_at(address)?;
        self.types.convert(part_starting_at(&extent, address, |part| part.depth == 0)?, Unit::Bytes)
    }

    /// The layout of a matrix depends on the member that holds it, so the variable's own is
    /// preferred.
    fn layout_at(&self, extent: &Extent, ty: Ty<'a>, address: u64) -> Option<Layout> {
        match part_starting_at(extent, address, |part| part.ty == ty.id()) {
            Some(part) => self.types.convert(part, Unit::Bytes),
            None => self.types.layout(ty, Unit::Bytes),
        }
    }

    /// The elements from a kernel's pointer on, which an index counts as it does in C.
    pub(crate) fn elements_at(&self, invocation: Invocation, pointer: &Value) -> Option<Value> {
        let Shape::Pointer(index) = pointer.layout.shape else { return None };
        let Leaf::Typed(ty) = self.types.leaf(index) else { return None };
        let address = self.address_in(pointer)?;
        let extent = self.replay.extent_at(address)?;
        let element = extent.layout.as_ref()?;
        if !extent.is_repeated || element.ty != ty.pointee()?.id() {
            return None;
        }
        let layout = self.repeated(&extent, self.types.convert(element, Unit::Bytes)?, address);
        Some(Value::in_memory(layout, invocation, address))
    }
}
