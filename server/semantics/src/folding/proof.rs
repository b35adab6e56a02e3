//! Proves an operation undefined, by giving [`arithmetic`](crate::arithmetic) its known operands.

use spvasm_grammar::Op;

use super::folder::{Components, Folder};
use crate::arithmetic::{Modes, Operation, Operator, Shape, Undefined, UndefinedKind};
use crate::inst::{Arg, Inst};

/// No operation takes more.
const MOST_OPERANDS: usize = 4;

type Decisive = [Option<Components>; MOST_OPERANDS];

/// That an instruction is undefined whenever it runs.
pub struct Proof<'a> {
    /// What is undefined, and why.
    pub undefined: Undefined,
    /// The operands that prove it, each with its value as text. The one to blame is the last.
    pub operands: Vec<(Arg<'a>, String)>,
    /// The component for which it holds, if the result is a vector.
    pub component: Option<usize>,
}

/// Which operands can leave an operation undefined.
#[derive(Clone, Copy)]
enum Deciding {
    /// All of them together.
    All,
    /// Likewise, where the operation has a domain, outside which its result is not finite.
    Domain,
    /// Those at these positions together, whatever the others are.
    These(&'static [usize]),
    /// Either of those at these positions, even if the other is zero.
    Either([usize; 2]),
    /// The first, even if the second is positive.
    Base,
}

/// `None` for an instruction that no operands leave undefined. It is quick to say so.
#[inline]
fn deciding(inst: &Inst, forbids_wrapping: bool) -> Option<Deciding> {
    use Deciding::*;
    let found = match inst.op() {
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod | Op::FRem | Op::FMod => These(&[1]),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => These(&[1]),
        Op::BitFieldInsert => Either([2, 3]),
        Op::BitFieldSExtract | Op::BitFieldUExtract => Either([1, 2]),
        Op::BitwiseFunctionINTEL => These(&[3]),
        Op::ConvertFToU | Op::ConvertFToS => All,
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => These(&[0, 1]),
        Op::IAdd | Op::ISub | Op::IMul | Op::SNegate if forbids_wrapping => All,
        Op::ExtInst => match inst.name() {
            "Sqrt" | "InverseSqrt" | "Log" | "Log2" | "Normalize" => Domain,
            "Asin" | "Acos" | "Acosh" | "Atanh" => Domain,
            "FClamp" | "NClamp" | "UClamp" | "SClamp" => These(&[1, 2]),
            "fclamp" | "u_clamp" | "s_clamp" => These(&[1, 2]),
            "SmoothStep" | "smoothstep" => These(&[0, 1]),
            "Pow" => Base,
            "Ldexp" => These(&[1]),
            "Frexp" | "FrexpStruct" => These(&[0]),
            "fmin_common" | "fmax_common" => Either([0, 1]),
            "Atan2" | "MatrixInverse" | "PackDouble2x32" | "fast_normalize" => All,
            "half_sin" | "half_cos" | "half_tan" | "FMin3AMD" | "FMax3AMD" | "FMid3AMD" => All,
            "SAbs" | "s_abs" if forbids_wrapping => All,
            _ => return None,
        },
        _ => return None,
    };
    Some(found)
}

impl Deciding {
    fn counts(self, position: usize) -> bool {
        match self {
            Deciding::All | Deciding::Domain => true,
            Deciding::These(positions) => positions.contains(&position),
            Deciding::Either(positions) => positions.contains(&position),
            Deciding::Base => position == 0,
        }
    }

    /// Whether the operands for which `is_known` holds are enough.
    fn suffices(self, count: usize, is_known: impl Fn(usize) -> bool) -> bool {
        let mut counting = (0..count).filter(|&position| self.counts(position));
        match self {
            Deciding::Either(_) => counting.any(is_known),
            _ => counting.all(is_known),
        }
    }

    /// Bits for an unknown operand, with which the operation is defined if it is with any.
    fn stand_in(self) -> u64 {
        // As a float, 1 is the least positive number.
        matches!(self, Deciding::Base).into()
    }
}

/// An operand with what is known of it.
struct Known<'a> {
    arg: Arg<'a>,
    shape: Shape,
    components: Components,
}

impl Known<'_> {
    /// A scalar stands for every component.
    fn component(&self, index: usize) -> Option<u64> {
        let index = if self.shape.components() == 1 { 0 } else { index };
        self.components.get(index).copied().flatten()
    }

    fn show(&self, component: Option<usize>) -> Option<String> {
        if let Some(index) = component {
            return Some(self.shape.scalar.show(self.component(index)?));
        }
        let shown = self.components.iter().map(|&bits| Some(self.shape.scalar.show(bits?)));
        match &shown.collect::<Option<Vec<String>>>()?[..] {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(format!("({})", several.join(", "))),
        }
    }
}

impl<'a> Folder<'a, '_> {
    /// Proves that an arithmetic instruction is undefined, if its operands' constants are enough.
    ///
    /// A folder that follows loads is for what others miss, so it skips plain constants.
    #[inline]
    pub fn proof(&self, inst: &'a Inst, forbids_wrapping: bool) -> Option<Proof<'a>> {
        self.prove(inst, deciding(inst, forbids_wrapping)?)
    }

    fn prove(&self, inst: &'a Inst, deciding: Deciding) -> Option<Proof<'a>> {
        let decisive = self.decisive_operands(inst, deciding)?;
        let (operation, operands) = self.operation_on_values(inst, deciding, decisive)?;
        let count = self.shape_of_first_result(inst)?.components();
        let is_by_component = operation.is_componentwise() && count > 1;
        let components: Vec<Option<usize>> =
            if is_by_component { (0..count).map(Some).collect() } else { vec![None] };
        for component in components {
            let Some(undefined) = undefined_for(&operation, &operands, deciding, component) else {
                continue;
            };
            let mut shown = Vec::new();
            for (position, operand) in operands.iter().enumerate() {
                if let Some(text) = operand.show(component) {
                    shown.push((deciding.counts(position), operand.arg, text));
                }
            }
            shown.sort_by_key(|&(counts, ..)| counts);
            let operands = shown.into_iter().map(|(_, arg, text)| (arg, text)).collect();
            return Some(Proof { undefined, operands, component });
        }
        None
    }

    /// By position, what is known of the operands that count, unless that is too little.
    fn decisive_operands(&self, inst: &Inst, deciding: Deciding) -> Option<Decisive> {
        let counting = inst.args_from(0).take(MOST_OPERANDS).enumerate();
        let counting = counting.filter(|&(position, _)| deciding.counts(position));

        if self.follows_loads() && counting.clone().all(|(_, arg)| self.is_plain(arg)) {
            return None;
        }
        let mut decisive = Decisive::default();
        for (position, arg) in counting {
            decisive[position] = self.components(arg);
            if decisive[position].is_none() && !matches!(deciding, Deciding::Either(_)) {
                return None;
            }
        }
        if decisive.iter().any(Option::is_some) { Some(decisive) } else { None }
    }

    /// Whether an operand is a constant, or a vector that is constructed from constants.
    fn is_plain(&self, operand: Arg<'_>) -> bool {
        let is_constant = |arg| self.module.def_of(arg).is_some_and(Inst::is_constant);
        match self.module.def_of(operand) {
            Some(def) if def.op() == Op::CompositeConstruct => def.args_from(0).all(is_constant),
            def => def.is_some_and(Inst::is_constant),
        }
    }

    fn shape_of_first_result(&self, inst: &Inst) -> Option<Shape> {
        let ty = self.module.result_type(inst)?;
        if ty.is_struct() { self.shape_at(inst.arg(0)?) } else { self.result_shape(inst) }
    }

    /// The operation and its operands, without an output pointer or a packing format.
    fn operation_on_values(
        &self,
        inst: &'a Inst,
        deciding: Deciding,
        mut decisive: Decisive,
    ) -> Option<(Operation, Vec<Known<'a>>)> {
        let mut operands = Vec::new();
        let mut results = vec![self.shape_of_first_result(inst)?];
        for (position, arg) in inst.args_from(0).filter(|arg| arg.id().is_some()).enumerate() {
            let ty = self.module.type_at(arg)?;
            if ty.is_pointer() {
                results.push(Shape::of(ty.pointee()?)?);
            } else {
                let components = match deciding.counts(position) {
                    true => decisive.get_mut(position)?.take(),
                    false => self.components(arg),
                };
                let components = components.unwrap_or_default();
                operands.push(Known { arg, shape: self.shape_at(arg)?, components });
            }
        }
        if let Some(second) = self.module.result_type(inst)?.member(1) {
            results.push(Shape::of(second)?);
        }
        let shapes: Vec<Shape> = operands.iter().map(|operand| operand.shape).collect();
        let mut modes = Modes::of(self.module, inst, None);
        // A stand-in could make a result that these forbid.
        modes.not_nan = false;
        modes.not_inf = false;
        let operator = Operator::of(self.module, inst)?;
        Some((Operation::new(operator, &results, &shapes, modes)?, operands))
    }
}

/// Why one component is undefined or, for `None`, the whole result.
fn undefined_for(
    operation: &Operation,
    operands: &[Known<'_>],
    deciding: Deciding,
    component: Option<usize>,
) -> Option<Undefined> {
    let indexes = |operand: &Known<'_>| match component {
        Some(index) => index..index + 1,
        None => 0..operand.shape.components(),
    };
    let is_known = |position: usize| {
        let operand = &operands[position];
        indexes(operand).all(|index| operand.component(index).is_some())
    };
    if !deciding.suffices(operands.len(), is_known) {
        return None;
    }
    let mut values: Vec<Vec<u64>> = Vec::new();
    for operand in operands {
        let bits = |index| operand.component(index).unwrap_or(deciding.stand_in());
        values.push(indexes(operand).map(bits).collect());
    }
    let mut result = vec![0; operation.result_components()];
    let undefined = if component.is_some() {
        let (bits, undefined) = operation.apply_component(&values.concat());
        result = vec![bits];
        undefined
    } else {
        operation.apply(&values.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut result)
    };
    if undefined.is_some() || !matches!(deciding, Deciding::Domain) {
        return undefined;
    }
    let format = operands.first()?.shape.scalar.format()?;
    let are_finite = |all: &[u64]| all.iter().all(|&bits| format.to_f64(bits).is_finite());
    let reason = "the operand is outside the function's domain";
    if are_finite(&values[0]) && !are_finite(&result) {
        Some(Undefined { kind: UndefinedKind::Value, reason })
    } else {
        None
    }
}
