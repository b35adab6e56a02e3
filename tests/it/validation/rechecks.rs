//! An edit runs only the queries that it affects.

use std::sync::{Arc, Mutex};

use salsa::Database;
use spvasm_semantics::{Document, Settings, TextRange, TextSize};
use spvasm_tests::shapes::Shape;
use spvasm_validate::Scope;

/// A checked document that records which queries run.
struct Watched {
    document: Document,
    ran: Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>,
}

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
        Watched { document, ran }
    }

    /// Replaces the first `old` after `from`, and gives the number of findings and the names of the
    /// queries that ran.
    fn edit(&mut self, from: f64, old: &str, new: &str) -> (usize, Vec<String>) {
        let text = self.document.text();
        let start = (text.len() as f64 * from) as usize;
        let at = TextSize::new((start + text[start..].find(old).unwrap()) as u32);
        self.ran.lock().unwrap().clear();
        self.document.edit(TextRange::at(at, TextSize::of(old)), new);
        let findings = spvasm_validate::check(&self.document, Scope::all()).findings.len();
        let name = |key: &salsa::DatabaseKeyIndex| {
            self.document.ingredient_debug_name(key.ingredient_index()).into_owned()
        };
        (findings, self.ran.lock().unwrap().iter().map(name).collect())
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
    assert!(findings > 1_000);
    assert!(count(&ran, "chunk_findings") > 25);
}

#[test]
fn only_an_edit_that_moves_a_pointer_follows_variable_pointers_again() {
    let text = Shape::Functions
        .module(8_000)
        .replace("OpStore %p0 %v0", "%either = OpSelect %ptr %yes %p0 %p0");
    let mut watched = Watched::of(&format!("OpCapability VariablePointers\n{text}"));
    let (findings, ran) = watched.edit(0.5, "%one\n", "%half\n");
    assert_eq!(findings, 1);
    assert_eq!(count(&ran, "pointer_flow"), 0);
    let (_, ran) = watched.edit(0.5, "OpAccessChain", "OpPtrAccessChain");
    assert_eq!(count(&ran, "pointer_flow"), 1);
    assert!((1..=4).contains(&count(&ran, "pointer_moves")), "{ran:?}");
}

#[test]
fn a_changed_branch_in_a_long_function_leaves_the_labels_and_the_other_chunks_demands() {
    let (findings, ran) =
        Watched::new(Shape::Inlined).edit(0.5, "OpBranch %join", "OpBranch %done");
    assert!(findings > 0);
    assert_eq!(count(&ran, "labels"), 0, "{ran:?}");
    assert_eq!(count(&ran, "demands"), 1, "{ran:?}");
}

#[test]
fn a_rule_about_the_uses_of_an_id_searches_only_the_edited_chunk() {
    let vertex_stage =
        "%vertex = OpFunction %void None %fn\n%only = OpLabel\nOpReturn\nOpFunctionEnd";
    let size =
        "%triple = OpTypeVector %uint 3\n%size = OpConstantComposite %triple %one %one %one\n";
    let text = Shape::Functions
        .module(8_000)
        .replacen("OpExecutionMode", "OpEntryPoint Vertex %vertex \"v\"\nOpExecutionMode", 1)
        .replacen("OpDecorate", "OpDecorate %size BuiltIn WorkgroupSize\nOpDecorate", 1)
        .replacen("%half = ", &format!("{size}%half = "), 1);
    let mut watched = Watched::of(&format!(";! target vulkan1.3\n{text}{vertex_stage}"));
    let (_, ran) = watched.edit(0.5, "%one\n", "%zero\n");
    assert_eq!(count(&ran, "mentioning_in"), 1, "{ran:?}");
    assert_eq!(count(&ran, "module_findings"), 0, "{ran:?}");
}
