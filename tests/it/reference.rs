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
        output.stdout.get_mut(8..12)?.fill(0);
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

/// Writes one line for each row of the grammar, with every optional operand.
#[derive(Default)]
struct Writer {
    text: String,
    ids: usize,
}

impl Writer {
    /// `wanted` is the enumerant to use where its kind stands.
    fn operands(&mut self, operands: &[Operand], wanted: Option<(Kind, &Enumerant, &str)>) {
        for operand in operands {
            let kind = Grammar::standard().kind(operand.kind);
            let word = match (operand.kind, kind.category) {
                (Kind::IdResult, _) => continue,
                (Kind::IdResultType, _) => "%int",
                (Kind::LiteralString, _) => r#""a\"é""#,
                (Kind::LiteralFloat, _) => "-0.25",
                (Kind::PairLiteralIntegerIdRef, _) => "-7 %value",
                (Kind::PairIdRefLiteralInteger, _) => "%value 7",
                (_, Category::Pair(..)) => "%value %value",
                (_, Category::Id) => "%value",
                (_, Category::Literal) => "16",
                _ => {
                    let first = (operand.kind, &kind.enumerants[0], kind.enumerants[0].name);
                    let (_, row, name) =
                        wanted.filter(|wanted| wanted.0 == operand.kind).unwrap_or(first);
                    write!(self.text, " {name}").unwrap();
                    self.operands(row.parameters, None);
                    continue;
                }
            };
            write!(self.text, " {word}").unwrap();
        }
    }

    fn line(
        &mut self,
        has_result: bool,
        head: &str,
        operands: &[Operand],
        wanted: Option<(Kind, &Enumerant, &str)>,
    ) {
        self.ids += 1;
        let result = if has_result { format!("%r{} = ", self.ids) } else { String::new() };
        write!(self.text, "{result}{head}").unwrap();
        self.operands(operands, wanted);
        self.text.push('\n');
    }
}

fn spellings(
    name: &'static str,
    aliases: &'static [&'static str],
) -> impl Iterator<Item = &'static str> {
    aliases.iter().copied().chain([name])
}

fn whole_grammar() -> String {
    let grammar = Grammar::standard();
    let mut out = Writer::default();
    out.text += "%int = OpTypeInt 64 1\n%value = OpConstant %int -3\n";
    // Each way to begin a line, with the operands that follow.
    let mut heads: Vec<(bool, String, &[Operand])> = Vec::new();
    let is_indirect = |row: &&Instruction| {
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
    for row in
        grammar.instructions().iter().filter(|row| !is_indirect(row) && !apart.contains(&row.op()))
    {
        heads.extend(
            spellings(row.name, row.aliases)
                .map(|name| (row.has_result(), name.to_owned(), row.operands)),
        );
    }
    for row in SPEC_CONSTANT_OPERATIONS.iter().map(|&op| grammar.instruction(op).unwrap()) {
        heads.push((true, format!("OpSpecConstantOp %int {}", &row.name[2..]), &row.operands[2..]));
    }
    for (index, set) in grammar.sets().iter().enumerate() {
        let revision = if set.name.ends_with('.') { "100" } else { "" };
        writeln!(out.text, "%set{index} = OpExtInstImport \"{}{revision}\"", set.name).unwrap();
        for row in set.instructions {
            let name = if has_names(set) { row.name.to_owned() } else { row.number.to_string() };
            heads.push((true, format!("OpExtInst %int %set{index} {name}"), row.operands));
        }
    }
    for (has_result, head, operands) in &heads {
        out.line(*has_result, head, operands, None);
    }
    // An enumerant's parameters may be of further kinds, which only that enumerant reaches.
    for (head, kind) in
        [("OpDecorate %value", Kind::Decoration), ("OpExecutionMode %value", Kind::ExecutionMode)]
    {
        let rows = grammar.kind(kind).enumerants.iter();
        heads.extend(rows.map(|row| (false, format!("{head} {}", row.name), row.parameters)));
    }
    for (info, kind) in
        grammar.kinds().iter().zip((0..).map(Kind)).filter(|&(_, kind)| kind != Kind::FPEncoding)
    {
        let user = heads.iter().find(|head| head.2.iter().any(|operand| operand.kind == kind));
        for ((has_result, head, operands), row) in
            info.enumerants.iter().filter_map(|row| Some((user?, row)))
        {
            for name in spellings(row.name, row.aliases) {
                out.line(*has_result, head, operands, Some((kind, row, name)));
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
    // The reference's grammar is newer, and has renamed a few things. Such a name is nowhere in ours.
    for (ours, theirs) in ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs) {
        let is_renamed = |word: &str| word.starts_with(char::is_uppercase) && !text.contains(word);
        let [our_words, their_words] = [ours, theirs].map(|line| Vec::from_iter(line.split(' ')));
        let agree = our_words
            .iter()
            .zip(&their_words)
            .all(|(ours, theirs)| ours == theirs || is_renamed(theirs));
        assert!(agree && our_words.len() == their_words.len(), "{ours}\n{theirs}");
    }
}

#[test]
fn numbers_give_the_same_words_and_text() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |below: u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) % below
    };
    let floats = [
        ("64", 1100, 290),
        ("32", 160, 30),
        ("16", 30, 3),
        ("16 BFloat16KHR", 160, 30),
        ("8 Float8E4M3EXT", 12, 1),
        ("8 Float8E5M2EXT", 20, 3),
    ];
    let mut text = String::new();
    for (index, (ty, binary, decimal)) in floats.into_iter().enumerate() {
        writeln!(text, "%f{index} = OpTypeFloat {ty}").unwrap();
        for n in 0..400 {
            let sign = ["", "-", "+"][random(3) as usize];
            let digits = |value: u64, cut: u64| value >> (4 * cut);
            let whole = digits(random(1 << 12), random(4));
            let fraction = digits(random(1 << 52), random(14));
            let power = random(2 * binary) as i64 - binary as i64;
            let tens = random(2 * decimal + 4) as i64 - decimal as i64 - 3;
            writeln!(
                text,
                "%h{index}_{n} = OpConstant %f{index} {sign}0x{whole:x}.{fraction:013x}p{power}"
            )
            .unwrap();
            writeln!(
                text,
                "%d{index}_{n} = OpConstant %f{index} {sign}{}.{fraction}e{tens}",
                whole % 10
            )
            .unwrap();
        }
    }
    for width in [1, 7, 8, 16, 31, 32, 33, 48, 63, 64] {
        writeln!(text, "%i{width} = OpTypeInt {width} 1\n%u{width} = OpTypeInt {width} 0").unwrap();
        let all = u64::MAX >> (64 - width);
        let signed = [format!("{all:#x}"), format!("-{}", all / 2 + 1), format!("0{:o}", all / 2)];
        for (n, number) in signed.iter().enumerate() {
            writeln!(text, "%i{width}_{n} = OpConstant %i{width} {number}").unwrap();
        }
        writeln!(text, "%u{width}_max = OpConstant %u{width} {all}").unwrap();
    }
    let [ours, theirs] = assemble_both(&text, &[]);
    let [_, expected] = disassemble_both(&theirs.expect("the reference takes every number"), &[]);
    for shown in disassemble_both(&ours.expect("every number assembles"), &[]) {
        shown.lines().zip(expected.lines()).for_each(|(line, expected)| assert_eq!(line, expected));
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
