//! Where an id is mentioned, and whether each mention reads or writes.

use spvasm_grammar::{Kind, Op};
pub use spvasm_semantics::written;
use spvasm_semantics::{Arg, Id, Inst, Key, Module, Place, Snapshot, TextRange, TextSize};

use crate::support::mention::{id_at, in_comments};
use crate::support::walk;

/// What a mention does with an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It defines the id.
    Define,
    /// It uses the value, or reads what the pointer points to.
    Read,
    /// It writes through the pointer, or to the image.
    Write,
    /// It names or decorates the id, or is a comment.
    Describe,
}

fn describes(inst: &Inst) -> bool {
    matches!(inst.op(), Op::Name | Op::MemberName | Op::EntryPoint | Op::ExecutionMode)
        || inst.row().is_some_and(|row| row.class == "Annotation")
}

fn access(module: Module<'_>, arg: Arg<'_>) -> Access {
    if arg.kind() == Kind::IdResult {
        Access::Define
    } else if describes(arg.inst()) {
        Access::Describe
    } else if written(module, arg.inst()) == Some(arg) {
        Access::Write
    } else {
        Access::Read
    }
}

fn mentions_of(id: Id, code: &[Inst]) -> impl Iterator<Item = Arg<'_>> {
    code.iter().flat_map(Inst::operands).filter(move |arg| arg.id() == Some(id))
}

/// The operands that mention an id, in order. Past `limit`, those far from `near` are left out.
pub fn operands(module: Module<'_>, id: Id, near: Key, limit: usize) -> Vec<Arg<'_>> {
    let notes = module.notes(id);
    let mut found = Vec::new();
    // The index counts the uses, so the search for a local id ends in the chunks around it.
    let mut unseen_uses = module.use_count(id);
    for code in walk::mentioning_outwards(module, id, near) {
        if unseen_uses == 0 || found.len() >= limit {
            break;
        }
        for arg in mentions_of(id, code).filter(|arg| arg.kind() != Kind::IdResult) {
            let is_note = notes.binary_search_by_key(&arg.inst().key(), Inst::key).is_ok();
            if !is_note {
                unseen_uses = unseen_uses.saturating_sub(1);
            }
            found.push(arg);
        }
    }
    found.truncate(limit);

    let indexed = mentions_of(id, module.definitions(id)).chain(mentions_of(id, notes));
    found.extend(indexed.take(limit));
    found.sort_unstable_by_key(|&arg| Place::from(arg));
    found.dedup();
    found
}

/// Each mention of the id at an offset, in order. Past about `limit`, the furthest are left out.
pub fn references(snapshot: &Snapshot, offset: TextSize, limit: usize) -> Vec<(TextRange, Access)> {
    let Some(mention) = id_at(snapshot, offset) else { return Vec::new() };
    let module = mention.module;
    let start = mention.arg.map(Arg::inst).or(module.def(mention.id));
    let operands = operands(module, mention.id, start.map(Inst::key).unwrap_or_default(), limit);
    let ranges = walk::ranges(snapshot, operands.iter().map(|&arg| arg.into()));

    let mut found = Vec::new();
    for (arg, range) in operands.into_iter().zip(ranges) {
        found.push((range, access(module, arg)));
    }
    for in_comment in in_comments(module).filter(|other| other.id == mention.id) {
        found.push((in_comment.range, Access::Describe));
    }
    found.sort_by_key(|(range, _)| range.start());
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn shown(fixture: &Fixture, limit: usize) -> Vec<String> {
        let found = references(fixture, fixture.offset, limit);
        found
            .iter()
            .map(|&(range, access)| format!("{access:?} {}", fixture.show([range])[0]))
            .collect()
    }

    #[test]
    fn writes_differ_from_reads() {
        let fixture = Fixture::compute(
            "OpName %v \"v\"\n\
             %ptr = OpTypePointer Private %uint\n\
             %v = OpVariable %ptr Private\n\
             ;! %v = 1",
            "%a = OpLoad %uint %v$0\n\
             OpStore %v %a\n\
             %b = OpAtomicIAdd %uint %v %one %zero %a\n\
             OpCopyMemory %w %v",
        );
        let expected = [
            "Describe OpName «%v» \"v\"",
            "Define «%v» = OpVariable %ptr Private",
            "Describe ;! «%v» = 1",
            "Read %a = OpLoad %uint «%v»",
            "Write OpStore «%v» %a",
            "Write %b = OpAtomicIAdd %uint «%v» %one %zero %a",
            "Read OpCopyMemory %w «%v»",
        ];
        assert_eq!(shown(&fixture, 100), expected);
    }

    #[test]
    fn a_limit_keeps_the_nearest_and_the_definition() {
        let body: String = (0..50).map(|at| format!("%x{at} = OpNot %uint %one\n")).collect();
        let found = shown(
            &Fixture::compute("", &body.replace("%x40 = OpNot %uint ", "%x40 = OpNot %uint $0")),
            6,
        );
        assert_eq!(found.len(), 7);
        assert!(found[0].starts_with("Define"), "{found:?}");
        assert!(found.iter().any(|line| line.contains("%x40")), "{found:?}");
    }

    #[test]
    fn an_id_stays_in_its_module_and_need_not_be_defined() {
        let fixture = Fixture::new("OpBranch $0%a\nOpBranch %a\n; SPIR-V\n%a = OpLabel");
        assert_eq!(shown(&fixture, 100), ["Read OpBranch «%a»"; 2]);
    }
}
