//! The diagnostics of a piece: only those that no content of its holes could mend.
//!
//! A piece has unknown text before and after it too. That text may define any id, declare any
//! capability, and begin or end the instruction next to it.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Quantifier;
use spvasm_semantics::{Id, Inst, Key, ModuleId, Part, Snapshot, TextRange, TextSize};
use spvasm_tree::{SyntaxKind, Token};
use spvasm_validate::{Code, Finding, Remedy, Scope, code};

use crate::diagnostics::Diagnostics;
use crate::diagnostics::allowances::Allowances;
use crate::diagnostics::collect::locate;
use crate::diagnostics::levels::apply_levels;

/// The faults of one token, whatever follows it.
const MISSPELLINGS: &[Code] = &[code::UNKNOWN_ENUMERANT, code::LITERAL];

/// The faults of an instruction's shape.
const MALFORMATIONS: &[Code] = &[code::SYNTAX, code::OPERAND_COUNT];

/// The faults between an instruction and the types of its ids.
pub(super) const MISMATCHES: &[Code] = &[
    code::OPERAND_TYPE,
    code::RESULT_TYPE,
    code::SHAPE_MISMATCH,
    code::COMPOSITE_INDEX,
    code::CONSTITUENT_COUNT,
    code::ACCESS_CHAIN,
    code::INVALID_CAST,
];

/// Where an instruction stands.
struct Written<'a> {
    inst: &'a Inst,
    module: ModuleId,
    tokens: Vec<WrittenToken>,
}

struct WrittenToken {
    kind: SyntaxKind,
    range: TextRange,
}

/// How far an instruction is out of the holes' reach.
struct Certainty {
    /// For each token, whether no hole is part of it.
    is_spelt_out: Vec<bool>,
    /// How many tokens stand before the first hole.
    before_hole: usize,
    /// Whether unknown text just before it may be its start.
    follows_hole: bool,
    /// Whether it begins as an instruction does, its strings end, and no hole can add to it.
    is_complete: bool,
    /// Whether the piece fully defines the types of all its ids.
    has_known_ids: bool,
}

fn written(snapshot: &Snapshot) -> Vec<Written<'_>> {
    let mut all = Vec::new();
    for piece in snapshot.pieces(TextRange::up_to(snapshot.len())) {
        piece.each_instruction(|inst, tokens: &[Token<'_>]| {
            let tokens = tokens
                .iter()
                .map(|token| WrittenToken { kind: token.kind, range: token.range() })
                .collect();
            all.push(Written { inst, module: piece.module().id(), tokens });
        });
    }
    all
}

/// The start of the first hole that reaches past an offset. The end of the text counts as one.
fn next_hole(holes: &[TextRange], offset: TextSize, end: TextSize) -> TextSize {
    let index = holes.partition_point(|hole| hole.end() <= offset);
    holes.get(index).map_or(end, |hole| hole.start())
}

/// Whether a hole on a later line leaves an instruction as it is: it has its operands, and takes no
/// list of them.
fn ends_before(snapshot: &Snapshot, inst: &Inst, last_token: TextRange, hole: TextSize) -> bool {
    let takes_list = inst.row().is_none_or(|row| {
        row.operands.iter().any(|operand| operand.quantifier == Quantifier::Many)
    });
    let gap = snapshot.slice(TextRange::new(last_token.end(), hole));
    inst.is_whole() && !takes_list && gap.contains(['\n', '\r'])
}

fn certainties(snapshot: &Snapshot, holes: &[TextRange]) -> FxHashMap<Key, Certainty> {
    let all = written(snapshot);
    let mut known: FxHashSet<(ModuleId, Id)> = FxHashSet::default();
    let mut certainties = FxHashMap::default();
    let mut follows_hole = true;
    for (index, Written { inst, module, tokens }) in all.iter().enumerate() {
        let hole_from = |offset| next_hole(holes, offset, snapshot.len());
        let hole = hole_from(tokens[0].range.start());
        let has_hole = all.get(index + 1).is_none_or(|next| hole < next.tokens[0].range.start());
        let before_hole = tokens.iter().take_while(|token| token.range.end() < hole).count();
        let kind_at = |index: usize| tokens.get(index).map(|token| token.kind);
        let has_result =
            kind_at(0) == Some(SyntaxKind::Id) && kind_at(1) == Some(SyntaxKind::Equals);
        let has_start = has_result || kind_at(0) == Some(SyntaxKind::Opcode) || !follows_hole;
        let last_before_hole = tokens[..before_hole].last();
        let has_end = !has_hole
            || last_before_hole.is_some_and(|last| ends_before(snapshot, inst, last.range, hole));
        let strings_end = tokens.iter().all(|token| token.kind != SyntaxKind::UnclosedString);
        let is_complete = has_start && has_end && strings_end;

        let is_known = |id: Id| known.contains(&(*module, id));
        let has_known_ids = inst.uses().all(|(_, id)| is_known(id));
        // A value is known by its type alone, but a type or a constant depends on all its operands.
        let is_by_type = !inst.is_constant() && inst.type_id().is_some_and(is_known);
        if let Some(id) = inst.result()
            && (is_by_type || (is_complete && has_known_ids))
            && before_hole > 3.min(tokens.len() - 1)
        {
            known.insert((*module, id));
        }

        let ranges = tokens.iter().map(|token| token.range);
        let is_spelt_out = ranges.map(|range| range.end() < hole_from(range.start())).collect();
        let certainty =
            Certainty { is_spelt_out, before_hole, follows_hole, is_complete, has_known_ids };
        certainties.insert(inst.key(), certainty);
        follows_hole = has_hole;
    }
    certainties
}

fn is_certain(finding: &Finding, certainty: &Certainty) -> bool {
    let token = match finding.place.part {
        Part::Token(index) => index as usize,
        Part::Whole | Part::Opcode => 0,
    };
    let code = finding.code;
    if code == code::UNKNOWN_OPCODE || code == code::DUPLICATE_ID {
        let is_spelt_out = certainty.is_spelt_out.get(token) == Some(&true);
        // The opcode may follow a result id with a hole. The name of an extended instruction stands
        // later.
        is_spelt_out && (token <= 2 || token < certainty.before_hole)
    } else if MISSPELLINGS.contains(&code) {
        token < certainty.before_hole
    } else if MALFORMATIONS.contains(&code) {
        let may_lack_start = token == 0 && certainty.follows_hole;
        certainty.is_complete && token < certainty.before_hole && !may_lack_start
    } else {
        let is_declared =
            matches!(finding.remedy, Some(Remedy::Capability(_) | Remedy::Extension(_)));
        MISMATCHES.contains(&code)
            && certainty.is_complete
            && certainty.has_known_ids
            && !is_declared
    }
}

/// At most `limit` diagnostics of a piece.
pub(super) fn diagnostics(snapshot: &Snapshot, holes: &[TextRange], limit: usize) -> Diagnostics {
    let mut findings = spvasm_validate::check(snapshot, Scope::all()).findings;
    let certainties = certainties(snapshot, holes);
    findings.retain(|it| certainties.get(&it.place.key).is_some_and(|sure| is_certain(it, sure)));
    let is_cut = findings.len() > limit;
    findings.truncate(limit);
    let mut items = locate(snapshot, findings);
    let allowances = Allowances::new(snapshot);
    items.retain(|item| !allowances.allows(item.code, item.range));
    apply_levels(snapshot, &mut items);
    Diagnostics { items, is_cut }
}
