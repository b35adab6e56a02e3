//! `spvasm test` as a test runner.

use super::{Case, finish, validated};

#[test]
fn failures_name_the_first_differences_by_path() {
    let case = Case::glsl(
        ";! %io = fill({ at: [1, 2], mass: 3 }, 8)
        ;! expect %io[2..4] = [{ at: [1, 2.5] }, { mass: 3 }]
        ;! expect %io = fill({ mass: 4 })
        ;! expect %io[0].mass = 3.001 within 1e-3 relative
        struct Dot { vec2 at; float mass; };
        layout(binding = 0) buffer B { Dot dots[]; } io;
        void main() { io.dots[7].mass++; }",
    );
    let done = case.command("test", &[]);
    assert_eq!(done.status, 1);
    for part in [
        "case.spvasm:2: expect %io[2..4] = [{ at: [1, 2.5] }, { mass: 3 }]\n    %io[2].at[1] is \
         2.0, not 2.5\n",
        "7 of 24 values differ; the first are:\n    %io[0].mass is 3.0, not 4.0\n",
        "1 passed, 2 failed in 1 file",
    ] {
        assert!(done.out.contains(part), "{}", done.out);
    }
    case.refuses(&[], 1, "error[failed-expectation]: %io[2].at[1] is 2.0, not 2.5");
}

#[test]
fn a_folder_gives_junit_xml_in_which_text_stays_text() {
    let case = Case::glsl(
        "#extension GL_EXT_debug_printf : require
        ;! expect %io = 1
        ;! expect %io = 2
        layout(binding = 0) buffer B { uint value; } io;
        void main() { io.value = 1; debugPrintfEXT(\"</system-out> & \\x01\"); }",
    );
    case.write("typo & co.spvasm", ";! expct %io = 1");
    case.write("plain.spvasm", "OpNop");
    let done = finish(validated().current_dir(case.0.path()).args(["test", "--junit", "out.xml"]));
    assert_eq!(done.status, 1, "{}", done.out);
    assert!(done.out.contains("1 passed, 2 failed in 2 files"), "{}", done.out);
    let xml = case.text("out.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let counts =
        ["tests", "failures", "errors"].map(|name| xml.root_element().attribute(name).unwrap());
    assert_eq!(counts, ["3", "1", "1"]);
    let text =
        |tag: &str| xml.descendants().find(|it| it.has_tag_name(tag)).unwrap().text().unwrap();
    assert_eq!(text("failure"), "%io is 1, not 2");
    assert_eq!(text("system-out"), "</system-out> & \u{fffd}");
    assert!(text("error").contains("did you mean `expect`?"));
}

#[test]
fn testing_nothing_is_not_a_pass() {
    let done = Case::example("saxpy", "").command("test", &[]);
    assert_eq!(done.status, 2, "{}", done.err);
    assert!(done.err.contains("nothing was tested"), "{}", done.err);
}
