//! A struct's members, with the offsets, sizes and padding that its decorations give them.

use spvasm_grammar::Decoration;
use spvasm_semantics::layout::{Layout, Layouts, MatrixLayout, offset_decoration, stated_bytes};
use spvasm_semantics::{Decorated, Specialized, Ty};

use crate::support::describe::{self, clipped};

/// The most members that are shown.
const MOST_MEMBERS: usize = 64;

/// The most decorations that are shown for one member.
const MOST_DECORATIONS: usize = 8;

/// One line of the table: a member, or the bytes between two.
struct Row {
    offset: Option<u64>,
    /// The bytes that it takes, without those of a runtime array.
    fixed_size: Option<u64>,
    size_text: Option<String>,
    description: String,
}

impl Row {
    fn gap(offset: u64, size: u64, description: &str) -> Row {
        Row {
            offset: Some(offset),
            fixed_size: Some(size),
            size_text: Some(size.to_string()),
            description: description.into(),
        }
    }

    fn end(&self) -> Option<u64> {
        self.offset?.checked_add(self.fixed_size?)
    }

    fn with_columns(&self) -> String {
        let offset = self.offset.map_or("?".into(), |offset| offset.to_string());
        let size = self.size_text.as_deref().unwrap_or("?");
        format!("{offset:>6} {size:>6}  {}", self.description)
    }
}

/// `16`, or with a runtime array of `n` elements `4n` or `16 + 4n`.
fn size_text(layout: &Layout) -> String {
    match (layout.size, layout.runtime_stride) {
        (fixed, None | Some(0)) => fixed.to_string(),
        (0, Some(stride)) => format!("{stride}n"),
        (fixed, Some(stride)) => format!("{fixed} + {stride}n"),
    }
}

fn member_row<'a>(
    layouts: &mut Layouts<'a>,
    parent: Ty<'a>,
    index: u32,
    decorations: &[Decorated<'a>],
) -> Row {
    let module = parent.module;
    let ty = parent.member(index.into());
    let layout = ty.and_then(|ty| layouts.in_member(ty, MatrixLayout::of(decorations)).ok());
    let layout = layout.filter(|layout| layout.is_stated);

    let mut description = index.to_string();
    if let Some(name) = module.member_name(parent.id(), index) {
        description += &format!(" {}", clipped(name, 60));
    }
    description += &format!(": {}", ty.map_or("?".into(), |ty| ty.to_string()));
    let others = decorations.iter().filter(|found| found.decoration != Decoration::Offset);
    for &found in others.take(MOST_DECORATIONS) {
        description += &format!(", {}", describe::decoration(module, found));
    }
    Row {
        offset: offset_decoration(decorations).and_then(|found| stated_bytes(module, found)),
        fixed_size: layout.as_ref().map(|layout| layout.size),
        size_text: layout.as_deref().map(size_text),
        description,
    }
}

/// The members in the order of their offsets, with a row for each gap and each overlap.
fn with_gaps(mut members: Vec<Row>) -> Vec<Row> {
    members.sort_by_key(|member| member.offset.unwrap_or(u64::MAX));
    let mut rows = Vec::new();
    let mut previous_end = Some(0);
    for member in members {
        if let (Some(end), Some(offset)) = (previous_end, member.offset) {
            if end < offset {
                rows.push(Row::gap(end, offset - end, "(padding)"));
            } else if end > offset {
                rows.push(Row::gap(offset, end - offset, "(overlap)"));
            }
        }
        previous_end = member.end();
        rows.push(member);
    }
    rows
}

/// A struct's name and size, and its members, one to a line.
pub(super) fn table(ty: Ty<'_>) -> String {
    let mut layouts = Layouts::explicit(Specialized::new(ty.module, []));
    let heading = match layouts.of(ty) {
        Ok(layout) if layout.is_stated => format!("{ty}, {} bytes", size_text(&layout)),
        _ => ty.to_string(),
    };
    let decorations = ty.module.member_decorations(ty);
    let mut members = Vec::new();
    for (index, own) in (0..).zip(decorations.iter().take(MOST_MEMBERS)) {
        members.push(member_row(&mut layouts, ty, index, own));
    }

    let mut lines = vec![heading];
    if decorations.iter().any(|own| offset_decoration(own).is_some()) {
        lines.push("offset   size  member".into());
        lines.extend(with_gaps(members).iter().map(Row::with_columns));
    } else {
        lines.extend(members.iter().map(|member| format!("  {}", member.description)));
    }
    if decorations.len() > MOST_MEMBERS {
        lines.push(format!("  and {} more", decorations.len() - MOST_MEMBERS));
    }
    lines.join("\n")
}
