//! A fragment shader's inputs, outputs, textures and expectations.

use serde_json::json;

use super::{Case, SIMULATOR};

const GRADIENT: &str = "
    ;! size 4, 2
    ;! in:0 = corners([0, 0], [4, 0], [0, 8])
    layout(location = 0) in vec2 at;
    layout(location = 0) out vec3 colour;
    void main() { colour = vec3(at, 1); }";

fn gradient(more: &str) -> Case {
    Case::fragment(&format!("{GRADIENT}\n{more}"))
}

#[test]
fn expectations_name_a_pixel_or_a_region() {
    let expectations = "
        ;! expect out:0[1][2] = [2.5, 6, 1]
        ;! expect %colour[1, 2] = [2.5, 6, 1]
        ;! expect out:0[0..2, 2..] = [[2.5, 2, 1, 3.5, 2, 1], [2.5, 6, 1, 3.5, 6, 1]]
        ;! expect out:0[.., 0] = [0.5, 2, 1, 0.5, 6, 1]";
    gradient(expectations).meets_on_both(4);
}

#[test]
fn a_region_that_differs_names_the_pixel() {
    let case = gradient(";! expect out:0[1..2, 2..4] = [2.5, 6, 1, 3.5, 7, 1]");
    case.refuses(&SIMULATOR, 1, "%colour[1][3][1] is 6.0, not 7.0");
}

#[test]
fn a_saved_frame_has_four_channels_and_a_saved_region_only_its_pixels() {
    let case = gradient("");
    case.run(&["--save", "out:0=frame.bin", "--save", "out:0[0..2, 3..4]=region.bin"]);
    assert_eq!(case.floats("frame.bin")[..8], [0.5, 2.0, 1.0, 0.0, 1.5, 2.0, 1.0, 0.0]);
    assert_eq!(case.floats("region.bin"), [3.5, 2.0, 1.0, 0.0, 3.5, 6.0, 1.0, 0.0]);
}

#[test]
fn a_picture_is_a_reference_within_a_tolerance() {
    let case = gradient(
        ";! in:0 = corners([0, 0], [1, 0], [0, 1])
         ;! expect out:0 = @reference.png within 0.002
         ;! expect out:0 = @reference.png within 0.0001",
    );
    case.run(&["--size", "4,2", "--save", "out:0=reference.png"]);
    let done = case.command("run", &SIMULATOR);
    assert!(done.out.contains("1 of 2 expectations failed"), "{}{}", done.out, done.err);
}

#[test]
fn inputs_of_every_shape_reach_their_locations() {
    let source = "
        ;! size 2, 1
        ;! in:0 = [[1, 2], [3, 4]]
        ;! in:2 = 5
        ;! in:2:1 = corners([0, 0], [4, 8], [0, 0])
        ;! %wide = [0.5, 1e100, 3]
        ;! in:6 = { late: 7, early: -9 }
        ;! expect out:0[0, 1] = [3, 5, 3, 6]
        ;! expect out:1[0, 1] = [3, 1, 7, -9]
        layout(location = 0) in mat2 matrix;
        layout(location = 2) in float first;
        layout(location = 2, component = 1) in vec2 rest;
        layout(location = 3) flat in dvec3 wide;
        in Block { layout(location = 7) float late; layout(location = 6) flat int early; } block;
        layout(location = 0) out vec4 results[2];
        void main() {
            results[0] = vec4(matrix[1][0], first, rest);
            results[1] = vec4(wide.z, wide.y / 1e100lf, block.late, block.early);
        }";
    Case::fragment(source).meets_on_both(2);
}

/// lavapipe has no 16-bit inputs.
#[test]
fn halves_are_interpolated_and_widened() {
    let source = "
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        ;! size 2, 1
        ;! in:0 = corners(0, 2, 0)
        ;! expect out:0 = [0.5, 1.5]
        layout(location = 0) in float16_t given;
        layout(location = 0) out float16_t copied;
        void main() { copied = given; }";
    Case::fragment(source).run(&SIMULATOR);
}

#[test]
fn outputs_hold_zero_where_a_pixel_is_discarded_or_demoted() {
    let source = "
        #extension GL_EXT_demote_to_helper_invocation : require
        ;! size 4, 1
        ;! expect out:0 = [0, 0, -2, 0]
        ;! expect out:3 = [0, 0, 0, 0, 2, 1, 0, 0]
        ;! expect out:FragDepth = [0, 0, 0.625, 0]
        layout(location = 0) out int negated;
        layout(location = 3) out uvec2 facts;
        void main() {
            int x = int(gl_FragCoord.x);
            negated = -x;
            facts = uvec2(x, gl_FrontFacing);
            gl_FragDepth = gl_FragCoord.x / 4;
            gl_SampleMask[0] = x == 3 ? 0 : 1;
            if (x == 0) discard;
            if (x == 1) demote;
        }";
    Case::fragment(source).meets_on_both(3);
}

#[test]
fn helper_invocations_store_nothing() {
    let source = "
        ;! size 3, 3
        ;! expect %counts = { pixels: 9, slopes: 9 }
        layout(binding = 0) buffer Counts { uint pixels; uint slopes; } counts;
        void main() {
            atomicAdd(counts.slopes, uint(dFdx(gl_FragCoord.x)));
            atomicAdd(counts.pixels, 1);
        }";
    Case::fragment(source).meets_on_both(1);
}

#[test]
fn a_derivative_in_a_diverged_quad_is_a_fault() {
    let source = "
        ;! size 2, 2
        layout(location = 0) out float slope;
        void main() { slope = 0; if (gl_FragCoord.x < 1) slope = dFdx(gl_FragCoord.x); }";
    Case::fragment(source).refuses(&SIMULATOR, 1, "OpDPdx");
}

#[test]
fn mip_levels_are_given_or_made() {
    let source = "
        ;! size 1, 1
        ;! %made = { size: [4, 2], format: R32f, texels: range(0, 8), levels: all }
        ;! %given = { size: [4, 4], format: R32f, mips: [[1, 2, 3, 6]], levels: 3 }
        ;! expect out:0 = [4.5, 3.5, 6, 3]
        layout(binding = 0) uniform sampler2D made;
        layout(binding = 1) uniform sampler2D given;
        layout(location = 0) out vec4 texels;
        void main() {
            texels = vec4(texelFetch(made, ivec2(1, 0), 1).r, texelFetch(made, ivec2(0), 2).r,
                texelFetch(given, ivec2(1), 1).r, texelFetch(given, ivec2(0), 2).r);
        }";
    Case::fragment(source).meets_on_both(1);
}

#[test]
fn a_texture_takes_its_size_and_format_from_an_array() {
    let case = gradient("");
    case.run(&["--device", "sim", "--save", "out:0[.., 0..3]=volume.npy"]);
    let source = "
        ;! size 1, 1
        ;! %volume = @volume.npy
        ;! expect out:0 = [3, 3, 2, 6]
        layout(binding = 0) uniform sampler3D volume;
        layout(location = 0) out vec4 facts;
        void main() {
            facts = vec4(textureSize(volume, 0), texelFetch(volume, ivec3(1, 2, 1), 0).r);
        }";
    let reader = Case::fragment(source);
    reader.write("volume.npy", case.read("volume.npy"));
    reader.meets_on_both(1);
}

#[test]
fn samples_and_input_attachments_go_to_the_simulator() {
    let source = "
        ;! size 2, 1
        ;! %earlier = { size: [2, 1], format: R32f, texels: [10, 20] }
        ;! %samples = { size: [1, 1], format: R32f, samples: 2, texels: [1, 2] }
        ;! expect out:0 = [11, 22]
        layout(binding = 0, input_attachment_index = 0) uniform subpassInput earlier;
        layout(binding = 1) uniform sampler2DMS samples;
        layout(location = 0) out float sum;
        void main() {
            sum = subpassLoad(earlier).r + texelFetch(samples, ivec2(0), int(gl_FragCoord.x)).r;
        }";
    let case = Case::fragment(source);
    case.meets(1);
    case.refuses(&["--device", "cpu"], 1, "`%earlier` is an input attachment");
}

#[test]
fn a_pixel_is_traced() {
    for device in ["cpu", "sim"] {
        let report = gradient("").json(&["--device", device, "--trace", "3,1"]);
        assert_eq!(report["trace"]["values"][0]["values"], json!(["[3.5, 6.0]"]), "{device}");
    }
    gradient("").refuses(&["--trace", "4,0"], 2, "4 x 2");
}

#[test]
fn mistakes_in_a_frame_are_named() {
    let refuses = |line, message| gradient(line).refuses(&[], 1, message);
    refuses(";! in:1 = 0", "nothing starts at `in:1`; use `in:0`");
    refuses(";! out:0 = 1", "an output cannot be given a value");
    refuses(";! size 100000, 100000", "is too large");
    refuses(";! in:0 = corners([0, 0], [inf, 0], [0, 0])", "between finite numbers");
    refuses(";! local 4", "the module has no kernel");
    refuses(";! expect out:0[0..1, 3..5] = 0", "whose indexes are below 4");
    let flat = ";! in:1 = corners(0, 1, 2)\nlayout(location = 1) flat in float flatly;";
    let source = GRADIENT.replace("vec3(at, 1)", "vec3(at, flatly)");
    Case::fragment(&format!("{flat}\n{source}")).refuses(&[], 1, "`%flatly` is `Flat`");
}

#[test]
fn mistakes_in_a_texture_are_named() {
    let refuses = |members: &str, message| {
        let source = format!(
            ";! %picture = {{ size: [4, 4], {members} }}
            layout(binding = 0) uniform sampler2D picture;
            layout(location = 0) out vec4 colour;
            void main() {{ colour = texture(picture, vec2(0)); }}"
        );
        Case::fragment(&source).refuses(&[], 1, message);
    };
    refuses("levels: 4", "has at most 3 mip levels");
    refuses("mips: [[1, 2]]", "this has 2 numbers");
    refuses("wrap: [repeat, mirrror]", "did you mean `mirror`?");
    refuses("min_lod: 2, max_lod: 1", "`min_lod` cannot be above `max_lod`");
    refuses("normalized: false, wrap: repeat", "only normalized coordinates can `repeat`");
    refuses("format: R32ui", "this cannot be its format");
}
