//! After any sequence of edits, a document answers as a fresh load of its text does.
//!
//! `SPVASM_EDITS` sets the number of edits, and `SPVASM_SEED` chooses other ones.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use spvasm_ide::diagnostics::diagnostics;
use spvasm_ide::folding::folding_ranges;
use spvasm_ide::hover::hover;
use spvasm_ide::references::references;
use spvasm_ide::symbols::symbols;
use spvasm_semantics::{Document, Encoding, Settings, TextRange, TextSize};
use spvasm_tests::shapes::Shape;

use super::edits::{Change, Edit, any_edit};
use super::{modules_in, number_from, pages};

const DEFAULT_EDITS: u64 = 400;
const LONGEST_SEQUENCE: usize = 100;

/// The most tokens whose hovers and references are compared after one edit.
const PROBES: usize = 12;

#[derive(Debug, Clone)]
enum Action {
    Edit(Edit),
    /// Takes back the last edit that is not yet taken back.
    Undo,
    /// Changes the target that is configured outside the file.
    Configure(&'static str),
}

#[derive(Debug, Clone)]
struct Step {
    action: Action,
    /// If not, the next comparison meets results that are several edits old.
    is_compared: bool,
}

#[derive(Debug, Clone)]
struct Sequence {
    /// The modules that the file starts with.
    modules: Vec<Index>,
    chunk_size: usize,
    steps: Vec<Step>,
}

fn any_sequence() -> impl Strategy<Value = Sequence> {
    let action = prop_oneof![
        28 => any_edit().prop_map(Action::Edit),
        21 => Just(Action::Undo),
        1 => select(&["vulkan1.0", "vulkan1.3", "spv1.4"][..]).prop_map(Action::Configure),
    ];
    let step = (action, prop::bool::weighted(0.8))
        .prop_map(|(action, is_compared)| Step { action, is_compared });
    let modules = prop::collection::vec(any::<Index>(), 1..=2);
    let chunk_size = select(&[1, 2, 3, 5, 8, 13, 24, 256][..]);
    let steps = prop::collection::vec(step, 1..=LONGEST_SEQUENCE);
    (modules, chunk_size, steps).prop_map(|(modules, chunk_size, steps)| Sequence {
        modules,
        chunk_size,
        steps,
    })
}

/// Generated modules, and as many that break rules: the fixtures and the examples of the pages.
fn starting_modules() -> Vec<String> {
    let mut texts: Vec<String> =
        pages::codes().map(|code| pages::example(code, "Wrong").to_owned()).collect();
    texts.extend(modules_in("tests/fixtures/rules").into_iter().map(|module| module.text));
    let generated = Shape::ALL.map(|shape| shape.module(90));
    let count = texts.len();
    texts.extend(generated.iter().cycle().take(count).cloned());
    texts
}

/// What a user can see of a document. Hovers and references are those of some tokens: the ones
/// after `focus`, and others all over the file.
fn view(document: &Document, focus: TextSize) -> Vec<String> {
    let mut seen = vec![document.text()];
    let mut offsets = Vec::new();
    for piece in document.pieces(TextRange::up_to(document.len())) {
        assert_eq!(piece.tree().to_string(), piece.text());
        piece.each_instruction(|inst, tokens| {
            let uses = inst.result().map(|id| piece.module().use_count(id));
            let range = document.range(inst.whole_place());
            seen.push(format!("{} {} {uses:?} {range:?}", inst.name(), inst.is_whole()));
            offsets.extend(tokens.iter().map(|token| token.range().start()));
        });
    }
    for module in document.modules() {
        seen.push(format!("{:?} {:?}", module.range(), module.target()));
    }
    for item in diagnostics(document, usize::MAX, 0.into()).items {
        let position = document.position(item.range.start(), Encoding::Utf16);
        seen.push(format!(
            "{position:?} {:?} {} {} {:?} {:?}",
            item.range, item.code, item.message, item.related, item.help
        ));
    }
    let near = offsets.iter().filter(|&&offset| offset >= focus).take(PROBES / 2);
    let scattered = offsets.iter().step_by(offsets.len() / (PROBES / 2) + 1);
    for &offset in near.chain(scattered) {
        seen.push(format!("{offset:?} {:?}", hover(document, offset)));
        seen.push(format!("{offset:?} {:?}", references(document, offset, usize::MAX)));
    }
    seen.push(format!("{:?}", symbols(document, "", usize::MAX)));
    seen.push(format!("{:?}", folding_ranges(document, usize::MAX)));
    seen
}

fn compare_with_fresh(
    document: &Document,
    text: &str,
    focus: TextSize,
) -> Result<(), TestCaseError> {
    let edited = view(document, focus);
    let fresh = view(&Document::new(text, document.settings().clone()), focus);
    for (edited, fresh) in edited.iter().zip(&fresh) {
        prop_assert_eq!(edited, fresh, "in this text:\n{}", text);
    }
    prop_assert_eq!(edited.len(), fresh.len());
    Ok(())
}

/// A document, and its text as plain replacements leave it.
struct Session {
    document: Document,
    text: String,
    undo: Vec<Change>,
    /// Where the last edit began.
    focus: TextSize,
    edits: u64,
}

impl Session {
    fn act(&mut self, action: &Action) {
        match action {
            Action::Edit(edit) => {
                let inverse = self.apply(edit.in_text(&self.text));
                self.undo.push(inverse);
            }
            Action::Undo => {
                if let Some(change) = self.undo.pop() {
                    self.apply(change);
                }
            }
            Action::Configure(name) => {
                let configured = Some((name.parse().unwrap(), "the test".to_owned()));
                self.document.set_settings(Settings { configured, ..Settings::default() });
            }
        }
    }

    /// Gives the change that takes this one back.
    fn apply(&mut self, change: Change) -> Change {
        let Change { range, insert } = change;
        let removed = self.text[range.clone()].to_owned();
        self.focus = TextSize::new(range.start as u32);
        self.document.edit(TextRange::at(self.focus, TextSize::of(&removed)), &insert);
        self.text.replace_range(range.clone(), &insert);
        self.edits += 1;
        Change { range: range.start..range.start + insert.len(), insert: removed }
    }
}

/// Gives the number of edits that it made.
fn play(sequence: &Sequence, texts: &[String]) -> Result<u64, TestCaseError> {
    let modules: Vec<&str> = sequence.modules.iter().map(|at| at.get(texts).as_str()).collect();
    let text = modules.join("\n; SPIR-V\n");
    let document = Document::observed(&text, Settings::default(), sequence.chunk_size, |_| ());
    let mut session = Session { document, text, undo: Vec::new(), focus: 0.into(), edits: 0 };
    for step in &sequence.steps {
        session.act(&step.action);
        if step.is_compared {
            compare_with_fresh(&session.document, &session.text, session.focus)?;
        }
    }
    compare_with_fresh(&session.document, &session.text, session.focus)?;
    Ok(session.edits)
}

#[test]
fn any_edits_leave_what_a_fresh_load_gives() {
    let wanted = number_from("SPVASM_EDITS", DEFAULT_EDITS);
    let texts = starting_modules();
    let done = Cell::new(0);
    let mut seed = number_from("SPVASM_SEED", 1) << 32;
    while done.get() < wanted {
        seed += 1;
        let config = Config {
            cases: 1,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_time: 30_000,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&any_sequence(), |sequence| {
            done.set(done.get() + play(&sequence, &texts)?);
            Ok(())
        });
        if let Err(failure) = outcome {
            panic!("after {} edits: {failure}", done.get());
        }
    }
}

#[test]
fn many_insertions_at_one_place_never_run_out_of_keys() {
    let text = Shape::Inlined.module(100);
    let mut document = Document::new(&text, Settings::default());
    let at = TextSize::new(text.find("%half = ").unwrap() as u32);
    for count in 0..700 {
        document.edit(TextRange::empty(at), &format!("%k{count} = OpConstant %uint {count}\n"));
    }
    compare_with_fresh(&document, &document.text(), at).unwrap();
}

#[test]
fn variables_in_different_chunks_are_offered_different_bindings() {
    let variables = "%a = OpVariable %block StorageBuffer\n%b = OpVariable %block StorageBuffer\n";
    let text = Shape::Inlined.module(30).replacen("%half = ", &format!("{variables}%half = "), 1);
    let text = format!(";! target vulkan1.3\n{text}");
    let document = Document::observed(&text, Settings::default(), 1, |_| ());
    let mut offered = Vec::new();
    for item in diagnostics(&document, usize::MAX, 0.into()).items {
        if let Some(spvasm_validate::Remedy::Decorate(_, None, decoration)) = item.remedy
            && decoration.starts_with("Binding")
        {
            offered.push(decoration);
        }
    }
    assert_eq!(offered, ["Binding 1", "Binding 2"]);
}
