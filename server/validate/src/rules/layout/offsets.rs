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

/// A struct that is yet to be checked.
struct Pending<'a> {
    ty: Ty<'a>,
    /// Its offset from a multiple of 16, which decides whether a vector in it crosses the next.
    start: u64,
}

/// A struct that has been checked at one start, by one set of rules.
#[derive(PartialEq, Eq, Hash)]
struct Visit {
    ty: Id,
    rules: Alignment,
    start: u64,
}

/// The offsets from a multiple of 16 at which something can start: bit `n` stands for `n` bytes.
#[derive(Clone, Copy)]
struct Starts(u16);

impl Starts {
    fn at(offset: u64) -> Starts {
        Starts(1 << (offset % 16))
    }

    /// Where the elements of an array start, if the array starts at one of these.
    fn of_elements(self, count: u64, stride: u64) -> Starts {
        let Starts(of_array) = self;
        let mut of_elements = 0;
        // After 16 elements, the offsets repeat.
        for index in 0..count.clamp(1, 16) {
            let distance = index * (stride % 16);
            of_elements |= of_array.rotate_left(distance as u32);
        }
        Starts(of_elements)
    }

    fn offsets(self) -> impl Iterator<Item = u64> {
        let Starts(bits) = self;
        (0..16).filter(move |offset| bits & (1 << offset) != 0)
    }
}

impl<'c, 'a> Use<'c, 'a> {
    pub fn check(self, root: Ty<'a>) -> Checked {
        #[derive(Default)]
        struct Visited {
            structs: FxHashSet<Visit>,
        }
        let mut pending = Vec::new();
        self.arrays(root, None, 0, &mut pending).keep_going();
        while let Some(Pending { ty, start }) = pending.pop() {
            let visit = Visit { ty: ty.id(), rules: self.rules, start };
            let is_new = self.cx.memo(|memo: &mut Visited| memo.structs.insert(visit));
            if is_new {
                self.members(ty, start, &mut pending).keep_going();
            }
        }
        Ok(())
    }

    /// Adds to a finding what puts the type in this memory.
    fn with_cause(self, error: Draft<'c, 'a>) -> Draft<'c, 'a> {
        error.by_target().related(self.by.name_place(), format!("this puts it {self}"))
    }

    /// Begins a finding about a wrong offset or stride of `ty`.
    fn error(self, found: Decorated<'a>, ty: Ty<'a>, fault: String) -> Draft<'c, 'a> {
        let place = found.parameter().unwrap_or(found.arg);
        let error = self.cx.error(code::LAYOUT, place, format!("{fault} {self}"));
        self.with_cause(error.declared(ty.inst))
    }

    fn misaligned(
        self,
        found: Decorated<'a>,
        ty: Ty<'a>,
        what: String,
        value: u64,
        align: u64,
    ) -> Draft<'c, 'a> {
        let fault = format!("{what} is {value}, but must be a multiple of {align}");
        let error = self.error(found, ty, fault);
        let flag = match self.rules {
            Alignment::Scalar => return error,
            Alignment::Extended => "--uniform-buffer-standard-layout` or `--scalar-block-layout",
            Alignment::Base if self.class == Some(StorageClass::Workgroup) => {
                "--workgroup-scalar-block-layout"
            }
            Alignment::Base => "--scalar-block-layout",
        };
        let aligned = value.next_multiple_of(align);
        error
            .help(format!("{aligned} is aligned; for a device with a looser layout, pass `{flag}`"))
    }

    /// Begins a finding about a missing decoration, whose fix gives it `value`.
    fn lacks(
        self,
        ty: Ty<'a>,
        member: Option<u32>,
        needed: &str,
        value: Option<u64>,
    ) -> Checked<Draft<'c, 'a>> {
        let text = match value {
            Some(value) => format!("{needed} {value}"),
            None => needed.to_owned(),
        };
        let error =
            missing_decoration(self.cx, ty.inst, member, needed, format_args!("to be {self}"))?;
        Ok(self.with_cause(error).remedy(Remedy::Decorate(ty.id(), member, text)))
    }

    /// Checks the strides of a type's arrays, and queues the struct under them for each offset that
    /// it can have.
    ///
    /// `matrices` is what the member that holds it says, if one does.
    fn arrays(
        self,
        ty: Ty<'a>,
        matrices: Option<MatrixLayout>,
        start: u64,
        pending: &mut Vec<Pending<'a>>,
    ) -> Checked {
        let mut arrays = Vec::new();
        let mut innermost = ty;
        while innermost.is_array() {
            arrays.push(innermost);
            innermost = innermost.element().or_poisoned()?;
        }
        if arrays.is_empty() && !innermost.is_struct() {
            return Ok(());
        }
        let mut starts = Starts::at(start);
        let mut element = extent_of(self.cx, self.rules, innermost, matrices.unwrap_or_default());
        for array in arrays.into_iter().rev() {
            let whole = self.rules.array(array, element);
            let stride = self.stride(array, element, whole.align).unwrap_or(0);
            starts = starts.of_elements(array.count().unwrap_or(1), stride);
            element = whole;
        }
        if innermost.is_struct() {
            for start in starts.offsets() {
                pending.push(Pending { ty: innermost, start });
            }
        }
        Ok(())
    }

    /// An array's stride, if it is known and right.
    fn stride(self, array: Ty<'a>, element: Extent, align: u64) -> Checked<u64> {
        let size = element.size.max(1);
        let Some(found) = stride_decoration(array) else {
            let fitting = size.checked_next_multiple_of(align).or_missing()?;
            return self.lacks(array, None, "ArrayStride", Some(fitting))?.emit_and_stop();
        };
        let stride = stated_bytes(self.cx.module, found).or_unknown()?;
        if stride.is_multiple_of(align) && stride >= size {
            return Ok(stride);
        }
        let what = format!("the stride of {}", self.cx.show(array.id()));
        if !stride.is_multiple_of(align) {
            return self.misaligned(found, array, what, stride, align).emit_and_stop();
        }
        let fault = format!("{what} is {stride}, but an element needs {size} bytes");
        self.error(found, array, fault).emit_and_stop()
    }

    /// Checks the order and the stride of a member that is a matrix or an array of them.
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
        // A line is a row or a column, whichever is contiguous.
        let components_in_line = if matrices.is_row_major {
            matrix.count().or_unknown()?
        } else {
            matrix.element().or_poisoned()?.count().or_unknown()?
        };
        let line_size = components_in_line * u64::from(matrix.width().or_missing()? / 8);
        let Some(found) = among(decorations, Decoration::MatrixStride) else {
            let fitting = line_size.next_multiple_of(align);
            return self.lacks(parent, Some(index), "MatrixStride", Some(fitting))?.emit_and_stop();
        };
        let stride = matrices.stride.unwrap_or(0);
        if stride.is_multiple_of(align) && stride >= line_size {
            return Ok(());
        }
        let what = format!("the matrix stride of {}", subject(self.cx, parent.id(), Some(index)));
        let error = if stride.is_multiple_of(align) {
            let line = if matrices.is_row_major { "row" } else { "column" };
            let fault = format!("{what} is {stride}, but a {line} needs {line_size} bytes");
            self.error(found, parent, fault)
        } else {
            self.misaligned(found, parent, what, stride, align)
        };
        error.related(matrix.inst.name_place(), "the matrix").emit_and_stop()
    }

    fn members(self, parent: Ty<'a>, start: u64, pending: &mut Vec<Pending<'a>>) -> Checked {
        let cx = self.cx;
        let mut with_offsets = Vec::new();
        let mut free = 0;
        let members = parent.members().zip(cx.member_decorations(parent));
        for (index, (ty, decorations)) in (0..).zip(members) {
            let ty = ty.or_missing()?;
            let matrices = MatrixLayout::of(&decorations);
            let extent = extent_of(cx, self.rules.for_member(ty), ty, matrices);
            let at = match offset_decoration(&decorations) {
                Some(found) => {
                    // Specialization may decide where it is.
                    let Some(at) = stated_bytes(cx.module, found) else { continue };
                    with_offsets.push(Member { index, ty, found, at, extent });
                    at
                }
                None => {
                    let align = extent_of(cx, self.rules, ty, matrices).align;
                    let fitting = u64::checked_next_multiple_of(free, align).or_missing()?;
                    if let Ok(error) = self.lacks(parent, Some(index), "Offset", Some(fitting)) {
                        error.emit();
                    }
                    fitting
                }
            };
            self.matrices(parent, index, ty, &decorations).keep_going();
            // A misaligned member is one mistake, not also one for each vector in it.
            let member_start = if at % extent.align == 0 { start + at % 16 } else { 0 };
            self.arrays(ty, Some(matrices), member_start, pending).keep_going();
            free = self.end(ty, at, extent);
        }
        with_offsets.sort_by_key(|member| member.at);
        let mut previous = None;
        for member in &with_offsets {
            self.alignment(parent, member)?;
            if let Some(previous) = previous {
                self.overlap(parent, member, previous)?;
            }
            self.straddling(parent, start, member)?;
            previous = Some(member);
        }
        Ok(())
    }

    /// Where the next member can start.
    fn end(self, ty: Ty<'a>, at: u64, extent: Extent) -> u64 {
        let end = at.saturating_add(extent.size);
        let is_padded = self.rules != Alignment::Scalar && (ty.is_struct() || ty.is_array());
        if !is_padded {
            return end;
        }
        end.checked_next_multiple_of(extent.align).unwrap_or(u64::MAX)
    }

    fn name(self, parent: Ty<'a>, member: &Member<'a>) -> String {
        subject(self.cx, parent.id(), Some(member.index))
    }

    fn alignment(self, parent: Ty<'a>, member: &Member<'a>) -> Checked {
        let align = member.extent.align;
        if member.at.is_multiple_of(align) {
            return Ok(());
        }
        let what = format!("the offset of {}", self.name(parent, member));
        self.misaligned(member.found, parent, what, member.at, align)
            .vuid(descriptor_vuid(member.ty))
            .emit_and_stop()
    }

    /// Requires that a member starts after the end of the one before it.
    fn overlap(self, parent: Ty<'a>, member: &Member<'a>, previous: &Member<'a>) -> Checked {
        if previous.ty.op() == Op::TypeRuntimeArray {
            let fault = format!(
                "{} is a runtime array, but member {} comes after it",
                self.name(parent, previous),
                member.index
            );
            return self
                .error(previous.found, parent, fault)
                .vuid(standalone!("OpTypeRuntimeArray-04680"))
                .emit_and_stop();
        }
        let free = self.end(previous.ty, previous.at, previous.extent);
        if member.at >= free {
            return Ok(());
        }
        let fault = format!(
            "{} starts at byte {}, but member {} takes the bytes up to {free}",
            self.name(parent, member),
            member.at,
            previous.index
        );
        self.error(member.found, parent, fault).emit_and_stop()
    }

    /// A vector that is aligned only like its components must not cross a multiple of 16 bytes,
    /// unless it starts at one.
    fn straddling(self, parent: Ty<'a>, start: u64, member: &Member<'a>) -> Checked {
        let is_relaxed = self.rules.for_member(member.ty) != self.rules;
        let within = (start + member.at % 16) % 16;
        if !is_relaxed || within == 0 || within.saturating_add(member.extent.size) <= 16 {
            return Ok(());
        }
        let fault = format!(
            "{} is a vector that starts {within} bytes past a multiple of 16, so it crosses \
             the next",
            self.name(parent, member)
        );
        self.error(member.found, parent, fault).emit_and_stop()
    }
}

/// A member whose offset is known.
#[derive(Clone, Copy)]
struct Member<'a> {
    index: u32,
    ty: Ty<'a>,
    /// Its `Offset` or `OffsetIdEXT`.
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
