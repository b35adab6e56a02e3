//! `as` and `dis` beside `spirv-as` and `spirv-dis`, over the whole grammar.

use std::fmt::Write;
use std::process::Command;

use spvasm_grammar::{Category, Enumerant, Grammar, Instruction, Kind, Op, Operand};
use spvasm_tests::{feed, judge, spvasm};
use spvasm_tree::{SPEC_CONSTANT_OPERATIONS, has_names};

/// What the two assemblers make of a text, without the generator word. `None` is a refusal.
fn assemble_both(text: &str, flags: &[&str]) -> [Option<Vec<u8>>; 2] {
    let run = |command: &mut Command| {
        let mut output = feed(command.args(flags).args(["-o", "-", "-"]), text);
        let generator_word = output.stdout.get_mut(8..12)?;
        generator_word.fill(0);
        Some(output.stdout)
    };
    [run(spvasm().arg("as")), run(&mut judge("spirv-as"))]
}

fn disassemble_both(binary: &[u8], flags: &[&str]) -> [String; 2] {
    let run = |command: &mut Command| {
        let output = feed(command.args(flags).arg("-"), binary);
        assert!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    [run(spvasm().arg("dis")), run(&mut judge("spirv-dis"))]
}

/// One way to begin a line, with the operands that follow.
struct Head {
    has_result: bool,
    text: String,
    operands: &'static [Operand],
}

/// The enumerant to write where its kind stands.
#[derive(Clone, Copy)]
struct Choice {
    kind: Kind,
    row: &'static Enumerant,
    spelling: &'static str,
}

/// Writes one line for each row of the grammar, with every optional operand.
#[derive(Default)]
struct Writer {
    text: String,
    lines: usize,
}

impl Writer {
    fn line(&mut self, head: &Head, choice: Option<Choice>) {
        self.lines += 1;
        if head.has_result {
            write!(self.text, "%r{} = ", self.lines).unwrap();
        }
        self.text += &head.text;
        self.operands(head.operands, choice);
        self.text.push('\n');
    }

    fn operands(&mut self, operands: &[Operand], choice: Option<Choice>) {
        for operand in operands {
            let category = Grammar::standard().kind(operand.kind).category;
            let word = match (operand.kind, category) {
                (Kind::IdResult, _) => continue,
                (Kind::IdResultType, _) => "%int",
                (Kind::LiteralString, _) => r#""a\"é""#,
                (Kind::LiteralFloat, _) => "-0.25",
                (Kind::PairLiteralIntegerIdRef, _) => "-7 %value",
                (Kind::PairIdRefLiteralInteger, _) => "%value 7",
                (_, Category::Pair(..)) => "%value %value",
                (_, Category::Id) => "%value",
                (_, Category::Literal) => "16",
                (kind, Category::Value | Category::Mask) => {
                    self.enumerant(kind, choice);
                    continue;
                }
            };
            write!(self.text, " {word}").unwrap();
        }
    }

    fn enumerant(&mut self, kind: Kind, choice: Option<Choice>) {
        let first = &Grammar::standard().kind(kind).enumerants[0];
        let chosen = match choice {
            Some(choice) if choice.kind == kind => choice,
            _ => Choice { kind, row: first, spelling: first.name },
        };
        write!(self.text, " {}", chosen.spelling).unwrap();
        self.operands(chosen.row.parameters, None);
    }
}

fn spellings(
    name: &'static str,
    aliases: &'static [&'static str],
) -> impl Iterator<Item = &'static str> {
    aliases.iter().copied().chain([name])
}

/// The core instructions under each of their names, and the operations of `OpSpecConstantOp`.
fn core_heads(grammar: &Grammar) -> Vec<Head> {
    let names_another = |row: &Instruction| {
        row.operands.iter().any(|operand| {
            matches!(operand.kind, Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger)
        })
    };
    // Grammars newer than ours give the last three no result.
    let apart = [
        Op::ExtInstImport,
        Op::ReadPipeBlockingINTEL,
        Op::WritePipeBlockingINTEL,
        Op::CompositeConstructContinuedINTEL,
    ];
    let mut heads = Vec::new();
    for row in grammar.instructions() {
        if names_another(row) || apart.contains(&row.op()) {
            continue;
        }
        for name in spellings(row.name, row.aliases) {
            let text = name.to_owned();
            heads.push(Head { has_result: row.has_result(), text, operands: row.operands });
        }
    }
    for &op in SPEC_CONSTANT_OPERATIONS {
        let row = grammar.instruction(op).unwrap();
        let text = format!("OpSpecConstantOp %int {}", &row.name[2..]);
        heads.push(Head { has_result: true, text, operands: &row.operands[2..] });
    }
    heads
}

/// An enumerant's parameters may be of further kinds, which only that enumerant reaches.
fn parameter_heads(grammar: &Grammar) -> Vec<Head> {
    let starts =
        [("OpDecorate %value", Kind::Decoration), ("OpExecutionMode %value", Kind::ExecutionMode)];
    let mut heads = Vec::new();
    for (start, kind) in starts {
        for row in grammar.kind(kind).enumerants {
            let text = format!("{start} {}", row.name);
            heads.push(Head { has_result: false, text, operands: row.parameters });
        }
    }
    heads
}

fn whole_grammar() -> String {
    let grammar = Grammar::standard();
    let mut out = Writer::default();
    out.text += "%int = OpTypeInt 64 1\n%value = OpConstant %int -3\n";
    let mut heads = core_heads(grammar);
    for (index, set) in grammar.sets().iter().enumerate() {
        let revision = if set.name.ends_with('.') { "100" } else { "" };
        writeln!(out.text, "%set{index} = OpExtInstImport \"{}{revision}\"", set.name).unwrap();
        for row in set.instructions {
            let name = if has_names(set) { row.name.to_owned() } else { row.number.to_string() };
            let text = format!("OpExtInst %int %set{index} {name}");
            heads.push(Head { has_result: true, text, operands: row.operands });
        }
    }
    for head in &heads {
        out.line(head, None);
    }

    heads.extend(parameter_heads(grammar));
    for (kind, info) in (0..).map(Kind).zip(grammar.kinds()) {
        if kind == Kind::FPEncoding {
            continue;
        }
        let takes_kind = |head: &&Head| head.operands.iter().any(|operand| operand.kind == kind);
        let Some(head) = heads.iter().find(takes_kind) else { continue };
        for row in info.enumerants {
            for spelling in spellings(row.name, row.aliases) {
                out.line(head, Some(Choice { kind, row, spelling }));
            }
        }
    }
    out.text.replace("OpTypeFloat 16 BFloat16KHR", "OpTypeFloat 16")
}

#[test]
fn every_opcode_and_enumerant_gives_the_same_words_and_text() {
    let text = whole_grammar();
    assert!(text.lines().count() > 2500);
    let refusal = feed(judge("spirv-as").args(["-o", "-", "-"]), &text).stderr;
    assert_eq!(String::from_utf8_lossy(&refusal), "");
    let [ours, theirs] = assemble_both(&text, &[]);
    assert!(ours == theirs, "the words differ");
    // spirv-dis fails on the parameter of this one decoration.
    let printable: Vec<_> = text.lines().filter(|line| !line.contains(" InitMode")).collect();
    let [binary, _] = assemble_both(&printable.join("\n"), &[]);
    let [ours, theirs] = disassemble_both(&binary.unwrap(), &[]);
    assert_eq!(ours.lines().count(), theirs.lines().count());
    // The reference's grammar is newer, and has renamed a few things. Such a name is nowhere in
    // ours.
    for (ours, theirs) in ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs) {
        let is_renamed = |word: &str| word.starts_with(char::is_uppercase) && !text.contains(word);
        let [our_words, their_words] = [ours, theirs].map(|line| Vec::from_iter(line.split(' ')));
        let agree = our_words
            .iter()
            .zip(&their_words)
            .all(|(ours, theirs)| ours == theirs || is_renamed(theirs));
        assert!(agree, "{ours}\n{theirs}");
        assert!(our_words.len() == their_words.len(), "{ours}\n{theirs}");
    }
}

/// A linear congruential generator.
struct Random {
    state: u64,
}

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005);
        self.state = self.state.wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 11) % limit
    }

    /// A number of up to so many hexadecimal digits, of which it often lacks some.
    fn digits(&mut self, most: u64) -> u64 {
        let value = self.below(1 << (4 * most));
        let dropped = self.below(most + 1);
        value >> (4 * dropped)
    }
}

fn float_constants() -> String {
    // Each type's operands, and how far its binary and its decimal exponents range.
    let floats = [
        ("64", 1100, 290),
        ("32", 160, 30),
        ("16", 30, 3),
        ("16 BFloat16KHR", 160, 30),
        ("8 Float8E4M3EXT", 12, 1),
        ("8 Float8E5M2EXT", 20, 3),
    ];
    let mut random = Random { state: 0x9e37_79b9_7f4a_7c15 };
    let mut text = String::new();
    for (index, (ty, binary, decimal)) in floats.into_iter().enumerate() {
        writeln!(text, "%f{index} = OpTypeFloat {ty}").unwrap();
        for n in 0..400 {
            let sign = ["", "-", "+"][random.below(3) as usize];
            let whole = random.digits(3);
            let fraction = random.digits(13);
            let twos = random.below(2 * binary) as i64 - binary as i64;
            let tens = random.below(2 * decimal + 4) as i64 - decimal as i64 - 3;
            let in_hex = format!("{sign}0x{whole:x}.{fraction:013x}p{twos}");
            let in_decimal = format!("{sign}{}.{fraction}e{tens}", whole % 10);
            writeln!(text, "%h{index}_{n} = OpConstant %f{index} {in_hex}").unwrap();
            writeln!(text, "%d{index}_{n} = OpConstant %f{index} {in_decimal}").unwrap();
        }
    }
    text
}

fn integer_constants() -> String {
    let mut text = String::new();
    for width in [1, 7, 8, 16, 31, 32, 33, 48, 63, 64] {
        writeln!(text, "%i{width} = OpTypeInt {width} 1\n%u{width} = OpTypeInt {width} 0").unwrap();
        let all = u64::MAX >> (64 - width);
        let signed = [format!("{all:#x}"), format!("-{}", all / 2 + 1), format!("0{:o}", all / 2)];
        for (n, number) in signed.iter().enumerate() {
            writeln!(text, "%i{width}_{n} = OpConstant %i{width} {number}").unwrap();
        }
        writeln!(text, "%u{width}_max = OpConstant %u{width} {all}").unwrap();
    }
    text
}

#[test]
fn numbers_give_the_same_words_and_text() {
    let text = float_constants() + &integer_constants();
    let [ours, theirs] = assemble_both(&text, &[]);
    let [_, expected] = disassemble_both(&theirs.expect("the reference takes every number"), &[]);
    for shown in disassemble_both(&ours.expect("every number assembles"), &[]) {
        for (line, expected) in shown.lines().zip(expected.lines()) {
            assert_eq!(line, expected);
        }
    }
}

#[test]
fn odd_texts_are_taken_or_refused_alike() {
    let texts =
        include_str!("../fixtures/odd-texts.txt").lines().map(|line| line.replace('⏎', "\n"));
    for text in texts {
        for flags in [&[][..], &["--preserve-numeric-ids", "--target-env", "vulkan1.1"]] {
            let [ours, theirs] = assemble_both(&text, flags);
            assert_eq!(ours, theirs, "{text} {flags:?}");
        }
    }
}

#[test]
fn every_flag_of_dis_gives_the_same_text() {
    let [binary, _] = assemble_both(include_str!("../fixtures/nested.spvasm"), &[]);
    let binary = binary.unwrap();
    let swapped: Vec<u8> = binary.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let all = [
        "--color",
        "--no-indent",
        "--no-header",
        "--raw-id",
        "--nested-indent",
        "--reorder-blocks",
        "--offsets",
        "--comment",
    ];
    for flags in all.chunks(1).chain([&all[..], &all[4..], &[]]) {
        let [ours, theirs] = disassemble_both(&binary, flags);
        assert_eq!(ours, theirs, "{flags:?}");
        assert_eq!(feed(spvasm().arg("dis").args(flags), &swapped).stdout, ours.as_bytes());
    }
    let [unknown, _] =
        assemble_both("%a = OpTypeVoid OpCapability !99999 OpUnknown(65000, 3) %a 1 OpNop", &[]);
    let [ours, theirs] =
        disassemble_both(&unknown.unwrap(), &["--handle-unknown-opcodes", "--offsets"]);
    assert_eq!(ours, theirs);
}
