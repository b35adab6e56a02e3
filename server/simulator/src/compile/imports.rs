//! Calls of imported functions that are OpenCL C's built-ins. The first operand of a call is the
//! function, so its arguments start at 1.

use spvasm_grammar::{BuiltIn, Grammar, Kind, Op};
use spvasm_semantics::arithmetic::{Builtin, Modes, Operator, Rounding};
use spvasm_semantics::{Arg, Id};

use super::arithmetic;
use super::atomics::{AtomicOperands, emit_atomic};
use super::compiler::Compiler;
use super::kernels::{self, Stored};
use super::mangling::{Signature, demangle};
use super::row::Lower;
use crate::launch::built_ins;
use crate::program::{Action, Reach, Semantics, Typed};
use crate::refusal::{Refusal, Result};

/// The work-item functions, and what each gives for a dimension above 2.
const WORK_ITEM: &[(&str, BuiltIn, u64)] = &[
    ("get_work_dim", BuiltIn::WorkDim, 0),
    ("get_global_size", BuiltIn::GlobalSize, 1),
    ("get_global_id", BuiltIn::GlobalInvocationId, 0),
    ("get_local_size", BuiltIn::WorkgroupSize, 1),
    ("get_enqueued_local_size", BuiltIn::EnqueuedWorkgroupSize, 1),
    ("get_local_id", BuiltIn::LocalInvocationId, 0),
    ("get_num_groups", BuiltIn::NumWorkgroups, 1),
    ("get_group_id", BuiltIn::WorkgroupId, 0),
    ("get_global_offset", BuiltIn::GlobalOffset, 0),
    ("get_global_linear_id", BuiltIn::GlobalLinearId, 0),
    ("get_local_linear_id", BuiltIn::LocalInvocationIndex, 0),
    ("get_sub_group_size", BuiltIn::SubgroupSize, 0),
    ("get_max_sub_group_size", BuiltIn::SubgroupMaxSize, 0),
    ("get_num_sub_groups", BuiltIn::NumSubgroups, 0),
    ("get_enqueued_num_sub_groups", BuiltIn::NumEnqueuedSubgroups, 0),
    ("get_sub_group_id", BuiltIn::SubgroupId, 0),
    ("get_sub_group_local_id", BuiltIn::SubgroupLocalInvocationId, 0),
];

/// What follows `atomic_` or `atom_`, with the instruction for signed and for unsigned integers.
const ATOMICS: &[(&str, Op, Op)] = &[
    ("add", Op::AtomicIAdd, Op::AtomicIAdd),
    ("sub", Op::AtomicISub, Op::AtomicISub),
    ("xchg", Op::AtomicExchange, Op::AtomicExchange),
    ("inc", Op::AtomicIIncrement, Op::AtomicIIncrement),
    ("dec", Op::AtomicIDecrement, Op::AtomicIDecrement),
    ("cmpxchg", Op::AtomicCompareExchange, Op::AtomicCompareExchange),
    ("min", Op::AtomicSMin, Op::AtomicUMin),
    ("max", Op::AtomicSMax, Op::AtomicUMax),
    ("and", Op::AtomicAnd, Op::AtomicAnd),
    ("or", Op::AtomicOr, Op::AtomicOr),
    ("xor", Op::AtomicXor, Op::AtomicXor),
];

const OTHERS: &[(&[&str], Lower)] = &[
    (&["barrier", "work_group_barrier"], |it| barrier(it, Reach::Workgroup)),
    (&["sub_group_barrier"], |it| barrier(it, Reach::Subgroup)),
    (&["mem_fence", "read_mem_fence", "write_mem_fence", "atomic_work_item_fence"], fence),
    (&["async_work_group_copy"], |it| {
        let stride = it.literal(1)?;
        kernels::emit_async_copy(it, Reach::Workgroup, 1, stride)
    }),
    (&["async_work_group_strided_copy"], |it| {
        let stride = it.register(4)?;
        kernels::emit_async_copy(it, Reach::Workgroup, 1, stride)
    }),
    (&["wait_group_events"], |it| {
        kernels::emit_wait(it, Reach::Workgroup);
        Ok(())
    }),
    (&["printf"], |it| kernels::printf(it, 1)),
    (&["prefetch"], |_| Ok(())),
];

const ROUNDINGS: &[(&str, Rounding)] = &[
    ("_rte", Rounding::NearestEven),
    ("_rtz", Rounding::TowardZero),
    ("_rtp", Rounding::TowardPositive),
    ("_rtn", Rounding::TowardNegative),
];

/// The bits of `cl_mem_fence_flags` for each class of memory.
const FENCE_FLAGS: [u64; 3] = [2, 1, 4];

/// Compiles the current instruction, which calls the function that is imported as `symbol`.
pub fn call(compiler: &mut Compiler, symbol: &str) -> Result<()> {
    let signature = demangle(symbol);
    let name = signature.name;
    if let Some(&(_, built_in, beyond)) = WORK_ITEM.iter().find(|row| row.0 == name) {
        return work_item(compiler, built_in, beyond);
    }
    if let Some(built_in) = name.strip_prefix("__spirv_BuiltIn").and_then(supplied_built_in) {
        return work_item(compiler, built_in, 0);
    }
    if let Some(&(_, lower)) = OTHERS.iter().find(|row| row.0.contains(&name)) {
        return lower(compiler);
    }
    if name.starts_with("vload") || name.starts_with("vstore") {
        return vector_access(compiler, name);
    }
    let atomic = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"));
    if let Some(&(_, signed, unsigned)) = ATOMICS.iter().find(|row| Some(row.0) == atomic) {
        let is_signed = signature.scalars.first().is_some_and(|scalar| scalar.is_signed());
        return relaxed_atomic(compiler, if is_signed { signed } else { unsigned });
    }
    let Some(builtin) = pure_function(compiler, &signature) else {
        return Err(Refusal::new(format!(
            "cannot call `{symbol}`, which the module imports and which is no built-in function \
             that it has"
        )));
    };
    let arguments: Vec<Id> = compiler.inst.args_from(1).filter_map(Arg::id).collect();
    arithmetic::apply(compiler, builtin.operator, &arguments, builtin.modes)
}

fn supplied_built_in(name: &str) -> Option<BuiltIn> {
    let built_in = BuiltIn(Grammar::standard().kind(Kind::BuiltIn).named(name)?.value);
    built_ins::supplier(built_in, true).and(Some(built_in))
}

fn pure_function(compiler: &mut Compiler, signature: &Signature) -> Option<Builtin> {
    if let Some(instruction) = signature.name.strip_prefix("__spirv_ocl_") {
        let row = Grammar::standard().set(Operator::OPENCL)?.named(instruction)?;
        let modes = Modes { kernel: true, ..Modes::default() };
        let operator = Operator::opencl(row.name);
        return if operator.is_arithmetic() { Some(Builtin { operator, modes }) } else { None };
    }
    if signature.scalars.is_empty() {
        return Builtin::opencl(signature.name, &[compiler.typed(1).ok()?.scalar]);
    }
    Builtin::opencl(signature.name, &signature.scalars)
}

/// A built-in, or the component that an argument names.
fn work_item(compiler: &mut Compiler, built_in: BuiltIn, beyond: u64) -> Result<()> {
    let result = compiler.typed_result()?;
    if compiler.operand_count() == 1 {
        compiler.emit(Action::BuiltIn { result, built_in });
        return Ok(());
    }
    let components = compiler.typed_temporary(result.scalar, 4)?;
    compiler.emit(Action::BuiltIn { result: components, built_in });
    compiler.fill(components.at(3).value, beyond)?;
    let dimension = compiler.typed(1)?;
    let last = compiler.typed_literal(dimension.scalar, 3)?;
    let index = compiler.typed_temporary(dimension.scalar, 1)?;
    compiler.compute_with(Operator::glsl("UMin"), index, &[dimension, last], Modes::default())?;
    compiler.emit(Action::ExtractDynamic {
        result: result.register(),
        vector: components.value,
        index,
    });
    Ok(())
}

/// The semantics of the flags in the first argument. Whatever its scope and order, the strongest
/// serve.
fn fence_semantics(compiler: &mut Compiler, scope: Reach) -> Semantics {
    let flags = compiler.constant(1).unwrap_or(u64::MAX);
    let scope = if compiler.operand_count() > 2 { Reach::Device } else { scope };
    Semantics { classes: FENCE_FLAGS.map(|flag| flags & flag != 0), ..Semantics::full(scope) }
}

fn barrier(compiler: &mut Compiler, execution: Reach) -> Result<()> {
    let semantics = fence_semantics(compiler, execution);
    compiler.emit(Action::ControlBarrier { execution, semantics });
    Ok(())
}

fn fence(compiler: &mut Compiler) -> Result<()> {
    let semantics = fence_semantics(compiler, Reach::Device);
    compiler.emit(Action::MemoryBarrier(semantics));
    Ok(())
}

fn vector_access(compiler: &mut Compiler, name: &str) -> Result<()> {
    let stored = if name.contains("a_half") {
        Stored::AlignedHalf
    } else if name.contains("_half") {
        Stored::Half
    } else {
        Stored::Plain
    };
    if name.starts_with("vload") {
        return kernels::load_vector(compiler, 1, stored);
    }
    let rounding = ROUNDINGS.iter().find(|row| name.ends_with(row.0)).map(|row| row.1);
    kernels::store_vector(compiler, 1, stored, rounding)
}

/// An atomic of OpenCL 1.2. A comparison has its comparator before its value.
fn relaxed_atomic(compiler: &mut Compiler, op: Op) -> Result<()> {
    let mut values: Vec<Typed> = Vec::new();
    for at in 2..compiler.operand_count() {
        values.push(compiler.typed(at)?);
    }
    let semantics = Semantics { scope: Reach::Device, ..Semantics::default() };
    let value = values.pop();
    let comparator = values.pop();
    let operands = AtomicOperands {
        pointer: compiler.id(1)?,
        semantics,
        unequal: semantics,
        value,
        comparator,
    };
    let result = compiler.typed_result()?;
    emit_atomic(compiler, op, operands, Some(result))
}
