use crate::arithmetic::{Scalar, ScalarType};

#[test]
fn every_small_float_reads_back_from_its_text() {
    for ty in [ScalarType::F16, ScalarType::BF16, ScalarType::F8E4M3, ScalarType::F8E5M2] {
        let step = if ty.bytes() == 1 { 1 } else { 17 };
        for bits in (0..=ty.mask()).step_by(step) {
            let text = ty.show(bits);
            if text != "nan" {
                assert_eq!(ty.parse(&text), Ok(bits), "{ty} {bits:#x}");
            }
        }
    }
    assert_eq!(ScalarType::F16.show(0x2e66), "0.1");
    assert_eq!(ScalarType::F8E4M3.show(0x7e), "448.0");
}

#[test]
fn nothing_overflows_in_silence() {
    assert_eq!(ScalarType::I8.parse("-128"), Ok(0x80));
    assert_eq!(ScalarType::I8.parse("0xff"), Ok(0xff));
    assert_eq!(ScalarType::U64.parse("18446744073709551615"), Ok(u64::MAX));
    let error = |ty: ScalarType, text| ty.parse(text).unwrap_err();
    assert_eq!(error(ScalarType::I8, "128"), "128 does not fit i8, which holds -128 to 127");
    assert_eq!(error(ScalarType::U32, "1.5"), "1.5 is not a whole number, which u32 needs");
    assert_eq!(error(ScalarType::F16, "70000"), "70000 is too large for f16");
}

#[test]
fn ulps_cross_zero() {
    assert_eq!(ScalarType::F32.ulps(0x8000_0001, 0x0000_0002), 3);
}

#[test]
fn a_narrow_signed_scalar_prints_with_its_sign() {
    let scalar = Scalar::new(ScalarType::I16, 0xfffd);
    assert_eq!(scalar.to_string(), "-3");
    assert_eq!(scalar.bits(), Some(0xfffd));
    assert_eq!(scalar.integer(), Some(-3));
}
