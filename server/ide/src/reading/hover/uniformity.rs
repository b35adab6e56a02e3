//! The paragraph on whether an id is the same in all the invocations of a group.

use spvasm_grammar::Op;
use spvasm_semantics::uniformity::{Group, Reason, Step, Verdict, verdicts};
use spvasm_semantics::{Id, Inst, Module};

use crate::support::markdown::code;

pub(super) fn paragraph(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    let verdicts = verdicts(module, id);
    let groups = |wanted: fn(Verdict) -> bool| -> Vec<Group> {
        verdicts.iter().filter(|(_, verdict)| wanted(*verdict)).map(|&(group, _)| group).collect()
    };
    let uniform = groups(|verdict| verdict == Verdict::Uniform);
    let unknown = groups(|verdict| verdict == Verdict::Unknown);
    let mut clauses = Vec::new();
    if uniform.contains(&Group::Dispatch) {
        clauses.push(format!("uniform in the {}", Group::Dispatch));
    } else if !uniform.is_empty() {
        clauses.push(format!("uniform in {}", listed(&uniform, "and")));
    }
    if !unknown.is_empty() {
        clauses.push(format!("not known to be uniform in {}", listed(&unknown, "or")));
    }
    clauses
        .extend(verdicts.iter().find_map(|&(group, verdict)| divergence(module, group, verdict)));
    if clauses.is_empty() {
        return None;
    }
    let heading = match def.op() {
        Op::Label => "Control flow",
        _ if def.is_variable() => "Contents",
        _ => "Uniformity",
    };
    Some(format!("{heading}: {}", clauses.join("; ")))
}

fn listed(groups: &[Group], conjunction: &str) -> String {
    let mut names: Vec<String> = groups.iter().map(|group| format!("the {group}")).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(", ")) }
}

fn divergence(module: Module<'_>, group: Group, verdict: Verdict) -> Option<String> {
    let Verdict::Differs(Step { reason: Reason::Source(id, predicate), .. }) = verdict else {
        return None;
    };
    Some(format!("divergent in the {group}, since {} {predicate}", code(&module.spell(id))))
}
