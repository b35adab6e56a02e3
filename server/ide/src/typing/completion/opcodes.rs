//! Opcodes, extended instructions and the operations of `OpSpecConstantOp`.

use rustc_hash::FxHashMap;
use spvasm_grammar::{ExtSet, Instruction, Needs, Op, Version};
use spvasm_tree::{Import, SPEC_CONSTANT_OPERATIONS, has_names};

use super::completer::Completer;
use super::item::{Item, ItemKind};
use super::ranking::{Closeness, Missing, cost};
use crate::support::manual::summary;
use crate::support::needs::missing;
use crate::typing::cursor::Cursor;
use crate::typing::operands::{self, placeholders};

struct Candidate {
    row: &'static Instruction,
    /// How it is written here.
    name: &'static str,
    closeness: Closeness,
    missing: Missing,
}

fn without_prefix(row: &'static Instruction) -> &'static str {
    &row.name["Op".len()..]
}

/// Whether an instruction may stand inside a function, or else outside one.
fn may_stand(row: &Instruction, is_in_function: bool) -> bool {
    match row.op() {
        Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::Line | Op::NoLine | Op::ExtInst => {
            true
        }
        Op::Function => !is_in_function,
        _ => {
            let prefixes = ["OpType", "OpConstant", "OpSpecConstant"];
            let is_global =
                matches!(row.class, "Debug" | "Annotation" | "Extension" | "Mode-Setting")
                    || prefixes.iter().any(|prefix| row.name.starts_with(prefix));
            is_global != is_in_function
        }
    }
}

/// Whether the cursor is between an `OpFunction` and its end.
fn is_in_function(cursor: &Cursor<'_>) -> bool {
    let Some(inst) = cursor.inst else { return false };
    let is_past_end = cursor.starts_instruction() && inst.op() == Op::FunctionEnd;
    !is_past_end && cursor.module.function_at(inst.key()).is_some()
}

/// The set that the token before the cursor imports.
fn imported_set(cursor: &Cursor<'_>) -> Option<&'static ExtSet> {
    match cursor.module.import(cursor.before.last()?.text.strip_prefix('%')?) {
        Import::Known(set) => Some(set),
        _ => None,
    }
}

fn new_item(completer: &mut Completer<'_>, candidate: &Candidate) -> Item {
    let mut item = Item::new(candidate.name, ItemKind::Instruction);
    item.detail = operands::list(completer.cursor.module.grammar(), candidate.row);
    item.summary = summary(imported_set(&completer.cursor), candidate.row);
    completer.declare_needs(&mut item, &candidate.missing);
    item
}

fn opcode_candidates(cursor: &Cursor<'_>) -> Vec<Candidate> {
    // Hundreds of instructions share a few capabilities.
    let mut missing_by_needs = FxHashMap::default();
    let mut candidates = Vec::new();
    for row in cursor.module.grammar().instructions() {
        if cursor.follows_result() && !row.has_result() {
            continue;
        }
        let Some(with_prefix) = Closeness::of(cursor.typed, row.name) else { continue };
        let closeness = match Closeness::of(cursor.typed, without_prefix(row)) {
            Some(without) => without.min(with_prefix),
            None => with_prefix,
        };
        // As in the validator, an instruction's capability answers for its version and extension.
        let mut needs: Needs = row.needs;
        if !needs.capabilities.is_empty() {
            needs.since = Some(Version(1, 0));
        }
        let key = (needs.capabilities, needs.extensions, needs.since, needs.until);
        let known = missing_by_needs.entry(key).or_insert_with(|| missing(cursor.module, &needs));
        candidates.push(Candidate { row, name: row.name, closeness, missing: known.clone() });
    }
    candidates
}

pub(super) fn add_opcodes(completer: &mut Completer<'_>) {
    let is_in_function = is_in_function(&completer.cursor);
    let candidates = opcode_candidates(&completer.cursor);
    let best = completer.best(candidates, |candidate| {
        let is_misplaced = !may_stand(candidate.row, is_in_function);
        (candidate.missing.is_none(), candidate.closeness, is_misplaced, cost(&candidate.missing))
    });
    let result = completer.writer.fresh("result");
    completer.writer.discard();
    for candidate in best {
        let mut item = new_item(completer, &candidate);
        write_instruction(&mut item, &completer.cursor, candidate.row, &result);
        // An instruction that is typed in full stays as it is, so that Enter can end its line.
        let is_typed_in_full = item.snippet.is_none() && item.text == completer.cursor.typed;
        if !completer.cursor.follows_result() && !is_typed_in_full {
            completer.align(&mut item);
        }
        completer.add(item);
    }
}

/// Gives an item the result and the operands that are not there yet.
fn write_instruction(item: &mut Item, cursor: &Cursor<'_>, row: &Instruction, result: &str) {
    let mut snippet = row.name.to_owned();
    let mut first_operand = 1;
    if row.has_result() && !cursor.follows_result() {
        item.text = format!("{result} = {}", row.name);
        snippet = format!("%${{1:{}}} = {}", &result[1..], row.name);
        first_operand = 2;
    }
    if !cursor.is_followed {
        snippet += &placeholders(cursor.module.grammar(), row.operands, first_operand);
    }
    if snippet != item.text {
        item.snippet = Some(snippet);
    }
}

pub(super) fn add_extended_instructions(completer: &mut Completer<'_>) {
    let Some(set) = imported_set(&completer.cursor) else { return };
    let rows = set.instructions.iter().map(|row| (row, row.name));
    add_operations(completer, rows, has_names(set));
}

pub(super) fn add_spec_operations(completer: &mut Completer<'_>) {
    let grammar = completer.cursor.module.grammar();
    let rows = SPEC_CONSTANT_OPERATIONS.iter().filter_map(|&op| grammar.instruction(op));
    add_operations(completer, rows.map(|row| (row, without_prefix(row))), true);
}

/// Adds the instructions that an operand names. Those of some sets are written as numbers.
fn add_operations(
    completer: &mut Completer<'_>,
    rows: impl Iterator<Item = (&'static Instruction, &'static str)>,
    are_written_by_name: bool,
) {
    let module = completer.cursor.module;
    let mut candidates = Vec::new();
    for (row, name) in rows {
        if let Some(closeness) = Closeness::of(completer.cursor.typed, name) {
            candidates.push(Candidate {
                row,
                name,
                closeness,
                missing: missing(module, &row.needs),
            });
        }
    }
    for candidate in completer.best(candidates, |it| (it.closeness, cost(&it.missing))) {
        let row = candidate.row;
        let mut item = new_item(completer, &candidate);
        if !are_written_by_name {
            item.text = row.number.to_string();
        }
        // The result type stands before the operation, and is typed already.
        let own_operands = if row.has_type() { &row.operands[1..] } else { row.operands };
        let operands = placeholders(module.grammar(), own_operands, 1);
        if !completer.cursor.is_followed && !operands.is_empty() {
            item.snippet = Some(format!("{}{operands}", item.text));
        }
        completer.add(item);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::load;
    use crate::typing::completion::testing::{accept, items, labels};
    use crate::typing::completion::{LIMIT, completions};

    #[test]
    fn opcodes_bring_their_operands() {
        assert_eq!(
            accept("%x = OpIA$0", "OpIAdd", true),
            "%x = OpIAdd %${1:type} %${2:operand_1} %${3:operand_2}"
        );
        assert_eq!(accept("%x = OpIA$0 %t %a %b", "OpIAdd", true), "%x = OpIAdd %t %a %b");
        assert_eq!(
            accept("OpNop\nload$0", "OpLoad", true),
            "OpNop\n%${1:result} = OpLoad %${2:type} %${3:pointer}"
        );
        assert!(!labels("%x = OpSto$0").contains(&"OpStore".into()));
    }

    #[test]
    fn a_new_line_is_aligned() {
        let text = accept("        OpNop\n   %a = OpLabel\nOpRet$0", "OpReturn", false);
        assert_eq!(text, "        OpNop\n   %a = OpLabel\n        OpReturn");
    }

    #[test]
    fn accepting_adds_the_capability_and_its_extension() {
        let text =
            "; Version: 1.3\r\nOpCapability Shader\r\nOpMemoryModel Logical GLSL450\r\nOpDemote$0";
        assert_eq!(
            items(text)[0].note.as_deref(),
            Some("adds DemoteToHelperInvocation, SPV_EXT_demote_to_helper_invocation")
        );
        assert_eq!(
            accept(text, "OpDemoteToHelperInvocation", false),
            "; Version: 1.3\r\n\
             OpCapability Shader\r\n\
             OpCapability DemoteToHelperInvocation\r\n\
             OpExtension \"SPV_EXT_demote_to_helper_invocation\"\r\n\
             OpMemoryModel Logical GLSL450\r\n\
             OpDemoteToHelperInvocation"
        );
    }

    #[test]
    fn what_suits_the_place_and_the_module_comes_first() {
        assert_eq!(labels("OpCapability Shader\nOpS$0")[0], "OpSourceContinued");
        assert_eq!(
            labels("OpCapability Shader\n%f = OpFunction %v None %t\n%l = OpLabel\nOpS$0")[0],
            "OpStore"
        );
        let kernel_only = items("OpCapability Shader\n%x = OpTypeEv$0");
        assert_eq!(kernel_only.iter().find(|item| item.label == "OpTypeEvent").unwrap().edits, []);
    }

    #[test]
    fn operations_are_those_of_the_set() {
        let imports =
            "%gl = OpExtInstImport \"GLSL.std.450\"\n%cl = OpExtInstImport \"OpenCL.std\"\n";
        assert_eq!(
            labels(&format!("{imports}%x = OpExtInst %t %gl sqr$0")),
            ["Sqrt", "InverseSqrt"]
        );
        assert_eq!(labels(&format!("{imports}%x = OpExtInst %t %cl sqr$0"))[0], "sqrt");
        assert!(
            accept("%x = OpSpecConstantOp %t IA$0", "IAdd", true)
                .ends_with("%t IAdd %${1:operand_1} %${2:operand_2}")
        );
    }

    #[test]
    fn a_long_list_is_cut_and_says_so() {
        let (document, offset) = load("Op$0");
        let found = completions(&document, offset);
        assert!(found.is_incomplete);
        assert!(found.items.len() == LIMIT);
        assert_eq!(labels("OpNop ; Op$0"), [""; 0]);
    }
}
