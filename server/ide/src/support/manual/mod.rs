//! What the grammar does not say of an instruction: a summary, and where the specification describes it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Enumerant, ExtSet, Grammar, Instruction, Kind, KindInfo, Needs};

const UNIFIED: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";
const REGISTRY: &str = "https://github.khronos.org/SPIRV-Registry";

/// What an instruction of the core grammar (no `set`) or of GLSL.std.450 does, in one line of Markdown.
pub fn summary(set: Option<&ExtSet>, row: &Instruction) -> Option<&'static str> {
    static ALL: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let lines = include_str!("core.txt").lines().chain(include_str!("glsl.txt").lines());
        lines.filter_map(|line| line.split_once(' ')).collect()
    });
    set.is_none_or(|set| set.name == "GLSL.std.450").then(|| ALL.get(row.name).copied())?
}

/// The extensions that bring something, its own or else those of its capabilities.
pub fn extensions(grammar: &Grammar, needs: Needs) -> &'static [&'static str] {
    let capabilities =
        needs.capabilities.iter().filter_map(|it| grammar.kind(Kind::Capability).valued(it.0));
    let inherited = capabilities.map(|row| row.needs.extensions).filter(|_| needs.since.is_none());
    [needs.extensions]
        .into_iter()
        .chain(inherited)
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// The page of an extension such as `SPV_KHR_fma`.
pub fn extension_link(name: &str) -> Option<String> {
    let is_plain = name.starts_with("SPV_")
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    Some(format!(
        "{REGISTRY}/extensions/{}/{name}.html",
        name.split('_').nth(1).filter(|_| is_plain)?
    ))
}

/// The page of an extension that has not become core.
fn own_page(grammar: &Grammar, needs: Needs) -> Option<String> {
    let all = extensions(grammar, needs).iter().filter(|_| needs.since.is_none());
    extension_link(
        all.min_by_key(|name| (!name.starts_with("SPV_KHR"), !name.starts_with("SPV_EXT")))?,
    )
}

/// Where an instruction is specified.
pub fn instruction_link(
    grammar: &Grammar,
    set: Option<&ExtSet>,
    row: &Instruction,
) -> Option<String> {
    let name = row.name;
    Some(match set.map(|set| set.name.trim_end_matches('.')) {
        None => {
            own_page(grammar, row.needs).unwrap_or_else(|| format!("{UNIFIED}/SPIRV.html#{name}"))
        }
        Some("GLSL.std.450") => format!("{UNIFIED}/GLSL.std.450.html#_extended_instructions"),
        Some("OpenCL.std") => format!("{UNIFIED}/OpenCL.ExtendedInstructionSet.100.html#{name}"),
        Some(set @ ("DebugInfo" | "OpenCL.DebugInfo.100")) => {
            format!("{UNIFIED}/{set}.html#{name}")
        }
        Some(set @ ("NonSemantic.Shader.DebugInfo" | "NonSemantic.ClspvReflection")) => {
            format!("{REGISTRY}/nonsemantic/{set}.html#{name}")
        }
        Some(set @ ("NonSemantic.DebugPrintf" | "NonSemantic.DebugBreak")) => {
            format!("{REGISTRY}/nonsemantic/{set}.html")
        }
        Some(set @ "TOSA.001000.1") => format!("{REGISTRY}/extended/{set}.html"),
        Some(set) => extension_link(set)?,
    })
}

/// Where an enumerant of the core grammar is specified.
pub fn enumerant_link(grammar: &Grammar, kind: &KindInfo, row: &Enumerant) -> String {
    // A heading's anchor is its words in lower case. Most headings are the kind's name.
    let heading = match kind.name {
        "BuiltIn" => "Builtin",
        "Scope" => "ScopeId",
        "MemorySemantics" => "MemorySemanticsId",
        "MemoryAccess" => "MemoryOperands",
        "MemoryModel" => "MemoryModel_2",
        "QuantizationModes" => "QuantizationMode",
        "OverflowModes" => "OverflowMode",
        "CooperativeMatrixReduce" => "CooperativeMatrixReduceMode",
        name => &name.replace("FP", "Fp"),
    };
    let anchor: String = heading
        .chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some('_').into_iter().chain([c]))
        .collect();
    own_page(grammar, row.needs)
        .unwrap_or_else(|| format!("{UNIFIED}/SPIRV.html#{}", anchor.to_lowercase()))
}

#[test]
fn every_core_and_glsl_instruction_has_one_summary_and_a_link() {
    let grammar = Grammar::standard();
    let glsl = grammar.set("GLSL.std.450");
    let files = [
        (None, grammar.instructions(), include_str!("core.txt")),
        (glsl, glsl.unwrap().instructions, include_str!("glsl.txt")),
    ];
    for (set, rows, file) in files {
        for row in rows {
            let line = summary(set, row)
                .unwrap_or_else(|| panic!("{} needs a line in src/manual", row.name));
            assert!(line.ends_with('.') && line.len() < 160, "{line}");
            assert!(instruction_link(grammar, set, row).is_some(), "{}", row.name);
        }
        assert_eq!(file.lines().count(), rows.len(), "a line names no instruction");
    }
}
