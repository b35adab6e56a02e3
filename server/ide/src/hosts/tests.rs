//! The diagnostics, targets and fixes of regions.

use std::sync::Arc;

use spvasm_hosts::{Host, HostFile};
use spvasm_semantics::{Settings, TextRange, TextSize};

use super::{Analysis, HostSettings, fix_host, guess_note, in_host, merged};

const MODULE: &str = "OpCapability Shader\n\
    OpMemoryModel Logical GLSL450\n\
    OpEntryPoint GLCompute %main \"main\"\n\
    OpExecutionMode %main LocalSize 1 1 1\n\
    %void = OpTypeVoid\n\
    %fn = OpTypeFunction %void\n\
    %uint = OpTypeInt 32 0\n\
    %one = OpConstant %uint 1\n\
    %main = OpFunction %void None %fn\n\
    %entry = OpLabel\n\
    OpReturn\n\
    OpFunctionEnd\n";

fn cpp(code: &str) -> HostFile {
    HostFile::new(Host::of_language("cpp").unwrap(), code.to_owned())
}

/// The code and the marked text of each diagnostic.
fn found_with(code: &str, settings: &Arc<HostSettings>) -> Vec<String> {
    let mut items = Vec::new();
    for region in cpp(code).regions() {
        let analysis = Analysis::new(region, settings, 100);
        items.extend(analysis.diagnostics().items.iter().map(|item| in_host(region, item)));
    }
    merged(items).iter().map(|item| format!("{} {}", item.code.name(), &code[item.range])).collect()
}

fn found(code: &str) -> Vec<String> {
    found_with(code, &Arc::default())
}

fn with_body(body: &str) -> String {
    MODULE.replace("OpReturn\n", &format!("{body}\nOpReturn\n"))
}

#[test]
fn a_piece_has_no_error_that_a_hole_could_mend() {
    for piece in [
        r#""OpStore %undefined %too\n""#,
        r#""%x = OpIAdd %t %a\n" + more"#,
        r#""%x = OpIAdd %t %a\n""#,
        r#"result + "OpIAdd %t %a %b\nOpReturn\n""#,
        r#""OpNop\n%x = OpAtomic" + name + " %t %p\n""#,
        r#""OpNop\n%x = OpAtomic""#,
        r#"" %a %b\nOpNop\nOpNop\n""#,
        r#""OpDecorate %${id} Position\nOpNop\n""#,
        r#""%${a} = OpLabel\n%${a} = OpLabel\n${rest}%b = OpLabel\n""#,
        r#""OpNop\nOpName %a \"one\n" + rest"#,
        r#""%f = OpTypeFloat ${n}\n%u = OpUndef %f\n%x = OpIAdd %f %u %u\n""#,
        r#""%f = OpTypeFloat 32\n%s = OpTypeStruct %f\n${more}\n%u = OpUndef %s\n%x = OpCompositeExtract %f %u 1\n""#,
        r#""%v = OpTypeVector %elsewhere 2\n%u = OpUndef %v\n%x = OpIAdd %v %u %u\n""#,
    ] {
        let code = format!("s = {piece};");
        assert_eq!(cpp(&code).regions().len(), 1, "{piece}");
        assert_eq!(found(&code), [""; 0], "{piece}");
    }
}

#[test]
fn a_piece_has_the_errors_that_no_hole_could_mend() {
    let rows = [
        (r#"head + "OpStroe %a %b\n" + tail"#, "unknown-opcode OpStroe"),
        (r#""%${x} = OpLaod %t ${p}\n""#, "unknown-opcode OpLaod"),
        (r#""OpDecorate %a Bindng " + n + "\n""#, "unknown-enumerant Bindng"),
        (r#""%t = OpTypeInt 3x2 " + sign"#, "literal 3x2"),
        (r#""OpStore %a\nOpReturn\n""#, "operand-count %a"),
        (r#""%a = OpLabel\n" + x + "%a = OpLabel\n""#, "duplicate-id %a"),
        (
            r#""%f = OpTypeFloat 32\n%i = OpTypeInt 32 0\n" + x + "%u = OpLoad %f %p\n%v = OpNot %i %u\n""#,
            "operand-type %u",
        ),
    ];
    for (piece, expected) in rows {
        assert_eq!(found(&format!("s = {piece};")), [expected], "{piece}");
    }
}

#[test]
fn a_shared_string_has_each_error_once() {
    let (head, tail) = MODULE.split_at(MODULE.find("%void =").unwrap());
    let head = head.replace("LocalSize", "LocalSzie");
    let code =
        format!("const string h = R\"({head})\"; f(h + R\"({tail})\"); f(h + R\"({tail})\");");
    assert_eq!(found(&code), ["unknown-enumerant LocalSzie"]);
}

#[test]
fn a_guessed_target_makes_no_error_but_a_stated_one_does() {
    let module = with_body("%x = OpCopyLogical %b %u").replace(
        "%one =",
        "%a = OpTypeStruct %uint\n%b = OpTypeStruct %uint\n%u = OpUndef %a\n%one =",
    );
    let guessed = cpp(&format!("f(R\"({module})\");"));
    let analysis = Analysis::new(&guessed.regions()[0], &Arc::default(), 100);
    assert_eq!(analysis.diagnostics().items, []);
    let target = analysis.document().piece_at(0.into()).module().target();
    assert!(guess_note(target).unwrap().contains("SPIR-V 1.4"));

    assert_eq!(found(&format!("f(R\"(; Version: 1.0\n{module})\");")), [""; 0]);

    let stated = format!("f(R\"({module})\", SPV_ENV_VULKAN_1_1);");
    assert_eq!(found(&stated), ["version OpCopyLogical"]);
    assert_eq!(found(&stated.replace("R\"(", "R\"(;! target spv1.4\n")), [""; 0]);
    let configured = Some(("spv1.4".parse().unwrap(), "a file".to_owned()));
    let settings = HostSettings {
        module: Settings { configured, ..Settings::default() },
        ..HostSettings::default()
    };
    assert_eq!(found_with(&stated, &Arc::new(settings)), ["version OpCopyLogical"]);
}

#[test]
fn what_is_invalid_on_purpose_is_neither_reported_nor_fixed() {
    let code = format!("f(R\"({})\");", with_body("OpNpo"));
    assert_eq!(found(&code), ["unknown-opcode OpNpo"]);
    let by_path = HostSettings { is_invalid_on_purpose: true, ..HostSettings::default() };
    assert_eq!(found_with(&code, &Arc::new(by_path)), [""; 0]);
    let marked = format!("// spvasm: invalid\n{code}");
    assert_eq!(found(&marked), [""; 0]);
    assert_eq!(fix_host(&cpp(&marked), &Arc::default()), None);
}

#[test]
fn an_updated_analysis_equals_a_fresh_one() {
    let settings = Arc::default();
    let mut file = cpp(&format!("f(R\"({MODULE})\");"));
    let mut analysis = Analysis::new(&file.regions()[0], &settings, 100);
    let edits = [
        ("OpReturn", "%x = OpNot %uint %two\n"),
        ("OpCapability", "${hole}"),
        ("OpReturn", "OpNpo\n"),
    ];
    for (before, typed) in edits {
        let at = TextSize::new(file.text().find(before).unwrap() as u32);
        file.edit(TextRange::empty(at), typed);
        let region = &file.regions()[0];
        analysis.update(region, &settings);
        let messages = |it: &Analysis| -> Vec<_> {
            it.diagnostics().items.iter().map(|item| (item.range, item.message.clone())).collect()
        };
        assert_eq!(messages(&analysis), messages(&Analysis::new(region, &settings, 100)));
    }
    assert_eq!(analysis.diagnostics().items.len(), 1);
}

#[test]
fn fixes_keep_the_quotes_and_comments_of_the_host() {
    let quoted = |module: &str| -> String {
        let lines =
            module.lines().map(|line| format!("\n    \"{}\\n\"", line.replace('"', "\\\"")));
        format!("s = // é{};\nt = \"OpStore %a %b\\n\" + x;", lines.collect::<String>())
            .replace("= OpLabel\\n\"", "= OpLabel\\n\" // kept")
    };
    let right = MODULE
        .replace("OpMemoryModel", "OpCapability Int64\nOpMemoryModel")
        .replace("32 0", "64 0");
    let wrong = quoted(&MODULE.replace("32 0", "64 0").replace("OpTypeVoid", "OpTypeVodi"))
        .replace("OpStore", "OpStroe");
    let fixed = fix_host(&cpp(&wrong), &Arc::default()).unwrap();
    assert_eq!(fixed.text, quoted(&right));
    assert_eq!(fixed.count, 3);
}

#[test]
fn typing_what_a_later_version_allows_moves_the_guess() {
    let settings = Arc::default();
    let module = MODULE.replace(
        "%one =",
        "%bool = OpTypeBool\n%yes = OpConstantTrue %bool\n%s = OpTypeStruct %uint\n%u = OpUndef %s\n%one =",
    );
    let mut file = cpp(&format!("f(R\"({module})\");"));
    let mut analysis = Analysis::new(&file.regions()[0], &settings, 100);
    let at = TextSize::new(file.text().find("OpReturn").unwrap() as u32);
    file.edit(TextRange::empty(at), "%x = OpSelect %s %yes %u %u\n");
    analysis.update(&file.regions()[0], &settings);
    assert_eq!(analysis.diagnostics().items, []);
}
