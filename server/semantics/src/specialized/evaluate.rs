//! Evaluates each constant once, on demand.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, Op};

use super::values::{Composite, Composites, Value};
use crate::arithmetic::{Scalar, ScalarType};
use crate::entry::EntryPoint;
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

/// A longer chain of constants that are not evaluated yet has no value. This also ends cycles,
/// which are invalid.
const LONGEST_CHAIN: usize = 256;

/// The most parts, at any depth, of a constant that [`Specialized::bits`] lists.
const MOST_PARTS: usize = 1 << 22;

/// Evaluates constants, with some `SpecId`s given other bits than their defaults.
pub struct Specialized<'a> {
    pub(super) module: Module<'a>,
    pub(super) entry: Option<EntryPoint<'a>>,
    given: FxHashMap<u32, u64>,
    known: FxHashMap<Id, Value>,
    pub(super) composites: Composites,
    depth: usize,
}

impl<'a> Specialized<'a> {
    /// `given` holds the bits for each `SpecId`.
    pub fn new(module: Module<'a>, given: impl IntoIterator<Item = (u32, u64)>) -> Specialized<'a> {
        Specialized {
            module,
            entry: None,
            given: given.into_iter().collect(),
            known: FxHashMap::default(),
            composites: Composites::default(),
            depth: 0,
        }
    }

    /// The same, under the rounding and denormal modes of an entry point.
    pub fn for_entry(self, entry: EntryPoint<'a>) -> Specialized<'a> {
        Specialized { entry: Some(entry), ..Specialized::new(self.module, self.given) }
    }

    /// The bits of a scalar, zero-extended, or 0 or 1 for a Boolean. An undefined result has none.
    pub fn value(&mut self, id: Id) -> Option<u64> {
        self.component(id, [])
    }

    /// A scalar with its type.
    pub fn scalar(&mut self, id: Id) -> Option<Scalar> {
        let ty = ScalarType::of(self.module.type_of(id)?)?;
        Some(Scalar::new(ty, self.value(id)?))
    }

    /// The value of a scalar inside a composite constant.
    pub fn component(&mut self, id: Id, indexes: impl IntoIterator<Item = u32>) -> Option<u64> {
        let mut ty = self.module.type_of(id)?;
        let mut value = self.evaluate(id);
        for index in indexes {
            ty = ty.child(index.into())?;
            value = self.composites.part(value, index as usize);
        }
        if ty.is_scalar() { value.bits() } else { None }
    }

    /// Every scalar of a constant in order, each `None` if it is undefined. A matrix goes by
    /// columns, and a null pointer is one zero. A constant with millions of parts is refused.
    pub fn bits(&mut self, id: Id) -> Option<Vec<Option<u64>>> {
        let mut scalars = Vec::new();
        let mut pending = vec![(self.module.type_of(id)?, self.evaluate(id))];
        let mut room = MOST_PARTS;
        while let Some((ty, value)) = pending.pop() {
            if !ty.is_struct() && !ty.has_element() {
                scalars.push(value.bits());
                continue;
            }
            let count = self.count(ty)?;
            room = room.checked_sub(count)?;
            for index in (0..count).rev() {
                pending.push((ty.child(index as u64)?, self.composites.part(value, index)));
            }
        }
        Some(scalars)
    }

    /// The number of a composite type's components, columns, elements or members.
    pub fn count(&mut self, ty: Ty<'_>) -> Option<usize> {
        let count = match ty.op() {
            Op::TypeArray | Op::TypeVectorIdEXT => self.value(ty.inst.arg(1)?.id()?),
            _ => ty.count(),
        };
        count?.try_into().ok()
    }

    fn evaluate(&mut self, id: Id) -> Value {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        if self.depth >= LONGEST_CHAIN {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = self.compute(id).unwrap_or(Value::Unknown);
        self.depth -= 1;
        self.known.insert(id, value);
        value
    }

    pub(super) fn evaluate_arg(&mut self, arg: Arg<'_>) -> Value {
        arg.id().map_or(Value::Unknown, |id| self.evaluate(id))
    }

    fn compute(&mut self, id: Id) -> Option<Value> {
        let def = self.module.def(id)?;
        let composite = match def.op() {
            Op::ConstantNull => return Some(Value::Null),
            Op::SpecConstantOp => return self.operation(def),
            Op::ConstantComposite | Op::SpecConstantComposite => self.constituents(def),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                Composite::Replicated(self.evaluate_arg(def.arg(0)?))
            }
            _ => return self.stated(id).map(Value::Scalar),
        };
        Some(self.composites.add(composite))
    }

    fn constituents(&mut self, def: &Inst) -> Composite {
        let parts: Vec<Value> = def.args_from(0).map(|arg| self.evaluate_arg(arg)).collect();
        match parts[..] {
            [only] if self.module.result_type(def).is_some_and(Ty::is_cooperative_matrix) => {
                Composite::Replicated(only)
            }
            _ => Composite::List(parts),
        }
    }

    /// The bits that a scalar is given, or else those of its literal.
    fn stated(&self, id: Id) -> Option<u64> {
        let default = self.module.default_value(id)?;
        let spec_id = self.module.decoration(id, Decoration::SpecId).and_then(|it| it.word());
        let Some(&given) = spec_id.and_then(|spec_id| self.given.get(&spec_id)) else {
            return default.bits();
        };
        Scalar::new(default.ty()?, given).bits()
    }
}
