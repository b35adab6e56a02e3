use spvasm_tree::{TextRange, TextSize};

use crate::{Document, Inst, Settings};

fn load(text: &str, chunk_size: usize) -> Document {
    Document::observed(text, Settings::default(), chunk_size, |_| ())
}

fn code(document: &Document) -> Vec<Inst> {
    document.modules().flat_map(|module| module.code()).cloned().collect()
}

fn replace(document: &mut Document, old: &str, new: &str) {
    let start = TextSize::new(document.text().find(old).unwrap() as u32);
    document.edit(TextRange::at(start, TextSize::of(old)), new);
}

#[test]
fn a_changed_import_rebinds_its_instructions_and_keeps_the_others() {
    let uses = "%a = OpUndef %t\n%b = OpExtInst %t %set Sqrt %a\n".repeat(20);
    let mut document = load(&format!("%set = OpExtInstImport \"GLSL.std.45\"\n{uses}"), 4);
    let before = code(&document);
    assert!(!before[40].is_whole());

    replace(&mut document, "std.45", "std.450");
    let after = code(&document);
    for (old, new) in before.iter().zip(&after).skip(1) {
        if new.is_extended() {
            assert_eq!(new.name(), "Sqrt");
        } else {
            assert_eq!(old, new, "it is the same object");
        }
    }
}

#[test]
fn an_import_binds_the_instructions_of_its_own_module_wherever_it_stands() {
    let uses = "%b = OpExtInst %t %set sqrt %a\n".repeat(60);
    let glsl = "%set = OpExtInstImport \"GLSL.std.450\"\n";
    let opencl = "%set = OpExtInstImport \"OpenCL.std\"\n";
    let document = load(&format!("{glsl}{uses}; SPIR-V\n{uses}{opencl}"), 2);
    let whole: Vec<usize> = document
        .modules()
        .map(|module| module.code().filter(|inst| inst.is_extended() && inst.is_whole()).count())
        .collect();
    assert_eq!(whole, [0, 60]);
}

#[test]
fn a_segment_that_starts_inside_a_string_is_read_again() {
    let quoted = "%x = OpLabel\nOpNop\n".repeat(100);
    let text = format!("OpNop\n%s = OpString \"{quoted}\"\n{quoted}");
    let document = load(&text, 1);
    assert_eq!(document.text(), text);
    assert_eq!(code(&document).len(), 202);
}

#[test]
fn a_name_is_forgotten_with_its_last_mention() {
    let mut document = load("OpName %named \"n\"\nOpBranch %old\n", 4);
    replace(&mut document, "%old", "%new");
    let module = document.modules().next().unwrap();
    let is_known = ["named", "new", "old"].map(|name| module.id_named(name).is_some());
    assert_eq!(is_known, [true, true, false]);
}

#[test]
fn mentions_are_found_in_the_chunks_that_hold_them() {
    let filler = "OpNop\n".repeat(40);
    let mut document = load(&format!("%a = OpLabel\n{filler}OpBranch %b\n{filler}"), 4);
    replace(&mut document, "%b", "%a");
    let module = document.modules().next().unwrap();
    let id = module.id_named("a").unwrap();
    assert_eq!(module.chunks_mentioning(id).count(), 2);
    let found: Vec<&Inst> = module.mentions(id).map(|arg| arg.inst()).collect();
    assert_eq!(found.iter().map(|inst| inst.name()).collect::<Vec<_>>(), ["OpLabel", "OpBranch"]);
    assert_eq!(module.mentioning([id]), found);
}
