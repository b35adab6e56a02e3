use super::Specialized;
use crate::{Document, Settings};

const DECLARATIONS: &str = "
    OpEntryPoint GLCompute %main \"main\"
    OpExecutionMode %main RoundingModeRTZ 16
    OpDecorate %n SpecId 7
    OpDecorate %x SpecId 8
    OpDecorate %flag SpecId 9
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %long = OpTypeInt 64 0
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %bool2 = OpTypeVector %bool 2
    %int2 = OpTypeVector %int 2
    %int3 = OpTypeVector %int 3
    %n = OpSpecConstant %int 4
    %x = OpSpecConstant %float 1.5
    %flag = OpSpecConstantFalse %bool
    %zero = OpConstant %int 0
    %three = OpConstant %int 3
    %pair = OpSpecConstantComposite %int2 %n %three
    %threes = OpConstantCompositeReplicateEXT %int2 %three
    %array = OpTypeArray %int2 %n
    %null = OpConstantNull %array
";

/// The scalars of `%it`.
fn bits(text: &str, given: &[(u32, u64)]) -> Option<Vec<Option<u64>>> {
    let document = Document::new(&format!("{DECLARATIONS}{text}"), Settings::default());
    let module = document.modules().next().unwrap();
    let entry = module.entry_points().next().unwrap();
    let mut constants = Specialized::new(module, given.iter().copied()).for_entry(entry);
    constants.bits(module.id_named("it").unwrap())
}

fn known(values: &[u64]) -> Option<Vec<Option<u64>>> {
    Some(values.iter().copied().map(Some).collect())
}

#[test]
fn operations_follow_the_given_values() {
    let text = "%less = OpSpecConstantOp %int ISub %three %n
        %negative = OpSpecConstantOp %bool SLessThan %less %three
        %rest = OpSpecConstantOp %int SMod %less %three
        %it = OpSpecConstantOp %int Select %negative %rest %n";
    assert_eq!(bits(text, &[]), known(&[2]));
    assert_eq!(bits(text, &[(7, 5)]), known(&[1]));
    assert_eq!(bits(text, &[(7, 0)]), known(&[0]));
}

#[test]
fn any_bits_but_zero_make_a_boolean_true() {
    let text = "%it = OpSpecConstantOp %bool LogicalNot %flag";
    assert_eq!(bits(text, &[]), known(&[1]));
    assert_eq!(bits(text, &[(9, 2)]), known(&[0]));
}

#[test]
fn floats_are_folded_under_the_entry_points_rounding() {
    let square = "%it = OpSpecConstantOp %float FMul %x %x";
    assert_eq!(bits(square, &[]), known(&[2.25_f32.to_bits().into()]));
    let narrowed = "%it = OpSpecConstantOp %half FConvert %x";
    assert_eq!(bits(narrowed, &[(8, 0.99999_f32.to_bits().into())]), known(&[0x3bff]));
}

#[test]
fn vectors_are_folded() {
    assert_eq!(bits("%it = OpSpecConstantOp %int2 IMul %pair %threes", &[]), known(&[12, 9]));
    assert_eq!(bits("%it = OpSpecConstantOp %long Bitcast %pair", &[]), known(&[0x3_0000_0004]));
    let select = "%more = OpSpecConstantOp %bool2 SGreaterThan %pair %threes
        %negated = OpSpecConstantOp %int2 SNegate %pair
        %it = OpSpecConstantOp %int2 Select %more %pair %negated";
    assert_eq!(bits(select, &[]), known(&[4, 0xffff_fffd]));
    let shuffle = "%it = OpSpecConstantOp %int3 VectorShuffle %threes %pair 2 0xffffffff 0";
    assert_eq!(bits(shuffle, &[]), Some(vec![Some(4), None, Some(3)]));
}

#[test]
fn parts_are_inserted_and_extracted_at_any_depth() {
    let insert = "%it = OpSpecConstantOp %array CompositeInsert %three %null 1 0";
    assert_eq!(bits(insert, &[(7, 2)]), known(&[0, 0, 3, 0]));
    assert_eq!(bits(insert, &[(7, 1 << 30)]), None);
    let extract = "%changed = OpSpecConstantOp %array CompositeInsert %three %null 1000000 1
        %it = OpSpecConstantOp %int2 CompositeExtract %changed 1000000";
    assert_eq!(bits(extract, &[(7, 1 << 30)]), known(&[0, 3]));
}

#[test]
fn what_is_undefined_or_invalid_has_no_value() {
    for operation in ["SDiv %n %zero", "IAdd %it %it", "IAdd %x %x", "IAdd %pair %pair", "IAdd %n"]
    {
        let text = format!("%it = OpSpecConstantOp %int {operation}");
        assert!(bits(&text, &[]).is_none_or(|bits| bits == [None]), "{operation}");
    }
    let shift = "%it = OpSpecConstantOp %int2 ShiftLeftLogical %threes %pair";
    assert_eq!(bits(shift, &[(7, 32)]), Some(vec![None, Some(24)]));
}
