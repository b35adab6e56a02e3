//! The addresses of the specifications' pages.

use spvasm_grammar::{Enumerant, ExtSet, Grammar, Instruction, Kind, KindInfo, Needs};

use crate::support::needs::most_standard;

const UNIFIED: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";
const REGISTRY: &str = "https://github.khronos.org/SPIRV-Registry";

/// The registry's pages of extensions, one to a line, as `FOLDER/NAME`.
///
/// The grammar also names extensions that have no page there, and a folder is not always the vendor
/// in the name.
const EXTENSION_PAGES: &str = include_str!("extensions.txt");

/// The extensions that bring something: its own, or else those of its capabilities.
pub fn extensions(grammar: &Grammar, needs: Needs) -> &'static [&'static str] {
    if !needs.extensions.is_empty() || needs.since.is_some() {
        return needs.extensions;
    }
    for capability in needs.capabilities {
        if let Some(row) = grammar.kind(Kind::Capability).valued(capability.0)
            && !row.needs.extensions.is_empty()
        {
            return row.needs.extensions;
        }
    }
    &[]
}

fn extension_page(name: &str) -> Option<&'static str> {
    EXTENSION_PAGES.lines().find(|page| page.split_once('/').is_some_and(|(_, own)| own == name))
}

/// The page of an extension such as `SPV_KHR_fma`, if the registry has one.
pub fn extension_link(name: &str) -> Option<String> {
    // The extensions for FPGAs went from Intel to Altera, and have a page only under the new name.
    let renamed = name.replacen("SPV_INTEL_", "SPV_ALTERA_", 1);
    let page = extension_page(name).or_else(|| extension_page(&renamed))?;
    Some(format!("{REGISTRY}/extensions/{page}.html"))
}

/// The page of an extension that brings something which has not become core.
fn link_by_extension(grammar: &Grammar, needs: Needs) -> Option<String> {
    if needs.since.is_some() {
        return None;
    }
    let mut names = extensions(grammar, needs).to_vec();
    names.retain(|name| extension_link(name).is_some());
    extension_link(most_standard(&names)?)
}

/// Where an instruction is specified, unless its extension has no page.
pub fn instruction_link(
    grammar: &Grammar,
    set: Option<&ExtSet>,
    row: &Instruction,
) -> Option<String> {
    let name = row.name;
    let Some(set) = set else {
        if row.needs.since.is_none() && !extensions(grammar, row.needs).is_empty() {
            return link_by_extension(grammar, row.needs);
        }
        return Some(format!("{UNIFIED}/SPIRV.html#{name}"));
    };
    let set = set.name.trim_end_matches('.');
    let link = match set {
        "GLSL.std.450" => format!("{UNIFIED}/GLSL.std.450.html#_extended_instructions"),
        "OpenCL.std" => format!("{UNIFIED}/OpenCL.ExtendedInstructionSet.100.html#{name}"),
        "DebugInfo" | "OpenCL.DebugInfo.100" => format!("{UNIFIED}/{set}.html#{name}"),
        "NonSemantic.Shader.DebugInfo" | "NonSemantic.ClspvReflection" => {
            format!("{REGISTRY}/nonsemantic/{set}.html#{name}")
        }
        "NonSemantic.DebugPrintf" | "NonSemantic.DebugBreak" | "NonSemantic.Graph.DebugInfo" => {
            format!("{REGISTRY}/nonsemantic/{set}.html")
        }
        "TOSA.001000.1" | "Arm.ExperimentalMLOperations" => {
            format!("{REGISTRY}/extended/{set}.html")
        }
        _ => extension_link(set)?,
    };
    Some(link)
}

/// The anchor of the heading over a kind's enumerants: its words in lower case, each after `_`.
fn anchor(kind: &KindInfo) -> String {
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
    let mut anchor = String::new();
    for letter in heading.chars() {
        if letter.is_ascii_uppercase() {
            anchor.push('_');
        }
        anchor.push(letter.to_ascii_lowercase());
    }
    anchor
}

/// Where an enumerant of the core grammar is specified.
pub fn enumerant_link(grammar: &Grammar, kind: &KindInfo, row: &Enumerant) -> String {
    let in_core = || format!("{UNIFIED}/SPIRV.html#{}", anchor(kind));
    link_by_extension(grammar, row.needs).unwrap_or_else(in_core)
}

#[test]
fn a_link_goes_to_a_page_that_exists() {
    let grammar = spvasm_grammar::Grammar::standard();
    let rows = [
        ("OpFmaKHR", "/extensions/KHR/SPV_KHR_fma.html"),
        ("OpAllocateNodePayloadsAMDX", "/extensions/AMD/SPV_AMDX_shader_enqueue.html"),
        ("OpIAdd", "/SPIRV.html#OpIAdd"),
    ];
    for (opcode, page) in rows {
        let link = instruction_link(grammar, None, grammar.named(opcode).unwrap()).unwrap();
        assert!(link.ends_with(page), "{link}");
    }
    assert_eq!(instruction_link(grammar, None, grammar.named("OpAsmINTEL").unwrap()), None);
    let renamed = extension_link("SPV_INTEL_fpga_reg").unwrap();
    assert!(renamed.ends_with("/ALTERA/SPV_ALTERA_fpga_reg.html"), "{renamed}");
    assert_eq!(extension_link("SPV_KHR_no_such_extension"), None);
}
