//! Opcodes, extended instructions and the operations of `OpSpecConstantOp`.

use rustc_hash::FxHashMap;
use spvasm_grammar::{ExtSet, Instruction, Needs, Op, Version};
use spvasm_tree::{Import, SPEC_CONSTANT_OPERATIONS, has_names};

use super::{Completer, Item, ItemKind, closeness, cost, placeholders};
use crate::support::manual::summary;
use crate::support::writer::{Need, missing};
use crate::typing::signature_help::operand_list;

/// Whether an instruction may stand outside functions, and whether within one.
fn homes(row: &Instruction) -> [bool; 2] {
    match row.op() {
        Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::Line | Op::NoLine | Op::ExtInst => {
            [true, true]
        }
        Op::Function => [true, false],
        _ => {
            let is_global =
                matches!(row.class, "Debug" | "Annotation" | "Extension" | "Mode-Setting")
                    || ["OpType", "OpConstant", "OpSpecConstant"]
                        .iter()
                        .any(|prefix| row.name.starts_with(prefix));
            [is_global, !is_global]
        }
    }
}

impl Completer<'_> {
    fn instruction(
        &mut self,
        row: &'static Instruction,
        name: &str,
        needs: Option<Vec<Need>>,
    ) -> Item {
        let grammar = self.cursor.module.grammar();
        let set = self.imported_set();
        let item = Item {
            detail: operand_list(grammar, row),
            summary: summary(set, row),
            ..Item::new(name, ItemKind::Instruction)
        };
        item.needing(&mut self.writer, needs)
    }

    /// The set that the token before the cursor imports.
    fn imported_set(&self) -> Option<&'static ExtSet> {
        match self.cursor.module.import(self.cursor.before.last()?.text.strip_prefix('%')?) {
            Import::Known(set) => Some(set),
            _ => None,
        }
    }

    /// Whether the cursor is between an `OpFunction` and its end.
    pub(super) fn is_in_function(&self) -> bool {
        let is_new = self.cursor.before.is_empty();
        let open = self.cursor.inst.filter(|inst| !is_new || inst.op() != Op::FunctionEnd);
        open.is_some_and(|inst| self.cursor.module.function_at(inst.key()).is_some())
    }

    pub(super) fn opcodes(&mut self) {
        let module = self.cursor.module;
        let has_result = self.cursor.follows_result();
        let grammar = module.grammar();
        let home = usize::from(self.is_in_function());
        let typed = self.cursor.typed;
        let rows = grammar.instructions().iter().filter(|row| row.has_result() || !has_result);
        // Hundreds of instructions share a few capabilities.
        let mut known = FxHashMap::default();
        let ranked = rows.filter_map(|row| {
            let closeness = closeness(typed, row.name)?
                .min(closeness(typed, &row.name[2..]).unwrap_or(u8::MAX));
            // As in the validator, an instruction's capability answers for its version and extension.
            let since = if row.needs.capabilities.is_empty() {
                row.needs.since
            } else {
                Some(Version(1, 0))
            };
            let key = (row.needs.capabilities, row.needs.extensions, since, row.needs.until);
            let needs = known
                .entry(key)
                .or_insert_with(|| missing(module, &Needs { since, ..row.needs }))
                .clone();
            Some(((needs.is_none(), closeness, !homes(row)[home], cost(&needs)), (row, needs)))
        });
        let result = self.writer.fresh("result");
        self.offer(ranked.collect(), |this, (row, needs)| {
            let mut item = this.instruction(row, row.name, needs);
            let lacks_result = row.has_result() && !has_result;
            let operands = match this.cursor.is_followed {
                true => String::new(),
                false => placeholders(grammar, row.operands, 1 + usize::from(lacks_result)),
            };
            let [head, marked] = match lacks_result {
                true => [format!("{result} = "), format!("%${{1:{}}} = ", &result[1..])],
                false => Default::default(),
            };
            item.text = format!("{head}{}", row.name);
            item.snippet = Some(format!("{marked}{}{operands}", row.name))
                .filter(|snippet| *snippet != item.text);
            if has_result { item } else { this.aligned(item) }
        });
    }

    /// The instructions that an operand names, as in `OpExtInst` and `OpSpecConstantOp`.
    fn operations(
        &mut self,
        rows: impl Iterator<Item = (&'static Instruction, &'static str)>,
        by_name: bool,
    ) -> Option<()> {
        let module = self.cursor.module;
        let typed = self.cursor.typed;
        let ranked = rows.filter_map(|(row, name)| {
            let closeness = closeness(typed, name)?;
            let needs = missing(module, &row.needs);
            Some(((closeness, cost(&needs)), (row, name, needs)))
        });
        self.offer(ranked.collect(), |this, (row, name, needs)| {
            let mut item = this.instruction(row, name, needs);
            if !by_name {
                item.text = row.number.to_string();
            }
            let operands =
                placeholders(module.grammar(), &row.operands[usize::from(row.has_type())..], 1);
            item.snippet = (!this.cursor.is_followed && !operands.is_empty())
                .then(|| item.text.clone() + &operands);
            item
        });
        Some(())
    }

    pub(super) fn extended_instructions(&mut self) -> Option<()> {
        let set = self.imported_set()?;
        self.operations(set.instructions.iter().map(|row| (row, row.name)), has_names(set))
    }

    pub(super) fn spec_operations(&mut self) -> Option<()> {
        let grammar = self.cursor.module.grammar();
        let rows = SPEC_CONSTANT_OPERATIONS.iter().filter_map(|&op| grammar.instruction(op));
        self.operations(rows.map(|row| (row, &row.name[2..])), true)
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
            "; Version: 1.3\r\nOpCapability Shader\r\nOpCapability DemoteToHelperInvocation\r\n\
             OpExtension \"SPV_EXT_demote_to_helper_invocation\"\r\nOpMemoryModel Logical GLSL450\r\nOpDemoteToHelperInvocation"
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
        assert!(found.is_incomplete && found.items.len() == LIMIT);
        assert_eq!(labels("OpNop ; Op$0"), [""; 0]);
    }
}
