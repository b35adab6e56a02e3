//! The sizes and alignments of explicitly laid out types, by Vulkan's "Offset and Stride Assignment".

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvasm_grammar::Decoration as D;
use spvasm_semantics::DescriptorLayout;

use super::among;
use crate::rules::prelude::*;

/// Which of Vulkan's alignments applies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rules {
    /// Extended alignment.
    Std140,
    /// Base alignment.
    Std430,
    Scalar,
}

/// What a struct's member says of the matrices in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Matrices {
    pub stride: u64,
    pub is_row_major: bool,
}

impl Matrices {
    pub fn of(decorations: &[Decorated<'_>]) -> Matrices {
        let stride =
            among(decorations, D::MatrixStride).and_then(Decorated::word).unwrap_or(0).into();
        Matrices { stride, is_row_major: among(decorations, D::RowMajor).is_some() }
    }
}

/// In bytes. What is unknown until later counts as nothing, so that no fault is made up.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: u64,
    pub align: u64,
}

const UNKNOWN: Extent = Extent { size: 0, align: 1 };

type Known = FxHashMap<Id, Extent>;

#[derive(Default)]
struct Memo(FxHashMap<Rules, Known>);

fn descriptor(cx: &Cx<'_>, ty: Ty<'_>) -> Option<Extent> {
    let stated = match ty.op() {
        Op::TypeSampler => cx.options.sampler_descriptor_layout,
        Op::TypeImage => cx.options.image_descriptor_layout,
        Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => cx.options.buffer_descriptor_layout,
        Op::TypeTensorARM => cx.options.tensor_descriptor_layout,
        _ => None,
    };
    let handle = || {
        let is_handle = matches!(ty.op(), Op::TypeSampler | Op::TypeImage | Op::TypeSampledImage);
        let bytes = cx
            .all(Op::SamplerImageAddressingModeNV)
            .first()
            .filter(|_| is_handle)?
            .arg(0)?
            .word()?
            / 8;
        Some(DescriptorLayout { size: bytes, align: bytes })
    };
    handle()
        .or(stated)
        .map(|layout| Extent { size: layout.size.into(), align: layout.align.max(1).into() })
}

/// The bytes of an offset or a stride, if they are known before specialization.
pub(super) fn bytes(cx: &Cx<'_>, found: Decorated<'_>) -> Option<u64> {
    let Some(def) = cx.def_of(found.parameter()?) else { return found.word().map(u64::from) };
    match def.op() {
        Op::ConstantSizeOfEXT => Some(descriptor(cx, cx.ty(def.arg(0)?.id()?)?)?.size),
        _ => cx.int(def.result()?),
    }
}

/// The decoration that gives a member's offset.
pub(super) fn offset<'a>(decorations: &[Decorated<'a>]) -> Option<Decorated<'a>> {
    among(decorations, D::Offset).or(among(decorations, D::OffsetIdEXT))
}

/// The decoration that gives an array's stride.
pub(super) fn stride(array: Ty<'_>) -> Option<Decorated<'_>> {
    array
        .module
        .decorations(array.id())
        .find(|found| matches!(found.decoration, D::ArrayStride | D::ArrayStrideIdEXT))
}

impl Rules {
    fn rounded(self, align: u64) -> u64 {
        if self == Rules::Std140 { align.next_multiple_of(16) } else { align }
    }

    /// The relaxed layout aligns a member that is a vector as the scalar layout does.
    pub fn for_member(self, cx: &Cx<'_>, member: Ty<'_>) -> Rules {
        let is_relaxed = cx.options.relax_block_layout || cx.target.env.api_version > Version(1, 0);
        if is_relaxed && member.is_vector() { Rules::Scalar } else { self }
    }

    fn vector(self, component: u64, lanes: u64) -> Extent {
        let factor = if self == Rules::Scalar { 1 } else { lanes.clamp(1, 4).next_power_of_two() };
        Extent { size: component.saturating_mul(lanes), align: component * factor }
    }

    /// The extent of an array from that of its element.
    pub fn array(self, cx: &Cx<'_>, array: Ty<'_>, element: Extent) -> Extent {
        let step = stride(array).and_then(|found| bytes(cx, found)).unwrap_or(0);
        let size = array.count().map_or(0, |count| {
            step.saturating_mul(count.saturating_sub(1)).saturating_add(element.size)
        });
        Extent { size, align: self.rounded(element.align) }
    }

    /// The extent of a member or an element, where `known` has that of each struct in it.
    fn part(
        self,
        cx: &Cx<'_>,
        mut ty: Ty<'_>,
        matrices: Matrices,
        known: &Known,
    ) -> Option<Extent> {
        let mut arrays = SmallVec::<[Ty<'_>; 4]>::new();
        while ty.is_array() {
            arrays.push(ty);
            ty = ty.element()?;
        }
        let component = ty.width().map(|bits| u64::from(bits.div_ceil(8).max(1)));
        let innermost = match ty.op() {
            Op::TypeInt | Op::TypeFloat => self.vector(component?, 1),
            Op::TypeVector | Op::TypeVectorIdEXT => {
                self.vector(component?, ty.count().unwrap_or(0))
            }
            Op::TypeMatrix => {
                let columns = ty.count()?;
                let rows = ty.element()?.count()?;
                let line =
                    self.vector(component?, if matrices.is_row_major { columns } else { rows });
                let size = if matrices.is_row_major {
                    (rows.saturating_sub(1) * matrices.stride).saturating_add(line.size)
                } else {
                    columns * matrices.stride
                };
                Extent { size, align: self.rounded(line.align) }
            }
            Op::TypeStruct => *known.get(&ty.id())?,
            _ if ty.is_pointer() => Extent { size: 8, align: 8 },
            _ => descriptor(cx, ty).unwrap_or(UNKNOWN),
        };
        Some(arrays.into_iter().rfold(innermost, |element, array| self.array(cx, array, element)))
    }

    fn structure(self, cx: &Cx<'_>, ty: Ty<'_>, known: &Known) -> Extent {
        let mut whole = UNKNOWN;
        for (member, decorations) in ty.members().zip(ty.module.member_decorations(ty)) {
            let own = member.and_then(|member| {
                self.for_member(cx, member).part(cx, member, Matrices::of(&decorations), known)
            });
            let own = own.unwrap_or(UNKNOWN);
            let start = offset(&decorations).and_then(|found| bytes(cx, found)).unwrap_or(0);
            whole = Extent {
                size: whole.size.max(start.saturating_add(own.size)),
                align: whole.align.max(self.rounded(own.align)),
            };
        }
        whole
    }

    /// The extent of a type, with what its member says of matrices.
    pub fn extent<'a>(self, cx: &Cx<'a>, ty: Ty<'a>, matrices: Matrices) -> Extent {
        cx.memo(|memo: &mut Memo| {
            let known = memo.0.entry(self).or_default();
            ty.fold(known, |part, known| {
                if part.is_struct() { self.structure(cx, part, known) } else { UNKNOWN }
            });
            self.part(cx, ty, matrices, known).unwrap_or(UNKNOWN)
        })
    }
}
