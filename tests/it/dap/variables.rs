//! Scopes, variables and expressions.

use serde_json::{Value, json};
use spvasm_tests::debugging::{list, named, shown, text};

use super::Subject;

#[test]
fn a_frame_has_the_values_that_its_invocation_has_computed() {
    let sums = Subject::sums();
    let mut adapter = sums.stopped_at("OpReturnValue", json!({"invocation": 2}));
    assert_eq!(shown(&adapter.scope(0, "Ids")), ["%base = 1", "%squared = 1"]);
    let garbage = format!(
        "%garbage = undefined: it arose on line {}, from `%unset`, which nothing has written",
        sums.line("%garbage =")
    );
    let rows: &[(&str, &[&str])] = &[
        ("Ids", &["%ids = [2, 0, 0]", "%i = 2", &garbage, "%k = 1", "%more = true"]),
        ("Variables", &["%sum = 0", "%unset = undefined: nothing has written it"]),
        ("Workgroup", &["%tile = [undefined, undefined, undefined, undefined]"]),
        (
            "Buffers",
            &["%y = [0, 0, 0, 0, 0, 0, 0, 0]", "%params = { scale: 10, bias: [0.5, 1.5] }"],
        ),
        ("Built-ins", &["%id = [2, 0, 0]"]),
    ];
    for (scope, expected) in rows {
        assert_eq!(shown(&adapter.scope(1, scope)), *expected);
    }

    let buffers = adapter.scope(1, "Buffers");
    let members = adapter.children(named(&buffers, "%params"));
    let components = adapter.children(named(&members, "bias"));
    assert_eq!(shown(&components), ["[0] = 0.5", "[1] = 1.5"]);
    assert_eq!(components[1]["type"], "f32");
    assert_eq!(adapter.value(&text(&components[1]["evaluateName"])), "1.5");

    let inline = adapter.ask("spvasm/inlineValues", json!({}));
    assert_eq!(
        inline["values"][1],
        json!({"line": sums.line("%squared ="), "name": "%squared", "value": "1"})
    );

    // Invocation 0 has left the loop.
    let lanes = adapter.scope(1, "Lanes");
    assert_eq!(named(&lanes, "%i")["value"], "[(0), 1, 2, 3]");
    assert_eq!(
        shown(&adapter.children(named(&lanes, "%more")))[..2],
        ["lane 0: invocation 0,0,0 = false (inactive)", "lane 1: invocation 1,0,0 = true"]
    );
    assert_eq!(adapter.value("lanes(%base * 2)"), "[(-), 2, 2, 2]");

    adapter.go("next");
    let outdated = json!({"variablesReference": buffers[0]["variablesReference"]});
    assert_eq!(adapter.refusal("variables", outdated), "those variables no longer exist");
}

#[test]
fn an_expression_has_the_paths_of_comments_and_the_operators_of_c() {
    let mut adapter = Subject::sums().stopped_at("OpStore %target", json!({"invocation": 6}));
    adapter.go("next");
    let rows = [
        ("%y[3]", "50"),
        ("%y[%i - 1]", "300"),
        ("0:0[1..3]", "[0, 140]"),
        ("%y.0[6..]", "[1400, 910]"),
        ("%params.scale", "10"),
        ("push.bias.y * 2", "3.0"),
        ("%params.bias == [0.5, 1.5]", "true"),
        ("%id.yx", "[0, 6]"),
        ("scaled", "1400"),
        ("%target", "&%y[6]"),
        ("*%theirs", "140"),
        ("invocation == [6, 0, 0] && lane == 2", "true"),
        ("-%i % 4 + 1 << 2", "-4"),
        ("0xf0 & 0x3c ^ 1 | 2", "51"),
        ("!(%i < 6u) || %garbage", "true"),
        ("undefined(%garbage)", "true"),
        ("%unset + 1", "error: an operand is undefined: nothing has written it"),
        ("%i / 0", "error: the result is not defined"),
        ("%y[8]", "error: this is outside [u32; 8], whose indexes are below 8"),
        ("%params.scal", "error: %Params has no member `scal`; did you mean `scale`?"),
        ("%totl", "error: the module has no `%totl`; did you mean `%total`?"),
        ("%after", "error: `%after` has no value here"),
        ("%uint", "error: `%uint` is an `OpTypeInt`, which has no value"),
        ("%y + 1", "error: expected a number, not [u32; 8]"),
        ("%y[", "error: expected a value, but the expression ends"),
        ("", "error: expected a value, but the expression ends"),
        ("help", "error: nothing here is called `help`"),
    ];
    for (expression, expected) in rows {
        assert_eq!(adapter.value(expression), expected, "{expression}");
    }
    assert_eq!(adapter.value(&format!("{}1{}", "(".repeat(499), ")".repeat(499))), "1");
    let help = adapter.ask("evaluate", json!({"expression": "help", "context": "repl"}));
    assert!(text(&help["result"]).starts_with("focus X,Y,Z"), "{help}");

    let rows: &[(&str, usize, &[&str])] = &[
        ("1 + %sca", 5, &["%scale", "%scale_pointer", "%scaled"]),
        ("%y[%params.", 12, &["scale", "bias"]),
        ("wh", 1, &["who"]),
        ("stop a", 6, &["any"]),
    ];
    for &(typed, start, expected) in rows {
        let asked = json!({"text": typed, "column": typed.len() + 1});
        let targets = list(adapter.ask("completions", asked)["targets"].take());
        let labels: Vec<&Value> = targets.iter().map(|target| &target["label"]).collect();
        assert_eq!(labels, expected, "{typed}");
        assert_eq!(targets[0]["start"], start, "{typed}");
    }
}

#[test]
fn a_long_array_comes_in_pages_or_else_in_slices() {
    let mut adapter =
        Subject::turns().stopped_at("%i =", json!({"inputs": ["%y = range(0, 30000)"]}));
    let buffer = adapter.scope(0, "Buffers").remove(0);
    assert_eq!(buffer["indexedVariables"], 30_000);
    assert!(text(&buffer["value"]).ends_with("15, ... 29984 more]"), "{buffer}");

    let reference = &buffer["variablesReference"];
    let mut page = |filter: &str, start: usize| {
        let asked =
            json!({"variablesReference": reference, "filter": filter, "start": start, "count": 2});
        shown(&list(adapter.ask("variables", asked)["variables"].take()))
    };
    assert_eq!(page("indexed", 20_000), ["[20000] = 20000", "[20001] = 20001"]);
    assert_eq!(page("indexed", 29_999), ["[29999] = 29999"]);
    assert_eq!(page("indexed", 40_000), [""; 0]);
    assert_eq!(page("named", 0), [""; 0]);

    let wide = adapter.children(&buffer);
    let narrow = adapter.children(named(&wide, "[10000..20000]"));
    let elements = adapter.children(named(&narrow, "[10100..10200]"));
    assert_eq!([wide.len(), narrow.len(), elements.len()], [3, 100, 100]);
    assert_eq!(elements[5]["evaluateName"], "%y[10105]");
    assert_eq!(elements[5]["value"], "10105");
}
