//! The values that statements give to specialization constants.

use std::collections::BTreeMap;

use crate::data::scalar::Scalar;
use crate::interface::SpecConstant;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Directive, Place, Root, Statement, Value, ValueKind};

struct Given {
    bits: u64,
    size: usize,
}

#[derive(Default)]
pub struct Specialization {
    /// By `SpecId`.
    given: BTreeMap<u32, Given>,
    pub problems: Vec<Problem>,
}

impl Specialization {
    pub fn new(constants: &[SpecConstant], statements: &[Statement]) -> Specialization {
        let mut this = Specialization::default();
        for statement in statements {
            if let Directive::Input(place, value) = &statement.directive
                && let Err(problem) = this.set(constants, place, value)
            {
                this.problems.push(problem.of_flag(statement.flag.as_deref()));
            }
        }
        this
    }

    /// Takes an input, if it is for a constant.
    fn set(&mut self, constants: &[SpecConstant], place: &Place, value: &Value) -> Result<()> {
        let Some(constant) = SpecConstant::find(constants, &place.root) else {
            return match place.root {
                Root::Spec(id) => {
                    Err(Problem::at(&place.span, format!("no constant has `SpecId` {id}")))
                }
                _ => Ok(()),
            };
        };
        if let Some((_, span)) = place.steps.first() {
            return Err(Problem::at(span, format!("`{}` has no parts", constant.name)));
        }
        let given = Given { bits: constant_bits(constant, value)?, size: constant.scalar.size() };
        self.given.insert(constant.id, given);
        Ok(())
    }

    pub fn bits(&self) -> Vec<(u32, u64)> {
        self.given.iter().map(|(&id, given)| (id, given.bits)).collect()
    }

    pub fn bytes(&self) -> Vec<(u32, Vec<u8>)> {
        let bytes = |given: &Given| given.bits.to_le_bytes()[..given.size].to_vec();
        self.given.iter().map(|(&id, given)| (id, bytes(given))).collect()
    }
}

fn constant_bits(constant: &SpecConstant, value: &Value) -> Result<u64> {
    let SpecConstant { name, scalar, .. } = constant;
    let ValueKind::Atom(text) = &value.kind else {
        return Err(Problem::at(&value.span, format!("`{name}` is a single {scalar}")));
    };
    // Vulkan hands a constant its bits alone, and compilers differ on the signedness they declare.
    let other_signedness = match *scalar {
        Scalar::Uint(size) => Scalar::Int(size),
        Scalar::Int(size) => Scalar::Uint(size),
        same => same,
    };
    match (scalar.parse(text), other_signedness.parse(text)) {
        (Ok(bits), _) | (_, Ok(bits)) => Ok(bits),
        (Err(why), _) => Err(Problem::at(&value.span, why)),
    }
}
