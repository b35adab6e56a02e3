//! What the parser accepts, and how it says why it stops.

use crate::{Script, StopKind};

const HEAD: &str = "#!amber\nSHADER compute s SPIRV-ASM\nOpNop ; # END\nEND # s\n\
    BUFFER b DATA_TYPE uint32 DATA 1 # one\n 2 END\nPIPELINE compute p\n ATTACH s\nEND\n";

#[test]
fn a_command_goes_on_after_a_backslash_with_any_line_end() {
    let script = format!("{HEAD}REPEAT 2\nRUN p 1 \\\n 1 1\nEXPECT b IDX 0 \\ \n EQ 1 2\nEND\n");
    for end in ["\n", "\r\n", "\r"] {
        let text = script.replace('\n', end);
        let checks = Script::parse(&text).unwrap().checks();
        assert_eq!(text[checks[0].clone()].replace(end, "\n"), "EXPECT b IDX 0 \\ \n EQ 1 2");
    }
}

#[test]
fn a_stop_names_its_command_and_its_cause() {
    use StopKind::{Failed, Unsupported};
    let rows = [
        (
            "SHADER compute g GLSL\nEND",
            Unsupported,
            "`SHADER compute g GLSL` needs a compiler for GLSL",
        ),
        (
            "PIPELINE graphics g\nEND",
            Unsupported,
            "`PIPELINE graphics g` needs a graphics pipeline",
        ),
        ("IMAGE i FORMAT R8_UINT", Unsupported, "`IMAGE i FORMAT R8_UINT` needs an image"),
        ("EXPCET b IDX 0 EQ 1", Failed, "`EXPCET` cannot stand here; did you mean `EXPECT`?"),
        ("EXPECT c IDX 0 EQ 1", Failed, "no buffer above is called `c`"),
        ("EXPECT b IDX 0 EQ 1.5", Failed, "1.5 is not a whole number"),
        ("EXPECT b IDX 0 EQ", Failed, "this needs a value next"),
        ("RUN p 1 1 1 1", Failed, "`1` is more than the command takes"),
        ("REPEAT 2\nRUN p 1 1 1", Failed, "this has no `END`"),
        (
            "SHADER compute t SPIRV-ASM\nOpNop\nBUFFER c DATA_TYPE float DATA 1 END",
            Failed,
            "this has no `END`",
        ),
        ("BUFFER b DATA_TYPE float SIZE 1 FILL 0", Failed, "a buffer above is called `b` too"),
    ];
    for (command, kind, message) in rows {
        let stop = Script::parse(&format!("{HEAD}{command}\n")).unwrap_err();
        assert!(stop.message.starts_with(message), "{}", stop.message);
        assert_eq!(stop.kind, kind, "{command}");
        assert!(stop.span.start >= HEAD.len(), "{command}");
    }
}
