//! Computes the values that follow from constants alone.

use std::cell::Cell;

use smallvec::{SmallVec, smallvec};
use spvasm_grammar::Op;

use crate::arithmetic::{Modes, Operation, Operator, ScalarType, Shape};
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;

/// How many instructions may stand between a value and its constants. Every operand that is asked
/// about is followed this far, so it sets the cost of the rules, and it bounds the recursion.
const DEEPEST: u8 = 5;
/// How many instructions one question may look at.
const MOST_VISITS: u16 = 96;
/// The components of the largest value that is computed: a vector of 16, or a matrix of 4 by 4.
pub(super) const MOST_COMPONENTS: usize = 16;

/// The bits of each scalar of a value, where they are known.
pub type Components = SmallVec<[Option<u64>; 4]>;

type Loaded<'l> = &'l dyn Fn(&Inst) -> Option<Id>;

/// Follows values back to constants that specialization cannot change.
pub struct Folder<'a, 'l> {
    pub(super) module: Module<'a>,
    loaded: Option<Loaded<'l>>,
    visits_left: Cell<u16>,
}

impl<'a, 'l> Folder<'a, 'l> {
    /// A folder to which no load is known.
    pub fn new(module: Module<'a>) -> Folder<'a, 'static> {
        Folder { module, loaded: None, visits_left: Cell::new(0) }
    }

    /// A folder that asks `loaded` which constant an `OpLoad` gives.
    pub fn with_loads(module: Module<'a>, loaded: Loaded<'l>) -> Self {
        Folder { module, loaded: Some(loaded), visits_left: Cell::new(0) }
    }

    pub(super) fn follows_loads(&self) -> bool {
        self.loaded.is_some()
    }

    /// The components of an operand that is a scalar, a vector or a matrix, if any is known.
    pub fn components(&self, operand: Arg<'_>) -> Option<Components> {
        self.visits_left.set(MOST_VISITS);
        self.fold(operand.id()?, DEEPEST)
    }

    /// The bits of a scalar operand.
    pub fn bits(&self, operand: Arg<'_>) -> Option<u64> {
        match self.components(operand)?[..] {
            [only] => only,
            _ => None,
        }
    }

    /// The value of an integer operand, read as signed, as an index is.
    pub fn signed(&self, operand: Arg<'_>) -> Option<i64> {
        let bits = self.bits(operand)?;
        let ty = self.module.type_of(operand.id()?)?;
        if ty.is_int() { Some(ScalarType::of(ty)?.sign_extend(bits)) } else { None }
    }

    pub(super) fn shape_at(&self, operand: Arg<'_>) -> Option<Shape> {
        Shape::of(self.module.type_of(operand.id()?)?).filter(is_small)
    }

    pub(super) fn result_shape(&self, inst: &Inst) -> Option<Shape> {
        Shape::of(self.module.result_type(inst)?).filter(is_small)
    }

    fn fold(&self, id: Id, depth: u8) -> Option<Components> {
        self.visits_left.set(self.visits_left.get().checked_sub(1)?);
        let def = self.module.def(id)?;
        let components = match def.op() {
            Op::Constant | Op::ConstantTrue | Op::ConstantFalse => {
                smallvec![self.module.constant(id)?.bits()]
            }
            Op::ConstantNull => smallvec![Some(0); self.result_shape(def)?.components()],
            Op::ConstantComposite | Op::CompositeConstruct => self.construct(def, depth)?,
            Op::ConstantCompositeReplicateEXT | Op::CompositeConstructReplicateEXT => {
                let part = self.fold(def.arg(0)?.id()?, depth)?;
                part.into_iter().cycle().take(self.result_shape(def)?.components()).collect()
            }
            Op::Load => self.fold(self.loaded?(def)?, depth)?,
            _ => self.compute(def, depth.checked_sub(1)?)?,
        };
        if components.iter().any(Option::is_some) { Some(components) } else { None }
    }

    /// An operand's components, each unknown if it is not folded.
    fn fold_or_unknown(&self, operand: Arg<'_>, depth: u8) -> Option<Components> {
        match self.fold(operand.id()?, depth) {
            Some(components) => Some(components),
            None => Some(smallvec![None; self.shape_at(operand)?.components()]),
        }
    }

    fn construct(&self, def: &Inst, depth: u8) -> Option<Components> {
        let count = self.result_shape(def)?.components();
        let mut components = Components::new();
        let mut previous = (None, Components::new());
        for part in def.args_from(0).take(count) {
            // Most such vectors repeat one scalar.
            if part.id() != previous.0 {
                previous = (part.id(), self.fold_or_unknown(part, depth)?);
            }
            components.extend_from_slice(&previous.1);
        }
        if components.len() == count { Some(components) } else { None }
    }

    fn compute(&self, def: &'a Inst, depth: u8) -> Option<Components> {
        match def.op() {
            Op::CopyObject => self.fold(def.arg(0)?.id()?, depth),
            Op::CompositeExtract => self.extract(def, depth),
            Op::VectorShuffle => {
                let [first, second] = def.args()?;
                let mut both = self.fold_or_unknown(first, depth)?;
                both.extend(self.fold_or_unknown(second, depth)?);
                let chosen = |index: Arg<'_>| *both.get(index.word()? as usize)?;
                Some(second.following().map(chosen).collect())
            }
            Op::Select => {
                let [condition, if_true, if_false] = def.args()?;
                let condition = self.fold(condition.id()?, depth)?;
                let is_unanimous = condition.iter().all(|&other| other == condition[0]);
                let chosen = if condition[0]? != 0 { if_true } else { if_false };
                if is_unanimous { self.fold(chosen.id()?, depth) } else { None }
            }
            Op::Phi | Op::FunctionCall | Op::FunctionParameter | Op::Variable => None,
            _ => self.arithmetic(def, depth),
        }
    }

    /// Goes through the structs and arrays of a constant, and then picks from a vector or a matrix.
    fn extract(&self, def: &'a Inst, depth: u8) -> Option<Components> {
        let mut composite = def.arg(0)?;
        let mut indexes = composite.following().map(|index| index.word()).peekable();
        while let Some(inner) = self.module.def_of(composite)
            && inner.op() == Op::ConstantComposite
            && let Some(index) = indexes.next()
        {
            composite = inner.arg(index? as usize)?;
        }
        let mut components = self.fold(composite.id()?, depth)?;
        let shape = self.shape_at(composite)?;
        let mut step = if shape.columns > 1 { shape.rows } else { 1 };
        for index in indexes {
            let start = index? as usize * step;
            components = components.get(start..start + step)?.into();
            step = 1;
        }
        Some(components)
    }

    fn arithmetic(&self, def: &'a Inst, depth: u8) -> Option<Components> {
        let mut operands: SmallVec<[SmallVec<[u64; 4]>; 3]> = SmallVec::new();
        for operand in def.args_from(0) {
            operands.push(self.fold(operand.id()?, depth)?.into_iter().collect::<Option<_>>()?);
        }
        let operation = self.operation(def)?;
        let operands: SmallVec<[&[u64]; 3]> = operands.iter().map(|it| it.as_slice()).collect();
        let mut result = vec![0; operation.result_components()];
        let undefined = operation.apply(&operands, &mut result);
        if undefined.is_none() { Some(result.into_iter().map(Some).collect()) } else { None }
    }

    /// The operation of an instruction with one result that takes values alone.
    pub(super) fn operation(&self, inst: &Inst) -> Option<Operation> {
        let shapes = inst.args_from(0).map(|operand| self.shape_at(operand));
        let shapes: Vec<Shape> = shapes.collect::<Option<_>>()?;
        let modes = Modes::of(self.module, inst, None);
        Operation::new(
            Operator::of(self.module, inst)?,
            &[self.result_shape(inst)?],
            &shapes,
            modes,
        )
    }
}

fn is_small(shape: &Shape) -> bool {
    shape.components() <= MOST_COMPONENTS
}
