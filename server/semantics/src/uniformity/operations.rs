//! How the result of each kind of instruction depends on its operands.

use spvasm_grammar::{GroupOperation, Op};

use super::needs::Group;
use crate::arithmetic::Operator;
use crate::inst::Inst;
use crate::module::Module;

/// `Scope::Workgroup`, as the value of a constant.
const WORKGROUP_SCOPE: u64 = spvasm_grammar::Scope::Workgroup.0 as u64;

#[derive(Clone, Copy)]
pub(super) enum Flow {
    /// It is uniform whatever its operands are.
    Uniform,
    /// It is uniform if its operands are, and differs if one does.
    Operands,
    /// It differs if an operand does, and may differ anyway.
    OperandsOrMore,
    /// It is uniform if the argument at this position is. Otherwise nothing is known.
    SelectedBy(usize),
    /// It differs, as this predicate says.
    Differs(&'static str),
    Unknown,
}

/// The flow of an instruction that is no load, call or `OpPhi`, and that builds no composite.
pub(super) fn flow(module: Module<'_>, inst: &Inst, group: Group) -> Flow {
    if inst.is_extended() {
        return extended(module, inst);
    }
    let is_quad = group == Group::Quad;
    match inst.op() {
        Op::Variable | Op::UntypedVariableKHR | Op::SizeOf => Flow::Uniform,
        Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse if is_quad => Flow::Uniform,
        // A device may compute these once for the quad.
        Op::DPdx | Op::DPdy | Op::Fwidth | Op::ImageQueryLod if is_quad => Flow::Unknown,
        Op::AtomicLoad | Op::ImageRead | Op::ImageSparseRead => Flow::OperandsOrMore,
        Op::IsHelperInvocationEXT => Flow::Differs("is true only in helper invocations"),
        Op::ExpectKHR | Op::FreezeKHR | Op::ArithmeticFenceEXT | Op::Image => Flow::Operands,
        Op::ArrayLength | Op::UntypedArrayLengthKHR | Op::ImageTexelPointer => Flow::Operands,
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => Flow::Operands,
        _ if inst.name().contains("AccessChain") => Flow::Operands,
        _ => match inst.row().map_or("", |row| row.class) {
            "Arithmetic" | "Bit" | "Relational_and_Logical" | "Conversion" => Flow::Operands,
            "Composite" | "Derivative" => Flow::Operands,
            "Image" if inst.args_from(0).len() > 0 => Flow::Operands,
            "Atomic" => Flow::Differs("is what an atomic operation gives to each invocation"),
            "Group" | "Non-Uniform" => group_operation(module, inst, group),
            _ => Flow::Unknown,
        },
    }
}

fn extended(module: Module<'_>, inst: &Inst) -> Flow {
    if inst.name().starts_with("InterpolateAt") {
        return Flow::Differs("is interpolated for each fragment");
    }
    match Operator::of(module, inst) {
        Some(operator) if operator.is_arithmetic() => Flow::Operands,
        _ if inst.name().starts_with("vload") => Flow::OperandsOrMore,
        _ => Flow::Unknown,
    }
}

fn group_operation(module: Module<'_>, inst: &Inst, group: Group) -> Flow {
    let is_of_workgroup = || inst.arg(0).and_then(|it| module.number(it)) == Some(WORKGROUP_SCOPE);
    let is_within_scope = match group {
        Group::Quad | Group::Subgroup => true,
        Group::Workgroup => !inst.name().starts_with("OpSubgroup") && is_of_workgroup(),
        Group::Primitive | Group::Dispatch => false,
    };
    // One result for the whole scope, which beyond it depends on who takes part.
    let shared = if is_within_scope { Flow::Uniform } else { Flow::OperandsOrMore };
    match inst.op() {
        Op::GroupNonUniformElect => Flow::Differs("is true in only one invocation of a subgroup"),
        Op::GroupNonUniformInverseBallot => Flow::Differs("is each invocation's own bit"),
        Op::GroupAll | Op::GroupAny | Op::GroupBroadcast => shared,
        Op::GroupNonUniformAll | Op::GroupNonUniformAny | Op::GroupNonUniformAllEqual => shared,
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformBroadcastFirst => shared,
        Op::GroupNonUniformBallot | Op::SubgroupBallotKHR => shared,
        Op::SubgroupAllKHR | Op::SubgroupAnyKHR | Op::SubgroupAllEqualKHR => shared,
        Op::SubgroupFirstInvocationKHR | Op::SubgroupReadInvocationKHR => shared,
        Op::GroupNonUniformQuadBroadcast
        | Op::GroupNonUniformQuadAllKHR
        | Op::GroupNonUniformQuadAnyKHR => {
            if group == Group::Quad {
                Flow::Uniform
            } else {
                Flow::OperandsOrMore
            }
        }
        Op::GroupNonUniformShuffle if is_within_scope => Flow::SelectedBy(2),
        Op::SubgroupShuffleINTEL if is_within_scope => Flow::SelectedBy(1),
        Op::GroupNonUniformBallotBitExtract
        | Op::GroupNonUniformBallotFindLSB
        | Op::GroupNonUniformBallotFindMSB => Flow::Operands,
        op => match inst.find::<GroupOperation>().map(|(_, operation)| operation) {
            Some(GroupOperation::Reduce) if op == Op::GroupNonUniformBallotBitCount => {
                Flow::Operands
            }
            Some(GroupOperation::Reduce) => shared,
            Some(GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) => {
                Flow::Differs("is a scan, which gives each invocation its own result")
            }
            Some(_) => Flow::Unknown,
            None => Flow::OperandsOrMore,
        },
    }
}
