//! Each kind of resource reaches the shader.

use serde_json::json;

use super::Case;

#[test]
fn arrays_of_descriptors_in_any_set() {
    Case::glsl(
        "#extension GL_EXT_nonuniform_qualifier : require
        ;! %sized = [{ value: 1 }, { value: 2 }]
        ;! %open[0] = [0]
        ;! 2:5:1 = [10, 20]
        ;! expect %open[1] = [10, 23]
        layout(set = 0, binding = 3) uniform U { uint value; } sized[2];
        layout(set = 2, binding = 5) buffer B { uint data[]; } open[];
        void main() { open[sized[0].value].data[1] += sized[0].value + sized[1].value; }",
    )
    .meets(1);
}

#[test]
fn addresses_lead_to_new_and_to_bound_buffers() {
    Case::glsl(
        "#extension GL_EXT_buffer_reference2 : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        ;! %list = { head: &{ value: 1, next: &{ value: 20, next: &{ value: 300 } } },
        ;!           raw: &%sums, other: &f32([0.5]) }
        ;! %sums = [0, 0]
        ;! expect %sums = [321, 0x3f000000]
        ;! expect %list.head.next.value = 21
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; uint value; };
        layout(buffer_reference) buffer Words { uint data[]; };
        layout(binding = 0) uniform L { Node head; uint64_t raw; uint64_t other; } list;
        layout(binding = 1) buffer S { uint data[]; } sums;
        void main() {
            Words(list.raw).data[0] =
                list.head.value + list.head.next.value++ + list.head.next.next.value;
            Words(list.raw).data[1] = Words(list.other).data[0];
        }",
    )
    .meets(2);
}

#[test]
fn texel_buffers() {
    Case::glsl(
        ";! %from = { format: Rgba8, texels: [[0, 0, 0, 0], [255, 0, 51, 255]] }
        ;! %to = fill(0, 3)
        ;! expect %to = [0, 0.2, 0] within 1e-6
        layout(binding = 0) uniform samplerBuffer from;
        layout(binding = 1, r32f) uniform imageBuffer to;
        void main() { imageStore(to, 1, texelFetch(from, 1).zzzz); }",
    )
    .meets(1);
}

#[test]
fn samplers_filter_and_wrap() {
    Case::glsl(
        ";! %combined = { size: [2, 1], format: R32f, texels: [[1, 3]], filter: linear }
        ;! %plain = { size: [2, 1], texels: [[[5, 0, 0, 0], [7, 0, 0, 0]]] }
        ;! %repeating = { wrap: repeat }
        ;! %layers = { size: [1, 1, 3], format: R32ui, texels: range(4, 7) }
        ;! %volume = { size: [2, 2, 2], format: R16f, texels: range(0, 8) }
        ;! %sky = { size: [1, 1, 6], format: R32f, texels: range(10, 16) }
        ;! expect %io = [2, 5, 7, 6, 5, 13]
        layout(binding = 0) uniform sampler2D combined;
        layout(binding = 1) uniform texture2D plain;
        layout(binding = 2) uniform sampler repeating;
        layout(binding = 3) uniform sampler by_default;
        layout(binding = 4) uniform usampler2DArray layers;
        layout(binding = 5) uniform sampler3D volume;
        layout(binding = 6) uniform samplerCube sky;
        layout(binding = 7) buffer B { float data[6]; } io;
        void main() {
            io.data = float[](
                textureLod(combined, vec2(0.5), 0).x,
                textureLod(sampler2D(plain, repeating), vec2(1.25, 0.5), 0).x,
                textureLod(sampler2D(plain, by_default), vec2(1.25, 0.5), 0).x,
                texelFetch(layers, ivec3(0, 0, 2), 0).x,
                texelFetch(volume, ivec3(1, 0, 1), 0).x,
                textureLod(sky, vec3(0, -1, 0), 0).x);
        }",
    )
    .meets(1);
}

#[test]
fn a_png_goes_out_and_comes_back() {
    let case = Case::glsl(
        ";! %from = { size: [3, 2], format: Rgba8, texels: fill([10, 20, 30, 255]) }
        ;! %to = { size: [3, 2] }
        ;! expect %to[1][2] = [30, 20, 12, 255]
        layout(local_size_x = 3, local_size_y = 2) in;
        layout(binding = 0) uniform sampler2D from;
        layout(binding = 1, rgba8) uniform writeonly image2D to;
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            imageStore(to, at, texelFetch(from, at, 0).bgra + vec4(0, 0, at.x * at.y, 0) / 255);
        }",
    );
    case.run(&["--save", "%to=out.png"]);
    let again = case.json(&["--buffer", "%from=@out.png"]);
    assert_eq!(again["buffers"][0]["type"], "[[vec4<u8>; 3]; 2]");
    assert_eq!(
        again["buffers"][1]["value"][1],
        json!([[10, 20, 30, 255], [11, 20, 31, 255], [12, 20, 32, 255]])
    );
    case.refuses(
        &["--buffer", "%to={size: [2, 3], texels: @out.png}"],
        2,
        "the picture is 3x2, but the image is 2x3",
    );
    case.write("cut.png", &case.read("out.png")[..50]);
    case.refuses(&["--buffer", "%from=@cut.png"], 2, "not a whole PNG");
}

#[test]
fn a_subgroup_size_is_required_or_refused() {
    let case = Case::glsl(
        "#extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer B { uint size; } io;
        void main() { io.size = subgroupAdd(1); }",
    );
    // lavapipe's subgroup is as wide as the processor's vectors.
    let size = case.json(&[])["buffers"][0]["value"].clone();
    assert_eq!(case.json(&["--subgroup", &size.to_string()])["buffers"][0]["value"], size);
    case.refuses(&["--subgroup", "128"], 1, "not of 128");
}

#[test]
fn printing_is_in_the_order_of_invocations() {
    let source = r#"#extension GL_EXT_debug_printf : require
        ;! groups 2
        layout(local_size_x = 2) in;
        void main() {
            int i = int(gl_GlobalInvocationID.x);
            if (i != 1) debugPrintfEXT("%d: %.1v2f\n", -i, vec2(i, 0.5));
            if (i == 0) debugPrintfEXT("plain");
        }"#;
    for env in ["vulkan1.0", "vulkan1.3"] {
        let printed = &Case::glsl_for(env, source).json(&["--trace", "2"])["printed"];
        assert_eq!(*printed, json!(["0: 0.0, 0.5", "plain", "-2: 2.0, 0.5", "-3: 3.0, 0.5"]));
    }
}

#[test]
fn dispatches_of_different_entry_points_share_buffers() {
    let case = Case::new(include_str!("../../fixtures/two-entries.spvasm"));
    case.meets(1);
    assert_eq!(case.json(&["--entry", "double"])["buffers"][0]["value"], 2);
    let traced = case.json(&["--trace", "0"]);
    assert_eq!(super::trace::values(&traced, "%result"), ["4", "8", "16", "17"]);
}
