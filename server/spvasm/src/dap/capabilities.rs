//! Answers `initialize`.

use anyhow::Result;
use serde_json::{Value, json};
use spvasm_debugger::{FAILED_EXPECTATION, fault_codes as code, stops_by_default};

use super::client::Conventions;
use super::server::Server;

/// Each exception filter, with its label and what it stops on.
pub const FILTERS: &[(&str, &str, &str)] = &[
    (code::OUT_OF_BOUNDS, "Out of bounds", "An access outside its array, buffer, vector or image"),
    (code::MISALIGNED, "Misaligned access", "A physical address that breaks its alignment"),
    (code::DATA_RACE, "Data race", "Two accesses, one a write, that nothing orders"),
    (code::SAME_VALUE_RACE, "Same-value race", "Two unordered writes of the same bytes"),
    (
        code::UNINITIALIZED,
        "Uninitialized value",
        "A value from unwritten memory or OpUndef matters",
    ),
    (
        code::UNDEFINED_RESULT,
        "Undefined result",
        "Operands for which an instruction is not defined",
    ),
    (code::INTEGER_WRAP, "Integer wrap", "An overflow under NoSignedWrap or NoUnsignedWrap"),
    (code::DIVERGENT_BARRIER, "Divergent barrier", "Only a part of a workgroup is at a barrier"),
    (code::DIVERGENT_DERIVATIVE, "Divergent derivative", "A derivative in a quad that has parted"),
    (
        code::NON_UNIFORM_DESCRIPTOR,
        "Non-uniform descriptor",
        "Different descriptors without NonUniform",
    ),
    (code::REACHED_UNREACHABLE, "Reached OpUnreachable", "OpUnreachable is executed"),
    (code::ENDLESS_LOOP, "Endless loop", "A loop that comes back to a state that it has been in"),
    (FAILED_EXPECTATION, "Failed expectation", "An expect statement does not hold after the run"),
];

pub fn initialize(server: &mut Server, conventions: Conventions) -> Result<Value> {
    let client = &mut server.session.client;
    client.conventions = conventions;
    client.event("initialized", json!({}));
    let mut filters = Vec::new();
    for &(filter, label, description) in FILTERS {
        filters.push(json!({
            "filter": filter,
            "label": label,
            "description": description,
            "default": stops_by_default(filter),
        }));
    }
    Ok(json!({
        "supportsConfigurationDoneRequest": true,
        "supportsBreakpointLocationsRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsFunctionBreakpoints": true,
        "supportsDataBreakpoints": true,
        "exceptionBreakpointFilters": filters,
        "supportsExceptionInfoRequest": true,
        "supportsStepBack": true,
        "supportsSteppingGranularity": true,
        "supportsRestartRequest": true,
        "supportsTerminateRequest": true,
        "supportsEvaluateForHovers": true,
        "supportsCompletionsRequest": true,
        "completionTriggerCharacters": ["%", "."],
    }))
}

#[test]
fn each_fault_has_a_filter() {
    for fault in code::ALL {
        assert!(FILTERS.iter().any(|(filter, ..)| filter == fault), "{fault}");
    }
}
