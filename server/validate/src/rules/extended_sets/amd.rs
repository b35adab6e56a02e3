//! AMD's four extended instruction sets.

use crate::rules::prelude::*;
use crate::rules::values::shapes::{ALL_INTS, ALL_SAME};

const GCN: &str = "SPV_AMD_gcn_shader";
const BALLOT: &str = "SPV_AMD_shader_ballot";
const TRINARY: &str = "SPV_AMD_shader_trinary_minmax";

const DIRECTION: Pattern = F32.vector().lanes(&[3]);
const VALUES: Pattern = SCALAR.or_vector();

pub(super) const RULES: &[Rule] = &[
    ext_advice(GCN, "CubeFaceIndexAMD", F32, &[DIRECTION]),
    ext_advice(GCN, "CubeFaceCoordAMD", F32.vector().lanes(&[2]), &[DIRECTION]),
    ext_advice(GCN, "TimeAMD", UINT.bits(&[64]), &[]),
    ext_advice(
        BALLOT,
        "SwizzleInvocationsAMD",
        VALUES,
        &[same(RESULT), U32.vector().lanes(&[4]).constant()],
    ),
    ext_advice(
        BALLOT,
        "SwizzleInvocationsMaskedAMD",
        VALUES,
        &[same(RESULT), U32.vector().lanes(&[3]).constant()],
    ),
    ext_advice(BALLOT, "WriteInvocationAMD", VALUES, &[same(RESULT), same(RESULT), INT32]),
    ext_advice(BALLOT, "MbcntAMD", INT32, &[INT.bits(&[32, 64])]),
    ext_advice(TRINARY, "FMin3AMD FMax3AMD FMid3AMD", FLOATS, ALL_SAME),
    ext_advice(TRINARY, "UMin3AMD UMax3AMD UMid3AMD SMin3AMD SMax3AMD SMid3AMD", INTS, ALL_INTS),
    ext_advice(
        "SPV_AMD_shader_explicit_vertex_parameter",
        "",
        VALUES,
        &[pointer_to(&same(RESULT)), INT32.constant()],
    ),
];
