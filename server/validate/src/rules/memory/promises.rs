//! Reads and writes of what a decoration, an attribute or a storage class rules out.

use rustc_hash::FxHashMap;
use spvasm_grammar::FunctionParameterAttribute as Attribute;
use spvasm_semantics::written;

use super::access::writable;
use super::paths::Path;
use super::pointers::origin;
use crate::rules::decorations::wording::subject;
use crate::rules::prelude::*;

const OPENCL_WRITERS: &str = "vstoren vstore_half vstore_half_r vstore_halfn vstore_halfn_r \
    vstorea_halfn vstorea_halfn_r fract frexp lgamma_r modf remquo sincos";

pub(super) const RULES: &[Rule] = &[
    check(
        &[Op::Load, Op::ImageRead, Op::ImageSparseRead, Op::CooperativeMatrixLoadKHR],
        |cx, inst| read(cx, inst.required(0)?),
    ),
    check(&[Op::Store, Op::ImageWrite], |cx, inst| write(cx, inst.required(0)?)),
    check(&[Op::CopyMemory, Op::CopyMemorySized], |cx, inst| {
        write(cx, inst.required(0)?).keep_going();
        read(cx, inst.required(1)?)
    }),
    class_check("Atomic", atomic),
    check(&[Op::CooperativeMatrixStoreKHR, Op::CooperativeVectorStoreNV], other_write),
    ext_check("GLSL.std.450", "Modf Frexp", other_write),
    ext_check("OpenCL.std", OPENCL_WRITERS, other_write),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
}

impl Access {
    /// The decoration that rules it out for a variable or a member.
    fn ruled_out_by(self) -> Decoration {
        match self {
            Access::Read => Decoration::NonReadable,
            Access::Write => Decoration::NonWritable,
        }
    }

    fn is_ruled_out(self, found: Decorated<'_>) -> bool {
        let is_write = self == Access::Write;
        match found.decoration {
            Decoration::Constant => is_write,
            Decoration::FuncParamAttr => match found.get() {
                Some(Attribute::NoReadWrite) => true,
                Some(Attribute::NoWrite) => is_write,
                _ => false,
            },
            other => other == self.ruled_out_by(),
        }
    }
}

fn atomic<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !matches!(inst.op(), Op::AtomicStore | Op::AtomicFlagClear) {
        read(cx, inst.required(0)?).keep_going();
    }
    other_write(cx, inst)
}

/// A write whose storage class no other rule judges.
fn other_write<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = written(cx.module, inst).or_missing()?;
    let class = cx.type_of_value(pointer)?.storage().or_missing()?;
    if let Err(Stop::Reported) =
        cx.leniently(departures::OTHER_WRITES, || writable(cx, pointer, class))
    {
        return Err(Stop::Reported);
    }
    write(cx, pointer)
}

/// The variable or the parameter behind a pointer, an image, or a pointer to a texel.
fn declaration<'a>(cx: &Cx<'a>, accessed: Arg<'a>) -> Checked<&'a Inst> {
    let root = origin(cx, accessed).or_poisoned()?;
    let is_image = root.op() == Op::ImageTexelPointer
        || root.op() == Op::Load && cx.type_of_result(root)?.op() == Op::TypeImage;
    if is_image { origin(cx, root.required(0)?).or_poisoned() } else { Ok(root) }
}

fn read<'a>(cx: &Cx<'a>, accessed: Arg<'a>) -> Checked {
    // Nothing rules out reading these. The load of an image's handle reads no texel.
    let class = cx.type_of_value(accessed)?.storage();
    let is_readable = matches!(
        class,
        Some(
            StorageClass::Function
                | StorageClass::Private
                | StorageClass::Input
                | StorageClass::UniformConstant
        )
    );
    if is_readable {
        return Ok(());
    }
    if class == Some(StorageClass::Image) {
        through_texel_pointer(cx, accessed)?;
    }
    keep_promises(cx, accessed, declaration(cx, accessed)?, Access::Read)
}

fn write<'a>(cx: &Cx<'a>, accessed: Arg<'a>) -> Checked {
    let declaration = declaration(cx, accessed)?;
    if declaration.variable_class() == Some(StorageClass::UniformConstant) {
        through_texel_pointer(cx, accessed)?;
    }
    if !declaration.is_local_variable() {
        task_payload(cx, accessed, declaration)?;
        side_effect(cx, accessed, declaration)?;
    }
    keep_promises(cx, accessed, declaration, Access::Write)
}

/// Only atomics can access a texel through a pointer.
fn through_texel_pointer<'a>(cx: &Cx<'a>, accessed: Arg<'a>) -> Checked {
    let user = accessed.inst().name();
    let is_texel = cx.type_of_value(accessed)?.storage() == Some(StorageClass::Image);
    if !is_texel || user.starts_with("OpAtomic") {
        return Ok(());
    }
    let message = format!(
        "{} points to a texel, so it is for atomics and not for `{user}`",
        cx.show_arg(accessed)
    );
    cx.warning(code::IMAGE_ACCESS, accessed, message)
        .section("SPIR-V, OpImageTexelPointer")
        .defined(accessed)
        .help("use `OpImageRead` or `OpImageWrite`")
        .emit_and_stop()
}

fn keep_promises<'a>(
    cx: &Cx<'a>,
    accessed: Arg<'a>,
    declaration: &'a Inst,
    access: Access,
) -> Checked {
    let id = declaration.result_id()?;
    let of_declaration = cx.decorations(id).find(|&found| access.is_ruled_out(found));
    let found = match of_declaration {
        Some(found) => found,
        None => member_promise(cx, accessed, declaration, access)?,
    };
    let promise = match found.decoration {
        Decoration::FuncParamAttr => found.parameter().or_missing()?,
        _ => found.arg,
    };
    let owner = match found.member {
        Some(_) => held_struct(cx, declaration)?.id(),
        None => id,
    };
    let verb = if access == Access::Read { "reads" } else { "writes" };
    let name = subject(cx, owner, found.member);
    let message = format!("this {verb} {name}, which is {}", cx.show_arg(promise));
    cx.warning(code::FORBIDDEN_ACCESS, accessed, message)
        .section("SPIR-V, Decoration")
        .related(promise, "it is declared so here")
        .declared(declaration)
        .emit_and_stop()
}

/// The struct that a buffer holds.
fn held_struct<'a>(cx: &Cx<'a>, declaration: &'a Inst) -> Checked<Ty<'a>> {
    if declaration.is_local_variable()
        || declaration.variable_class() == Some(StorageClass::Private)
    {
        return Err(Stop::Missing);
    }
    let held = cx.variable_type(declaration).and_then(Ty::unarrayed);
    held.filter(|ty| ty.is_struct()).or_missing()
}

/// The decoration of a block's member that rules out an access.
fn member_promise<'a>(
    cx: &Cx<'a>,
    accessed: Arg<'a>,
    declaration: &'a Inst,
    access: Access,
) -> Checked<Decorated<'a>> {
    /// Whether a block has a member with a decoration. It may have thousands of decorations.
    #[derive(Default)]
    struct HasPromise(FxHashMap<(Id, Decoration), bool>);

    let block = held_struct(cx, declaration)?;
    let wanted = access.ruled_out_by();
    let search =
        || block.is_block() && cx.decorations(block.id()).any(|found| found.decoration == wanted);
    let has_promise =
        cx.memo(|HasPromise(known)| *known.entry((block.id(), wanted)).or_insert_with(search));
    if !has_promise {
        return Err(Stop::Missing);
    }
    let path = Path::of(cx, accessed)?;
    match path.steps.iter().find(|step| step.within == block) {
        Some(step) => step.member_decoration(cx, wanted),
        None => cx.decorations(block.id()).find(|found| found.decoration == wanted),
    }
    .or_missing()
}

fn task_payload<'a>(cx: &Cx<'a>, accessed: Arg<'a>, declaration: &'a Inst) -> Checked {
    if declaration.variable_class() != Some(StorageClass::TaskPayloadWorkgroupEXT) {
        return Ok(());
    }
    let may_write = |stage| stage != ExecutionModel::MeshEXT;
    match cx.stage_error(accessed, "writing the task payload", may_write) {
        Some(error) => error
            .into_warning(code::FORBIDDEN_ACCESS)
            .section("SPV_EXT_mesh_shader")
            .emit_and_stop(),
        None => Ok(()),
    }
}

/// A `Pure` or `Const` function writes only its own variables.
fn side_effect<'a>(cx: &Cx<'a>, accessed: Arg<'a>, declaration: &'a Inst) -> Checked {
    let header = cx.function.get().or_missing()?.header(cx.db());
    let (arg, control) = header.enumerant::<FunctionControl>()?;
    if !control.has(FunctionControl::Pure | FunctionControl::Const) {
        return Ok(());
    }
    let id = declaration.result_id()?;
    let is_copy = cx.decorations(id).any(|found| found.get() == Some(Attribute::ByVal));
    let is_outside = declaration.is_global_variable() || declaration.op() == Op::FunctionParameter;
    if is_copy || !is_outside {
        return Ok(());
    }
    let message = format!(
        "this writes {}, but `{control}` says that the function has no side effect",
        cx.show(id)
    );
    cx.warning(code::FUNCTION_CONTROL, accessed, message)
        .section("SPIR-V, Function Control")
        .related(arg, "it is declared so here")
        .emit_and_stop()
}
