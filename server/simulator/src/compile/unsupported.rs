//! The instructions that the simulator does not run, each with its reason.

use spvasm_grammar::Grammar;
use spvasm_semantics::arithmetic::Operator;

/// The instructions whose names hold one of these texts.
struct Family {
    names: &'static [&'static str],
    /// It follows "since".
    reason: &'static str,
}

const fn family(names: &'static [&'static str], reason: &'static str) -> Family {
    Family { names, reason }
}

/// The first that matches counts.
const FAMILIES: &[Family] = &[
    family(
        &[
            "Ray",
            "HitObject",
            "Intersection",
            "Trace",
            "Callable",
            "AccelerationStructure",
            "ReorderThread",
            "MicroTriangle",
        ],
        "it has no acceleration structures and no ray-tracing stages",
    ),
    family(
        &["Emit", "EndPrimitive", "EndStreamPrimitive", "Mesh", "WritePackedPrimitive", "AMDX"],
        "it has no geometry, mesh or node stages",
    ),
    family(&["Tensor", "Graph"], "it has no tensors and no graphs"),
    family(&["CooperativeVector"], "it has no products of cooperative vectors"),
    family(
        &["CooperativeMatrix", "CoopMat", "JointMatrix"],
        "it has only the KHR cooperative matrices",
    ),
    family(&["Pipe", "ReserveId"], "it has no pipes"),
    family(&["BitcastExtract"], "it has no floats of 4 or 6 bits"),
    family(&["UntypedGroupAsyncCopy"], "it has asynchronous copies only through typed pointers"),
    family(&["IMix"], "the specification has removed this instruction"),
    family(
        &["Enqueue", "Event", "GetKernel", "GetDefaultQueue", "BuildNDRange"],
        "a kernel cannot enqueue work here",
    ),
    family(
        &["NamedBarrier", "ControlBarrierArrive", "ControlBarrierWait"],
        "it has no named or split barriers",
    ),
    family(&["AttachmentRead"], "it has no tile images"),
    family(&["SparseSampleProj"], "the specification reserves this instruction"),
    family(
        &["BufferPointer", "ConstantSizeOf", "UntypedImageTexelPointer"],
        "it has no descriptor heaps",
    ),
    family(&["ConstantData", "Abort"], "it has no constant data and no way to abort a dispatch"),
    family(&["Poison", "Freeze"], "it does not tell poison from other undefined values"),
    family(
        &["INTEL", "ALTERA", "QCOM", "AMD", "NV", "ARM", "VALVE"],
        "it is particular to one vendor's hardware",
    ),
];

/// Why an instruction is not simulated.
pub fn reason(operator: Operator) -> Option<&'static str> {
    let name = match operator {
        Operator::Core(op) => Grammar::standard().instruction(op)?.name,
        Operator::Extended { set: Operator::GLSL | Operator::OPENCL, name } => name,
        Operator::Extended { .. } => return Some("it does not have that extended instruction set"),
    };
    let matches = |family: &&Family| family.names.iter().any(|part| name.contains(part));
    Some(FAMILIES.iter().find(matches)?.reason)
}
