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
        let watched = Watched::unchecked(text, Settings::default());
        assert_eq!(watched.codes(), [""; 0]);
        watched
    }

    fn unchecked(text: &str, settings: Settings) -> Watched {
        let ran = Arc::new(Mutex::new(Vec::new()));
        let record = ran.clone();
        let document = Document::observed(text, settings, 256, move |event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                record.lock().unwrap().push(database_key);
            }
        });
        Watched { document, ran }
    }

    /// The codes of its findings.
    fn codes(&self) -> Vec<&'static str> {
        let findings = spvasm_validate::check(&self.document, Scope::all()).findings;
        findings.iter().map(|finding| finding.code.name()).collect()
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
        (findings, self.queries_run())
    }

    /// The names of the queries that have run since the last edit, or since the first check began.
    fn queries_run(&self) -> Vec<String> {
        let name = |key: &salsa::DatabaseKeyIndex| {
            self.document.ingredient_debug_name(key.ingredient_index()).into_owned()
        };
        self.ran.lock().unwrap().iter().map(name).collect()
    }
}

fn count(ran: &[String], query: &str) -> usize {
    ran.iter().filter(|name| *name == query).count()
}

#[test]
fn a_changed_operand_rechecks_its_neighbourhood_and_no_graph() {
    for (shape, most_chunks) in [(Shape::Functions, 1), (Shape::Inlined, 3)] {
        let (findings, ran) = Watched::new(shape).edit(0.5, "%one\n", "%half\n");
        assert_eq!(findings, 1);
        assert!((1..=most_chunks).contains(&count(&ran, "chunk_findings")), "{ran:?}");
        let untouched = ["branches", "function_findings", "call_graph", "module_findings"];
        assert_eq!(untouched.map(|query| count(&ran, query)), [0; 4]);
    }
}

#[test]
fn a_new_constant_rechecks_one_chunk_although_all_read_its_neighbours() {
    let (findings, ran) =
        Watched::new(Shape::Functions).edit(0.0, "%half = ", "%new = OpConstant %bool 7\n%half = ");
    assert_eq!(findings, 1);
    assert_eq!(count(&ran, "chunk_findings"), 1, "{ran:?}");
}

#[test]
fn a_changed_branch_in_a_short_function_rechecks_its_chunk_and_needs_no_graph_of_its_own() {
    let (findings, ran) =
        Watched::new(Shape::Functions).edit(0.5, "OpBranch %join", "OpBranch %done");
    assert!(findings > 0);
    assert_eq!(count(&ran, "chunk_findings"), 1, "{ran:?}");
    let of_long_functions = ["branches", "demands", "flow_findings", "function_findings"];
    assert_eq!(of_long_functions.map(|query| count(&ran, query)), [0; 4], "{ran:?}");
}

#[test]
fn a_new_function_rechecks_few_chunks() {
    let function = "OpFunctionEnd\n%new = OpFunction %void None %fn\n%only = OpLabel\nOpReturn\n\
        OpFunctionEnd\n";
    let (findings, ran) = Watched::new(Shape::Functions).edit(0.5, "OpFunctionEnd\n", function);
    assert_eq!(findings, 0);
    assert!((1..=4).contains(&count(&ran, "chunk_findings")), "{ran:?}");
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
    assert_eq!(count(&ran, "function_findings"), 1, "{ran:?}");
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

/// Asserts that a module has a finding, and that an edit far from it runs no rule but its chunk's.
fn assert_is_left_alone(text: &str, settings: Settings, code: &str) {
    let mut watched = Watched::unchecked(text, settings);
    assert!(watched.codes().contains(&code), "{code}: {:?}", watched.codes());
    let (_, ran) = watched.edit(0.5, "%one\n", "%zero\n");
    assert_eq!(count(&ran, "chunk_findings"), 1, "{code}: {ran:?}");
    assert_eq!(count(&ran, "module_findings"), 0, "{code}: {ran:?}");
}

#[test]
fn a_finding_that_takes_a_search_of_the_module_is_not_sought_again() {
    let module = Shape::Functions.module(8_000);
    let with = |lines: &str| module.replacen("%half = ", &format!("{lines}\n%half = "), 1);
    assert_is_left_alone(&with("%raw = OpUndef !1"), Settings::default(), "result-type");

    let unplaced =
        with("%Bare = OpTypeStruct %uint\n%far = OpTypePointer PhysicalStorageBuffer %Bare")
            .replace("Logical GLSL450", "PhysicalStorageBuffer64 GLSL450");
    let (before, after) = unplaced.rsplit_once("OpReturn\n").unwrap();
    let text = format!(
        ";! target vulkan1.3\nOpCapability PhysicalStorageBufferAddresses\n\
         {before}%value = OpUndef %far\nOpReturn\n{after}"
    );
    assert_is_left_alone(&text, Settings::default(), "missing-decoration");

    let mut settings = Settings::default();
    settings.options.limits.id_bound = 1_000;
    assert_is_left_alone(&module, settings, "limit");

    let mut settings = Settings::default();
    settings.options.limits.local_variables = 3;
    let variables =
        with_barriers_and_variables(Shape::Functions).replace("%one\n%held", "%two\n%held");
    assert_is_left_alone(&variables, settings, "limit");
}

/// The queries of the uniformity analysis and of the analysis of variables, for a chunk.
const SUMMARIES: [&str; 3] = ["sinks", "accesses", "questions"];
/// Those for a function.
const ANALYSES: [&str; 7] =
    ["requirements", "searched", "outcome", "control", "versions", "survey", "variable_findings"];

/// A module with a barrier and a variable that holds a constant in each function, the one that
/// holds everything included.
fn with_barriers_and_variables(shape: Shape) -> String {
    let declarations = "%two = OpConstant %uint 2\n%own = OpTypePointer Function %uint\n%half = ";
    let module = shape.module(8_000).replace("LocalSize 1 1 1", "LocalSize 64 1 1");
    let mut text = String::new();
    for (line, n) in module.replacen("%half = ", declarations, 1).lines().zip(0..) {
        text += &format!("{line}\n");
        if line.starts_with("%entry = ") || line.starts_with("%start") {
            text += &format!("%slot{n} = OpVariable %own Function\nOpStore %slot{n} %one\n");
            text += &format!("%held{n} = OpLoad %uint %slot{n}\n");
        } else if line.starts_with("%done") {
            text += "OpControlBarrier %two %two %zero\n";
        }
    }
    text
}

#[test]
fn a_module_without_barriers_or_variables_is_never_analysed() {
    let mut watched = Watched::new(Shape::Functions);
    let on_opening = watched.queries_run();
    let (_, on_editing) = watched.edit(0.5, "OpBranch %join", "OpBranch %done");
    assert!(count(&on_opening, "chunk_findings") > 0);
    for query in SUMMARIES.into_iter().chain(ANALYSES) {
        assert_eq!(count(&on_opening, query) + count(&on_editing, query), 0, "{query}");
    }
}

#[test]
fn an_edit_that_touches_no_barrier_and_no_variable_ends_at_the_summaries() {
    for shape in [Shape::Functions, Shape::Inlined] {
        let mut watched = Watched::of(&with_barriers_and_variables(shape));
        assert!(count(&watched.queries_run(), "requirements") > 0);
        let (findings, ran) = watched.edit(0.5, "%one\nOpBranch", "%half\nOpBranch");
        assert_eq!(findings, 1);
        assert!(SUMMARIES.iter().all(|query| (1..=4).contains(&count(&ran, query))), "{ran:?}");
        assert_eq!(ANALYSES.map(|query| count(&ran, query)), [0; 7], "{ran:?}");
    }
}

#[test]
fn a_changed_barrier_or_store_is_analysed_only_in_the_functions_of_its_chunk() {
    let mut watched = Watched::of(&with_barriers_and_variables(Shape::Functions));
    let (_, ran) = watched.edit(0.5, "OpControlBarrier %two %two", "OpControlBarrier %two %one");
    assert!((1..=3).contains(&count(&ran, "requirements")), "{ran:?}");
    assert_eq!(count(&ran, "control"), 0, "{ran:?}");
    assert_eq!(count(&ran, "survey"), 0, "{ran:?}");
    let (_, ran) = watched.edit(0.5, "%one\n%held", "%zero\n%held");
    assert!((1..=3).contains(&count(&ran, "survey")), "{ran:?}");
    assert_eq!(count(&ran, "control"), 0, "{ran:?}");
    assert_eq!(count(&ran, "requirements"), 0, "{ran:?}");
}

#[test]
fn an_edit_to_a_barriers_condition_repeats_only_the_searches_near_it() {
    let text = with_barriers_and_variables(Shape::Inlined)
        .replace("OpControlBarrier %two %two %zero\n", "")
        .replace("\nOpStore %p", "\nOpControlBarrier %two %two %zero\nOpStore %p")
        .replace("%data %zero %v", "%data %zero %zero ; %v");
    let mut watched = Watched::of(&text);
    assert!(count(&watched.queries_run(), "searched") > 10);
    let (_, ran) = watched.edit(0.5, "Sqrt", "Floor");
    assert!((1..=3).contains(&count(&ran, "searched")), "{ran:?}");
    assert_eq!(count(&ran, "requirements"), 0, "{ran:?}");
}
