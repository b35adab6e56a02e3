//! Ids of the right sort: first those that suit the type and dominate the cursor.
//!
//! The search reads a bounded number of instructions near the cursor, the function's start and the declarations.
//! In a module too large for that, it also looks up the names that hold what is typed.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Kind, Op, Operand};
use spvasm_semantics::{Function, Inst, Module, Ty};
use spvasm_tree::Binder;

use super::wanted::{Sort, Wanted};
use super::{Completer, Item, ItemKind, closeness};

/// How many instructions are read in each direction.
const REACH: usize = 512;

/// How many of the blocks that dominate the cursor are read, and how much of each.
const DOMINATORS: usize = 32;

fn item(module: Module<'_>, def: &Inst, name: &str) -> Item {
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
    let mut detail = ty.map_or_else(|| def.name().to_owned(), |ty| ty.to_string());
    if let Some(value) = def.result().and_then(|id| module.default_value(id)) {
        detail += &format!(" = {value}");
    }
    // A number says nothing of what it stands for.
    let note = def
        .result()
        .and_then(|id| module.debug_name(id))
        .filter(|&debug| debug != name && !debug.is_empty());
    Item {
        detail,
        note: note.map(|name| name.escape_debug().take(60).collect()),
        ..Item::new(format!("%{name}"), kind)
    }
}

impl<'a> Completer<'a> {
    /// Definitions that the operand may name, likeliest first.
    fn nearby(&mut self, inst: &'a Inst, function: Option<Function>, sort: Sort) -> Vec<&'a Inst> {
        let module = self.cursor.module;
        let db = self.cursor.module.db();
        let mut found = Vec::new();
        let mut is_cut = false;
        let mut read = |run: &mut dyn Iterator<Item = &'a Inst>, reach: usize| {
            found.extend(run.take(reach));
            is_cut |= run.next().is_some();
        };
        let listed: &[Op] = match sort {
            Sort::Function => &[Op::Function],
            Sort::Import => &[Op::ExtInstImport],
            Sort::GlobalVariable | Sort::Value | Sort::Any => {
                &[Op::Variable, Op::UntypedVariableKHR]
            }
            Sort::Type => &[
                Op::TypeVoid,
                Op::TypeBool,
                Op::TypeInt,
                Op::TypeFloat,
                Op::TypeVector,
                Op::TypePointer,
                Op::TypeStruct,
            ],
            Sort::Constant | Sort::Label | Sort::String => &[],
        };
        if sort == Sort::Label {
            read(&mut module.below(inst.key()), REACH);
        }
        read(&mut module.above(inst.key()), REACH);
        if let Some(function) =
            function.filter(|_| matches!(sort, Sort::Value | Sort::Label | Sort::Any))
        {
            let cfg = function.cfg(db);
            let above = std::iter::successors(cfg.block_at(inst.key()), |&block| {
                cfg.dominators.parent(block)
            });
            for label in above.take(DOMINATORS).map(|block| &cfg.blocks[block as usize].label) {
                read(
                    &mut [label]
                        .into_iter()
                        .chain(module.below(label.key()).take_while(|next| next.op() != Op::Label)),
                    DOMINATORS,
                );
            }
            read(&mut function.code(db), REACH);
        }
        if sort != Sort::Label {
            if let Some(first) = module.functions().first() {
                read(&mut module.above(first.header(db).key()), REACH);
            }
            listed.iter().for_each(|&op| read(&mut module.all(op).iter(), REACH));
            // The commonest constants follow the first integer type, and strings stand near the top.
            let start = module
                .all(Op::TypeInt)
                .first()
                .filter(|_| sort != Sort::String)
                .or(module.code().next());
            read(&mut start.into_iter().flat_map(|start| module.below(start.key())), REACH);
            read(&mut module.below(inst.key()), REACH);
        }
        let fragment = self.cursor.typed.trim_start_matches('%');
        if is_cut && !fragment.is_empty() {
            let named = module
                .id_named(fragment)
                .into_iter()
                .chain(module.ids_containing(fragment).take(REACH));
            found.extend(named.filter_map(|id| module.definitions(id).first()));
        }
        self.found.is_incomplete |= is_cut;
        found
    }

    pub(super) fn ids(&mut self, operand: Operand) -> Option<()> {
        let module = self.cursor.module;
        let inst = self.cursor.inst?;
        let typed = self.cursor.typed.strip_prefix('%').unwrap_or(self.cursor.typed);
        let mut binder = Binder::new(module.grammar());
        let given =
            binder.bind(&self.cursor.before, |name| module.import(name)).operands.iter().rev();
        let position = (operand.kind != Kind::IdResultType)
            .then(|| given.take_while(|given| !given.kind.is_leading()).count());
        let wanted = Wanted::new(module, inst, position, operand);
        let function = module.function_at(inst.key());
        let anywhere = wanted.reaches_anywhere();
        let mut seen = FxHashSet::default();
        let mut ranked = Vec::new();
        for def in self.nearby(inst, function, wanted.sort) {
            let Some(id) =
                def.result().filter(|&id| seen.insert(id) && (def != inst || inst.op() == Op::Phi))
            else {
                continue;
            };
            let Some(closeness) = closeness(typed, module.name(id)).filter(|_| wanted.admits(def))
            else {
                continue;
            };
            let home = module.function_at(def.key()).filter(|_| def.op() != Op::Function);
            let is_remote = home.is_some() && home != function;
            if is_remote && (function.is_some() || wanted.sort != Sort::Any) {
                continue;
            }
            let dominates = anywhere
                || def.key() < inst.key()
                    && home.is_none_or(|home| {
                        let cfg = home.cfg(module.db());
                        let blocks = cfg.block_at(def.key()).zip(cfg.block_at(inst.key()));
                        // A block that nothing branches to yet is most likely being written.
                        blocks.is_none_or(|(over, here)| {
                            !cfg.dominators.reaches(here) || cfg.dominators.dominates(over, here)
                        })
                    });
            ranked.push((
                (wanted.suits(def) == Some(false), !dominates, is_remote, closeness),
                (def, id, dominates),
            ));
        }
        self.offer(ranked, |_, (def, id, dominates)| {
            let item = item(module, def, module.name(id));
            if dominates { item } else { Item { note: Some("not available here".into()), ..item } }
        });
        if wanted.sort == Sort::Label {
            self.awaited_results();
        }
        self.described(inst, typed, wanted.sort)
    }

    /// Offers to declare the type or constant that the typed name describes, such as `%uint_7`.
    fn described(&mut self, inst: &Inst, name: &str, sort: Sort) -> Option<()> {
        // Each further letter describes something else.
        self.found.is_incomplete |= matches!(sort, Sort::Type | Sort::Constant | Sort::Value);
        if name.is_empty()
            || self
                .cursor
                .module
                .id_named(name)
                .is_some_and(|id| !self.cursor.module.definitions(id).is_empty())
        {
            return None;
        }
        let slot = self.writer.slot_for(inst);
        let (text, kind) = match sort {
            Sort::Type => (self.writer.described_type(&slot, name), ItemKind::Type),
            Sort::Constant | Sort::Value => {
                (self.writer.described_constant(&slot, name), ItemKind::Constant)
            }
            _ => return None,
        };
        let text = text?;
        let edits = self.writer.finish();
        let note = Some(if edits.is_empty() { format!("is {text}") } else { "declares it".into() });
        self.found.items.truncate(super::LIMIT - 1);
        self.found
            .items
            .insert(0, Item { text, edits, note, ..Item::new(format!("%{name}"), kind) });
        Some(())
    }

    /// The ids that instructions nearby use and nothing defines yet, such as the label of a branch just written.
    pub(super) fn awaited_results(&mut self) {
        let module = self.cursor.module;
        let typed = self.cursor.typed.trim_start_matches('%');
        let mut seen = FxHashSet::default();
        let Some(inst) = self.cursor.inst else { return };
        let users = [inst]
            .into_iter()
            .chain(self.cursor.module.above(inst.key()).take(REACH))
            .chain(self.cursor.module.below(inst.key()).take(REACH));
        let is_result = self.cursor.before.is_empty();
        let uses = users.flat_map(|user| user.uses().map(move |(arg, id)| (user, arg, id)));
        let ranked = uses.filter_map(|(user, arg, id)| {
            let is_label = spvasm_semantics::Block::labels_in(user).any(|label| label == arg);
            let is_open = module.definitions(id).is_empty()
                && (is_result || is_label)
                && module.name(id) != typed;
            Some((
                closeness(typed, module.name(id)).filter(|_| is_open && seen.insert(id))?,
                (id, user, is_label),
            ))
        });
        self.offer(ranked.collect(), |this, (id, user, is_label)| {
            let kind = if is_label { ItemKind::Label } else { ItemKind::Value };
            let mut item = Item {
                detail: format!("used by {}", user.name()),
                ..Item::new(module.spell(id), kind)
            };
            if !is_result || this.cursor.is_followed {
                return item;
            }
            item.text += if is_label { " = OpLabel" } else { " = " };
            this.aligned(item)
        });
    }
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
        let other = "%f = OpFunction %void None %fn\n%l = OpLabel\n%hidden = OpUndef %uint\nOpReturn\nOpFunctionEnd";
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
