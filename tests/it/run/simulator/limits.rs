//! What the simulator refuses.

use super::shader;

const SIM: [&str; 2] = ["--device", "sim"];

#[test]
fn a_module_that_asks_for_too_much_is_refused() {
    let rows = [
        (1, "shared uint s[100000000];", "s[i] = 1; b.v[0] = s[0];", "bytes of `Workgroup` memory"),
        (
            1,
            "",
            "uint a[100000000]; a[i] = 1; b.v[0] = a[0];",
            "bytes in an invocation's variables",
        ),
        (
            1024,
            "",
            "uint a[1000000]; a[i] = 1; b.v[0] = a[0];",
            "the values and variables of a workgroup",
        ),
        (64, ";! groups 65535, 65535", "b.v[0] = 1;", "invocations in a dispatch"),
    ];
    for (size, head, body, message) in rows {
        shader(size, head, body).refuses(&SIM, 1, message);
    }
}

#[test]
fn an_instruction_that_is_not_simulated_is_named() {
    let head = "#extension GL_AMD_shader_ballot : require";
    let case = shader(1, head, "b.v[0] = writeInvocationAMD(i, 1u, 0u);");
    case.refuses(&SIM, 1, "the simulator cannot run `WriteInvocationAMD`");
}

#[test]
fn a_long_dispatch_is_stopped_without_a_fault() {
    let case = shader(1, ";! groups 65535, 16000", "if (b.v[0] == 1) b.v[1] = 1;");
    case.refuses(&["--device", "sim", "--timeout", "2"], 1, "make the dispatch smaller");
}
