use crate::arithmetic::{FloatWidths, Modes, Operator, Rounding};
use crate::{Document, Settings};

const MODULE: &str = r#"
    %glsl = OpExtInstImport "GLSL.std.450"
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main RoundingModeRTZ 32
    OpExecutionMode %main DenormFlushToZero 16
    OpExecutionModeId %main FPFastMathDefault %half %not_nan
    OpDecorate %up FPRoundingMode RTP
    OpDecorate %up FPFastMathMode NotInf
    OpDecorate %count NoSignedWrap
    %uint = OpTypeInt 32 0
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %not_nan = OpConstant %uint 1
    %x = OpConstant %float 1
    %count = OpSpecConstantOp %uint IAdd %not_nan %not_nan
    %root = OpExtInst %float %glsl Sqrt %x
    %whole = OpConvertFToU %uint %x
    %narrow = OpFConvert %half %x
    %up = OpFConvert %half %x
"#;

fn read(name: &str) -> (Operator, Modes) {
    let document = Document::new(MODULE, Settings::default());
    let module = document.modules().next().unwrap();
    let inst = module.def(module.id_named(name).unwrap()).unwrap();
    (Operator::of(module, inst).unwrap(), Modes::of(module, inst, module.entry_points().next()))
}

#[test]
fn modes_follow_the_types_and_the_decorations() {
    let flush_denormals = FloatWidths { f16: true, ..FloatWidths::default() };
    let usual = Modes { flush_denormals, ..Modes::default() };
    let toward_zero = Modes { rounding: Some(Rounding::TowardZero), ..usual };
    assert_eq!(read("root"), (Operator::glsl("Sqrt"), toward_zero));
    assert_eq!(read("whole").1, usual);
    assert_eq!(read("narrow").1, Modes { not_nan: true, ..usual });
    let decorated = Modes { rounding: Some(Rounding::TowardPositive), not_inf: true, ..usual };
    assert_eq!(read("up").1, decorated);
    let add = Operator::Core(spvasm_grammar::Op::IAdd);
    assert_eq!(read("count"), (add, Modes { no_signed_wrap: true, ..usual }));
}
