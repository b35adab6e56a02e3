//! Operations whose results lavapipe cannot judge, against values that the tests work out.

use serde_json::Value;

use super::shader;
use crate::run::Case;

fn first_buffer(report: &Value) -> Vec<u64> {
    let values = report["buffers"][0]["value"].as_array().unwrap_or_else(|| panic!("{report}"));
    values.iter().map(|value| value.as_u64().unwrap()).collect()
}

/// What a lane computes from the active lanes of its subgroup, its own place, and the subgroup's
/// size.
type Expected = fn(&[u64], u64, u64) -> u64;

#[test]
fn subgroup_operations_work_at_every_size_under_divergence() {
    let rows: [(&str, Expected); 9] = [
        ("subgroupAdd(i)", |active, _, _| active.iter().sum()),
        ("subgroupExclusiveAdd(i)", |active, own, _| active.iter().filter(|&&it| it < own).sum()),
        ("subgroupInclusiveMax(200 - i)", |active, _, _| 200 - active[0]),
        ("subgroupBroadcastFirst(i)", |active, _, _| active[0]),
        ("uint(subgroupElect())", |active, own, _| (active[0] == own).into()),
        ("uint(subgroupAllEqual(i / 4))", |active, own, _| {
            active.iter().all(|it| it / 4 == own / 4).into()
        }),
        ("subgroupBallotBitCount(subgroupBallot(true))", |active, _, _| active.len() as u64),
        ("subgroupBallotFindMSB(subgroupBallot(true))", |active, _, size| {
            active[active.len() - 1] % size
        }),
        ("subgroupBallotBitCount(gl_SubgroupGtMask)", |_, own, size| size - 1 - own % size),
    ];
    let stores: Vec<String> = rows
        .iter()
        .enumerate()
        .map(|(at, row)| format!("b.v[{at} * 128 + i] = {};", row.0))
        .collect();
    let case = shader(128, "", &format!("if (i % 3 != 0) {{ {} }}", stores.join("\n")));
    for size in [1, 2, 4, 8, 16, 32, 64, 128] {
        let run = case.simulate(&["--subgroup", &size.to_string(), "--input", "%b=fill(0, 1152)"]);
        run.assert_clean();
        let values = first_buffer(&run.report);
        for own in (0..128).filter(|own| own % 3 != 0) {
            let active: Vec<u64> =
                (0..128).filter(|it| it % 3 != 0 && it / size == own / size).collect();
            for (at, (name, expected)) in rows.iter().enumerate() {
                assert_eq!(
                    values[at * 128 + own as usize],
                    expected(&active, own, size),
                    "{name} in {own} of {size}"
                );
            }
        }
    }
}

#[test]
fn lanes_that_break_in_different_turns_meet_after_the_loop() {
    let body = "for (uint k = 0; ; k++) if (k == i / 2) { b.v[i] = subgroupAdd(1u); break; }
        b.v[8 + i] = subgroupAdd(1u);";
    let run = shader(8, "", body).simulate(&[]);
    assert_eq!(first_buffer(&run.report)[..16], [[2; 8], [8; 8]].concat());
}

#[test]
fn cooperative_matrices_multiply_at_several_subgroup_sizes() {
    let left = |row: usize, column: usize| row * 8 + column;
    let right = |row: usize, column: usize| column * 8 + row;
    let mut product = Vec::new();
    for row in 0..8 {
        for column in 0..8 {
            product.push((0..8).map(|k| left(row, k) * right(k, column)).sum::<usize>() + 2);
        }
    }
    for size in [8, 32, 128] {
        let case = Case::glsl_for(
            "vulkan1.3",
            &format!(
                ";! subgroup {size}
                ;! %source = range(0, 64)
                ;! %target = fill(0, 64)
                ;! expect %target = {product:?}
                #extension GL_KHR_cooperative_matrix : require
                #extension GL_KHR_memory_scope_semantics : require
                layout(local_size_x = {size}) in;
                layout(binding = 0) buffer S {{ float v[]; }} source;
                layout(binding = 1) buffer T {{ float v[]; }} target;
                void main() {{
                    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
                    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
                    coopMatLoad(a, source.v, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
                    coopMatLoad(b, source.v, 0, 8, gl_CooperativeMatrixLayoutColumnMajor);
                    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c =
                        coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(1.0);
                    for (int k = 0; k < c.length(); k++) c[k] *= 2.0;
                    coopMatStore(coopMatMulAdd(a, b, c), target.v, 0, 8,
                        gl_CooperativeMatrixLayoutRowMajor);
                }}"
            ),
        );
        case.simulate(&[]).assert_clean();
    }
}

#[test]
fn the_examples_give_the_same_trace_and_messages_as_on_a_device() {
    for (name, invocation) in [("matmul", "1,2,0"), ("particles", "1,0,0"), ("reduce", "3,0,0")] {
        let path = spvasm_tests::root().join(format!("examples/{name}.spvasm"));
        let case = Case::new(&std::fs::read_to_string(path).unwrap());
        let on_device = case.json(&["--trace", invocation]);
        let simulated = case.simulate(&["--trace", invocation]);
        simulated.assert_clean();
        for field in ["trace", "printed", "expectations"] {
            assert_eq!(simulated.report[field], on_device[field], "{field} of {name}");
        }
    }
}
