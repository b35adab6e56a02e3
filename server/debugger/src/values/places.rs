//! Memory that can be watched.

use std::ops::Range;

use spvasm_script::Port;
use spvasm_script::data::{Layout, ListKind, Scalar, Shape};
use spvasm_simulator::stepping::{Home, Invocation, Watch};

use super::value::{Store, Value};
use crate::debuggee::{Debuggee, Result};

/// A list with more elements than this is watched together with what lies between them.
const MOST_RANGES: usize = 1 << 14;

/// Some memory, with the name that the user gave it.
#[derive(Clone)]
pub struct Place {
    /// Its path, and whose it is unless it is everyone's.
    pub name: String,
    pub(crate) value: Value,
    pub(crate) invocation: Invocation,
    dispatch: usize,
}

/// The bytes of a value. Those between the rows of a region, or between the components of a
/// row-major matrix's column, belong to others.
fn ranges(layout: &Layout, start: u64) -> Vec<Range<u64>> {
    if let Shape::List(list) = &layout.shape
        && let Some(len @ ..=MOST_RANGES) = list.len
        && list.kind != ListKind::Matrix
        && list.stride > list.element.size
    {
        let starts = (0..len).map(|index| start + (index * list.stride) as u64);
        return starts.map(|start| start..start + list.element.size as u64).collect();
    }
    let whole = start..start.saturating_add(layout.size as u64);
    vec![whole]
}

impl Place {
    pub(crate) fn watch(&self, reads: bool, writes: bool) -> Watch {
        let ranges = ranges(&self.value.layout, self.value.offset as u64);
        Watch { ranges, invocation: self.invocation, dispatch: self.dispatch, reads, writes }
    }
}

impl Debuggee<'_> {
    /// The memory that a value is in. For a pointer that is a result, it is the memory that it
    /// points to.
    pub(crate) fn place(&self, invocation: Invocation, path: &str, value: &Value) -> Result<Place> {
        if !matches!(value.store, Store::Memory(_)) {
            let Some(pointee) = self.pointee(invocation, value) else {
                return Err(format!("`{path}` is not in memory; only its instruction writes it"));
            };
            let path = self.replay.place_name(pointee.offset as u64, pointee.layout.size as u64);
            return self.place(invocation, &path, &pointee);
        }
        let value = value.clone();
        let extent = self.replay.extent_at(value.offset as u64);
        let owner = self.name_of(invocation);
        let name = match extent.map(|extent| extent.home) {
            Some(Home::Invocation) => format!("{path} of {owner}"),
            Some(Home::Workgroup) => format!("{path} in the workgroup of {owner}"),
            Some(Home::Dispatch) | None => path.to_owned(),
        };
        Ok(Place { name, value, invocation, dispatch: self.replay.dispatch() })
    }

    /// The memory at an address, with the type of the scalar there if it is one.
    pub(crate) fn place_of_bytes(
        &self,
        owner: Invocation,
        address: u64,
        size: u64,
    ) -> Result<Place> {
        let bytes = || Layout::packed(ListKind::Array, Scalar::Uint(1).into(), Some(size as usize));
        let scalar = self.scalar_at(address).filter(|scalar| scalar.size as u64 == size);
        let value = Value::in_memory(scalar.unwrap_or_else(bytes), owner, address);
        self.place(owner, &self.replay.place_name(address, size), &value)
    }

    /// Whether a place is in the resource that takes a fragment or a vertex shader's outputs.
    pub(crate) fn is_stage_output(&self, place: &Place) -> bool {
        let resource = self.replay.extent_at(place.value.offset as u64).and_then(|it| it.resource);
        let port = resource.and_then(|resource| self.plan().blocks.get(resource)?.port);
        matches!(port, Some(Port::Output(_) | Port::BuiltIn(_)))
    }
}
