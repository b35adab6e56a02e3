//! Which strings of C++ are regions, and what is known of them.

use super::{load, texts};

const MODULE: &str = r#""OpCapability Shader\nOpFunctionEnd\n""#;

#[track_caller]
fn check(code: &str, expected: &[&str]) {
    assert_eq!(texts("a.cpp", code), expected, "{code}");
}

#[test]
fn literals_are_joined_across_operators_and_comments() {
    let joined = ["OpNop\nOpReturn\n"];
    check("f(\"OpNop\\n\" /* \"no\" */ // \"no\"\n \"OpReturn\\n\");", &joined);
    check(r#"auto s = std::string("OpNop\n") + ("OpReturn" + string("\n"));"#, &joined);
    check(r#"out.stream() << "OpNop" << std::endl << u8"OpReturn"s << '\n';"#, &joined);
    check("s = R\"x(OpNop\n)x\" \"OpRet\\\nurn\\012\";", &joined);
    check("#define CODE \"OpNop\\n\" \\\n  \"OpReturn\\n\"\n\"other\";", &joined);
}

#[test]
fn code_and_placeholders_are_holes() {
    check(r#"s = "%a = OpLoad " + name(x, 1) + " %p\n";"#, &["%a = OpLoad ${name_x_1} %p\n"]);
    check(r#"s = "%a_${n} = OpLoad ${t:opt} %p\n";"#, &["%a_${n} = OpLoad ${t:opt} %p\n"]);
    check(r#"s = head() + "%a = OpLabel\n" TAIL;"#, &["${head}\n%a = OpLabel\n${TAIL}"]);
    check(r#"s = "OpNop\n" + (x ? "OpKill\n" : "");"#, &["OpNop\n${x_OpKill_n}", "OpKill\n"]);
    check("s = \"OpNop\\n\"\n#if A\n\"OpKill\\n\"\n#endif\n;", &["OpNop\n", "OpKill\n"]);
}

#[test]
fn a_conversion_is_a_hole_only_in_a_format() {
    check(
        r#"snprintf(b, 9, "%%c = OpConstant %s %-3d\n", t, n);"#,
        &["%c = OpConstant ${s} ${3d}\n"],
    );
    check(r#"const char* f = "OpStore %%a %s\n"; sprintf(b, f, x);"#, &["OpStore %a ${s}\n"]);
    check(r#"std::format("%c = OpConstant %s {0}\n", n);"#, &["%c = OpConstant %s ${0}\n"]);
    check(r#"printf("%s", "OpStore %s %d\n", 1);"#, &["OpStore %s %d\n"]);
    check(r#"TestPrintf("OpStore %s %d\n");"#, &["OpStore %s %d\n"]);
}

#[test]
fn a_word_that_the_program_replaces_is_a_hole() {
    let expected = ["%c = OpConstant${VALUE} %${TYPE}\n"];
    for code in [
        r#"string s; s = @; replaceAll(s, "TYPE", t); replaceAll(s, "VALUE", v);"#,
        r#"f(absl::StrReplaceAll(@, {{"TYPE", t}, {"VALUE", v}}));"#,
        r#"auto s = @; s = std::regex_replace(s, regex("TYPE"), t); s.replace(s.find("VALUE"), 5, v);"#,
        r#"auto s = @; auto at = s.find("VALUE"); s.replace(at, 5, v); Replace(&s, "TYPE", t);"#,
    ] {
        check(&code.replace('@', r#""%c = OpConstantVALUE %TYPE\n""#), &expected);
    }
    check(r#"absl::Substitute("%c = OpConstant %t $0\n", n);"#, &["%c = OpConstant %t ${0}\n"]);
    check(r#"auto s = "OpKill\n"; s.find("Kill"); replaceAll(t, "Kill", x);"#, &["OpKill\n"]);
}

#[test]
fn a_name_is_followed_only_to_a_constant_in_scope() {
    let last = |code: &str| texts("a.cpp", code).pop().unwrap();
    let uses = r#"g(head + "OpKill\n");"#;
    for declared in [
        r#"const std::string head = "OpNop\n";"#,
        r#"static const char head[] = "OpNop\n";"#,
        r#"const string head{"OpNop\n"};"#,
        r#"const string a("Op"); constexpr auto head = a + "Nop\n";"#,
        "#define head \"OpNop\\n\"\n",
    ] {
        assert_eq!(last(&format!("{declared} void f() {{ {uses} }}")), "OpNop\nOpKill\n");
    }
    for before in [
        r#"std::string head = "OpNop\n"; void f() {"#,
        r#"const char* head = "OpNop\n"; void f() { head = other;"#,
        r#"void e() { const string head = "OpNop\n"; } void f() {"#,
        r#"const string head = "OpNop\n"; void f(const string& head) const {"#,
    ] {
        assert_eq!(last(&format!("{before} {uses} }}")), "${head}\nOpKill\n", "{before}");
    }
}

#[test]
fn messages_names_and_other_languages_are_no_regions() {
    for code in [
        r#"log("OpCounter %d\n", n); out << "OpKind " << kind << "\n";"#,
        r#"add("OpIAdd", "OpLine Test");"#,
        r#"expect("OpStore Pointer <id> '7[%7]' is not a pointer");"#,
        r#"expect("Expected a bool type\n  %5 = OpNot %f %x\n");"#,
        r#"match("%\\w+ = OpLoad");"#,
        "// \"OpNop\\n\"\n/* \"OpNop\\n\" */",
        "s = R\"(#version 450\nvoid main() { // OpStore %a\n}\n)\";",
    ] {
        check(code, &[]);
    }
    check(r#"const string s = "OpNop\n"; log("It failed: " + s); f(s);"#, &["OpNop\n"]);
}

#[test]
fn source_code_within_a_string_of_the_assembly_does_not_count_against_it() {
    let assembly =
        "OpNop\n%source = OpString \"\nvoid main() {\n  int a = b;\n  int c = d;\n}\n\"\n";
    check(&format!("s = R\"({assembly})\";"), &[assembly]);
}

#[test]
fn a_module_is_whole_with_its_start_its_end_and_nothing_added() {
    let is_whole = |code: &str| load("a.cpp", &code.replace("M", MODULE)).regions()[0].is_whole();
    assert!(is_whole("auto s = M;"));
    assert!(is_whole("std::ostringstream s; s << M; log << s;"));
    assert!(is_whole(r#"auto s = "OpCapability Shader\nOpReturn OpFunctionEnd ; OpNop\n";"#));
    assert!(!is_whole("auto s = M + tail;"));
    assert!(!is_whole("EXPECT_THAT(output, HasSubstr(M));"));
    assert!(!is_whole("auto s = M; s += tail;"));
    assert!(!is_whole("std::ostringstream s; s << head; s << M;"));
    assert!(!is_whole(r#"auto s = "OpCapability Shader\n";"#));
    assert!(!is_whole(r#"auto s = "OpReturn\nOpFunctionEnd\n";"#));
}

#[test]
fn a_target_goes_with_the_statement_or_the_name() {
    let target = |code: &str| {
        let file = load("a.cpp", &code.replace('@', MODULE));
        file.regions()[0].target().map(|target| target.env.name)
    };
    assert_eq!(target("f(@, SPV_ENV_VULKAN_1_1_SPIRV_1_4);"), Some("vulkan1.1spv1.4"));
    assert_eq!(
        target("auto s = @; g(SPV_ENV_OPENGL_4_5); f(s, vk::SPIRV_VERSION_1_3);"),
        Some("spv1.3")
    );
    assert_eq!(target("auto s = @; f(s, SPV_ENV_VULKAN_1_0); f(s, SPV_ENV_VULKAN_1_1);"), None);
    assert_eq!(target("{ auto s = @; } f(s, SPV_ENV_VULKAN_1_0);"), None);
}

#[test]
fn a_mark_reaches_one_statement() {
    let marks = |code: &str| -> Vec<bool> {
        let file = load("a.cpp", &code.replace('@', MODULE));
        file.regions().iter().map(|region| region.is_marked_invalid()).collect()
    };
    assert_eq!(marks("f(@);\n// spvasm: invalid\nstring a{@};\nf(@);"), [false, true, false]);
    assert_eq!(marks("f(@); // spvasm: invalid\nf(@);"), [true, false]);
    assert_eq!(marks("T t[] = {{@},\n/* spvasm: invalid */ {@}, {@}};"), [false, true, false]);
    assert_eq!(
        marks(r#"f("; spvasm: invalid\n" @); f("OpName %a \"spvasm: invalid\"");"#),
        [true, false]
    );
}

#[test]
fn a_literal_without_its_end_takes_no_code_along() {
    check("a = R\"(OpNop\nOpNop\nf(x);\nb = R\"(OpKill\n)\";", &["OpKill\n"]);
    check("a = R\"(OpNop\nOpNop\nOpNop\n  g();\n}\nf(\"g()\");", &[]);
    check(
        "a = \"OpNop\\n\"\n  \"OpKill\\n;\n};\nb = \"OpReturn\\n\";",
        &["OpNop\n${OpKill_n}", "OpReturn\n"],
    );
}

#[test]
fn a_line_leads_to_the_whole_module_that_borrows_it() {
    let code =
        "const string head = \"OpCapability Shader\\n\";\nint x;\nf(head + \"OpFunctionEnd\\n\");";
    let file = load("a.cpp", code);
    let module = |line| file.module_on_line(line).map(|region| region.text());
    let whole = Some("OpCapability Shader\nOpFunctionEnd\n");
    assert_eq!([module(0), module(1), module(2)], [whole, None, whole]);
}
