//! Generated programs whose every result is defined give the same buffers as on lavapipe.
//!
//! `SPVASM_PROGRAMS` and `SPVASM_SEED` make the test longer or different.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::run::Case;

const VARIABLES: &[&str] = &["x", "y", "z", "w"];

/// Each takes any two `uint`s. Floats are small whole numbers, so that no rounding differs.
const OPERATIONS: &[&str] = &[
    "(A + B)",
    "(A - B)",
    "(A * B)",
    "(A ^ ~B)",
    "(A / (B | 1u))",
    "(A % (B | 1u))",
    "(A << (B & 31u))",
    "uint(int(A) >> (B & 31u))",
    "uint(int(A) / int(B % 9u + 1u))",
    "uint(max(int(A), int(B)))",
    "(A < B ? 7u : i)",
    "(uint(bitCount(A)) + uint(findMSB(B)))",
    "bitfieldInsert(A, B, 5, 11)",
    "uint(bitfieldExtract(int(A), int(B & 15u), 9))",
    "uint(uint8_t(A) * uint8_t(B))",
    "uint(int16_t(A) >> int16_t(B & 15u))",
    "uint((uint64_t(A) * uint64_t(B)) >> 29)",
    "uint(float(A & 255u) * float(B & 255u) + 0.5)",
    "uint(double(A & 65535u) * double(B & 65535u))",
    "uint(float16_t(A & 31u) * float16_t(B & 31u))",
    "uint((mat2(A & 7u, 1, 2, B & 7u) * vec2(3, i & 7u))[i & 1u])",
    "uvec4(A, B, i, 3u).wzxy[i & 3u]",
    "own[(A + B) % 5u]",
    "source.items[A % 8u].pair[B & 1u]",
    "uint(source.items[A % 8u].grid[B % 3u][1])",
    "helper(A, B)",
];

/// These are only made in control flow that every invocation reaches.
const SYNCHRONIZED: &[&str] = &[
    "tile[local] = A; barrier(); V = tile[(B + local) % 16u]; barrier();",
    "V = subgroupInclusiveAdd(A) + subgroupXor(B);",
    "V = subgroupShuffle(A, B % 8u) + subgroupQuadSwapVertical(B);",
    "V = subgroupBallot(A < B).x + subgroupClusteredMin(A, 4);",
];

fn expression() -> impl Strategy<Value = String> + Clone {
    let leaf = prop_oneof![
        4 => select(VARIABLES).prop_map(String::from),
        1 => any::<u32>().prop_map(|number| format!("({number}u + i)")),
    ];
    leaf.prop_recursive(3, 8, 2, |operand| {
        (select(OPERATIONS), operand.clone(), operand).prop_map(|(form, a, b)| filled(form, &a, &b))
    })
}

/// A form with expressions in place of its `A` and `B`, which stand as words of their own.
fn filled(form: &str, a: &str, b: &str) -> String {
    let words = form.split_inclusive(|c: char| !c.is_alphanumeric());
    let fill = |word: &str| match word.trim_end_matches(|c: char| !c.is_alphanumeric()) {
        "A" => word.replacen('A', a, 1),
        "B" => word.replacen('B', b, 1),
        _ => word.to_owned(),
    };
    words.map(fill).collect()
}

fn assignment(forms: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    (select(forms), select(VARIABLES), expression(), expression()).prop_map(
        |(form, variable, a, b)| filled(&form.replace("V ", &format!("{variable} ")), &a, &b),
    )
}

fn statement() -> impl Strategy<Value = String> {
    let simple =
        assignment(&["V = A;", "V += A;", "own[A % 5u] = B;", "atomicAdd(target.total, A);"]);
    simple.prop_recursive(3, 10, 2, |inner| {
        (0..4, expression(), expression(), inner.clone(), inner).prop_map(
            |(kind, a, b, one, other)| match kind {
                0 => format!("if ({a} < {b}) {{ {one} }} else {{ {other} }}"),
                1 => format!(
                    "for (uint k = 0; k < ({a} & 3u); k++) {{ {one} if (({b} & 3u) == 0u) \
                break; {other} }}"
                ),
                2 => format!(
                    "for (uint k = 0; k < 3u; k++) {{ if (({a} & 1u) == 0u) continue; {one} \
                }} {other}"
                ),
                _ => format!(
                    "switch ({a} & 3u) {{ case 0u: {{ {one} }} case 1u: {{ {other} }} break; \
                default: x++; }}"
                ),
            },
        )
    })
}

fn program() -> impl Strategy<Value = String> {
    let part = prop_oneof![3 => statement(), 1 => assignment(SYNCHRONIZED)];
    proptest::collection::vec(part, 6..12).prop_map(|parts| {
        format!(
            ";! groups 3
            ;! subgroup 8
            ;! %source = range(0, 88)
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            #extension GL_KHR_shader_subgroup_arithmetic : require
            #extension GL_KHR_shader_subgroup_ballot : require
            #extension GL_KHR_shader_subgroup_clustered : require
            #extension GL_KHR_shader_subgroup_quad : require
            #extension GL_KHR_shader_subgroup_shuffle : require
            layout(local_size_x = 16) in;
            struct Item {{ uint pair[2]; mat3 grid; }};
            layout(binding = 0, std140, row_major) uniform S {{ Item items[8]; }} source;
            layout(binding = 1) buffer T {{ uvec4 v[48]; uint total; }} target;
            shared uint tile[16];
            uint helper(uint a, uint b) {{ if (a > b) return a - b; return b * 3u; }}
            void main() {{
                uint i = gl_GlobalInvocationID.x;
                uint local = gl_LocalInvocationIndex;
                uint x = i * 2654435761u, y = ~x >> 3, z = i, w = source.items[i % 8u].pair[1];
                uint own[5] = uint[](x, y, z, w, 9u);
                {}
                target.v[i] = uvec4(x, y, z, w + own[i % 5u]);
            }}",
            parts.join("\n")
        )
    })
}

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn generated_programs_give_what_lavapipe_gives() {
    let config = Config {
        cases: setting("SPVASM_PROGRAMS", 12),
        rng_seed: RngSeed::Fixed(setting("SPVASM_SEED", 1).into()),
        max_shrink_iters: 40,
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&program(), |source| {
        let case = Case::glsl(&source);
        let simulated = case.simulate(&[]);
        prop_assert!(simulated.codes().is_empty(), "{}", simulated.report["faults"]);
        prop_assert_eq!(&simulated.report["buffers"], &case.json(&[])["buffers"]);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}
