//! What is accepted before legalization, or for being newer than the grammar.

use spvasm_semantics::{Document, Settings};
use spvasm_validate::{Code, Scope, Severity, code};

const ILLEGAL_HLSL: &str = r#"
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%bool = OpTypeBool
%float = OpTypeFloat 32
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampler = OpTypeSampler
%Sampled = OpTypeSampledImage %image
%local = OpTypePointer Function %float
%private = OpTypePointer Private %float
%fn = OpTypeFunction %void
%takes_local = OpTypeFunction %void %local
%yes = OpConstantTrue %bool
%global = OpVariable %private Private
%texture = OpUndef %image
%filter = OpUndef %sampler
%nothing = OpUndef %Sampled
%callee = OpFunction %void None %takes_local
%parameter = OpFunctionParameter %local
%body = OpLabel
OpReturn
OpFunctionEnd
%main = OpFunction %void None %fn
%entry = OpLabel
%call = OpFunctionCall %void %callee %global
OpBranch %loop
%loop = OpLabel
%chosen = OpPhi %Sampled %nothing %entry %combined %loop
%combined = OpSampledImage %Sampled %texture %filter
OpLoopMerge %done %loop None
OpBranchConditional %yes %loop %done
%done = OpLabel
OpReturn
OpFunctionEnd
"#;

const NEWER_DEBUG_TYPE: &str = r#"
OpCapability Shader
OpCapability Linkage
%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.102"
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%newer = OpExtInst %void %debug 150 %zero
%qualified = OpExtInst %void %debug DebugTypeQualifier %newer %zero
"#;

fn errors(text: &str, settings: Settings) -> Vec<Code> {
    let document = Document::new(text, settings);
    let findings = spvasm_validate::check(&document, Scope::all()).findings;
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| finding.code).collect()
}

#[test]
fn before_legalization_a_pointer_may_change_class_and_a_phi_may_take_a_sampled_image() {
    let refused = [code::OPERAND_TYPE, code::RESULT_TYPE, code::SAMPLED_IMAGE_USE];
    assert_eq!(errors(ILLEGAL_HLSL, Settings::default()), refused);

    let mut settings = Settings::default();
    settings.options.before_hlsl_legalization = true;
    assert_eq!(errors(ILLEGAL_HLSL, settings), []);
}

#[test]
fn an_instruction_that_is_newer_than_the_grammar_may_stand_for_any_operand() {
    assert_eq!(errors(NEWER_DEBUG_TYPE, Settings::default()), []);
}
