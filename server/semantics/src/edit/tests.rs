use spvasm_tree::{TextRange, TextSize};

use crate::{Document, Encoding, Inst, LineColumn, Settings};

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

/// All that is known of a text, apart from keys, numbers of ids and cuts.
fn describe(document: &Document) -> Vec<String> {
    let mut lines = vec![format!("{:?}", document.remarks().collect::<Vec<_>>())];
    for module in document.modules() {
        for inst in module.code() {
            let range = document.range(inst.whole_place());
            lines.push(format!("{} {range:?} {}", inst.name(), inst.is_whole()));
            for arg in inst.operands() {
                let id = arg.id().map(|id| (module.name(id), module.mentions(id).count()));
                lines.push(format!("{id:?} {:?} {:?}", arg.word(), arg.string()));
            }
        }
        for (key, error) in module.chunks().iter().flat_map(|chunk| chunk.errors(&**document)) {
            let range = document.range(document.inst(*key).unwrap().whole_place());
            lines.push(format!("{range:?} {error:?}"));
        }
    }
    lines
}

#[test]
fn a_small_edit_anywhere_in_a_chunk_reads_as_a_fresh_load_does() {
    let text = "OpNop\nOpMisspelt 1\n%set = OpExtInstImport \"GLSL.std.450\" ;! first\r\n\
        OpName %a \"two\nlines\" OpNop\n; plain\n%a = OpUndef %t\n\
        %b = OpExtInst %t %set Sqrt %a ;! second\nOpStore %a %b\n%c = OpLabel\n\
        OpBranch\nOpReturn ;! third\nOpNop\nOpNop\n";
    let inserts = ["", "\n", ";", "\"", " =", "%x ", " OpNop ", "\n; SPIR-V\n", "é"];
    for start in 0..text.len() {
        for (insert, removed) in inserts.into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 9)]) {
            let end = text.len().min(start + removed);
            let mut edited = load(text, 16);
            edited.edit(
                TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32)),
                insert,
            );
            let expected = format!("{}{insert}{}", &text[..start], &text[end..]);
            assert_eq!(edited.text(), expected);
            assert_eq!(describe(&edited), describe(&load(&expected, 16)), "{expected}");
        }
    }
}

#[test]
fn a_chunk_ends_with_a_function_where_it_can() {
    let function = format!("%f = OpFunction %t None %t\n{}OpFunctionEnd\n", "OpNop\n".repeat(23));
    let document = load(&function.repeat(100), 32);
    let module = document.modules().next().unwrap();
    assert!(module.chunks().len() > 50);
    for function in module.functions() {
        assert_eq!(function.chunks(&*document).len(), 1);
    }
}

#[test]
fn positions_are_right_across_waypoints() {
    let mut text = String::new();
    let mut expected = Vec::new();
    for (line, ending) in (0..300).zip(["\n", "\r\n", "\r"].into_iter().cycle()) {
        let mut column = 0;
        for c in "  OpName %a \"é𝄞\" OpNop OpNop".chars() {
            expected.push((TextSize::of(&text), LineColumn { line, column }));
            text.push(c);
            column += c.len_utf16() as u32;
        }
        text += ending;
    }
    let document = load(&text, 256);
    let mut ascending = document.positions(Encoding::Utf16);
    for (offset, position) in expected {
        assert_eq!(ascending.at(offset), position);
        assert_eq!(document.position(offset, Encoding::Utf16), position);
        assert_eq!(document.offset(position, Encoding::Utf16), offset);
    }
}
