//! An edit re-checks only what it affects, and leaves the same tree and findings as a fresh load.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use salsa::Database;
use spvasm_semantics::{Document, Encoding, Settings, TextRange, TextSize};
use spvasm_tests::shapes::Shape;
use spvasm_validate::Scope;

/// Everything that a user can see of a document.
fn view(document: &Document) -> Vec<String> {
    let mut seen = vec![document.text()];
    for piece in document.pieces(TextRange::up_to(document.len())) {
        assert_eq!(piece.tree().to_string(), piece.text());
        piece.each_instruction(|inst, tokens| {
            let uses = inst.result().map(|id| piece.module().use_count(id));
            let tokens: Vec<_> = tokens.iter().map(|token| (token.kind, token.range())).collect();
            seen.push(format!("{} {} {uses:?} {tokens:?}", inst.name(), inst.is_whole()));
        });
    }
    seen.extend(
        document.modules().map(|module| format!("{:?} {:?}", module.range(), module.target())),
    );
    for item in spvasm_ide::diagnostics::diagnostics(document, usize::MAX, 0.into()).items {
        let position = document.position(item.range.start(), Encoding::Utf16);
        seen.push(format!(
            "{position:?} {:?} {} {} {:?} {:?}",
            item.range, item.code, item.message, item.related, item.help
        ));
    }
    seen
}

#[rustfmt::skip]
const TYPED: &[&str] = &[
    "", "", "\n", "\r\n", "\r", " ", "\"", "\\", ";", "%", "=", " = ", "Op", "1", "é😀", "%uint", "%x = ", "\n; SPIR-V\n",
    "\n%uint = OpTypeInt 32 1\n", "\nOpFunctionEnd\n", "\n%g = OpFunction %void None %fn\n", "\n%l = OpLabel\n",
    "\nOpBranch %l\n", "\nOpCapability Int64\n", "\n%s = OpString \"a\nOpNop\n\"\n", "\n;! target vulkan1.1\n",
    "\nOpDecorate %uint Block\n", "\n%glsl = OpExtInstImport \"OpenCL.std\"\n", "\nOpKill\n",
];

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]
    #[test]
    fn any_edits_leave_what_a_fresh_load_gives(
        shape in 0..3usize,
        chunk_size in 1..24usize,
        edits in prop::collection::vec((0.0..1.0f64, 0..4usize, 0..=TYPED.len(), any::<bool>()), 1..20),
    ) {
        let original = Shape::ALL[shape].module(150);
        let mut text = original.clone();
        let mut document = Document::observed(&original, Settings::default(), chunk_size, |_| ());
        for (place, reach, typed, undo) in edits {
            let start = text.floor_char_boundary((place * text.len() as f64) as usize);
            let end = text.floor_char_boundary(start + [0, 1, 12, 400][reach]);
            let pasted = &original[start % original.len()..(start % original.len() + 900).min(original.len())];
            let insert = TYPED.get(typed).copied().unwrap_or(pasted);
            let removed = text[start..end].to_owned();
            for (length, insert) in [(removed.len(), insert), (insert.len(), &removed)].into_iter().take(1 + usize::from(undo)) {
                document.edit(TextRange::at((start as u32).into(), (length as u32).into()), insert);
                text.replace_range(start..start + length, insert);
                prop_assert_eq!(view(&document), view(&Document::new(&text, Settings::default())));
            }
        }
    }
}

#[test]
fn many_insertions_at_one_place_never_run_out_of_keys() {
    let text = Shape::Inlined.module(100);
    let mut document = Document::new(&text, Settings::default());
    let at = text.find("%half = ").unwrap() as u32;
    for count in 0..700 {
        document
            .edit(TextRange::empty(at.into()), &format!("%k{count} = OpConstant %uint {count}\n"));
    }
    assert_eq!(view(&document), view(&Document::new(&document.text(), Settings::default())));
}

/// A checked document that records which queries run.
struct Watched(Document, Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>);

impl Watched {
    fn new(shape: Shape) -> Watched {
        Watched::of(&shape.module(8_000))
    }

    fn of(text: &str) -> Watched {
        let ran = Arc::new(Mutex::new(Vec::new()));
        let record = ran.clone();
        let document = Document::observed(text, Settings::default(), 256, move |event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                record.lock().unwrap().push(database_key);
            }
        });
        assert_eq!(spvasm_validate::check(&document, Scope::all()).findings, []);
        Watched(document, ran)
    }

    /// Replaces the first `old` after `from`, and gives the number of findings and the names of the queries that ran.
    fn edit(&mut self, from: f64, old: &str, new: &str) -> (usize, Vec<String>) {
        let text = self.0.text();
        let start = (text.len() as f64 * from) as usize;
        let at = TextSize::new((start + text[start..].find(old).unwrap()) as u32);
        self.1.lock().unwrap().clear();
        self.0.edit(TextRange::at(at, TextSize::of(old)), new);
        let findings = spvasm_validate::check(&self.0, Scope::all()).findings.len();
        let name = |key: &salsa::DatabaseKeyIndex| {
            self.0.ingredient_debug_name(key.ingredient_index()).into_owned()
        };
        (findings, self.1.lock().unwrap().iter().map(name).collect())
    }
}

fn count(ran: &[String], query: &str) -> usize {
    ran.iter().filter(|name| *name == query).count()
}

#[test]
fn a_changed_operand_rechecks_its_neighbourhood_and_no_graph() {
    for shape in [Shape::Functions, Shape::Inlined] {
        let (findings, ran) = Watched::new(shape).edit(0.5, "%one\n", "%half\n");
        assert_eq!(findings, 1);
        assert!((1..=4).contains(&count(&ran, "chunk_findings")), "{ran:?}");
        assert_eq!(
            ["cfg", "function_findings", "call_graph", "module_findings"]
                .map(|query| count(&ran, query)),
            [0; 4]
        );
    }
}

#[test]
fn a_new_constant_rechecks_few_chunks_although_all_read_its_neighbours() {
    let (findings, ran) =
        Watched::new(Shape::Functions).edit(0.0, "%half = ", "%new = OpConstant %bool 7\n%half = ");
    assert_eq!(findings, 1);
    assert!((1..=3).contains(&count(&ran, "chunk_findings")), "{ran:?}");
}

#[test]
fn a_changed_branch_rechecks_one_function() {
    let (findings, ran) =
        Watched::new(Shape::Functions).edit(0.5, "OpBranch %join", "OpBranch %done");
    assert!(findings > 0);
    assert_eq!(count(&ran, "function_findings"), 1, "{ran:?}");
    assert!(
        ["cfg", "chunk_findings"].iter().all(|query| (1..=4).contains(&count(&ran, query))),
        "{ran:?}"
    );
}

#[test]
fn a_changed_type_rechecks_its_users_and_a_comment_nothing() {
    let mut watched = Watched::new(Shape::Functions);
    assert_eq!(watched.edit(0.5, "\n", " ; a remark\n"), (0, Vec::new()));
    let (findings, ran) = watched.edit(0.0, "OpTypeInt 32 0", "OpTypeFloat 32");
    assert!(findings > 1_000 && count(&ran, "chunk_findings") > 25);
}

#[test]
fn only_an_edit_that_moves_a_pointer_follows_variable_pointers_again() {
    let text = Shape::Functions
        .module(8_000)
        .replace("OpStore %p0 %v0", "%either = OpSelect %ptr %yes %p0 %p0");
    let mut watched = Watched::of(&format!("OpCapability VariablePointers\n{text}"));
    let (findings, ran) = watched.edit(0.5, "%one\n", "%half\n");
    assert_eq!((findings, count(&ran, "pointer_flow")), (1, 0));
    let (_, ran) = watched.edit(0.5, "OpAccessChain", "OpPtrAccessChain");
    assert_eq!(count(&ran, "pointer_flow"), 1);
    assert!((1..=4).contains(&count(&ran, "pointer_moves")), "{ran:?}");
}
