//! Modules that have thousands of one thing, where a careless rule or fix takes quadratic time.

use std::fmt::Write;

use crate::shapes::{Parts, add};

/// What a module has thousands of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extreme {
    /// Entry points on one function.
    SharedFunction,
    /// Buffers that share a struct of as many members.
    SharedStruct,
    /// Structs nested in each other, which is an error past the limit.
    DeepStructs,
    /// Targets of one `OpGroupDecorate`.
    GroupTargets,
    /// Selections without `OpSelectionMerge`.
    MissingMerges,
    /// Declarations of one type.
    DuplicateTypes,
    /// Errors that have no fix.
    UnfixableErrors,
}

impl Extreme {
    /// Every one.
    pub const ALL: [Extreme; 7] = [
        Extreme::SharedFunction,
        Extreme::SharedStruct,
        Extreme::DeepStructs,
        Extreme::GroupTargets,
        Extreme::MissingMerges,
        Extreme::DuplicateTypes,
        Extreme::UnfixableErrors,
    ];

    /// Whether it strains `check --fix`, rather than `check`.
    pub fn is_for_fixes(self) -> bool {
        matches!(self, Extreme::MissingMerges | Extreme::DuplicateTypes | Extreme::UnfixableErrors)
    }

    /// A module with `count` of them, for the target `vulkan1.3`.
    pub fn module(self, count: usize) -> String {
        let mut parts = Parts::default();
        let add_to = match self {
            Extreme::SharedFunction => shared_function,
            Extreme::SharedStruct => shared_struct,
            Extreme::DeepStructs => deep_structs,
            Extreme::GroupTargets => group_targets,
            Extreme::MissingMerges => missing_merges,
            Extreme::DuplicateTypes => duplicate_types,
            Extreme::UnfixableErrors => unfixable_errors,
        };
        add_to(&mut parts, count);
        parts.module()
    }
}

fn shared_function(parts: &mut Parts, count: usize) {
    for n in 0..count {
        add!(parts.entries, "OpEntryPoint GLCompute %main \"e{n}\" %data");
    }
}

fn shared_struct(parts: &mut Parts, count: usize) {
    add!(parts.decorations, "OpDecorate %Wide Block");
    add!(parts.types, "%Wide = OpTypeStruct{}", " %uint".repeat(count));
    add!(parts.types, "%wide = OpTypePointer StorageBuffer %Wide");
    for n in 0..count {
        add!(parts.decorations, "OpMemberDecorate %Wide {n} Offset {}", 4 * n);
        add!(parts.decorations, "OpDecorate %buffer{n} DescriptorSet 1");
        add!(parts.decorations, "OpDecorate %buffer{n} Binding {n}");
        add!(parts.types, "%buffer{n} = OpVariable %wide StorageBuffer");
    }
}

fn deep_structs(parts: &mut Parts, count: usize) {
    add!(parts.types, "%S0 = OpTypeStruct %uint");
    for n in 1..count {
        add!(parts.types, "%S{n} = OpTypeStruct %S{} %float", n - 1);
        add!(parts.types, "%P{n} = OpTypePointer Function %S{n}");
        add!(parts.main, "%s{n} = OpVariable %P{n} Function");
    }
}

fn group_targets(parts: &mut Parts, count: usize) {
    add!(parts.decorations, "OpDecorate %group RelaxedPrecision");
    add!(parts.decorations, "%group = OpDecorationGroup");
    add!(parts.decorations, "OpGroupDecorate %group");
    for n in 0..count {
        add!(parts.decorations, "  %sum{n}");
        add!(parts.main, "%sum{n} = OpFAdd %float %half %half");
    }
}

fn missing_merges(parts: &mut Parts, count: usize) {
    for n in 0..count {
        add!(parts.main, "OpBranchConditional %yes %then{n} %join{n}");
        add!(parts.main, "%then{n} = OpLabel");
        add!(parts.main, "OpBranch %join{n}");
        add!(parts.main, "%join{n} = OpLabel");
    }
}

fn duplicate_types(parts: &mut Parts, count: usize) {
    for n in 0..count {
        add!(parts.types, "%uint{n} = OpTypeInt 32 0");
        add!(parts.types, "%k{n} = OpConstant %uint{n} {n}");
    }
}

fn unfixable_errors(parts: &mut Parts, count: usize) {
    for n in 0..count {
        add!(parts.main, "%wrong{n} = OpIAdd %uint %yes %one");
    }
}
