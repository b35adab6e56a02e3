//! How an instruction carries undefined scalars from its operands to its result.

use spvasm_grammar::Op;

use super::masks::{Mask, extract, full, insert};
use super::places::Part;
use super::span::{Sizes, Span};
use crate::arithmetic::Operator;
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;

/// An instruction, with what is known of its operands.
pub(super) struct Carrier<'a, 's> {
    pub module: Module<'a>,
    pub sizes: &'s mut Sizes,
    pub inst: &'a Inst,
    /// The scalars of an id that are undefined on every path.
    pub undefined: &'s dyn Fn(Id) -> Mask,
}

fn exactly(span: Span) -> Part {
    Part { span, is_exact: true }
}

impl Carrier<'_, '_> {
    /// The scalars of the result that are certainly undefined.
    pub fn result(&mut self) -> Option<Mask> {
        let module = self.module;
        let inst = self.inst;
        let total = self.sizes.scalars(module.result_type(inst)?);
        let mask = match inst.op() {
            Op::CopyObject | Op::CopyLogical => self.at(inst.arg(0)?),
            Op::CompositeExtract => {
                let composite = inst.arg(0)?;
                let span = self.sizes.selected(module, composite)?;
                let whole_total = self.sizes.scalars_at(module, composite)?;
                extract(self.at(composite), whole_total, exactly(span))
            }
            Op::CompositeInsert => {
                let [object, composite] = inst.args()?;
                let span = self.sizes.selected(module, composite)?;
                insert(self.at(composite), total, exactly(span), self.at(object))
            }
            Op::CompositeConstruct => {
                let mut mask = 0;
                for (id, span) in self.sizes.constituents(module, inst) {
                    mask = insert(mask, total, exactly(span), (self.undefined)(id));
                }
                mask
            }
            Op::VectorShuffle => self.shuffle(total)?,
            Op::VectorExtractDynamic => self.if_wholly(inst.arg(0)?)?,
            Op::Select => {
                let [condition, one, other] = inst.args()?;
                self.spread(condition, total)? | (self.at(one) & self.at(other))
            }
            _ if self.may_ignore_an_operand() => {
                let [one, other] = inst.args()?;
                self.at(one) & self.at(other)
            }
            _ if Operator::of(module, inst)?.is_arithmetic() => {
                let mut mask = 0;
                for operand in inst.args_from(0) {
                    mask |= self.spread(operand, total).unwrap_or(0);
                }
                mask
            }
            _ => 0,
        };
        Some(mask & full(total))
    }

    fn at(&self, operand: Arg<'_>) -> Mask {
        operand.id().map_or(0, self.undefined)
    }

    /// Everything if all of an operand is undefined, and otherwise nothing.
    fn if_wholly(&mut self, operand: Arg<'_>) -> Option<Mask> {
        let all = full(self.sizes.scalars_at(self.module, operand)?);
        Some(if self.at(operand) & all == all { Mask::MAX } else { 0 })
    }

    /// The scalars of a computed result that one operand spoils.
    fn spread(&mut self, operand: Arg<'_>, total: u32) -> Option<Mask> {
        let mask = self.at(operand);
        let ty = self.module.type_of(operand.id()?)?;
        if total == 1 && mask != 0 {
            return Some(Mask::MAX);
        }
        if ty.lanes() == Some(total) { Some(mask) } else { self.if_wholly(operand) }
    }

    fn shuffle(&mut self, total: u32) -> Option<Mask> {
        let mut mask = 0;
        for (source, index) in self.sizes.shuffled(self.module, self.inst)?.into_iter().zip(0..) {
            let Some((vector, component)) = source else { continue };
            let bit = (self.undefined)(vector).checked_shr(component).unwrap_or(0) & 1;
            mask = insert(mask, total, exactly(Span::one(index)), bit);
        }
        Some(mask)
    }

    /// Whether one of its first two operands can hide the other, as a mask of zeros does.
    fn may_ignore_an_operand(&self) -> bool {
        match self.inst.op() {
            Op::BitwiseAnd | Op::LogicalAnd | Op::LogicalOr | Op::BitFieldInsert => true,
            _ => matches!(self.inst.name(), "FMix" | "mix" | "select" | "bitselect" | "shuffle2"),
        }
    }
}
