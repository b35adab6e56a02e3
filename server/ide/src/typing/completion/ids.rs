//! Ids of the right sort: first those that suit the type and dominate the cursor.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Kind, Op, Operand};
use spvasm_semantics::{Function, Id, Inst, Module, Ty};
use spvasm_tree::Binder;

use super::completer::Completer;
use super::item::{Item, ItemKind};
use super::nearby::Nearby;
use super::ranking::Closeness;
use super::wanted::{Sort, Wanted};
use super::{awaited, declarations};
use crate::typing::cursor::Cursor;

struct Candidate<'a> {
    def: &'a Inst,
    id: Id,
    closeness: Closeness,
    has_wrong_type: bool,
    /// Whether its definition comes late, or does not dominate the cursor.
    is_unavailable: bool,
    /// Whether it belongs to a function that the cursor is not in.
    is_foreign: bool,
}

pub(super) fn add(completer: &mut Completer<'_>, operand: Operand) {
    let cursor = &completer.cursor;
    let module = cursor.module;
    let Some(inst) = cursor.inst else { return };
    let wanted = Wanted::new(module, inst, argument_position(cursor, operand), operand);
    let nearby = Nearby::search(module, inst, wanted.sort, cursor.typed_name());
    let mut seen = FxHashSet::default();
    let mut candidates = Vec::new();
    for def in nearby.found {
        let is_new = seen.insert(def.result());
        if is_new {
            candidates.extend(candidate(cursor, &wanted, def));
        }
    }
    completer.found.is_incomplete |= nearby.is_cut;

    let best = completer.best(candidates, |it| {
        let is_partial = it.closeness != Closeness::Exact;
        (is_partial, it.has_wrong_type, it.is_unavailable, it.is_foreign, it.closeness)
    });
    for candidate in best {
        completer.add(item(module, &candidate));
    }
    match wanted.sort {
        Sort::Label => awaited::add_labels(completer),
        Sort::Type => declarations::add_types(completer, inst),
        Sort::Constant | Sort::Value => declarations::add_constants(completer, inst),
        _ => {}
    }
}

/// The index of the operand at the cursor among the arguments, unless it is the result type.
fn argument_position(cursor: &Cursor<'_>, operand: Operand) -> Option<usize> {
    if operand.kind == Kind::IdResultType {
        return None;
    }
    let mut binder = Binder::new(cursor.module.grammar());
    let given = &binder.bind(&cursor.before, |name| cursor.module.import(name)).operands;
    Some(given.iter().rev().take_while(|given| !given.kind.is_leading()).count())
}

fn candidate<'a>(cursor: &Cursor<'a>, wanted: &Wanted<'a>, def: &'a Inst) -> Option<Candidate<'a>> {
    let module = cursor.module;
    let user = cursor.inst?;
    let id = def.result()?;
    let closeness = Closeness::of(cursor.typed_name(), module.name(id))?;
    let is_own_result = def == user && user.op() != Op::Phi;
    if is_own_result || !wanted.admits(def) {
        return None;
    }
    let owner = if def.op() == Op::Function { None } else { module.function_at(def.key()) };
    let function = module.function_at(user.key());
    let is_foreign = owner.is_some() && owner != function;
    // Only a name or a decoration may be about a function's id from outside it.
    if is_foreign && (function.is_some() || wanted.sort != Sort::Any) {
        return None;
    }
    Some(Candidate {
        def,
        id,
        closeness,
        has_wrong_type: wanted.suits(def) == Some(false),
        is_unavailable: !wanted.may_name_any_place() && !dominates(module, owner, def, user),
        is_foreign,
    })
}

fn dominates(module: Module<'_>, owner: Option<Function>, def: &Inst, user: &Inst) -> bool {
    if def.key() >= user.key() {
        return false;
    }
    let Some(function) = owner else { return true };
    let branches = function.branches(module.db());
    let Some(def_block) = branches.labels.block_at(def.key()) else { return true };
    let Some(user_block) = branches.labels.block_at(user.key()) else { return true };
    // A block that nothing branches to yet is most likely being written.
    !branches.dominators.reaches(user_block) || branches.dominators.dominates(def_block, user_block)
}

fn item(module: Module<'_>, candidate: &Candidate<'_>) -> Item {
    let Candidate { def, id, .. } = *candidate;
    let kind = match def.op() {
        Op::Function => ItemKind::Function,
        Op::Label => ItemKind::Label,
        _ if def.is_type() => ItemKind::Type,
        _ if def.is_constant() => ItemKind::Constant,
        _ if def.is_variable() => ItemKind::Variable,
        _ => ItemKind::Value,
    };
    let ty = match def.op() {
        Op::Function => def.arg(1).and_then(|arg| module.ty(arg.id()?)),
        _ => Ty::new(module, def).or(module.result_type(def)),
    };
    let mut item = Item::new(module.spell(id), kind);
    item.detail = ty.map_or_else(|| def.name().to_owned(), |ty| ty.to_string());
    if let Some(value) = module.default_value(id) {
        item.detail += &format!(" = {value}");
    }
    if candidate.is_unavailable {
        item.note = Some("not available here".into());
    } else if let Some(debug_name) = module.debug_name(id)
        && !debug_name.is_empty()
        && debug_name != module.name(id)
    {
        item.note = Some(debug_name.escape_debug().take(60).collect());
    }
    item
}

#[test]
fn a_word_that_is_typed_in_full_comes_first_and_changes_nothing() {
    let variables = "%ptr = OpTypePointer Private %float\n%other = OpTypePointer Private %uint
        %s = OpVariable %other Private\n%sum = OpVariable %ptr Private";
    let lines = [
        "%a = OpLoad %float %s$0",
        "%v = OpVariable %ptr Private$0",
        "OpSelectionMerge %end None\nOpBranchConditional %true %end_if %x\nOpBranch %end$0",
        "%x = OpLabel$0",
    ];
    for line in lines {
        super::testing::assert_first_changes_nothing(&crate::testing::shader(variables, line));
    }
    super::testing::assert_first_changes_nothing("        OpNop\n   %a = OpLabel\nOpReturn$0");
}

#[test]
fn a_type_without_a_size_is_no_result_type() {
    let text = crate::testing::EXAMPLE.replace("OpLoad %float %p ; the first", "OpLoad fl$0");
    let labels = super::testing::labels(&text);
    assert_eq!(labels[0], "%float");
    assert!(!labels.contains(&"%floats".into()) && !labels.contains(&"%Floats".into()));
}

#[cfg(test)]
mod tests {
    use crate::testing::{load, shader};
    use crate::typing::completion::testing::{accept, items, labels};
    use crate::typing::completion::{LIMIT, completions};

    const BRANCHES: &str = "%early = OpCopyObject %float %float_1
        OpSelectionMerge %join None
        OpBranchConditional %true %then %join
        %then = OpLabel
        %inner = OpCopyObject %float %float_1
        OpBranch %join
        %join = OpLabel
        %count = OpCopyObject %uint %uint_1\n";

    #[test]
    fn values_that_fit_and_dominate_come_first() {
        let offered = items(&shader("", &format!("{BRANCHES}%x = OpFAdd %float $0")));
        let names: Vec<_> = offered.iter().map(|item| item.label.as_str()).collect();
        assert_eq!(names, ["%early", "%float_1", "%inner", "%count", "%true", "%uint_1"]);
        assert_eq!(
            (offered[1].detail.as_str(), offered[2].note.as_deref()),
            ("f32 = 1", Some("not available here"))
        );
    }

    #[test]
    fn each_position_has_its_sort() {
        let variable = "%ptr = OpTypePointer Private %uint\n%global = OpVariable %ptr Private";
        let first =
            |line: &str| labels(&shader(variable, &format!("{BRANCHES}{line}"))).swap_remove(0);
        assert_eq!(first("%x = OpFAdd $0"), "%float");
        assert_eq!(first("%x = OpLoad %uint %$0"), "%global");
        assert_eq!(first("OpStore %global $0"), "%count");
        assert_eq!(first("OpBranchConditional $0"), "%true");
        assert_eq!(first("%x = OpFunctionCall %void $0"), "%main");
        assert_eq!(first("OpControlBarrier $0"), "%uint_1");
        assert_eq!(
            labels(&shader("", &format!("{BRANCHES}OpBranch $0"))),
            ["%join", "%then", "%entry"]
        );
    }

    #[test]
    fn another_functions_values_are_left_out() {
        let other = "%f = OpFunction %void None %fn\n\
            %l = OpLabel\n\
            %hidden = OpUndef %uint\n\
            OpReturn\n\
            OpFunctionEnd";
        assert_eq!(labels(&shader(other, "%x = OpCopyObject %uint %hid$0")), [""; 0]);
    }

    #[test]
    fn a_name_that_describes_a_constant_declares_it() {
        let text = accept(&shader("", "%x = OpIAdd %uint %uint_1 %uint_7$0"), "%uint_7", false);
        assert_eq!(
            text,
            shader("%uint_7 = OpConstant %uint 7", "%x = OpIAdd %uint %uint_1 %uint_7")
        );
    }

    #[test]
    fn a_line_can_start_with_an_awaited_label() {
        assert_eq!(
            accept(&shader("", "OpBranch %next\n%n$0"), "%next", false),
            shader("", "OpBranch %next\n%next = OpLabel")
        );
    }

    #[test]
    fn a_large_module_gives_a_short_list_that_still_has_what_is_typed() {
        let constants: String =
            (0..4000).map(|value| format!("%c{value}x = OpConstant %uint {value}\n")).collect();
        let (document, offset) = load(&shader(&constants, "%x = OpIAdd %uint %$0"));
        let found = completions(&document, offset);
        assert!(found.is_incomplete && found.items.len() == LIMIT);
        assert_eq!(labels(&shader(&constants, "%x = OpIAdd %uint %c2000$0"))[0], "%c2000x");
    }
}
