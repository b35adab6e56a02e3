//! The instructions that `OpExtInst` and `OpSpecConstantOp` can name.

use spvasm_grammar::{ExtSet, Grammar, Op};

/// What the set operand of `OpExtInst` refers to.
#[derive(Debug, Clone, Copy, Eq)]
pub enum Import {
    /// A set of the grammar.
    Known(&'static ExtSet),
    /// A `NonSemantic.` set that the grammar lacks: its instructions are numbers, and take ids.
    NonSemantic,
    /// An id that is no import, or imports an unknown set. Whoever resolves ids reports that.
    Missing,
}

impl PartialEq for Import {
    fn eq(&self, other: &Import) -> bool {
        match (*self, *other) {
            // Comparing two sets reads all their rows, and this is asked at each `OpExtInst`.
            (Import::Known(one), Import::Known(other)) => std::ptr::eq(one, other) || one == other,
            (Import::NonSemantic, Import::NonSemantic) | (Import::Missing, Import::Missing) => true,
            _ => false,
        }
    }
}

impl Import {
    /// What an `OpExtInstImport` of this name brings.
    pub fn named(grammar: &Grammar, name: &str) -> Import {
        match grammar.set(name) {
            Some(set) => Import::Known(set),
            None if name.starts_with("NonSemantic.") => Import::NonSemantic,
            None => Import::Missing,
        }
    }
}

/// The instructions that `OpSpecConstantOp` can name, under any capability.
#[rustfmt::skip]
pub const SPEC_CONSTANT_OPERATIONS: &[Op] = &[
    Op::SConvert, Op::UConvert, Op::FConvert, Op::SNegate, Op::Not, Op::IAdd, Op::ISub, Op::IMul,
    Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod, Op::ShiftRightLogical,
    Op::ShiftRightArithmetic, Op::ShiftLeftLogical, Op::BitwiseOr, Op::BitwiseXor, Op::BitwiseAnd,
    Op::VectorShuffle, Op::CompositeExtract, Op::CompositeInsert, Op::LogicalOr, Op::LogicalAnd,
    Op::LogicalNot, Op::LogicalEqual, Op::LogicalNotEqual, Op::Select, Op::IEqual, Op::INotEqual,
    Op::ULessThan, Op::SLessThan, Op::UGreaterThan, Op::SGreaterThan, Op::ULessThanEqual,
    Op::SLessThanEqual, Op::UGreaterThanEqual, Op::SGreaterThanEqual, Op::QuantizeToF16,
    Op::ConvertFToS, Op::ConvertSToF, Op::ConvertFToU, Op::ConvertUToF, Op::ConvertPtrToU,
    Op::ConvertUToPtr, Op::GenericCastToPtr, Op::PtrCastToGeneric, Op::Bitcast, Op::FNegate,
    Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FRem, Op::FMod, Op::AccessChain,
    Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain,
    Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
    Op::UntypedInBoundsPtrAccessChainKHR, Op::CooperativeMatrixLengthKHR,
    Op::CooperativeMatrixLengthNV,
];

/// Whether a set's instructions are written by name. Khronos's tools know one published set only by
/// numbers.
pub fn has_names(set: &ExtSet) -> bool {
    set.name != "NonSemantic.DebugBreak"
}

pub(super) fn is_non_semantic(set: &ExtSet) -> bool {
    set.name.starts_with("NonSemantic.")
}
