use std::sync::Arc;

use super::{Alignment, Extents, Layout, Layouts, MAX_DEPTH, MatrixLayout, NoLayout, Parts};
use crate::{Document, Settings, Specialized, Ty};

const TYPES: &str = "
    OpDecorate %length SpecId 5
    %char = OpTypeInt 8 0
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec3 = OpTypeVector %float 3
    %mat2x3 = OpTypeMatrix %vec3 2
    %pointer = OpTypePointer CrossWorkgroup %float
    %length = OpSpecConstant %uint 3
    %two = OpConstant %uint 2
    %floats = OpTypeArray %float %length
    %matrices = OpTypeArray %mat2x3 %two
    %rest = OpTypeRuntimeArray %vec2
";

fn load(text: &str) -> Document {
    Document::new(&format!("{TYPES}{text}"), Settings::default())
}

fn named<'a>(document: &'a Document, name: &str) -> Ty<'a> {
    let module = document.modules().next().unwrap();
    module.ty(module.id_named(name).unwrap()).unwrap()
}

fn explicit(ty: Ty<'_>) -> Result<Arc<Layout>, NoLayout> {
    Layouts::explicit(Specialized::new(ty.module, [])).of(ty)
}

fn natural(ty: Ty<'_>) -> Arc<Layout> {
    Layouts::natural(Specialized::new(ty.module, [])).of(ty).unwrap()
}

fn member_offsets(layout: &Layout) -> Vec<u64> {
    let Parts::Members(members) = &layout.parts else { panic!("not a struct") };
    members.iter().map(|member| member.offset).collect()
}

fn offset_at(mut layout: &Layout, indexes: &[u64]) -> u64 {
    let mut total = 0;
    for &index in indexes {
        let (offset, part) = layout.part(index).unwrap();
        total += offset;
        layout = part;
    }
    total
}

#[test]
fn decorations_place_members_matrices_and_a_runtime_array() {
    let document = load(
        "%block = OpTypeStruct %mat2x3 %matrices %rest
        OpDecorate %matrices ArrayStride 24
        OpDecorate %rest ArrayStride 16
        OpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 0 MatrixStride 16
        OpMemberDecorate %block 1 Offset 32
        OpMemberDecorate %block 1 MatrixStride 8
        OpMemberDecorate %block 1 RowMajor
        OpMemberDecorate %block 2 Offset 96",
    );
    let layout = explicit(named(&document, "block")).unwrap();
    assert_eq!(offset_at(&layout, &[0, 1, 2]), 16 + 2 * 4);
    assert_eq!(offset_at(&layout, &[1, 1, 1, 2]), 32 + 24 + 4 + 2 * 8);
    assert_eq!(offset_at(&layout, &[2, 3, 1]), 96 + 3 * 16 + 4);
    assert_eq!(layout.size, 96);
    assert_eq!(layout.runtime_stride, Some(16));
    assert!(layout.is_stated);
}

#[test]
fn parts_without_decorations_are_packed_and_specialization_gives_lengths() {
    let document = load("%plain = OpTypeStruct %char %vec3 %floats");
    let ty = named(&document, "plain");
    let layout = explicit(ty).unwrap();
    assert_eq!(member_offsets(&layout), [0, 1, 13]);
    assert_eq!(layout.size, 25);
    assert!(!layout.is_stated);

    let specialized = |length| Layouts::explicit(Specialized::new(ty.module, [(5, length)])).of(ty);
    assert_eq!(specialized(10).unwrap().size, 53);
    assert_eq!(specialized(0), Err(NoLayout::Length(named(&document, "floats").id())));
}

#[test]
fn the_natural_layout_is_that_of_opencl_c() {
    let structs = "%padded = OpTypeStruct %char %vec3 %char %pointer %char
        %packed = OpTypeStruct %char %vec3 %char
        %outer = OpTypeStruct %char %packed %uint
        OpDecorate %packed CPacked";
    let wide = load(&format!("OpMemoryModel Physical64 OpenCL\n{structs}"));
    let padded = natural(named(&wide, "padded"));
    assert_eq!(member_offsets(&padded), [0, 16, 32, 40, 48]);
    assert_eq!([padded.size, padded.align], [64, 16]);
    let packed = natural(named(&wide, "packed"));
    assert_eq!(member_offsets(&packed), [0, 1, 17]);
    assert_eq!([packed.size, packed.align], [18, 1]);
    assert_eq!(member_offsets(&natural(named(&wide, "outer"))), [0, 1, 20]);

    let narrow = load(&format!("OpMemoryModel Physical32 OpenCL\n{structs}"));
    assert_eq!(member_offsets(&natural(named(&narrow, "padded"))), [0, 16, 32, 36, 40]);
}

#[test]
fn a_cooperative_matrix_is_one_invocations_share() {
    let document = load("%tile = OpTypeCooperativeMatrixKHR %float %length %length %length %two");
    let ty = named(&document, "tile");
    assert_eq!(explicit(ty), Err(NoLayout::Opaque(ty.id())));
    let mut layouts = Layouts::explicit(Specialized::new(ty.module, []));
    layouts.share_matrices_among(4);
    assert_eq!(layouts.of(ty).unwrap().size, 3 * 4);
}

#[test]
fn a_type_without_a_layout_says_why() {
    let mut text = String::from(
        "%sampler = OpTypeSampler
        %opaque = OpTypeStruct %sampler
        %broken = OpTypeStruct %missing
        %level0 = OpTypeStruct %float\n",
    );
    for level in 1..=MAX_DEPTH {
        text += &format!("%level{level} = OpTypeStruct %level{}\n", level - 1);
    }
    let document = load(&text);
    let layout = |name: &str| explicit(named(&document, name));
    assert_eq!(layout("opaque"), Err(NoLayout::Opaque(named(&document, "sampler").id())));
    assert_eq!(layout("broken"), Err(NoLayout::Poisoned));
    assert_eq!(layout(&format!("level{}", MAX_DEPTH - 1)).unwrap().depth, MAX_DEPTH);
    assert_eq!(layout(&format!("level{MAX_DEPTH}")), Err(NoLayout::TooDeep));
}

#[test]
fn each_of_vulkans_alignments_gives_its_own_extents() {
    let document = load(
        "%pair = OpTypeArray %vec2 %two
        %inner = OpTypeStruct %float %pair
        OpDecorate %pair ArrayStride 16
        OpMemberDecorate %inner 0 Offset 0
        OpMemberDecorate %inner 1 Offset 16",
    );
    let rows = [
        ("vec3", 12, [16, 16, 4]),
        ("pair", 24, [16, 8, 4]),
        ("inner", 40, [16, 8, 4]),
        ("floats", 0, [16, 4, 4]),
    ];
    let alignments = [Alignment::Extended, Alignment::Base, Alignment::Scalar];
    let mut extents = Extents::default();
    for (name, size, aligns) in rows {
        for (alignment, align) in alignments.into_iter().zip(aligns) {
            let extent = extents.of(alignment, named(&document, name), MatrixLayout::default());
            assert_eq!([extent.size, extent.align], [size, align], "{name} {alignment:?}");
        }
    }
}
