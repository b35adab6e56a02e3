//! A type, and where its scalars are kept.

use std::rc::Rc;

use spvasm_script::data::{Layout, ListKind, Scalar, Shape};
use spvasm_script::{Step, descend};
use spvasm_simulator::stepping::{Invocation, Replay, Sample};

use crate::debuggee::Result;
use crate::types::single;

/// The most scalars that are copied out of a value.
const MOST_SCALARS: usize = 1 << 16;

/// Where the scalars of a value are kept.
#[derive(Clone)]
pub enum Store {
    /// The offset is a register's number.
    Registers(Invocation),
    /// The offset is an address, as this invocation sees it.
    Memory(Invocation),
    /// The offset is an index into these.
    Computed(Rc<[Sample]>),
}

/// Its scalars are read only when they are shown, so a large one costs nothing.
#[derive(Clone)]
pub struct Value {
    pub layout: Layout,
    pub store: Store,
    pub offset: usize,
}

impl Value {
    pub fn in_memory(layout: Layout, invocation: Invocation, address: u64) -> Value {
        Value { layout, store: Store::Memory(invocation), offset: address as usize }
    }

    pub fn computed(layout: Layout, samples: Vec<Sample>) -> Value {
        Value { layout, store: Store::Computed(samples.into()), offset: 0 }
    }

    pub fn of_bits(layout: Layout, bits: impl IntoIterator<Item = u64>) -> Value {
        let samples = bits.into_iter().map(|bits| Sample { bits, undefined: None });
        Value::computed(layout, samples.collect())
    }

    pub fn scalar(scalar: Scalar, bits: u64) -> Value {
        Value::of_bits(single(Shape::Scalar(scalar)), [bits])
    }

    pub fn boolean(value: bool) -> Value {
        Value::scalar(Scalar::Bool, value.into())
    }

    pub fn vector(scalar: Scalar, samples: Vec<Sample>) -> Value {
        let component = single(Shape::Scalar(scalar));
        Value::computed(Layout::packed(ListKind::Vector, component, Some(samples.len())), samples)
    }

    pub fn part(&self, layout: &Layout, offset: usize) -> Value {
        let offset = self.offset.saturating_add(offset);
        Value { layout: layout.clone(), store: self.store.clone(), offset }
    }

    /// The part that a step of a `;!` path leads to.
    pub fn descend(&self, step: &Step) -> Result<Value> {
        let (layout, offset) = descend(&self.layout, step, &(0..0)).map_err(|it| it.message)?;
        Ok(self.part(&layout, offset))
    }

    /// What is left when structs of one member are taken off.
    pub fn unwrapped(&self) -> Value {
        let (layout, offset) = self.layout.unwrapped();
        self.part(layout, offset)
    }

    /// It as reports show it: a struct whose one member is an array is that array.
    pub fn as_shown(&self) -> Value {
        let inner = self.unwrapped();
        match &inner.layout.shape {
            Shape::List(list) if list.kind == ListKind::Array => inner,
            _ => self.clone(),
        }
    }

    /// Its first scalar, unless its memory does not exist now.
    pub fn sample(&self, replay: &Replay) -> Option<Sample> {
        match &self.store {
            Store::Registers(invocation) => replay.register(*invocation, self.offset as u32),
            Store::Memory(invocation) => {
                replay.read(*invocation, self.offset as u64, self.layout.size.min(8))
            }
            Store::Computed(samples) => samples.get(self.offset).cloned(),
        }
    }

    /// Its scalars, pointers and handles, in the order of declaration.
    pub fn leaves(&self) -> Result<Vec<Value>> {
        if self.layout.scalars > MOST_SCALARS {
            return Err(format!("{} has more than {MOST_SCALARS} scalars", self.layout));
        }
        let mut leaves = Vec::new();
        self.add_leaves(&mut leaves);
        Ok(leaves)
    }

    fn add_leaves(&self, leaves: &mut Vec<Value>) {
        match &self.layout.shape {
            _ if self.layout.scalars == 0 => {}
            Shape::Scalar(_) | Shape::Pointer(_) => leaves.push(self.clone()),
            Shape::List(list) => {
                for index in 0..list.len.unwrap_or(0) {
                    self.part(&list.element, index * list.stride).add_leaves(leaves);
                }
            }
            Shape::Struct(_, members) => {
                for member in members.iter() {
                    self.part(&member.layout, member.offset).add_leaves(leaves);
                }
            }
        }
    }

    /// A copy of its scalars.
    pub fn samples(&self, replay: &Replay) -> Result<Vec<Sample>> {
        let samples: Option<_> = self.leaves()?.iter().map(|leaf| leaf.sample(replay)).collect();
        samples.ok_or_else(|| "its memory does not exist now".into())
    }
}
