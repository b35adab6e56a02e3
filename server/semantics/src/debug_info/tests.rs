use super::DebugInfo;
use crate::{Document, Inst, Module, Settings};

const LINES: &str = r#"%f = OpString "a.comp"
OpSource GLSL 450 %f "// made by
#line 1
one
  say(\"t"
OpSourceContinued "wo\");
#line 1 \"other.h\"
foreign
#line 4 \"a.comp\"
four"
OpName %main "main(f1;" OpName %v "count"
%uint = OpTypeInt 32 0
OpLine %f 1 0
%main = OpFunction %void None %fn %entry = OpLabel
%v = OpVariable %ptr Function
OpLine %f 2 3
%a = OpLoad %uint %v
OpBranch %next
%next = OpLabel
%b = OpUndef %uint
OpLine %f 4 0
%c = OpUndef %uint
OpNoLine
%d = OpUndef %uint
OpLine %gone 1 1
%e = OpUndef %uint
OpReturn OpFunctionEnd"#;

/// `main` calls `twice` on line 7, inside a block, and the call is inlined.
const INLINED: &str = r#"%di = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
%f = OpString "a.comp" %text = OpString "one
" %more = OpString "two" %s_main = OpString "main" %s_twice = OpString "twice"
%s_i = OpString "i" %s_v = OpString "v" %s_t = OpString "t"
%void = OpTypeVoid %uint = OpTypeInt 32 0 %ptr = OpTypePointer Function %uint
%0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %2 = OpConstant %uint 2 %7 = OpConstant %uint 7
%none = OpExtInst %void %di DebugInfoNone
%plain = OpExtInst %void %di DebugExpression
%src = OpExtInst %void %di DebugSource %f %text
%rest = OpExtInst %void %di DebugSourceContinued %more
%d_main = OpExtInst %void %di DebugFunction %s_main %none %src %1 %0 %none %s_main %0 %1
%d_twice = OpExtInst %void %di DebugFunction %s_twice %none %src %2 %0 %none %s_twice %0 %2
%block = OpExtInst %void %di DebugLexicalBlock %src %7 %0 %d_main
%d_i = OpExtInst %void %di DebugLocalVariable %s_i %none %src %1 %0 %d_main %0
%d_t = OpExtInst %void %di DebugLocalVariable %s_t %none %src %7 %0 %block %0
%d_v = OpExtInst %void %di DebugLocalVariable %s_v %none %src %2 %0 %d_twice %0 %1
%call = OpExtInst %void %di DebugInlinedAt %7 %block
%main = OpFunction %void None %fn %entry = OpLabel
%var = OpVariable %ptr Function
%x1 = OpExtInst %void %di DebugScope %d_main
%x2 = OpExtInst %void %di DebugDeclare %d_i %var %plain
%loaded = OpLoad %uint %var
%x3 = OpExtInst %void %di DebugScope %d_twice %call
%x4 = OpExtInst %void %di DebugLine %src %2 %2 %7 %7
%x5 = OpExtInst %void %di DebugValue %d_v %1 %plain
%doubled = OpIAdd %uint %loaded %loaded
%x6 = OpExtInst %void %di DebugScope %block
%x7 = OpExtInst %void %di DebugValue %d_t %1 %plain
%x8 = OpExtInst %void %di DebugValue %d_t %doubled %plain
%last = OpNot %uint %doubled
OpReturn OpFunctionEnd"#;

fn with_module(text: &str, check: impl FnOnce(Module<'_>)) {
    let document = Document::new(text, Settings::default());
    check(document.modules().next().unwrap());
}

fn def<'a>(module: Module<'a>, name: &str) -> &'a Inst {
    module.def_named(name).unwrap()
}

/// Each frame at an instruction, as `function:line variable=holder ...`.
fn stack(module: Module<'_>, name: &str) -> Vec<String> {
    let info = DebugInfo::new(module);
    let key = def(module, name).key();
    let mut stack = Vec::new();
    for frame in info.frames(key) {
        let line = frame.position.map_or(0, |position| position.line);
        let mut shown = format!("{}:{line}", frame.function.unwrap_or("?"));
        for binding in info.locals(key, &frame) {
            let through = if binding.is_pointer { "*" } else { "" };
            let holder = binding.holder.map_or("?", |id| module.name(id));
            shown += &format!(" {}={through}{holder}", binding.variable.name);
        }
        stack.push(shown);
    }
    stack
}

#[test]
fn a_line_holds_until_the_next_one_or_the_end_of_its_block() {
    with_module(LINES, |module| {
        let info = DebugInfo::new(module);
        let rows = [("uint", 0), ("main", 1), ("a", 2), ("b", 0), ("c", 4), ("d", 0), ("e", 0)];
        for (name, line) in rows {
            let position = module.source_position(def(module, name));
            assert_eq!(position.map_or(0, |position| position.line), line, "{name}");
            assert_eq!(info.position(def(module, name).key()), position, "{name}");
        }
        assert_eq!(info.files(), ["a.comp"]);
        assert_eq!(info.line_starts("a.comp", 2), [def(module, "a")]);
        assert_eq!(info.next_line_with_code("a.comp", 3), Some(4));
        assert_eq!(info.source_name(module.id_named("a").unwrap()), Some("count"));
        assert_eq!(stack(module, "a"), ["main:2"]);
    });
}

#[test]
fn embedded_text_follows_its_directives_across_strings() {
    with_module(LINES, |module| {
        let source = module.embedded_source("a.comp").unwrap();
        assert_eq!(source.line_text(1), Some("one"));
        assert_eq!(source.line_text(2), Some("  say(\"two\");"));
        assert_eq!(source.line_text(4), Some("four"));
        assert_eq!(source.line(4).unwrap().breaks_before, 4);
        assert_eq!(source.line_text(5), None);
    });
    with_module(INLINED, |module| {
        let source = module.embedded_source("a.comp").unwrap();
        assert_eq!(source.numbered_text().unwrap(), "one\ntwo\n");
        assert_eq!(source.line(2).unwrap().breaks_before, 0);
    });
}

#[test]
fn an_inlined_call_is_a_frame_with_its_own_variables() {
    with_module(INLINED, |module| {
        assert_eq!(stack(module, "doubled"), ["twice:2 v=1", "main:7 i=*var"]);
        assert_eq!(stack(module, "last"), ["main:2 t=doubled i=*var"]);
        let info = DebugInfo::new(module);
        let name_of = |name| info.source_name(module.id_named(name).unwrap());
        assert_eq!(["loaded", "doubled", "1"].map(name_of), [Some("i"), Some("t"), None]);
        let parameters: Vec<_> = info.bindings().iter().map(|it| it.variable.parameter).collect();
        assert_eq!(parameters, [None, Some(1), None, None]);
    });
}

#[test]
fn the_opencl_set_has_literals_and_a_checksum_for_a_text() {
    let text = r#"%di = OpExtInstImport "OpenCL.DebugInfo.100"
        %f = OpString "k.cl" %sum = OpString "//__CSK_MD5:00"
        %s_k = OpString "k" %s_n = OpString "n"
        %void = OpTypeVoid %uint = OpTypeInt 32 0
        %none = OpExtInst %void %di DebugInfoNone
        %plain = OpExtInst %void %di DebugExpression
        %src = OpExtInst %void %di DebugSource %f %sum
        %d_k = OpExtInst %void %di DebugFunction %s_k %none %src 1 0 %none %s_k None 1 %k
        %d_n = OpExtInst %void %di DebugLocalVariable %s_n %none %src 1 0 %d_k None 1
        %k = OpFunction %void None %fn %p = OpFunctionParameter %uint %entry = OpLabel
        %x1 = OpExtInst %void %di DebugScope %d_k
        %x2 = OpExtInst %void %di DebugValue %d_n %p %plain
        OpLine %f 3 5
        %a = OpNot %uint %p OpReturn OpFunctionEnd"#;
    with_module(text, |module| {
        assert_eq!(stack(module, "a"), ["k:3 n=p"]);
        assert_eq!(module.embedded_source("k.cl"), None);
    });
}

#[test]
fn broken_information_gives_less_and_never_fails() {
    let cycle = INLINED.replace("DebugInlinedAt %7 %block", "DebugInlinedAt %7 %block %call");
    with_module(&cycle, |module| assert_eq!(stack(module, "doubled"), ["twice:2 v=1"]));
    let own_parent = INLINED.replace("%src %7 %0 %d_main", "%src %7 %0 %block");
    with_module(&own_parent, |module| assert_eq!(stack(module, "last"), ["?:2 t=doubled"]));

    let words: Vec<&str> = INLINED.split(' ').collect();
    for index in (0..words.len()).filter(|&index| words[index].starts_with('%')) {
        let mut damaged = words.clone();
        damaged[index] = "%call";
        with_module(&damaged.join(" "), |module| {
            let info = DebugInfo::new(module);
            for inst in module.code() {
                assert_eq!(info.position(inst.key()), module.source_position(inst));
                for frame in info.frames(inst.key()) {
                    assert!(info.locals(inst.key(), &frame).len() <= 3);
                }
            }
        });
    }
}
