//! Adds resources to the job, and makes the buffers that their addresses point to.

use std::collections::VecDeque;

use spvasm_job::{Address, Kind, Resource};

use super::state::{Block, Plan, Settings};
use crate::data::encode::{Encoded, Pointee};
use crate::data::layout::Shape;
use crate::limits::MAX_RESOURCES;
use crate::problem::{Problem, Result, Span};
use crate::reflect::layouts::words;
use crate::syntax::statement::{Place, Value, ValueKind};

/// What holds an address.
#[derive(Clone, Copy)]
pub enum Holder {
    Resource(usize),
    Push(usize),
}

/// An address that has no buffer yet.
struct Pointer {
    holder: Holder,
    offset: usize,
    pointee: Pointee,
    /// The flag that gave it.
    flag: Option<String>,
}

/// The addresses that have no buffer yet.
#[derive(Default)]
pub struct Pending {
    pointers: VecDeque<Pointer>,
}

impl Pending {
    pub fn add(&mut self, holder: Holder, pointers: Vec<(usize, Pointee)>, flag: Option<&str>) {
        for (offset, pointee) in pointers {
            self.pointers.push_back(Pointer {
                holder,
                offset,
                pointee,
                flag: flag.map(Into::into),
            });
        }
    }
}

impl Plan {
    /// Adds a resource, and gives its index.
    pub(super) fn add(
        &mut self,
        mut block: Block,
        kind: Kind,
        encoded: Option<Encoded>,
        span: &Span,
        flag: Option<&str>,
        pending: &mut Pending,
    ) -> Result<usize> {
        let index = self.blocks.len();
        if index >= MAX_RESOURCES || pending.pointers.len() > MAX_RESOURCES {
            pending.pointers.clear();
            let message = format!("a run can have {MAX_RESOURCES} buffers and images");
            return Err(Problem::at(span, message));
        }
        let mut bytes = Vec::new();
        if let Some(encoded) = encoded {
            self.room = self.room.saturating_sub(encoded.layout.size.max(encoded.bytes.len()));
            self.notes.extend(encoded.notes);
            pending.add(Holder::Resource(index), encoded.pointers, flag);
            bytes = encoded.bytes;
            block.layout = Some(encoded.layout);
        }
        let name = block.name.clone();
        let resource = Resource { name, slot: block.slot, kind, bytes, addresses: Vec::new() };
        self.job.resources.push(resource);
        self.blocks.push(block);
        Ok(index)
    }

    pub(super) fn follow_pointers(&mut self, mut pending: Pending, settings: Settings) {
        while let Some(Pointer { holder, offset, pointee, flag }) = pending.pointers.pop_front() {
            let flag = flag.as_deref();
            let target = match pointee {
                Pointee::Bound(place) => self.addressed(&place),
                Pointee::New(value, ty) => {
                    let block =
                        Block { name: self.holder(holder).path_to(offset), ..Block::default() };
                    self.encode_pointee(&value, ty, settings).and_then(|encoded| {
                        self.add(
                            block,
                            Kind::Storage,
                            Some(encoded),
                            &value.span,
                            flag,
                            &mut pending,
                        )
                    })
                }
            };
            if let Some(of) = self.keep(target, flag) {
                self.holder(holder).addresses.push(Address { offset, of });
            }
        }
        for (resource, block) in self.job.resources.iter_mut().zip(&self.blocks) {
            resource.addresses = block.addresses.clone();
        }
    }

    fn holder(&mut self, holder: Holder) -> &mut Block {
        match holder {
            Holder::Resource(index) => &mut self.blocks[index],
            Holder::Push(index) => &mut self.pushes[index],
        }
    }

    /// The buffer that `&PLACE` points to.
    pub(super) fn addressed(&self, place: &Place) -> Result<usize> {
        if let Some(selection) = self.select(place)?
            && selection.offset == 0
            && matches!(self.job.resources[selection.resource].kind, Kind::Storage | Kind::Uniform)
        {
            return Ok(selection.resource);
        }
        Err(Problem::at(&place.span, "only the start of a buffer that has a value has an address"))
    }

    fn encode_pointee(
        &self,
        value: &Value,
        ty: Option<usize>,
        settings: Settings,
    ) -> Result<Encoded> {
        let untyped = words();
        let mut layout = ty.map_or(&untyped, |index| &self.interface.pointees[index]);
        // A pointer that has an `ArrayStride` may point to one element or to many.
        let is_single = matches!(value.kind, ValueKind::Record(_) | ValueKind::Atom(_));
        if is_single
            && let Shape::List(list) = &layout.shape
            && list.len.is_none()
        {
            layout = &list.element;
        }
        self.encoder(settings).buffer(value, layout)
    }
}
