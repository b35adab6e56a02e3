//! Writes `generated.rs` from the grammar files of SPIRV-Headers, and tests that it covers the
//! release that `tests/run` installs.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::{Category, Grammar, Instruction, Needs, Operand};

/// The commit of SPIRV-Headers that the tables come from.
const HEADERS: &str = "0d25db9";

/// Each extended set's import name, and the middle of its file's name.
const SETS: &[(&str, &str)] = &[
    ("GLSL.std.450", "glsl.std.450"),
    ("OpenCL.std", "opencl.std.100"),
    ("DebugInfo", "debuginfo"),
    ("OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    ("NonSemantic.Shader.DebugInfo.", "nonsemantic.shader.debuginfo"),
    ("NonSemantic.ClspvReflection.", "nonsemantic.clspvreflection"),
    ("NonSemantic.VkspReflection.", "nonsemantic.vkspreflection"),
    ("NonSemantic.DebugPrintf", "nonsemantic.debugprintf"),
    ("NonSemantic.DebugBreak", "nonsemantic.debugbreak"),
    ("SPV_AMD_gcn_shader", "spv-amd-gcn-shader"),
    ("SPV_AMD_shader_ballot", "spv-amd-shader-ballot"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter"),
    ("SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax"),
    ("TOSA.001000.1", "tosa.001000.1"),
    ("Arm.MotionEngine.100", "arm.motion-engine.100"),
    ("Arm.ExperimentalMLOperations.", "arm.experimental-ml-operations"),
    ("NonSemantic.Graph.DebugInfo.", "nonsemantic.graph.debuginfo"),
];

/// Short constructors keep each row on one line.
const PRELUDE: &str = r#"
use crate::Quantifier::{Many, One, Optional};
use crate::numbers::{constants, mask, values};
use crate::{Category, Enumerant, ExtSet, Instruction, Kind, KindInfo, Needs, Op, Operand, Quantifier, Version};

type Names = &'static [&'static str];
use Capability as C;
const fn o(kind: u16, quantifier: Quantifier, name: &'static str) -> Operand { Operand { kind: Kind(kind), quantifier, name } }
const fn v(minor: u8) -> Option<Version> { Some(Version(1, minor)) }
const fn n(capabilities: &'static [C], extensions: Names, since: Option<Version>, until: Option<Version>) -> Needs { Needs { capabilities, extensions, since, until } }
const fn i(name: &'static str, aliases: Names, number: u32, class: &'static str, operands: &'static [Operand], needs: Needs) -> Instruction { Instruction { name, aliases, number, class, operands, needs } }
const fn e(name: &'static str, aliases: Names, value: u32, parameters: &'static [Operand], needs: Needs) -> Enumerant { Enumerant { name, aliases, value, parameters, needs } }
"#;

fn operands(operands: &[Operand]) -> String {
    let one = |Operand { kind, quantifier, name }: &Operand| {
        format!("o({},{quantifier:?},{name:?})", kind.0)
    };
    format!("&[{}]", operands.iter().map(one).collect::<Vec<_>>().join(","))
}

fn needs(needs: &Needs) -> String {
    let capabilities: Vec<_> =
        needs.capabilities.iter().map(|capability| format!("C({})", capability.0)).collect();
    let [since, until] =
        [needs.since, needs.until].map(|at| at.map_or("None".into(), |at| format!("v({})", at.1)));
    format!("n(&[{}],&{:?},{since},{until})", capabilities.join(","), needs.extensions)
}

fn instructions(rows: &[Instruction]) -> String {
    let one = |row @ Instruction { name, aliases, number, class, .. }: &Instruction| {
        format!(
            "i({name:?},&{aliases:?},{number},{class:?},{},{}),\n",
            operands(row.operands),
            needs(&row.needs)
        )
    };
    format!("&[\n{}]", rows.iter().map(one).collect::<String>())
}

fn constants<'a>(head: &str, rows: impl Iterator<Item = (&'a str, &'a [&'a str], u32)>) -> String {
    let mut text = format!("{head}:\n");
    for (name, aliases, value) in rows {
        for name in [name].iter().chain(aliases) {
            let name =
                if head.ends_with("(Op") { name.strip_prefix("Op").unwrap_or(name) } else { name };
            let guard = if name.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
            writeln!(text, "{guard}{name} = {value},").unwrap();
        }
    }
    text + ");\n"
}

fn read(folder: &Path, name: &str) -> std::io::Result<String> {
    std::fs::read_to_string(folder.join(format!("{name}.grammar.json")))
}

fn load_core(folder: &Path) -> &'static Grammar {
    let empty = Box::leak(Box::new(Grammar::new(&[], &[], &[])));
    empty.extended(&read(folder, "spirv.core").unwrap(), None).unwrap()
}

/// Adds those of `SETS` that a folder has.
fn with_sets(core: &'static Grammar, folder: &Path) -> &'static Grammar {
    let mut grammar = core;
    for (name, file) in SETS {
        if let Ok(json) = read(folder, &format!("extinst.{file}")) {
            grammar = grammar.extended(&json, Some(name)).unwrap();
        }
    }
    grammar
}

fn generate(folder: &Path) -> String {
    let json = read(folder, "spirv.core").unwrap();
    let head: serde_json::Value = serde_json::from_str(&json).unwrap();
    let core = load_core(folder);
    let all = with_sets(core, folder);
    assert_eq!(all.sets.len(), SETS.len(), "the folder lacks one of the extended sets");

    let mut out = format!(
        "//! Generated by `generator.rs` from SPIRV-Headers {HEADERS}. Do not edit.\n//!\n"
    );
    for line in head["copyright"].as_array().unwrap() {
        out += &(format!("//! {}", line.as_str().unwrap()).trim_end().to_owned() + "\n");
    }
    out += PRELUDE;
    let revision = format!(
        "{}.{} revision {}",
        head["major_version"], head["minor_version"], head["revision"]
    );
    writeln!(
        out,
        "/// The grammar's revision.\npub const REVISION: &str = \"SPIR-V {revision}, SPIRV-Headers {HEADERS}\";"
    )
    .unwrap();
    writeln!(
        out,
        "pub(crate) static INSTRUCTIONS: &[Instruction] = {};",
        instructions(all.instructions)
    )
    .unwrap();
    out += "pub(crate) static SETS: &[ExtSet] = &[\n";
    for set in all.sets {
        writeln!(
            out,
            "ExtSet {{ name: {:?}, instructions: {} }},",
            set.name,
            instructions(set.instructions)
        )
        .unwrap();
    }
    out += "];\npub(crate) static KINDS: &[KindInfo] = &[\n";
    for kind in all.kinds {
        writeln!(
            out,
            "KindInfo {{ name: {:?}, category: Category::{:?}, enumerants: &[",
            kind.name, kind.category
        )
        .unwrap();
        for row in kind.enumerants {
            let parameters = operands(row.parameters);
            let needs = needs(&row.needs);
            writeln!(
                out,
                "e({:?},&{:?},{},{parameters},{needs}),",
                row.name, row.aliases, row.value
            )
            .unwrap();
        }
        out += "] },\n";
    }
    out += "];\n";
    out += &constants(
        "constants!(Op",
        core.instructions.iter().map(|row| (row.name, row.aliases, row.number)),
    );
    out += &constants(
        "constants!(Kind",
        core.kinds.iter().zip(0..).map(|(kind, index)| (kind.name, &[][..], index)),
    );
    for kind in core.kinds.iter().filter(|kind| !kind.enumerants.is_empty()) {
        let head = format!(
            "{}!({}",
            if kind.category == Category::Mask { "mask" } else { "values" },
            kind.name
        );
        out +=
            &constants(&head, kind.enumerants.iter().map(|row| (row.name, row.aliases, row.value)));
    }
    out
}

fn folder_in(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

#[test]
#[ignore = "it rewrites `generated.rs` from the folder that SPIRV_GRAMMAR names"]
fn regenerate() {
    let tables = generate(&folder_in("SPIRV_GRAMMAR"));
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/generated.rs"), tables).unwrap();
}

/// Every name in a grammar with its number, such as `Capability Shader 1`.
fn names(grammar: &Grammar) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut add = |group: &str, name: &str, aliases: &[&str], number: u32| {
        for name in [name].iter().chain(aliases) {
            names.insert(format!("{group} {name} {number}"));
        }
    };
    for row in grammar.instructions {
        add("core", row.name, row.aliases, row.number);
    }
    for set in grammar.sets {
        for row in set.instructions {
            add(set.name, row.name, row.aliases, row.number);
        }
    }
    for kind in grammar.kinds {
        for row in kind.enumerants {
            add(kind.name, row.name, row.aliases, row.value);
        }
    }
    names
}

#[test]
fn the_tables_cover_the_packaged_grammar() {
    let folder = folder_in("SPIRV_HEADERS");
    let packaged = names(with_sets(load_core(&folder), &folder));
    assert!(packaged.contains("GLSL.std.450 Sqrt 31"));
    let own = names(Grammar::standard());
    let missing: Vec<&String> = packaged.difference(&own).collect();
    assert!(missing.is_empty(), "the tables lack {missing:?}");
}
