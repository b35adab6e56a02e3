//! Frames that vary by pixel are the same on the simulator as on lavapipe.

use super::{Case, first_difference};

/// For results that the specification fixes up to rounding.
const EXACT: f32 = 1e-5;
/// For filtered texels from 0 to 1. A device may keep only a few bits of each weight.
const FILTERED: f32 = 0.01;
/// For blends of mip levels, whose level of detail a device may approximate.
const MIPMAPPED: f32 = 0.05;

/// The frame's width. Its sides are odd, so the quads at two edges have helper invocations.
const WIDTH: usize = 13;

/// `at` runs a little beyond 0 and 1, and never meets the border between two texels.
const HEAD: &str = "
    ;! size 13, 11
    ;! %at = corners([-0.313, -0.217, -0.171, 1], [1.297, -0.107, 0.417, 2], \
        [-0.211, 1.319, 0.733, 1.5])
    layout(location = 0) in vec4 at;";

/// Asserts that both give each `vec4` expression the same value at every pixel.
#[track_caller]
fn compare(declarations: &str, expressions: &[&str], tolerance: f32) {
    let count = expressions.len();
    let mut source =
        format!("{declarations}\n{HEAD}\nlayout(location = 0) out vec4 results[{count}];\n");
    source += "void main() {\n";
    for (location, expression) in expressions.iter().enumerate() {
        source += &format!("results[{location}] = vec4({expression});\n");
    }
    let case = Case::fragment(&format!("{source}}}"));
    for device in ["cpu", "sim"] {
        let saves =
            (0..count).map(|location| format!("--save=out:{location}={device}{location}.bin"));
        let flags: Vec<_> = saves.chain([format!("--device={device}")]).collect();
        case.run(&flags.iter().map(String::as_str).collect::<Vec<_>>());
    }
    for (location, expression) in expressions.iter().enumerate() {
        let simulated = case.floats(&format!("sim{location}.bin"));
        let reference = case.floats(&format!("cpu{location}.bin"));
        assert!(reference.iter().any(|&value| value != 0.0), "{expression} is zero");
        if let Some(index) = first_difference(&simulated, &reference, tolerance) {
            let pixel = index / 4;
            let channels = 4 * pixel..4 * pixel + 4;
            panic!(
                "{expression} at {},{} is {:?}, and on lavapipe {:?}",
                pixel % WIDTH,
                pixel / WIDTH,
                &simulated[channels.clone()],
                &reference[channels],
            );
        }
    }
}

/// Declares a combined sampler with random texels.
fn texture(binding: u32, ty: &str, name: &str, members: &str) -> String {
    format!(
        ";! %{name} = {{ texels: random(0, 1), {members} }}
        layout(binding = {binding}) uniform {ty} {name};\n"
    )
}

#[test]
fn built_ins_and_derivatives() {
    let expressions = [
        "gl_FragCoord",
        "gl_FrontFacing, gl_HelperInvocation, gl_SampleID, gl_SampleMaskIn[0]",
        "gl_SamplePosition, interpolateAtOffset(at.xy, vec2(0.25, -0.125))",
        "interpolateAtCentroid(at).xy, interpolateAtSample(at, 0).zw",
        "dFdx(at.xy), dFdy(at.zw)",
        "fwidth(at)",
        "dFdxFine(at.x * at.y), dFdyFine(at.x * at.y), fwidthFine(at.zw * at.x)",
        "dFdxCoarse(at.xy), dFdyCoarse(at.xy)",
    ];
    compare("", &expressions, EXACT);
}

#[test]
fn loops_whose_length_varies_by_pixel() {
    let declarations = "
        int steps(int value) {
            int count = 0;
            for (; value > 1; count++) value = value % 2 == 0 ? value / 2 : 3 * value + 1;
            return count;
        }";
    let expressions = ["steps(int(gl_FragCoord.x * 2 + gl_FragCoord.y * 26)), dFdx(at.xyz)"];
    compare(declarations, &expressions, EXACT);
}

/// One texture of each dimension, with the same sampler settings.
fn every_dimension(settings: &str) -> String {
    let kinds = [
        ("sampler1D", "row", "8"),
        ("sampler1DArray", "rows", "8, 3"),
        ("sampler2D", "plane", "8, 4"),
        ("sampler2DArray", "planes", "8, 4, 3"),
        ("sampler3D", "volume", "4, 8, 4"),
        ("samplerCube", "cube", "4, 4, 6"),
        ("samplerCubeArray", "cubes", "4, 4, 12"),
    ];
    let declare = |(binding, (ty, name, size))| {
        texture(binding, ty, name, &format!("size: [{size}], {settings}"))
    };
    (0..).zip(kinds).map(declare).collect()
}

const SAMPLE_EACH: [&str; 8] = [
    "texture(row, at.x)",
    "texture(rows, at.xy * vec2(1, 3))",
    "texture(plane, at.xy)",
    "texture(planes, at.xyz * vec3(1, 1, 3))",
    "texture(volume, at.xyz)",
    "texture(cube, at.xyz - 0.5)",
    "texture(cube, 0.5 - at.zxy)",
    "texture(cubes, vec4(at.yzx - 0.5, at.w - 1))",
];

#[test]
fn nearest_texels_of_every_dimension() {
    compare(&every_dimension("wrap: [repeat, mirror, clamp]"), &SAMPLE_EACH, EXACT);
}

#[test]
fn filtered_texels_of_every_dimension() {
    let settings = "filter: linear, wrap: [mirror, border, repeat], border: white";
    compare(&every_dimension(settings), &SAMPLE_EACH, FILTERED);
}

#[test]
fn explicit_levels_of_every_dimension() {
    let expressions = [
        "textureLod(row, at.x, at.y * 3)",
        "textureLodOffset(rows, at.xy, at.z * 3, -2)",
        "textureLodOffset(plane, at.xy, at.z * 3, ivec2(1, -3))",
        "textureProjLod(plane, at.xyw, at.z * 3)",
        "textureLod(planes, at.xyz, at.x * 3)",
        "textureProjLod(volume, at, at.y * 2)",
        "textureLod(cube, at.xyz - 0.5, at.x)",
        "textureLod(cubes, at - 0.5, at.y)",
    ];
    let settings = "levels: all, filter: linear, mipmap: linear, wrap: repeat";
    compare(&every_dimension(settings), &expressions, FILTERED);
}

#[test]
fn levels_from_derivatives_with_bias_and_clamps() {
    let common = "size: [32, 32], levels: all, filter: linear, wrap: repeat, mipmap: linear";
    let declarations = [
        texture(0, "sampler2D", "plain", common),
        texture(
            1,
            "sampler2D",
            "clamped",
            &format!("{common}, lod_bias: 1, min_lod: 2.5, max_lod: 3.5"),
        ),
        texture(
            2,
            "samplerCube",
            "cube",
            "size: [32, 32, 6], levels: all, filter: linear, mipmap: linear",
        ),
        texture(
            3,
            "sampler2D",
            "mixed",
            "size: [8, 8], levels: all, magnify: linear, minify: nearest",
        ),
    ];
    let expressions = [
        "texture(plain, at.xy)",
        "texture(plain, at.xy, at.z)",
        "textureProj(plain, vec3(at.xy, 2))",
        "textureGrad(plain, at.xy, vec2(at.z / 4, 0), vec2(0, 0.05))",
        "textureGrad(clamped, at.xy, vec2(at.z / 2, 0), vec2(0, 0.01))",
        "textureQueryLod(plain, at.xy), textureQueryLod(clamped, at.xy * 2)",
        "texture(cube, vec3(at.xy - 0.5, 1))",
        "textureLod(mixed, at.xy, floor(at.x * 3) - 1)",
    ];
    compare(&declarations.concat(), &expressions, MIPMAPPED);
}

#[test]
fn fetches_and_queries() {
    let expressions = [
        "texelFetch(row, int(gl_FragCoord.x) % 4, 1)",
        "texelFetch(rows, ivec2(gl_FragCoord.xy) % 3, 0)",
        "texelFetchOffset(plane, ivec2(gl_FragCoord.xy) % 2, 1, ivec2(2, 0))",
        "texelFetch(planes, ivec3(gl_FragCoord.xyx) % 3, 0)",
        "texelFetch(volume, ivec3(gl_FragCoord.xyx) % 2, 1)",
        "textureSize(cubes, 1), textureQueryLevels(cube)",
        "textureSize(volume, int(gl_FragCoord.x) % 4), textureSize(row, 2)",
    ];
    compare(&every_dimension("levels: all"), &expressions, EXACT);
}

#[test]
fn gathers() {
    let expressions = [
        "textureGather(plane, at.xy)",
        "textureGather(planes, at.xyz * vec3(1, 1, 3), 3)",
        "textureGatherOffset(plane, at.xy, ivec2(gl_FragCoord.xy) - 5, 1)",
        "textureGatherOffsets(plane, at.xy, ivec2[](ivec2(0), ivec2(2, 1), ivec2(-1, 3), \
         ivec2(1)), 2)",
        "textureGather(cube, vec3(at.x * 1.1 - 0.55, at.y / 2 - 0.25, 1))",
        "textureGather(cubes, vec4(at.y / 2 - 0.25, -1, at.x * 1.1 - 0.55, 1), 1)",
    ];
    compare(&every_dimension("wrap: [repeat, clamp]"), &expressions, EXACT);
}

#[test]
fn depth_comparisons() {
    let declarations = [
        texture(0, "sampler2DShadow", "plane", "size: [8, 8]"),
        texture(1, "sampler2DShadow", "soft", "size: [8, 8], filter: linear, compare: greater"),
        texture(
            2,
            "sampler2DArrayShadow",
            "planes",
            "size: [4, 4, 2], compare: less, wrap: border",
        ),
        texture(3, "samplerCubeShadow", "cube", "size: [4, 4, 6], compare: greater_or_equal"),
        ";! %depths = { size: [4, 4], format: D16, texels: random(0, 65535) }
        ;! %separate = { compare: less, filter: linear }
        layout(binding = 4) uniform texture2D depths;
        layout(binding = 5) uniform samplerShadow separate;"
            .into(),
    ];
    let expressions = [
        "texture(plane, at.xyz)",
        "textureProj(soft, at)",
        "texture(planes, at.xyzz)",
        "texture(cube, vec4(at.xyz - 0.5, 0.5))",
        "textureGather(soft, at.xy, at.z)",
        "texture(sampler2DShadow(depths, separate), at.xyz)",
    ];
    compare(&declarations.concat(), &expressions, FILTERED);
}

#[test]
fn formats() {
    let formats = [
        ("sampler2D", "Rgba8Srgb", "0, 256"),
        ("sampler2D", "Bgra8", "0, 256"),
        ("sampler2D", "Rg8Snorm", "-128, 128"),
        ("sampler2D", "Rgba16f", "-9, 9"),
        ("sampler2D", "Rgb10A2", "0, 4294967295"),
        ("sampler2D", "R11fG11fB10f", "0, 1900"),
        ("isampler2D", "Rg16i", "-32768, 32768"),
        ("usampler2D", "Rgb10a2ui", "0, 4294967295"),
    ];
    let mut declarations = String::new();
    let mut expressions = Vec::new();
    for (binding, (ty, format, range)) in formats.into_iter().enumerate() {
        declarations += &format!(
            ";! %{format} = {{ size: [8, 8], format: {format}, texels: random({range}), \
                wrap: border, border: white }}
            layout(binding = {binding}) uniform {ty} {format};\n"
        );
        expressions.push(format!("texture({format}, at.xy)"));
    }
    let expressions: Vec<_> = expressions.iter().map(String::as_str).collect();
    // lavapipe approximates the sRGB curve.
    compare(&declarations, &expressions, 2e-3);
}
