//! Values become bytes by the module's layout, and come back.

use serde_json::json;

use super::Case;

#[test]
fn scalars_of_every_width() {
    let case = Case::glsl(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require
        ;! %io = { a: -128, b: 255, c: -300, d: 0xfffe, e: -5, f: 18446744073709551614,
        ;!         g: 0.1, h: 0x1.8p1, i: 1e300 }
        ;! expect %io = [-127, 0, -299, 65535, -4, 18446744073709551615, 0.2, 6, 2e300]
        layout(binding = 0) buffer B {
            int8_t a; uint8_t b; int16_t c; uint16_t d; int64_t e; uint64_t f;
            float16_t g; float h; double i;
        } io;
        void main() {
            io.a++; io.b++; io.c++; io.d++; io.e++; io.f++;
            io.g += io.g; io.h += io.h; io.i += io.i;
        }",
    );
    let out = case.run(&[]);
    for line in
        [".a: i8 = -127", ".f: u64 = 18446744073709551615", ".g: f16 = 0.2", "1 expectation met"]
    {
        assert!(out.contains(line), "{out}");
    }
}

#[test]
fn matrices_of_either_order_and_padded_arrays() {
    Case::glsl(
        ";! %given = { by_column: [[1, 2, 3], [4, 5, 6]], by_row: [[1, 2, 3], [4, 5, 6]],
        ;!            padded: range(7, 10), items: [{ v: [1, 2, 3] }, { w: 9 }] }
        ;! expect %made.picked = [4, 4, 3, 3, 9, 3, 9]
        ;! expect %made.m = [[2, 4, 6], [8, 10, 12]]
        ;! expect %made.m[1][0] = 8
        struct Item { vec3 v; float w; };
        layout(binding = 0, std140) uniform U {
            layout(column_major) mat2x3 by_column; layout(row_major) mat2x3 by_row;
            float padded[3]; Item items[2];
        } given;
        layout(binding = 1) buffer B { float picked[7]; layout(row_major) mat2x3 m; } made;
        void main() {
            made.picked = float[](
                given.by_column[1][0], given.by_row[1][0],
                given.by_column[0][2], given.by_row[0][2],
                given.padded[2], given.items[0].v.z, given.items[1].w);
            made.m = given.by_column + given.by_row;
        }",
    )
    .meets(3);
}

#[test]
fn a_runtime_array_has_exactly_its_elements() {
    let case = Case::glsl(
        ";! %io = { items: fill([1, 2, 3], 5) }
        ;! expect %io.count = 5
        ;! expect %io.items[3..] = [1, 2, 3, 1, 2, 3]
        layout(binding = 0) buffer B { uint count; vec3 items[]; } io;
        void main() { io.count = io.items.length(); }",
    );
    case.meets(2);
    assert_eq!(case.json(&["--buffer", "0:0=fill(0, 9)"])["buffers"][0]["value"]["count"], 9);
    case.refuses(&["--buffer", "%io={count: 1}"], 2, "leaves the length of the runtime array open");
}

#[test]
fn files_go_out_and_come_back() {
    let case =
        Case::example("saxpy", ";! push = 2\n;! %x = random(-1, 1, 64, 3)\n;! %y = range(0, 64)");
    let first = case.json(&[
        "--save",
        "%y=y.json",
        "--save",
        "0:1=y.npy",
        "--save",
        "%y=y.bin",
        "--save",
        "%y[1..3]=part.bin",
    ]);
    assert_eq!(case.read("y.bin")[4..12], case.read("part.bin"));
    let npy = case.read("y.npy");
    let header = String::from_utf8_lossy(&npy[..npy.len() - 256]).replace(' ', "");
    assert!(header.contains("{'descr':'<f4','fortran_order':False,'shape':(64,)"), "{header}");
    for file in ["y.json", "y.npy", "y.bin"] {
        let again = case.json(&["--push", "0", "--buffer", &format!("%y=@{file}")]);
        assert_eq!(again["buffers"][1]["value"], first["buffers"][1]["value"], "{file}");
    }
    let random = first["buffers"][0]["value"].as_array().unwrap();
    assert!(random.iter().all(|it| (-1.0..1.0).contains(&it.as_f64().unwrap())));
    assert!(random[0] != random[1]);
}

#[test]
fn a_comments_file_is_beside_the_module_and_may_have_a_byte_order_mark() {
    let case = Case::example(
        "saxpy",
        ";! push = 1\n;! %x = @\"my x.json\"\n;! %y = [1, 1]\n;! expect %y = @want.json",
    );
    case.write("my x.json", "\u{feff}[1.5, \"inf\"]\r\n");
    case.write("want.json", "[2.5, \"inf\"]");
    let done = super::finish(super::validated().arg("run").arg(case.path("case.spvasm")));
    assert!(done.out.contains("%y: [f32; 2] = [2.5, inf]"), "{}", done.err);
    assert!(done.out.contains("1 expectation met"), "{}", done.err);
}

#[test]
fn flags_outrank_comments_and_set_expectations_aside() {
    let case = Case::example(
        "saxpy",
        ";! %params = { scale: 2 }\n;! %x = [1, 2]\n;! %y = [0, 0]\n;! expect %y = [2, 4]",
    );
    let result = case.json(&["--push", "{ scale: -3 }", "--repeat", "5"]);
    assert_eq!(
        result["buffers"][1]["value"],
        json!([-3.0, -6.0]),
        "each round starts from the inputs"
    );
    assert_eq!(result["times_ms"].as_array().unwrap().len(), 5);
    assert_eq!(&result["expectations"], &json!([]));
    assert!(case.run(&["--repeat", "3"]).contains("3 times: minimum"));
}

#[test]
fn a_cast_gives_words_another_type() {
    Case::glsl(
        ";! %io = f32([1.5, -2])
        ;! expect %io = f32([-1.5, 2])
        ;! expect %io[0..1] = u16([0, 0xbfc0])
        layout(binding = 0) buffer B { uint words[]; } io;
        void main() { io.words[0] ^= 0x80000000u; io.words[1] ^= 0x80000000u; }",
    )
    .meets(2);
}

#[test]
fn specialization_constants_size_arrays_and_workgroups() {
    let case = Case::glsl(
        ";! spec 0 = 3
        ;! %N = 2
        ;! %ON = true
        ;! %SCALE = 1.5
        ;! expect %io = [0, 1.5, 3, 0, 0]
        layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const int N = 10;
        layout(constant_id = 2) const bool ON = false;
        layout(constant_id = 3) const double SCALE = 1.0;
        layout(binding = 0) buffer B { float data[N * 2 + 1]; } io;
        void main() {
            if (ON) io.data[gl_LocalInvocationIndex] = float(SCALE * gl_LocalInvocationIndex);
        }",
    );
    case.meets(1);
    assert_eq!(
        case.json(&["--spec", "%N=1", "--spec", "3=-1"])["buffers"][0]["value"],
        json!([-0.0, -1.0, -2.0])
    );
    case.refuses(&["--spec", "0=100000"], 1, "`maxComputeWorkGroupSize`");
    case.refuses(&["--spec", "0=0"], 1, "no side can be 0");
    case.refuses(&["--spec", "9=1"], 2, "no constant has `SpecId` 9");
}

#[test]
fn an_array_of_bytes_may_end_inside_a_word() {
    Case::glsl(
        "#extension GL_EXT_shader_8bit_storage : require
        ;! %io = [1, 2, 3, 4, 5]
        ;! expect %io = [5, 2, 3, 4, 10]
        layout(binding = 0) buffer B { uint8_t data[]; } io;
        void main() {
            io.data[0] = uint8_t(io.data.length());
            io.data[4] = uint8_t(2 * uint(io.data[4]));
        }",
    )
    .meets(1);
}

#[test]
fn a_struct_of_one_member_can_be_the_list_of_its_members() {
    let source = "struct One { vec2 v; };
        layout(binding = 0) buffer A { vec2 v; } plain;
        layout(binding = 1) buffer B { float data[]; } open;
        layout(binding = 2) buffer C { One one; } nested;
        layout(binding = 3) buffer D { vec2 data[]; } single;
        void main() { plain.v += nested.one.v + single.data.length() * open.data[2]; }
        ;! %plain = [[1, 2]]
        ;! %open = [range(8, 11)]
        ;! %nested = [[[100, 200]]]
        ;! %single = [[0, 0]]
        ;! expect %plain = [[111, 212]]";
    Case::glsl(source).meets(1);
}

#[test]
fn doubles_in_json_are_exact() {
    let case = Case::glsl(
        ";! %io = @doubles.json
        ;! expect %io = [971.6766674811433, -187.63792399322506]
        layout(binding = 0) buffer B { double data[]; } io;
        void main() {}",
    );
    case.write("doubles.json", "[971.6766674811433, -187.63792399322506]");
    case.meets(1);
}

#[test]
fn an_input_has_the_type_of_the_variable_that_it_names() {
    let case = Case::glsl(
        "layout(binding = 0) buffer A { float data[]; } floats;
        layout(binding = 0) buffer B { uint data[]; } words;
        layout(binding = 0) buffer C { uvec2 data[]; } pairs;
        layout(binding = 1) buffer D { uint bits; } result;
        void main() { result.bits = words.data[0] + pairs.data[0].y * uint(floats.data[1]); }",
    );
    case.run(&["--buffer", "%words=[3, 0]", "--save", "%words=words.npy"]);
    let bits = |input| case.json(&["--buffer", input])["buffers"][1]["value"].clone();
    assert_eq!(bits("%words=@words.npy"), 3);
    assert_eq!(bits("%floats=@words.npy"), 3f32.to_bits());
    assert_eq!(bits("0:0=u32(@words.npy)"), 3);
    assert_eq!(bits("0:0=fill(0, 2)"), 0);
    case.refuses(&["--buffer", "0:0=@words.npy"], 2, "this is ambiguous");
    case.refuses(&["--buffer", "0:0=[3, 0]"], 2, "this is ambiguous");
}

#[test]
fn a_runtime_array_of_descriptors_needs_a_length() {
    let case = Case::glsl(
        "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer In { uint value; } many[];
        layout(binding = 1) buffer Out { uint index; uint picked; } io;
        void main() { io.picked = many[io.index + 2].value; }",
    );
    case.refuses(&[], 1, "`;! %many = fill({ value: 0 }, 4)`");
    case.refuses(&["--buffer", "%many=fill({ value: 1 })"], 2, "needs a length");
    let result = case.json(&["--buffer", "%many=[5, 6, 7]"]);
    assert_eq!(result["buffers"][3]["value"]["picked"], 7);
}
