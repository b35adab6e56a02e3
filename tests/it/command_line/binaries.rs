//! `as`, `dis`, and `check` of a binary.

use super::support::{Folder, VALID, faulty, patched};

#[test]
fn as_writes_each_module_and_nothing_after_an_error() {
    let two = format!("; SPIR-V\n{VALID}").repeat(2);
    let folder =
        Folder::with(&[("one", VALID), ("two", &two), ("bad", &faulty()), ("out.spv", "old")]);
    folder.expect("as bad", 1, "did you mean `OpName`?");
    assert_eq!(folder.read("out.spv"), b"old");
    folder.expect("as one", 0, "");
    folder.expect("as two", 0, "wrote module 2 of 2 to out.2.spv");
    folder.expect("as two --module 2 -o second.spv", 0, "");
    for name in ["out.1.spv", "out.2.spv", "second.spv"] {
        assert_eq!(folder.read(name), folder.read("out.spv"), "{name}");
    }
    folder.expect("as two -o -", 1, "choose one with `--module`");
    folder.expect("as two --module 3", 2, "1 to 2");
}

#[test]
fn bits_above_a_narrow_float_are_found_in_a_binary() {
    let text = "OpCapability Shader\n\
        OpCapability Linkage\n\
        OpCapability Float16\n\
        OpMemoryModel Logical GLSL450\n\
        %half = OpTypeFloat 16\n\
        %one = OpConstant %half !0x10003c00\n";
    let folder = Folder::with(&[("half.spvasm", text)]);
    folder.expect("as half.spvasm", 0, "");
    folder.expect("check out.spv", 1, "the bits above the 16 of the float 0x10003c00");
}

#[test]
fn binaries_are_checked_and_their_damage_is_named() {
    let folder = Folder::with(&[
        ("a.spvasm", VALID),
        ("b.spvasm", &VALID.replace("Shader", "Kernel")),
        ("empty.spv", ""),
    ]);
    folder.expect("as b.spvasm", 0, "");
    folder.expect("check out.spv", 1, "Shader");
    folder.expect("as a.spvasm", 0, "");
    folder.expect("check out.spv", 0, "no errors");
    folder.expect("as out.spv", 1, "this is a SPIR-V binary");
    folder.expect("dis a.spvasm", 1, "this is SPIR-V assembly");
    folder.expect("check empty.spv", 1, "the file is empty");

    let sound = folder.read("out.spv");
    let truncated = &sound[..sound.len() - 4];
    let rows = [
        (truncated.to_vec(), "ends within an instruction"),
        ([&sound[..], b"\n"].concat(), "1 of a word's 4 bytes"),
        (patched(&sound, 4, 0x2_0000), "SPIR-V 2.0"),
        (patched(&sound, 4, 0x1_0001), "no version"),
        (patched(&sound, 12, 2), "the id 2 is not"),
        (patched(&sound, 12, u32::MAX), "the id bound is 4294967295"),
        (patched(&sound, 20, 17), "word count of 0"),
    ];
    for (bytes, cause) in &rows {
        folder.write("hurt.spv", bytes);
        folder.expect("check hurt.spv", 1, cause);
        folder.expect("check hurt.spv", 1, " 1 error");
    }
    folder.write("hurt.spv", truncated);
    folder.expect("dis hurt.spv", 1, "OpTypeInt 32 1");
}

#[test]
fn a_dump_or_an_array_is_a_binary_whatever_its_name() {
    let folder = Folder::with(&[("a.spvasm", &VALID.replace("Shader", "Kernel"))]);
    folder.expect("as a.spvasm", 0, "");
    let binary = folder.read("out.spv");
    let (words, _) = binary.as_chunks();
    let words: String =
        words.iter().map(|&word| format!("{:#010x},\n", u32::from_le_bytes(word))).collect();
    let bytes: String = binary.iter().map(|byte| format!("{byte:#04x}, ")).collect();
    folder.write("words.txt", &words);
    folder.write("words.h", format!("// 1.0\n#pragma once\nconst uint32_t a[] = {{\n{words}}};"));
    folder.write("bytes.h", format!("unsigned char a[] = {{{bytes}}};\nunsigned int a_len = 9;"));
    let text = folder.run("dis out.spv");
    let findings = folder.run("check --format short out.spv").out;
    assert!(findings.contains("Shader"), "{findings}");
    for name in ["words.txt", "words.h", "bytes.h"] {
        assert_eq!(folder.run(&format!("dis {name}")), text);
        let found = folder.run(&format!("check --fix --format short {name}")).out;
        assert_eq!(found, findings.replace("out.spv", name));
        for command in ["as", "fmt"] {
            folder.expect(&format!("{command} {name}"), 1, "`spvasm dis`");
        }
    }
    folder.write("two.h", folder.read("words.h").repeat(2));
    assert_eq!(folder.run("dis two.h").out, text.out.repeat(2));
    folder.write("two.spvasm", text.out.repeat(2));
    let as_text = folder.run("check --format short two.spvasm").out;
    assert_eq!(
        folder.run("check --format short two.h").out,
        as_text.replace("two.spvasm", "two.h")
    );
}

#[test]
fn an_unknown_instruction_set_is_one_error_with_its_name() {
    let import = "%set = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel";
    let uses = "%a = OpExtInst %int %set SAbs %one\n%b = OpExtInst %int %set SAbs %a\n";
    let function = "%fn = OpTypeFunction %int\n%f = OpFunction %int None %fn\n%top = OpLabel\n";
    let text = VALID.replace("OpMemoryModel", import)
        + function
        + uses
        + "OpReturnValue %b\nOpFunctionEnd";
    let folder = Folder::with(&[("a.spvasm", &text)]);
    folder.expect("as a.spvasm", 0, "");
    let binary = folder.read("out.spv");
    let name = binary.windows(4).position(|bytes| bytes == b"GLSL").unwrap();
    folder.write("out.spv", patched(&binary, name, u32::from_le_bytes(*b"XYSL")));
    for command in ["check --format short", "dis -o text"] {
        let ran = folder.run(&format!("{command} out.spv"));
        let said = ran.out + &ran.err;
        assert_eq!(said.lines().count(), 1, "{said}");
        assert!(said.contains("`XYSL.std.450` is unknown"), "{said}");
    }
}
