//! Inputs, outputs, printing, and the instructions that only fragment shaders have.

use spvasm_grammar::{BuiltIn, Decoration, Op, StorageClass};
use spvasm_job::{Column, Stage};
use spvasm_semantics::arithmetic::{Modes, Operator};
use spvasm_semantics::{Arg, Decorated, Id, Inst, Module, Ty};

use super::compiler::Compiler;
use super::memory::{self, MemoryOperands};
use super::row::{ExtendedRow, Row};
use crate::launch::built_ins;
use crate::program::{
    Action, Axis, Leaf, OutputScalar, Outputs, Print, PrintArgument, PrintFormat, Typed, Value,
};
use crate::refusal::{Refusal, Required, Result, require};

const DEBUG_PRINTF: &str = "NonSemantic.DebugPrintf";

pub const ROWS: &[Row] = &[
    Row(&[Op::DPdx, Op::DPdxFine], |it| derivative(it, Axis::X, false)),
    Row(&[Op::DPdy, Op::DPdyFine], |it| derivative(it, Axis::Y, false)),
    Row(&[Op::DPdxCoarse], |it| derivative(it, Axis::X, true)),
    Row(&[Op::DPdyCoarse], |it| derivative(it, Axis::Y, true)),
    Row(&[Op::Fwidth, Op::FwidthFine], |it| width(it, false)),
    Row(&[Op::FwidthCoarse], |it| width(it, true)),
    Row(&[Op::DemoteToHelperInvocation], demote),
    Row(&[Op::IsHelperInvocationEXT], is_helper),
];

pub const EXTENDED_ROWS: &[ExtendedRow] = &[
    // With one sample, a pixel's centroid and its sample are its centre.
    ExtendedRow {
        set: Operator::GLSL,
        names: &["InterpolateAtCentroid", "InterpolateAtSample"],
        lower: memory::load,
    },
    ExtendedRow { set: Operator::GLSL, names: &["InterpolateAtOffset"], lower: interpolate },
    ExtendedRow { set: DEBUG_PRINTF, names: &["DebugPrintf"], lower: debug_printf },
];

pub fn is_debug_printf(module: Module<'_>, inst: &Inst) -> bool {
    module.ext_set(inst).is_some_and(|set| set.name == DEBUG_PRINTF)
}

fn debug_printf(compiler: &mut Compiler) -> Result<()> {
    let string = compiler.module.def(compiler.id(0)?).and_then(|def| def.arg(0)?.string());
    let format = PrintFormat::Literal(string.required()?.into());
    let mut arguments = Vec::new();
    for at in 1..compiler.operand_count() {
        arguments.push(PrintArgument::Numbers(compiler.typed(at)?));
    }
    compiler.emit(Action::Print(Box::new(Print { format, arguments })));
    Ok(())
}

fn emit_derivative(
    compiler: &mut Compiler,
    result: Typed,
    axis: Axis,
    is_coarse: bool,
) -> Result<()> {
    let value = compiler.operand(0)?;
    require(value.len == result.value.len && result.scalar.is_float())?;
    require_quads(compiler)?;
    compiler.emit(Action::Derivative { result, value, axis, is_coarse });
    Ok(())
}

pub fn require_quads(compiler: &Compiler) -> Result<()> {
    if compiler.program.subgroup_size < 4 {
        return Err(Refusal::new("needs subgroups of at least 4 for a derivative"));
    }
    Ok(())
}

fn derivative(compiler: &mut Compiler, axis: Axis, is_coarse: bool) -> Result<()> {
    let result = compiler.typed_result()?;
    emit_derivative(compiler, result, axis, is_coarse)
}

fn width(compiler: &mut Compiler, is_coarse: bool) -> Result<()> {
    let result = compiler.typed_result()?;
    let mut sizes = Vec::new();
    for axis in [Axis::X, Axis::Y] {
        let change = compiler.typed_temporary(result.scalar, result.value.len)?;
        let size = compiler.typed_temporary(result.scalar, result.value.len)?;
        emit_derivative(compiler, change, axis, is_coarse)?;
        compiler.compute_with(Operator::glsl("FAbs"), size, &[change], Modes::default())?;
        sizes.push(size);
    }
    compiler.compute(Op::FAdd, result, &sizes)
}

/// The `HelperInvocation` variable shows the demotion too.
fn demote(compiler: &mut Compiler) -> Result<()> {
    compiler.emit(Action::Demote);
    let module = compiler.module;
    for decoration in module.decorating(Decoration::BuiltIn) {
        let built_in = Decorated::of(decoration).and_then(Decorated::get);
        let variable = decoration.arg(0).and_then(Arg::id).required()?;
        if built_in == Some(BuiltIn::HelperInvocation)
            && compiler.private_offsets.contains_key(&variable)
        {
            let ty = module.type_of(variable).and_then(Ty::pointee).required()?;
            let value = compiler.temporary(1)?;
            give_built_in(compiler, BuiltIn::HelperInvocation, ty, value)?;
            memory::store_to(compiler, variable, value)?;
        }
    }
    Ok(())
}

fn is_helper(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    give_built_in(compiler, BuiltIn::HelperInvocation, compiler.result_type()?, result)
}

fn interpolate(compiler: &mut Compiler) -> Result<()> {
    let pointer = compiler.id(0)?;
    let layout = compiler.pointee_layout(pointer, None)?;
    let leaves = compiler.types.leaves(&layout)?;
    let access = Box::new(compiler.access(pointer, leaves, MemoryOperands::default())?);
    let result = compiler.result()?;
    let offset = compiler.typed(1)?;
    require(offset.value.len == 2 && access.leaves.len() == result.len as usize)?;
    compiler.emit(Action::Interpolate { result, access, offset });
    Ok(())
}

fn give_built_in<'a>(
    compiler: &mut Compiler<'a>,
    built_in: BuiltIn,
    ty: Ty<'a>,
    value: Value,
) -> Result<()> {
    if built_ins::supplier(built_in, compiler.program.is_kernel).is_none() {
        return Err(Refusal::new(format!("cannot supply the built-in `{built_in}`")));
    }
    let result = Typed { value, scalar: compiler.types.scalar(ty)? };
    compiler.emit(Action::BuiltIn { result, built_in });
    Ok(())
}

/// A built-in that is a variable or one of its members.
struct BuiltInPart<'a> {
    built_in: BuiltIn,
    ty: Ty<'a>,
    /// The index of its first scalar in the variable.
    start: u32,
    len: u32,
}

fn built_in_parts<'a>(compiler: &mut Compiler<'a>, variable: Id) -> Result<Vec<BuiltInPart<'a>>> {
    let module = compiler.module;
    let ty = module.def(variable).and_then(|def| module.variable_type(def)).required()?;
    if let Some(built_in) =
        module.decoration(variable, Decoration::BuiltIn).and_then(Decorated::get)
    {
        let len = compiler.types.scalars_of(ty)?;
        return Ok(vec![BuiltInPart { built_in, ty, start: 0, len }]);
    }
    let mut parts = Vec::new();
    for (member, index) in ty.members().zip(0..) {
        let decorated = module.member_decoration(ty.id(), index, Decoration::BuiltIn);
        if let Some(built_in) = decorated.and_then(Decorated::get) {
            let (start, len) = compiler.types.part(ty, std::iter::once(index))?;
            parts.push(BuiltInPart { built_in, ty: member.required()?, start, len });
        }
    }
    Ok(parts)
}

/// Where each scalar of a variable is in the invocation's memory.
fn leaves_of(compiler: &mut Compiler, variable: Id) -> Result<Vec<Leaf>> {
    let start = compiler.private_offsets[&variable] as u32;
    let layout = compiler.pointee_layout(variable, None)?;
    let leaves = compiler.types.leaves(&layout)?;
    Ok(leaves.iter().map(|leaf| Leaf { offset: start + leaf.offset, size: leaf.size }).collect())
}

/// Fills the current instruction's variable, if it is an input.
pub fn give_input(compiler: &mut Compiler, stage: &Stage) -> Result<()> {
    let variable = compiler.result_id()?;
    let class = compiler.inst.variable_class().required()?;
    if matches!(class, StorageClass::Private | StorageClass::Output) {
        return Ok(());
    }
    let ty = compiler.module.variable_type(compiler.inst).required()?;
    let scalars = compiler.types.scalars_of(ty)?;
    let value = compiler.temporary(scalars)?;
    let parts = built_in_parts(compiler, variable)?;
    for part in &parts {
        give_built_in(compiler, part.built_in, part.ty, value.part(part.start, part.len))?;
    }
    if parts.is_empty() {
        give_stage_variable(compiler, stage, variable, value)?;
    }
    memory::store_to(compiler, variable, value)
}

fn give_stage_variable(
    compiler: &mut Compiler,
    stage: &Stage,
    variable: Id,
    value: Value,
) -> Result<()> {
    let name = compiler.module.spell(variable);
    let missing = || Refusal::new(format!("has no value for the input `{name}`"));
    match stage {
        Stage::Fragment(frame) => {
            let varying = frame.inputs.iter().find(|it| it.variable == name).ok_or_else(missing)?;
            require(varying.scalars.len() == value.len as usize)?;
            for (leaf, &scalar) in leaves_of(compiler, variable)?.iter().zip(&varying.scalars) {
                compiler.program.interpolants.insert(leaf.offset as usize, scalar);
            }
            compiler.emit(Action::Varying { result: value, scalars: varying.scalars.clone() });
        }
        Stage::Vertex(vertices) => {
            for (scalar, result) in value.registers().enumerate() {
                let is_it = |column: &&Column| column.variable == name && column.scalar == scalar;
                let column = vertices.inputs.iter().find(is_it).ok_or_else(missing)?;
                compiler.emit(Action::Attribute { result, column: Box::new(column.clone()) });
            }
        }
        Stage::Compute | Stage::Kernel(_) => return Err(missing()),
    }
    Ok(())
}

/// Hands on what some variables hold when an invocation ends.
pub fn emit_outputs(compiler: &mut Compiler, stage: &Stage, variables: &[Id]) -> Result<()> {
    let columns = match stage {
        Stage::Fragment(frame) => &frame.outputs,
        Stage::Vertex(vertices) => &vertices.outputs,
        Stage::Compute | Stage::Kernel(_) => return Ok(()),
    };
    let mut outputs = Outputs::default();
    for &variable in variables {
        if compiler.storage_of(variable)? != StorageClass::Output {
            continue;
        }
        let leaves = leaves_of(compiler, variable)?;
        for part in built_in_parts(compiler, variable)? {
            if part.built_in == BuiltIn::SampleMask {
                outputs.sample_mask = leaves.get(part.start as usize).copied();
            }
        }
        let name = compiler.module.spell(variable);
        for column in columns.iter().filter(|column| column.variable == name) {
            let leaf = *leaves.get(column.scalar).required()?;
            compiler.program.buffers[column.resource].is_written = true;
            outputs.scalars.push(OutputScalar { leaf, column: column.clone() });
        }
    }
    compiler.emit(Action::Emit(Box::new(outputs)));
    Ok(())
}
