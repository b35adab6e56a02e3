//! Moves an instruction to where it belongs, with its comments.

use std::collections::BTreeMap;

use spvasm_grammar::Op;
use spvasm_semantics::writer::Slot;
use spvasm_semantics::{Inst, Module, Section};

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

/// Moves an instruction to its section, or to the start of its function or block.
pub fn to_its_place(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let inst = site.inst;
    if !inst.is_whole() {
        return None;
    }
    let fix = if Section::of(inst) < Section::Functions || inst.is_extended() {
        to_section(site)?
    } else if inst.is_variable() || inst.op() == Op::Phi {
        to_block_start(site)?
    } else {
        return None;
    };
    Some(vec![fix])
}

/// An instruction and its neighbours that pass a test, in order. The validator blames only one.
fn with_neighbours<'a>(
    module: Module<'a>,
    inst: &'a Inst,
    is_alike: impl Fn(&Inst) -> bool,
) -> Vec<&'a Inst> {
    let mut run: Vec<_> = module.above(inst.key()).take_while(|other| is_alike(other)).collect();
    run.reverse();
    run.push(inst);
    run.extend(module.below(inst.key()).take_while(|other| is_alike(other)));
    run
}

fn is_line(inst: &Inst) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine)
}

/// Moves instructions to a slot, and gives the title's words for them, unless one is there already.
fn move_all(site: &mut Site<'_, '_>, run: &[&Inst], slot: &Slot) -> Option<String> {
    for inst in run {
        if !site.writer.move_to(inst, slot) {
            return None;
        }
    }
    match run.len() {
        1 => Some(format!("`{}`", site.inst.name())),
        count => Some(format!("`{}` and {} more", site.inst.name(), count - 1)),
    }
}

/// Moves `OpPhi`s up to those that lead their block, or variables to those that lead the function.
fn to_block_start(site: &mut Site<'_, '_>) -> Option<Fix> {
    let module = site.module;
    let op = site.inst.op();
    let cfg = module.function_at(site.inst.key())?.cfg(module.db());
    let own_block = cfg.block_at(site.inst.key())?;
    let block = if op == Op::Phi { own_block } else { 0 };
    let label = &cfg.blocks[block as usize].label;
    let leading = module.below(label.key()).take_while(|inst| inst.op() == op || is_line(inst));
    let last_leading = leading.filter(|inst| inst.op() == op).last();
    let slot = site.writer.after(last_leading.unwrap_or(label));
    let run = with_neighbours(module, site.inst, |inst| inst.op() == op);
    let moved = move_all(site, &run, &slot)?;
    if op == Op::Phi {
        return Some(site.safe_fix(format!("Move {moved} to the start of its block")));
    }
    // In a loop, the author may have meant the initializer to run each time.
    let has_initializer = run.iter().any(|variable| variable.arg(1).is_some());
    let is_safe = own_block == 0 || !has_initializer;
    Some(site.fix(format!("Move {moved} to the start of the function"), is_safe))
}

fn to_section(site: &mut Site<'_, '_>) -> Option<Fix> {
    let module = site.module;
    let inst = site.inst;
    let section = Section::of(inst);
    let run = if inst.is_extended() {
        vec![inst]
    } else {
        with_neighbours(module, inst, |other| {
            other.row().is_some() && Section::of(other) == section && !is_line(other)
        })
    };
    let slot = if section >= Section::Declarations && module.is_before_functions(inst) {
        // Later declarations may use it, so it goes before them all.
        site.writer.after(last_before_declarations(module, inst)?)
    } else {
        site.writer.end_of(section.min(Section::Declarations))
    };
    let moved = move_all(site, &run, &slot)?;
    // What uses a function's own values is more likely the wrong opcode than in the wrong place.
    let is_safe =
        section < Section::Declarations || !run.iter().any(|inst| uses_local_value(module, inst));
    Some(site.fix(format!("Move {moved} to its section"), is_safe))
}

/// The last instruction below `inst` that belongs before the declarations.
fn last_before_declarations<'a>(module: Module<'a>, inst: &Inst) -> Option<&'a Inst> {
    let globals = module.below(inst.key()).take_while(|other| other.op() != Op::Function);
    let known = globals.filter(|other| other.row().is_some());
    known.filter(|other| Section::of(other) < Section::Declarations).last()
}

fn uses_local_value(module: Module<'_>, inst: &Inst) -> bool {
    let mut used = inst.uses().filter_map(|(_, id)| module.def(id));
    used.any(|def| !def.is_type() && !def.is_constant() && module.function_at(def.key()).is_some())
}

/// Moves a declaration above its first use, with the later ones that it needs.
pub fn above_its_use(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let user = site.inst;
    let def = module.def_of(site.arg?)?;
    if !is_global_declaration(module, user) {
        return None;
    }
    let mut moved = BTreeMap::new();
    let mut pending = vec![def];
    while let Some(next) = pending.pop() {
        let is_cycle = next == user;
        if is_cycle || !is_global_declaration(module, next) {
            return None;
        }
        let is_new = moved.insert(next.key(), next).is_none();
        if is_new {
            let parts = next.uses().filter_map(|(_, id)| module.def(id));
            pending.extend(parts.filter(|part| part.key() >= user.key()));
        }
    }
    let slot = site.writer.before(user);
    move_all(site, &Vec::from_iter(moved.into_values()), &slot)?;
    Some(vec![site.safe_fix(format!("Move `{}` above its use", module.spell(def.result()?)))])
}

fn is_global_declaration(module: Module<'_>, inst: &Inst) -> bool {
    module.function_at(inst.key()).is_none() && Section::of(inst) == Section::Declarations
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{mended, offered};
    use crate::testing::shader;

    const LOCAL: &str = "%ptr = OpTypePointer Function %uint";

    #[test]
    fn an_instruction_takes_its_comments_to_its_section() {
        let text = shader("", "");
        let lines = "; why\nOpExtension \"SPV_KHR_16bit_storage\" ; what\n";
        let right = text.replace("OpMemoryModel", &format!("{lines}OpMemoryModel"));
        for wrong in ["OpEntryPoint", "%fn =", "OpReturn"] {
            assert_eq!(mended(&text.replace(wrong, &format!("{lines}{wrong}"))), right);
        }
        assert_eq!(mended(&format!("{text}{}", lines.trim_end())), right);
    }

    #[test]
    fn declarations_leave_a_function_together() {
        let both = "%two = OpConstant %uint 2\n%pair = OpTypeArray %uint %two";
        assert_eq!(mended(&shader("", both)), shader(both, ""));
    }

    #[test]
    fn a_declaration_among_the_modes_goes_first() {
        let text = shader("%s = OpTypeStruct %int", "");
        let line = "%int = OpTypeInt 32 1\n";
        assert_eq!(
            mended(&text.replace("OpEntryPoint", &format!("{line}OpEntryPoint"))),
            text.replace("%void = ", &format!("{line}%void = "))
        );
    }

    #[test]
    fn variables_go_to_the_first_block() {
        let [a, b, c] = ["a", "b", "c"].map(|name| format!("%{name} = OpVariable %ptr Function\n"));
        let rest = "OpBranch %next\n%next = OpLabel\n";
        assert_eq!(
            mended(&shader(LOCAL, &format!("{a}{rest}{b}{c}"))),
            shader(LOCAL, &format!("{a}{b}{c}{rest}"))
        );
        let initialized = shader(LOCAL, &format!("{rest}%v = $0OpVariable %ptr Function %uint_1"));
        assert_eq!(
            offered(&initialized)[0].title,
            "Move `OpVariable` to the start of the function?"
        );
    }

    #[test]
    fn a_phi_goes_to_the_start_of_its_block() {
        let [head, phi, other] =
            ["OpBranch %next\n%next = OpLabel\n", "%p = OpPhi %uint %uint_1 %entry\n", "OpNop\n"];
        assert_eq!(
            mended(&shader("", &[head, other, phi].concat())),
            shader("", &[head, phi, other].concat())
        );
    }

    #[test]
    fn a_declaration_goes_above_its_use_unless_they_form_a_cycle() {
        let [user, length, array] =
            ["%s = OpTypeStruct %a\n", "%n = OpConstant %uint 2\n", "%a = OpTypeArray %uint %n\n"];
        assert_eq!(
            mended(&shader(&[user, length, array].concat(), "")),
            shader(&[length, array, user].concat(), "")
        );
        assert_eq!(offered(&shader("%s = OpTypeStruct %t$0\n%t = OpTypeStruct %s", "")), []);
    }
}
