use crate::arithmetic::{Builtin, Rounding, ScalarType};

#[test]
fn names_follow_the_types_of_the_arguments() {
    let cases = [
        ("sin", ScalarType::F32, Some("sin")),
        ("native_powr", ScalarType::F32, Some("native_powr")),
        ("max", ScalarType::F64, Some("fmax_common")),
        ("max", ScalarType::I8, Some("s_max")),
        ("mul_hi", ScalarType::U32, Some("u_mul_hi")),
        ("clz", ScalarType::I32, Some("clz")),
        ("isnotequal", ScalarType::F32, Some("OpFUnordNotEqual")),
        ("dot", ScalarType::F32, Some("OpDot")),
        ("dot_acc_sat", ScalarType::I8, Some("OpSDotAccSat")),
        ("convert_float4", ScalarType::U8, Some("OpConvertUToF")),
        ("convert_uint", ScalarType::I8, Some("OpSConvert")),
        ("convert_uchar16_sat", ScalarType::I32, Some("OpSatConvertSToU")),
        ("convert_float_sat", ScalarType::I32, None),
        ("convert_size", ScalarType::I32, None),
        ("printf", ScalarType::U8, None),
        ("get_global_id", ScalarType::U32, None),
    ];
    for (name, ty, expected) in cases {
        let found = Builtin::opencl(name, &[ty, ty]).map(|it| it.operator.to_string());
        assert_eq!(found.as_deref(), expected, "{name}");
    }
}

#[test]
fn a_conversions_name_gives_its_modes() {
    let builtin = Builtin::opencl("convert_int_sat_rte", &[ScalarType::F32]).unwrap();
    assert_eq!(builtin.operator.to_string(), "OpConvertFToS");
    assert_eq!(builtin.modes.rounding, Some(Rounding::NearestEven));
    assert!(builtin.modes.saturate);
}
