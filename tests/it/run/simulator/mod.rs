//! The simulator.

mod comparing;
mod faults;
mod generated;
mod limits;
mod operations;
mod ordering;

use serde_json::Value;

use super::Case;

/// What a run on the simulator reported.
struct Simulated {
    status: i32,
    report: Value,
}

impl Simulated {
    /// The code of each fault, and then of each warning, without repeats.
    fn codes(&self) -> Vec<&str> {
        let lists = [&self.report["faults"], &self.report["warnings"]];
        let all = lists.into_iter().flat_map(|list| list.as_array().unwrap());
        let mut codes: Vec<&str> = all.map(|fault| fault["code"].as_str().unwrap()).collect();
        codes.dedup();
        codes
    }

    fn first_message(&self) -> &str {
        self.report["faults"][0]["message"].as_str().unwrap_or_else(|| panic!("{}", self.report))
    }

    /// Asserts that it has no fault and no warning, and meets its expectations.
    #[track_caller]
    fn assert_clean(&self) {
        assert_eq!(self.status, 0, "{:#}", self.report);
        assert!(self.codes().is_empty(), "{:#}", self.report);
    }
}

impl Case {
    #[track_caller]
    fn simulate(&self, args: &[&str]) -> Simulated {
        let done = self.command("run", &[args, &["--device", "sim", "--format", "json"]].concat());
        let report = serde_json::from_str(&done.out).unwrap_or_else(|_| panic!("{}", done.err));
        Simulated { status: done.status, report }
    }
}

/// A compute shader with a workgroup size, and a buffer `%b` of 64 zeros that it knows as `b.v`.
fn shader(size: u32, head: &str, body: &str) -> Case {
    Case::glsl(&format!(
        ";! %b = fill(0, 64)
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_clustered : require
        #extension GL_KHR_shader_subgroup_quad : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        #extension GL_KHR_shader_subgroup_shuffle_relative : require
        #extension GL_KHR_shader_subgroup_vote : require
        {head}
        layout(local_size_x = {size}) in;
        layout(binding = 0) coherent buffer B {{ uint v[]; }} b;
        void main() {{
            uint i = gl_LocalInvocationIndex;
            uint group = gl_WorkGroupID.x;
            {body}
        }}"
    ))
}
