//! A vertex shader's lists of inputs, and its table of outputs.

use serde_json::json;

use super::Case;

const SHADER: &str = "
    layout(location = 0) in vec2 point;
    layout(location = 1) in mat2 turn;
    layout(location = 0) out int index;
    void main() {
        gl_Position = vec4(turn * point, 0, 1);
        gl_ClipDistance[1] = point.x;
        gl_ClipDistance[0] = 1;
        index = gl_VertexIndex + gl_InstanceIndex;
    }";

const INPUTS: &str = "
    ;! in:0 = [[1, 2], [3, 4]]
    ;! %turn = fill([0, 1, -1, 0])";

fn shader(comments: &str) -> Case {
    Case::compiled("vulkan1.1", "vert", &format!("{comments}\n{SHADER}"))
}

#[test]
fn the_outputs_are_one_table() {
    let out = shader(INPUTS).run(&[]);
    let rows: Vec<_> = out.lines().take(3).collect();
    assert!(rows[0].contains("vertex"), "{out}");
    assert!(rows[0].contains("out:Position"), "{out}");
    assert!(rows[0].contains("%index"), "{out}");
    assert!(!rows[0].contains("out:PointSize"), "{out}");
    assert!(rows[2].contains("[-4.0, 3.0, 0.0, 1.0]"), "{out}");
    assert!(rows[2].contains("[1.0, 3.0]"), "{out}");
}

#[test]
fn expectations_name_a_location_or_a_built_in() {
    let expectations = "
        ;! expect out:Position[1] = [-4, 3, 0, 1]
        ;! expect out:ClipDistance = [[1, 1], [1, 3]]
        ;! expect out:0 = [0, 1]
        ;! expect %index[1] = 1";
    shader(&format!("{INPUTS}{expectations}")).meets(4);
}

#[test]
fn the_count_is_stated_or_follows_the_lists() {
    let case = shader(";! vertices 5\n;! in:0 = random(0, 1)\n;! expect out:0 = range(0, 5)");
    case.meets(1);
    let uneven = shader(";! vertices 2\n;! in:1 = range(0, 12)");
    uneven.refuses(&[], 1, "this has 12 numbers, but [mat2x2<f32>; 2] has 8");
}

#[test]
fn a_vertex_is_traced() {
    let report = shader(INPUTS).json(&["--trace", "1"]);
    let values = report["trace"]["values"].as_array().unwrap();
    assert!(values.iter().any(|it| it["values"] == json!(["[-4.0, 3.0]"])), "{values:?}");
}

#[test]
fn a_device_is_refused() {
    shader(INPUTS).refuses(&["--device", "cpu"], 1, "`main` is a vertex shader");
}

#[test]
fn init_writes_inputs_that_run() {
    let case = shader("");
    case.run(&["--init"]);
    let text = String::from_utf8(case.read("case.spvasm")).unwrap();
    assert!(text.contains(";! vertices 3"), "{text}");
    assert_eq!(case.json(&[])["faults"], json!([]));
}
