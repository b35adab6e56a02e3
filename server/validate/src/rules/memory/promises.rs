//! Reads and writes of what a decoration or an attribute rules out.

use rustc_hash::FxHashMap;
use spvasm_grammar::FunctionParameterAttribute as Attribute;
use spvasm_semantics::written;

use super::paths::Path;
use super::pointers::origin;
use super::writes::writers;
use crate::rules::decorations::wording::subject;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::When(
        |cx| Access::Read.may_be_ruled_out(cx),
        &[
            check(
                &[Op::Load, Op::ImageRead, Op::ImageSparseRead, Op::CooperativeMatrixLoadKHR],
                read,
            ),
            check(&[Op::CopyMemory, Op::CopyMemorySized], read),
            class_check("Atomic", read),
        ],
    ),
    Rule::When(|cx| Access::Write.may_be_ruled_out(cx), &writers(write)),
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

    /// Whether a module has any decoration that rules it out.
    fn may_be_ruled_out(self, cx: &Cx<'_>) -> bool {
        let kinds = [self.ruled_out_by(), Decoration::Constant, Decoration::FuncParamAttr];
        let decorating = kinds.into_iter().flat_map(|kind| cx.decorating(kind));
        decorating.filter_map(Decorated::of).any(|found| self.is_ruled_out(found))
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

/// The variable or the parameter behind a pointer, an image, or a pointer to a texel.
fn declaration<'a>(cx: &Cx<'a>, accessed: Arg<'a>) -> Checked<&'a Inst> {
    let root = origin(cx, accessed).or_poisoned()?;
    let is_image = root.op() == Op::ImageTexelPointer
        || (root.op() == Op::Load && cx.type_of_result(root)?.op() == Op::TypeImage);
    if is_image { origin(cx, root.required(0)?).or_poisoned() } else { Ok(root) }
}

fn read<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let accessed = match inst.op() {
        Op::AtomicStore | Op::AtomicFlagClear => return Ok(()),
        Op::CopyMemory | Op::CopyMemorySized => inst.required(1)?,
        _ => inst.required(0)?,
    };
    // The load of an image's handle reads no texel.
    if cx.type_of_value(accessed)?.storage() == Some(StorageClass::UniformConstant)
        && !cx.has(Capability::Kernel)
    {
        return Ok(());
    }
    keep_promises(cx, accessed, declaration(cx, accessed)?, Access::Read)
}

fn write<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let accessed = written(cx.module, inst).or_missing()?;
    keep_promises(cx, accessed, declaration(cx, accessed)?, Access::Write)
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
    struct HasPromise {
        by_block: FxHashMap<(Id, Decoration), bool>,
    }

    let block = held_struct(cx, declaration)?;
    let wanted = access.ruled_out_by();
    let search =
        || block.is_block() && cx.decorations(block.id()).any(|found| found.decoration == wanted);
    let key = (block.id(), wanted);
    let has_promise =
        cx.memo(|memo: &mut HasPromise| *memo.by_block.entry(key).or_insert_with(search));
    if !has_promise {
        return Err(Stop::Missing);
    }
    let path = Path::of(cx, accessed)?;
    let found = match path.steps.iter().find(|step| step.within == block) {
        Some(step) => step.member_decoration(cx, wanted),
        None => cx.decorations(block.id()).find(|found| found.decoration == wanted),
    };
    found.or_missing()
}
