//! Moves an instruction to where it belongs, with its comments.

use rustc_hash::FxHashSet;
use spvasm_grammar::Op;
use spvasm_semantics::{Function, Inst};
use spvasm_validate::{Remedy, Section, code};

use super::Site;
use crate::support::writer::Slot;

/// An instruction and its neighbours that pass a test, in order. The validator blames only one of such a run.
fn run<'a>(site: &Site<'a>, is_alike: impl Fn(&Inst) -> bool) -> Vec<&'a Inst> {
    let mut run: Vec<_> =
        site.module.above(site.inst.key()).take_while(|inst| is_alike(inst)).collect();
    run.reverse();
    run.push(site.inst);
    run.extend(site.module.below(site.inst.key()).take_while(|inst| is_alike(inst)));
    run
}

fn move_all(
    site: &mut Site<'_>,
    run: &[&Inst],
    slot: &Slot,
    place: &str,
    is_safe: bool,
) -> Option<()> {
    run.iter().try_for_each(|inst| site.writer.move_to(inst, slot))?;
    let more = if run.len() > 1 { format!(" and {} more", run.len() - 1) } else { String::new() };
    site.offer(format!("Move `{}`{more} {place}", site.inst.name()), is_safe)
}

/// Moves variables or `OpPhi`s up to those that lead a block.
fn to_block_start(site: &mut Site<'_>, function: Function) -> Option<()> {
    let cfg = function.cfg(site.module.db());
    let op = site.inst.op();
    let own = cfg.block_at(site.inst.key())?;
    let label = &cfg.blocks[if op == Op::Phi { own as usize } else { 0 }].label;
    let leading = site
        .module
        .below(label.key())
        .take_while(|inst| inst.op() == op || matches!(inst.op(), Op::Line | Op::NoLine));
    let slot = site.writer.after(leading.filter(|inst| inst.op() == op).last().unwrap_or(label));
    let run = run(site, |inst| inst.op() == op);
    // In a loop, the author may have meant the initializer to run each time.
    let is_safe = op == Op::Phi || own == 0 || run.iter().all(|variable| variable.arg(1).is_none());
    move_all(
        site,
        &run,
        &slot,
        if op == Op::Phi { "to the start of its block" } else { "to the start of the function" },
        is_safe,
    )
}

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    site.remedy().filter(|&remedy| *remedy == Remedy::Move && site.inst.is_whole())?;
    let module = site.module;
    let section = Section::of(site.inst);
    let function = module.function_at(site.inst.key());
    if section >= Section::Functions && !site.inst.is_extended() {
        return to_block_start(
            site,
            function.filter(|_| site.inst.is_variable() || site.inst.op() == Op::Phi)?,
        );
    }
    let is_alike = |inst: &Inst| {
        inst.row().is_some()
            && Section::of(inst) == section
            && !matches!(inst.op(), Op::Line | Op::NoLine)
    };
    let run = run(site, |inst| is_alike(inst) && !site.inst.is_extended());
    // What uses a function's own values is more likely the wrong opcode than in the wrong place.
    let is_global =
        |def: &Inst| def.is_type() || def.is_constant() || module.function_at(def.key()).is_none();
    let mut parts = run.iter().flat_map(|inst| inst.uses()).filter_map(|(_, id)| module.def(id));
    let is_safe = section < Section::Declarations || parts.all(is_global);
    let is_early = module
        .functions()
        .first()
        .is_none_or(|first| site.inst.key() < first.header(module.db()).key());
    let slot = if section >= Section::Declarations && is_early {
        // Later declarations may use it, so it goes before them all.
        let globals =
            site.module.below(site.inst.key()).take_while(|inst| inst.op() != Op::Function);
        site.writer.after(
            globals
                .filter(|inst| inst.row().is_some() && Section::of(inst) < Section::Declarations)
                .last()?,
        )
    } else {
        site.writer.end_of(section.min(Section::Declarations))
    };
    move_all(site, &run, &slot, "to its section", is_safe)
}

/// Moves a declaration above its first use, with the later ones that it needs.
pub(super) fn define_earlier(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let user = site.inst;
    let def =
        module.def_of(site.arg.filter(|_| site.diagnostic.code == code::USE_BEFORE_DEFINITION)?)?;
    let mut moved = Vec::new();
    let mut pending = vec![def];
    let mut seen = FxHashSet::default();
    while let Some(next) = pending.pop() {
        let is_global = |inst: &Inst| {
            module.function_at(inst.key()).is_none() && Section::of(inst) == Section::Declarations
        };
        if next == user || !is_global(next) || !is_global(user) {
            return None;
        }
        if seen.insert(next.key()) {
            moved.push(next);
            pending.extend(
                next.uses()
                    .filter_map(|(_, id)| module.def(id))
                    .filter(|part| part.key() >= user.key()),
            );
        }
    }
    moved.sort_by_key(|inst| inst.key());
    let slot = site.writer.before(user);
    moved.iter().try_for_each(|inst| site.writer.move_to(inst, &slot))?;
    site.offer(format!("Move `{}` above its use", site.module.spell(def.result()?)), true)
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
        assert_eq!(offered(&initialized)[0].0, "Move `OpVariable` to the start of the function?");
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
