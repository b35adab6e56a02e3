//! The outputs that transform feedback captures, and their places in its buffers.

use rustc_hash::FxHashMap;
use spvasm_grammar::Decoration as D;

use super::io_parts::{IoPart, by_variable};
use crate::rules::prelude::*;

/// How a type lies in a buffer: tightly packed, but with 64-bit numbers aligned.
#[derive(Clone, Copy)]
struct Packed {
    /// Specialized lengths count as 1.
    size: u64,
    /// The bytes of its widest and its narrowest scalar.
    widest: u64,
    narrowest: u64,
}

impl Packed {
    fn of<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Packed {
        cx.memo(|memo: &mut FxHashMap<Id, Packed>| ty.fold(memo, Packed::from_parts))
    }

    fn from_parts(ty: Ty<'_>, known: &FxHashMap<Id, Packed>) -> Packed {
        if ty.is_scalar() {
            let bytes = u64::from(ty.width().unwrap_or(32) / 8).max(1);
            return Packed { size: bytes, widest: bytes, narrowest: bytes };
        }
        let mut all = Packed { size: 0, widest: 1, narrowest: u64::MAX };
        for part in ty.parts().map(|part| known[&part.id()]) {
            all.size = round_up(all.size, part.widest).saturating_add(part.size);
            all.widest = all.widest.max(part.widest);
            all.narrowest = all.narrowest.min(part.narrowest);
        }
        all.size = round_up(all.size, all.widest);
        if !ty.is_struct() {
            all.size = all.size.saturating_mul(ty.count().unwrap_or(1));
        }
        all
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

/// An output that has an `Offset`.
struct Capture<'p, 'a> {
    part: &'p IoPart<'a>,
    /// The operand of its `Offset`.
    offset: Arg<'a>,
    start: u64,
    packed: Packed,
}

impl<'p, 'a> Capture<'p, 'a> {
    fn of(cx: &Cx<'a>, part: &'p IoPart<'a>) -> Option<Self> {
        let offset = part.stated(D::Offset)?.parameter()?;
        Some(Capture {
            part,
            offset,
            start: offset.word()?.into(),
            packed: Packed::of(cx, part.ty),
        })
    }

    fn end(&self) -> u64 {
        self.start.saturating_add(self.packed.size)
    }

    fn buffer(&self) -> Option<u32> {
        self.part.number(D::XfbBuffer)
    }

    fn is_wide(&self) -> bool {
        self.packed.widest == 8
    }

    /// A warning on its offset. `fault` follows its name in the sentence.
    fn warning<'c>(&self, cx: &'c Cx<'a>, code: Code, fault: &str) -> Draft<'c, 'a> {
        cx.warning(code, self.offset, format!("{} {fault}", self.part.name(cx)))
            .declared(self.part.variable.def)
    }
}

pub(super) fn check_captures<'a>(cx: &Cx<'a>, parts: &[IoPart<'a>]) {
    if !cx.has(Capability::TransformFeedback) {
        return;
    }
    let mut captures = Vec::new();
    for parts in by_variable(parts).filter(|parts| parts[0].is_output()) {
        let [whole, members @ ..] = parts else { continue };
        let of_members: Vec<_> =
            members.iter().filter_map(|member| Capture::of(cx, member)).collect();
        one_buffer(cx, members).keep_going();
        wide_block(cx, &of_members).keep_going();
        if of_members.is_empty() {
            captures.extend(Capture::of(cx, whole));
        }
        captures.extend(of_members);
    }
    for capture in &captures {
        alignment(cx, capture).keep_going();
        stride(cx, capture).keep_going();
    }
    let outputs = parts.iter().filter(|part| part.is_output());
    agreement(cx, outputs, D::XfbStride, standalone!("XfbBuffer-04693"));
    let captured = captures.iter().map(|capture| capture.part);
    agreement(cx, captured, D::Stream, standalone!("Stream-04694"));
    overlaps(cx, &mut captures);
}

fn alignment<'a>(cx: &Cx<'a>, capture: &Capture<'_, 'a>) -> Checked {
    let Packed { widest, narrowest, .. } = capture.packed;
    if narrowest < 4 && cx.is_vulkan() {
        let fault = "holds numbers of under 32 bits, which transform feedback cannot capture";
        return capture
            .warning(cx, code::XFB_ALIGNMENT, fault)
            .vuid(standalone!("Offset-04692"))
            .emit_and_stop();
    }
    if capture.start.is_multiple_of(widest) {
        return Ok(());
    }
    let vuid =
        if capture.is_wide() { standalone!("Offset-04687") } else { standalone!("Offset-04691") };
    let fault =
        format!("holds {}-bit numbers, so its offset must be a multiple of {widest}", widest * 8);
    capture.warning(cx, code::XFB_ALIGNMENT, &fault).vuid(vuid).emit_and_stop()
}

/// `captures` are the members of one block.
fn wide_block<'a>(cx: &Cx<'a>, captures: &[Capture<'_, 'a>]) -> Checked {
    let wide = captures.iter().find(|capture| capture.is_wide()).or_missing()?;
    let first = &captures[0];
    if first.is_wide() || first.start.is_multiple_of(8) {
        return Ok(());
    }
    let fault = "comes first in a block with 64-bit numbers, so its offset must be a multiple of 8";
    first
        .warning(cx, code::XFB_ALIGNMENT, fault)
        .vuid(standalone!("Offset-04690"))
        .related(wide.offset, "this member holds them")
        .emit_and_stop()
}

fn stride<'a>(cx: &Cx<'a>, capture: &Capture<'_, 'a>) -> Checked {
    let part = capture.part;
    let is_missing = |&needed: &D| part.effective(needed).is_none();
    if let Some(missing) = [D::XfbBuffer, D::XfbStride].into_iter().find(is_missing) {
        if !cx.is_vulkan() {
            return Ok(());
        }
        let fault = format!("has an `Offset`, so it needs `{missing}` too");
        return capture
            .warning(cx, code::XFB_BUFFER, &fault)
            .vuid(standalone!("Offset-04716"))
            .emit_and_stop();
    }
    let arg = part.effective(D::XfbStride).and_then(Decorated::parameter).or_missing()?;
    let stride = u64::from(arg.required_word()?);
    if capture.end() > stride {
        let fault = format!("ends at byte {}, past the stride of {stride}", capture.end());
        let warning = capture.warning(cx, code::XFB_OVERLAP, &fault);
        return warning.section("SPIR-V, Decoration").related(arg, "the stride").emit_and_stop();
    }
    let multiple = if capture.is_wide() { 8 } else { 4 };
    if stride.is_multiple_of(multiple) {
        return Ok(());
    }
    let message =
        format!("the stride must be a multiple of {multiple} to capture {}", part.name(cx));
    let warning = cx.warning(code::XFB_ALIGNMENT, arg, message).declared(part.variable.def);
    if capture.is_wide() && part.member.is_some() && cx.is_vulkan() {
        return warning.vuid(standalone!("Offset-04689")).emit_and_stop();
    }
    warning.section("SPIR-V, Decoration").emit_and_stop()
}

fn one_buffer<'a>(cx: &Cx<'a>, members: &[IoPart<'a>]) -> Checked {
    let mut buffers = members.iter().filter_map(|member| member.effective(D::XfbBuffer));
    let first = buffers.next().or_missing()?;
    let other = buffers.find(|other| other.word() != first.word()).or_missing()?;
    let message =
        format!("the members of {} must all go to one buffer", cx.show(members[0].variable.id));
    cx.warning(code::XFB_BUFFER, other.parameter().or_missing()?, message)
        .vuid(standalone!("XfbBuffer-04697"))
        .related(first.arg, "another buffer")
        .emit_and_stop()
}

/// The outputs of one buffer have the same number for a decoration.
fn agreement<'p, 'a: 'p>(
    cx: &Cx<'a>,
    outputs: impl Iterator<Item = &'p IoPart<'a>>,
    decoration: D,
    vuid: &'static str,
) {
    let mut first_of_buffer = FxHashMap::default();
    for part in outputs {
        let Some(buffer) = part.effective(D::XfbBuffer) else { continue };
        let given = part.effective(decoration);
        // An output without `Stream` is in stream 0.
        if given.is_none() && decoration != D::Stream {
            continue;
        }
        let place = given.unwrap_or(buffer).arg;
        let number = given.and_then(Decorated::word).unwrap_or(0);
        let (first, first_place, first_number) =
            *first_of_buffer.entry(buffer.word()).or_insert((part, place, number));
        if number != first_number {
            let message = format!(
                "{} has `{decoration}` {number}, but {} in the same buffer has {first_number}",
                part.name(cx),
                first.name(cx)
            );
            cx.warning(code::XFB_BUFFER, place, message)
                .vuid(vuid)
                .related(first_place, "the other one")
                .declared(part.variable.def)
                .emit();
        }
    }
}

fn overlaps<'a>(cx: &Cx<'a>, captures: &mut [Capture<'_, 'a>]) {
    captures.sort_by_key(|capture| (capture.buffer(), capture.start));
    for in_buffer in captures.chunk_by(|one, other| one.buffer() == other.buffer()) {
        let mut farthest = &in_buffer[0];
        for capture in &in_buffer[1..] {
            if capture.buffer().is_some() && capture.start < farthest.end() {
                let fault = format!(
                    "starts at byte {}, but {} takes the bytes {} to {} of that buffer",
                    capture.start,
                    farthest.part.name(cx),
                    farthest.start,
                    farthest.end() - 1
                );
                let warning = capture.warning(cx, code::XFB_OVERLAP, &fault);
                warning
                    .vuid(standalone!("XfbBuffer-04696"))
                    .related(farthest.offset, "the other one")
                    .emit();
            }
            if capture.end() > farthest.end() {
                farthest = capture;
            }
        }
    }
}
