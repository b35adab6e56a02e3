//! A struct's members, with the offsets, sizes and padding that its decorations give them.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, Op, StorageClass};
use spvasm_semantics::{Decorated, Id, Ty};

use super::id::decoration;
use crate::support::describe::{self, clipped};

/// The most members that are shown.
const MOST_MEMBERS: usize = 64;

/// Bytes: a fixed part, and the stride of a run-time array that follows it, or 0.
#[derive(Clone, Copy)]
struct Size(u64, u64);

impl std::fmt::Display for Size {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(&match *self {
            Size(fixed, 0) => fixed.to_string(),
            Size(0, stride) => format!("{stride}n"),
            Size(fixed, stride) => format!("{fixed} + {stride}n"),
        })
    }
}

type Sizes = FxHashMap<Id, Option<Size>>;

fn number(decorations: &[Decorated<'_>], wanted: Decoration) -> Option<u64> {
    decorations.iter().find(|found| found.decoration == wanted)?.word().map(u64::from)
}

/// A matrix takes its layout from the member that holds it.
fn member_size(ty: Ty<'_>, decorations: &[Decorated<'_>], sizes: &Sizes) -> Option<Size> {
    if ty.op() != Op::TypeMatrix {
        return *sizes.get(&ty.id())?;
    }
    let is_by_rows = decorations.iter().any(|found| found.decoration == Decoration::RowMajor);
    let count = if is_by_rows { ty.element()?.count() } else { ty.count() }?;
    Some(Size(count * number(decorations, Decoration::MatrixStride)?, 0))
}

fn size(ty: Ty<'_>, sizes: &Sizes) -> Option<Size> {
    let module = ty.module;
    let stride = || module.decoration(ty.id(), Decoration::ArrayStride)?.word().map(u64::from);
    let length = || describe::scalar(module, ty.inst.arg(1)?.id()?)?.unsigned();
    match ty.op() {
        Op::TypeInt | Op::TypeFloat | Op::TypeVector => {
            Some(Size(u64::from(ty.lanes()?) * u64::from(ty.width()?) / 8, 0))
        }
        Op::TypeArray => Some(Size(stride()?.checked_mul(length()?)?, 0)),
        Op::TypeRuntimeArray => Some(Size(0, stride()?)),
        Op::TypeStruct => ty.members().zip(module.member_decorations(ty)).try_fold(
            Size(0, 0),
            |whole, (member, own)| {
                let Size(fixed, stride) = member_size(member?, &own, sizes)?;
                Some(Size(
                    whole.0.max(number(&own, Decoration::Offset)?.checked_add(fixed)?),
                    whole.1.max(stride),
                ))
            },
        ),
        _ => (ty.storage()? == StorageClass::PhysicalStorageBuffer).then_some(Size(8, 0)),
    }
}

/// The members in the order of their offsets, one to a line, with each gap between them.
pub(super) fn table(ty: Ty<'_>) -> String {
    let module = ty.module;
    let mut sizes = Sizes::default();
    let total = ty.fold(&mut sizes, size);
    let decorations = module.member_decorations(ty);
    let mut members: Vec<_> = ty.members().zip(&decorations).zip(0..).take(MOST_MEMBERS).collect();
    members.sort_by_key(|((_, own), _)| number(own, Decoration::Offset).unwrap_or(u64::MAX));
    let mut lines =
        vec![format!("{ty}{}", total.map(|size| format!(", {size} bytes")).unwrap_or_default())];
    let is_laid_out = decorations.iter().any(|own| number(own, Decoration::Offset).is_some());
    let row = |offset: Option<u64>, size: Option<Size>, what: &str| {
        let [offset, size] = [offset.map(|it| it.to_string()), size.map(|it| it.to_string())]
            .map(|it| it.unwrap_or("?".into()));
        if is_laid_out { format!("{offset:>6} {size:>6}  {what}") } else { format!("  {what}") }
    };
    lines.extend(is_laid_out.then(|| "offset   size  member".into()));
    let mut end = Some(0);
    for ((member, own), index) in members {
        let offset = number(own, Decoration::Offset);
        let size = member.and_then(|member| member_size(member, own, &sizes));
        match end.zip(offset) {
            Some((end, offset)) if end < offset => {
                lines.push(row(Some(end), Some(Size(offset - end, 0)), "(padding)"))
            }
            Some((end, offset)) if end > offset => {
                lines.push(row(Some(offset), Some(Size(end - offset, 0)), "(overlap)"))
            }
            _ => {}
        }
        let name = module
            .member_name(ty.id(), index)
            .map(|name| format!(" {}", clipped(name, 60)))
            .unwrap_or_default();
        let others = own.iter().filter(|found| found.decoration != Decoration::Offset).take(8);
        let others: String =
            others.map(|&found| format!(", {}", decoration(module, found))).collect();
        lines.push(row(
            offset,
            size,
            &format!("{index}{name}: {}{others}", member.map_or("?".into(), |it| it.to_string())),
        ));
        end = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size.0));
    }
    lines.extend(
        (decorations.len() > MOST_MEMBERS)
            .then(|| format!("  and {} more", decorations.len() - MOST_MEMBERS)),
    );
    lines.join("\n")
}
