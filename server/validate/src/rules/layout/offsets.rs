//! Whether the offsets and strides in a type suit one set of layout rules.

use std::fmt;

use rustc_hash::FxHashSet;
use spvasm_semantics::layout::{
    Alignment, Extent, Extents, MatrixLayout, offset_decoration, stated_bytes, stride_decoration,
};

use crate::rules::decorations::wording::{among, missing_decoration, subject};
use crate::rules::prelude::*;

/// One use of a type in memory that is laid out explicitly.
#[derive(Clone, Copy)]
pub(super) struct Use<'c, 'a> {
    pub cx: &'c Cx<'a>,
    /// What puts it there.
    pub by: &'a Inst,
    pub class: Option<StorageClass>,
    pub rules: Alignment,
}

impl fmt::Display for Use<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = match self.rules {
            Alignment::Extended => "std140",
            Alignment::Base => "std430",
            Alignment::Scalar => "scalar",
        };
        match self.class {
            Some(class) => write!(out, "in `{class}` ({rules} layout)"),
            None => write!(out, "in a message ({rules} layout)"),
        }
    }
}

/// Structs that are yet to be checked, each with its offset from a multiple of 16, on which
/// straddling depends.
type Pending<'a> = Vec<(Ty<'a>, u64)>;

impl<'c, 'a> Use<'c, 'a> {
    pub fn check(self, root: Ty<'a>) -> Checked {
        #[derive(Default)]
        struct Visited {
            structs: FxHashSet<(Id, Alignment, u64)>,
        }
        let mut pending = Pending::new();
        self.arrays(root, None, 0, &mut pending).keep_going();
        while let Some((ty, start)) = pending.pop() {
            if self.cx.memo(|memo: &mut Visited| memo.structs.insert((ty.id(), self.rules, start)))
            {
                self.members(ty, start, &mut pending).keep_going();
            }
        }
        Ok(())
    }

    fn placed(self, error: Draft<'c, 'a>) -> Draft<'c, 'a> {
        error.by_target().related(self.by.name_place(), format!("this puts it {self}"))
    }

    /// Reports a wrong offset or stride of `ty`.
    fn error(self, found: Decorated<'a>, ty: Ty<'a>, fault: String) -> Draft<'c, 'a> {
        let error = self.cx.error(
            code::LAYOUT,
            found.parameter().unwrap_or(found.arg),
            format!("{fault} {self}"),
        );
        self.placed(error.declared(ty.inst))
    }

    fn misaligned(
        self,
        found: Decorated<'a>,
        ty: Ty<'a>,
        what: String,
        value: u64,
        align: u64,
    ) -> Draft<'c, 'a> {
        let error =
            self.error(found, ty, format!("{what} is {value}, but must be a multiple of {align}"));
        let flag = match self.rules {
            Alignment::Scalar => return error,
            Alignment::Extended => "--uniform-buffer-standard-layout` or `--scalar-block-layout",
            Alignment::Base if self.class == Some(StorageClass::Workgroup) => {
                "--workgroup-scalar-block-layout"
            }
            Alignment::Base => "--scalar-block-layout",
        };
        error.help(format!(
            "{} is aligned; for a device with a looser layout, pass `{flag}`",
            value.next_multiple_of(align)
        ))
    }

    fn lacks(
        self,
        ty: Ty<'a>,
        member: Option<u32>,
        needed: &str,
        value: Option<u64>,
    ) -> Checked<Draft<'c, 'a>> {
        let text = value.map_or(needed.into(), |value| format!("{needed} {value}"));
        let error =
            missing_decoration(self.cx, ty.inst, member, needed, format_args!("to be {self}"))?;
        Ok(self.placed(error).remedy(Remedy::Decorate(ty.id(), member, text)))
    }

    /// Checks the strides of a type's arrays, and queues the struct under them for each offset that
    /// it can have.
    ///
    /// `matrices` is what the member that holds it says, if one does.
    fn arrays(
        self,
        mut ty: Ty<'a>,
        matrices: Option<MatrixLayout>,
        start: u64,
        pending: &mut Pending<'a>,
    ) -> Checked {
        let cx = self.cx;
        let mut levels = Vec::new();
        let mut starts = 1u16 << (start % 16);
        while ty.is_array() {
            levels.push(ty);
            ty = ty.element().or_poisoned()?;
        }
        if levels.is_empty() && !ty.is_struct() {
            return Ok(());
        }
        let mut element = extent_of(cx, self.rules, ty, matrices.unwrap_or_default());
        for array in levels.into_iter().rev() {
            let whole = self.rules.array(array, element);
            let step = self.stride(array, element, whole.align).unwrap_or(0) % 16;
            let steps = 0..array.count().unwrap_or(1).clamp(1, 16);
            starts = steps.fold(0, |all, index| all | starts.rotate_left((index * step) as u32));
            element = whole;
        }
        pending.extend(
            (0..16).filter(|at| ty.is_struct() && starts >> at & 1 == 1).map(|at| (ty, at)),
        );
        Ok(())
    }

    /// An array's stride, if it is known and right.
    fn stride(self, array: Ty<'a>, element: Extent, align: u64) -> Checked<u64> {
        let Some(found) = stride_decoration(array) else {
            return self
                .lacks(
                    array,
                    None,
                    "ArrayStride",
                    Some(element.size.max(1).checked_next_multiple_of(align).or_missing()?),
                )?
                .emit_and_stop();
        };
        let step = stated_bytes(self.cx.module, found).or_unknown()?;
        let what = || format!("the stride of {}", self.cx.show(array.id()));
        if !step.is_multiple_of(align) {
            self.misaligned(found, array, what(), step, align).emit_and_stop()
        } else if step < element.size.max(1) {
            self.error(
                found,
                array,
                format!("{} is {step}, but an element needs {} bytes", what(), element.size.max(1)),
            )
            .emit_and_stop()
        } else {
            Ok(step)
        }
    }

    fn matrices(
        self,
        parent: Ty<'a>,
        index: u32,
        ty: Ty<'a>,
        decorations: &[Decorated<'a>],
    ) -> Checked {
        let matrix = ty.without_arrays().or_poisoned()?;
        if matrix.op() != Op::TypeMatrix {
            return Ok(());
        }
        let matrices = MatrixLayout::of(decorations);
        if !matrices.is_row_major && among(decorations, Decoration::ColMajor).is_none() {
            self.lacks(parent, Some(index), "ColMajor", None)?
                .help("or `RowMajor`, if rows are contiguous")
                .emit();
        }
        let align = extent_of(self.cx, self.rules, matrix, matrices).align;
        let lanes = if matrices.is_row_major {
            matrix.count().or_unknown()?
        } else {
            matrix.element().or_poisoned()?.count().or_unknown()?
        };
        let line = lanes * u64::from(matrix.width().or_missing()? / 8);
        let Some(found) = among(decorations, Decoration::MatrixStride) else {
            return self
                .lacks(parent, Some(index), "MatrixStride", Some(line.next_multiple_of(align)))?
                .emit_and_stop();
        };
        let step = matrices.stride.unwrap_or(0);
        let what =
            || format!("the matrix stride of {}", subject(self.cx, parent.id(), Some(index)));
        let error = if !step.is_multiple_of(align) {
            self.misaligned(found, parent, what(), step, align)
        } else if step < line {
            let kind = if matrices.is_row_major { "row" } else { "column" };
            self.error(
                found,
                parent,
                format!("{} is {step}, but a {kind} needs {line} bytes", what()),
            )
        } else {
            return Ok(());
        };
        error.related(matrix.inst.name_place(), "the matrix").emit_and_stop()
    }

    fn members(self, parent: Ty<'a>, start: u64, pending: &mut Pending<'a>) -> Checked {
        let cx = self.cx;
        let mut placed = Vec::new();
        let mut next = 0;
        for ((ty, decorations), index) in
            parent.members().zip(cx.member_decorations(parent)).zip(0..)
        {
            let ty = ty.or_missing()?;
            let matrices = MatrixLayout::of(&decorations);
            let found = offset_decoration(&decorations);
            let extent = extent_of(cx, self.rules.for_member(ty), ty, matrices);
            let stated = found.and_then(|found| stated_bytes(cx.module, found));
            if found.is_some() && stated.is_none() {
                // Specialization decides where it is.
                continue;
            }
            let fitting = || {
                u64::checked_next_multiple_of(next, extent_of(cx, self.rules, ty, matrices).align)
            };
            let at = stated.or_else(fitting).or_missing()?;
            if found.is_none()
                && let Ok(error) = self.lacks(parent, Some(index), "Offset", Some(at))
            {
                error.emit();
            }
            self.matrices(parent, index, ty, &decorations).keep_going();
            // A misaligned member is one mistake, not also one for each vector in it.
            let inner = if at % extent.align == 0 { start + at % 16 } else { 0 };
            self.arrays(ty, Some(matrices), inner, pending).keep_going();
            next = self.end(ty, at, extent);
            placed.extend(found.zip(stated).map(|(found, at)| Member {
                index,
                ty,
                found,
                at,
                extent,
            }));
        }
        placed.sort_by_key(|member| member.at);
        let previous = [None].into_iter().chain(placed.iter().map(Some));
        for (member, previous) in placed.iter().zip(previous) {
            self.member(parent, start, member, previous)?;
        }
        Ok(())
    }

    /// Where the next member can start.
    fn end(self, ty: Ty<'a>, at: u64, extent: Extent) -> u64 {
        let is_padded = self.rules != Alignment::Scalar && (ty.is_struct() || ty.is_array());
        at.saturating_add(extent.size)
            .checked_next_multiple_of(if is_padded { extent.align } else { 1 })
            .unwrap_or(u64::MAX)
    }

    fn member(
        self,
        parent: Ty<'a>,
        start: u64,
        member: &Member<'a>,
        previous: Option<&Member<'a>>,
    ) -> Checked {
        let &Member { index, ty, found, at, extent } = member;
        let name = |index: u32| subject(self.cx, parent.id(), Some(index));
        let is_loose = self.rules.for_member(ty) != self.rules;
        let align = extent.align;
        if at % align != 0 {
            let error =
                self.misaligned(found, parent, format!("the offset of {}", name(index)), at, align);
            return error.vuid(descriptor_vuid(ty)).emit_and_stop();
        }
        if let Some(previous) = previous {
            if previous.ty.op() == Op::TypeRuntimeArray {
                let fault = format!(
                    "{} is a runtime array, but member {index} comes after it",
                    name(previous.index)
                );
                return self
                    .error(previous.found, parent, fault)
                    .vuid(standalone!("OpTypeRuntimeArray-04680"))
                    .emit_and_stop();
            }
            let free = self.end(previous.ty, previous.at, previous.extent);
            if at < free {
                let fault = format!(
                    "{} starts at byte {at}, but member {} takes the bytes up to {free}",
                    name(index),
                    previous.index
                );
                return self.error(found, parent, fault).emit_and_stop();
            }
        }
        let within = (start + at % 16) % 16;
        if is_loose && within != 0 && within.saturating_add(extent.size) > 16 {
            let fault = format!(
                "{} is a vector that starts {within} bytes past a multiple of 16, so it crosses \
                 the next",
                name(index)
            );
            return self.error(found, parent, fault).emit_and_stop();
        }
        Ok(())
    }
}

/// A member whose offset is known.
#[derive(Clone, Copy)]
struct Member<'a> {
    index: u32,
    ty: Ty<'a>,
    found: Decorated<'a>,
    at: u64,
    extent: Extent,
}

fn descriptor_vuid(ty: Ty<'_>) -> &'static str {
    match ty.op() {
        Op::TypeSampler => "VUID-RuntimeSpirv-samplerDescriptorAlignment-11476",
        Op::TypeImage => "VUID-RuntimeSpirv-imageDescriptorAlignment-11477",
        Op::TypeBufferEXT => "VUID-RuntimeSpirv-bufferDescriptorAlignment-11478",
        Op::TypeAccelerationStructureKHR => "VUID-RuntimeSpirv-bufferDescriptorAlignment-11479",
        Op::TypeTensorARM => "VUID-RuntimeSpirv-tensorDescriptorAlignment-11480",
        _ => "",
    }
}

fn extent_of<'a>(cx: &Cx<'a>, rules: Alignment, ty: Ty<'a>, matrices: MatrixLayout) -> Extent {
    cx.memo(|extents: &mut Extents| extents.of(rules, ty, matrices))
}
