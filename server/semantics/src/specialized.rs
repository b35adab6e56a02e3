//! The values of integer and Boolean constants once specialization constants are given.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, Op};

use crate::{Id, Inst, Module, Scalar};

/// A chain of operations that is longer than this has no value here. It also ends cycles, which are invalid.
const LONGEST_CHAIN: usize = 256;

/// Evaluates constants, with some `SpecId`s given other bits than their defaults.
pub struct Specialized<'a> {
    module: Module<'a>,
    given: FxHashMap<u32, u64>,
    known: FxHashMap<Id, Option<u64>>,
    depth: usize,
}

impl<'a> Specialized<'a> {
    /// `given` holds the bits for each `SpecId`.
    pub fn new(module: Module<'a>, given: impl IntoIterator<Item = (u32, u64)>) -> Specialized<'a> {
        Specialized {
            module,
            given: given.into_iter().collect(),
            known: FxHashMap::default(),
            depth: 0,
        }
    }

    /// The bits of a scalar integer, zero-extended, or 0 or 1 for a Boolean. Operations on whole vectors have none.
    pub fn value(&mut self, id: Id) -> Option<u64> {
        if let Some(&known) = self.known.get(&id).or((self.depth >= LONGEST_CHAIN).then_some(&None))
        {
            return known;
        }
        self.depth += 1;
        let value = self.compute(id).map(|bits| bits & u64::MAX >> (64 - self.width(id)));
        self.depth -= 1;
        self.known.insert(id, value);
        value
    }

    /// The value of a scalar inside a composite constant.
    pub fn component(&mut self, id: Id, indexes: impl IntoIterator<Item = u32>) -> Option<u64> {
        let part = indexes.into_iter().try_fold(id, |id, index| {
            let def = self.module.def(id).filter(|def| {
                matches!(def.op(), Op::ConstantComposite | Op::SpecConstantComposite)
            })?;
            def.arg(index as usize)?.id()
        });
        self.value(part?)
    }

    fn width(&self, id: Id) -> u32 {
        self.module.type_of(id).and_then(|ty| ty.width()).unwrap_or(1).clamp(1, 64)
    }

    fn compute(&mut self, id: Id) -> Option<u64> {
        let def = self
            .module
            .def(id)
            .filter(|def| self.module.result_type(def).is_some_and(|ty| ty.is_scalar()))?;
        if def.op() == Op::SpecConstantOp {
            return self.operation(def);
        }
        let given = self
            .module
            .decoration(id, Decoration::SpecId)
            .and_then(|it| self.given.get(&it.word()?));
        given.copied().or_else(|| match self.module.default_value(id)? {
            Scalar::Bool(value) => Some(value.into()),
            number => number.unsigned(),
        })
    }

    /// An argument, zero-extended and sign-extended.
    fn argument(&mut self, inst: &Inst, at: usize) -> Option<(u64, i64)> {
        let id = inst.arg(at)?.id()?;
        let bits = self.value(id)?;
        let spare = 64 - self.width(id);
        Some((bits, (bits << spare) as i64 >> spare))
    }

    fn operation(&mut self, inst: &Inst) -> Option<u64> {
        let op = inst.row()?.op();
        if op == Op::CompositeExtract {
            return self
                .component(inst.arg(0)?.id()?, inst.args_from(1).filter_map(|arg| arg.word()));
        }
        let (a, signed_a) = self.argument(inst, 0)?;
        match op {
            Op::UConvert => return Some(a),
            Op::SConvert => return Some(signed_a as u64),
            Op::SNegate => return Some(a.wrapping_neg()),
            Op::Not | Op::LogicalNot => return Some(!a),
            Op::Select => return Some(self.argument(inst, if a != 0 { 1 } else { 2 })?.0),
            _ => {}
        }
        let (b, signed_b) = self.argument(inst, 1)?;
        Some(match op {
            Op::IAdd => a.wrapping_add(b),
            Op::ISub => a.wrapping_sub(b),
            Op::IMul => a.wrapping_mul(b),
            Op::UDiv => a.checked_div(b)?,
            Op::UMod => a.checked_rem(b)?,
            Op::SDiv => signed_a.checked_div(signed_b)? as u64,
            Op::SRem => signed_a.checked_rem(signed_b)? as u64,
            Op::SMod => {
                signed_a.checked_rem(signed_b)?.wrapping_add(signed_b).checked_rem(signed_b)? as u64
            }
            Op::ShiftLeftLogical => a.checked_shl(b.try_into().ok()?)?,
            Op::ShiftRightLogical => a.checked_shr(b.try_into().ok()?)?,
            Op::ShiftRightArithmetic => signed_a.checked_shr(b.try_into().ok()?)? as u64,
            Op::BitwiseAnd | Op::LogicalAnd => a & b,
            Op::BitwiseOr | Op::LogicalOr => a | b,
            Op::BitwiseXor => a ^ b,
            Op::IEqual | Op::LogicalEqual => (a == b).into(),
            Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
            Op::ULessThan => (a < b).into(),
            Op::ULessThanEqual => (a <= b).into(),
            Op::UGreaterThan => (a > b).into(),
            Op::UGreaterThanEqual => (a >= b).into(),
            Op::SLessThan => (signed_a < signed_b).into(),
            Op::SLessThanEqual => (signed_a <= signed_b).into(),
            Op::SGreaterThan => (signed_a > signed_b).into(),
            Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
            _ => return None,
        })
    }
}

#[test]
fn operations_follow_the_given_values() {
    let text = "OpDecorate %n SpecId 7
        %int = OpTypeInt 32 1
        %bool = OpTypeBool
        %n = OpSpecConstant %int 4
        %three = OpConstant %int 3
        %less = OpSpecConstantOp %int ISub %three %n
        %negative = OpSpecConstantOp %bool SLessThan %less %three
        %rest = OpSpecConstantOp %int SMod %less %three
        %size = OpSpecConstantOp %int Select %negative %rest %n
        %cycle = OpSpecConstantOp %int IAdd %cycle %cycle";
    let document = crate::Document::new(text, crate::Settings::default());
    let module = document.modules().next().unwrap();
    let value = |name, given: Option<u64>| {
        Specialized::new(module, given.map(|it| (7, it))).value(module.id_named(name).unwrap())
    };
    assert_eq!((value("less", None), value("size", None)), (Some(0xffff_ffff), Some(2)));
    assert_eq!((value("size", Some(5)), value("size", Some(0))), (Some(1), Some(0)));
    assert_eq!(value("cycle", None), None);
}
