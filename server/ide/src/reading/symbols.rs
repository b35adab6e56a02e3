//! The outline of a file.

use std::collections::BTreeMap;

use spvasm_grammar::Op;
use spvasm_semantics::{Chunk, Db, EntryPoint, Id, Inst, Module, Snapshot, TextRange, Ty};

use crate::support::describe::{self, clipped};
use crate::support::walk;

/// The most characters of a name.
const LONGEST_NAME: usize = 200;

/// What an id stands for. An outline with too many keeps the earlier kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Role {
    EntryPoint,
    Function,
    Variable,
    Struct,
    Type,
    Constant,
    Import,
    Parameter,
    Label,
    String,
    /// The result of any other instruction.
    Value,
}

impl Role {
    /// The role of what an instruction defines.
    pub fn of(def: &Inst) -> Role {
        match def.op() {
            Op::EntryPoint => Role::EntryPoint,
            Op::Function | Op::GraphARM => Role::Function,
            Op::FunctionParameter => Role::Parameter,
            Op::Label => Role::Label,
            Op::TypeStruct => Role::Struct,
            Op::ExtInstImport => Role::Import,
            Op::String => Role::String,
            _ if def.is_variable() => Role::Variable,
            _ if def.type_arg().is_none() && def.is_type() => Role::Type,
            _ if def.is_constant() => Role::Constant,
            _ => Role::Value,
        }
    }

    fn is_in_outline(self) -> bool {
        !matches!(self, Role::String | Role::Value)
    }
}

/// An item of the outline.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    /// Its id, and its debug name if that differs.
    pub name: String,
    /// Its type, value or stage.
    pub detail: String,
    /// What it is.
    pub role: Role,
    /// All its text.
    pub range: TextRange,
    /// Its name in the text.
    pub selection: TextRange,
    /// Whether it is a parameter, variable or block of the last function before it.
    pub is_local: bool,
}

/// An id, with its debug name where that says more: `%4 (main)`.
pub fn title(module: Module<'_>, id: Id) -> String {
    let name = module.name(id);
    let shown = clipped(name, LONGEST_NAME);
    match module.debug_name(id) {
        Some(debug_name) if !debug_name.is_empty() && debug_name != name => {
            format!("%{shown} ({})", clipped(debug_name, LONGEST_NAME))
        }
        _ => format!("%{shown}"),
    }
}

fn name(module: Module<'_>, inst: &Inst) -> Option<String> {
    match EntryPoint::new(module, inst) {
        Some(entry) => Some(format!("\"{}\"", clipped(entry.name, LONGEST_NAME))),
        None => Some(title(module, inst.result()?)),
    }
}

fn detail(module: Module<'_>, inst: &Inst, role: Role) -> Option<String> {
    let detail = match role {
        Role::EntryPoint => EntryPoint::new(module, inst)?.model.to_string(),
        Role::Function => module.ty(inst.arg(1)?.id()?)?.to_string(),
        Role::Type => Ty::new(module, inst)?.to_string(),
        Role::Import => clipped(inst.arg(0)?.string()?, 80),
        Role::Constant if let Some(value) = describe::constant(module, inst.result()?) => {
            format!("{} = {}", module.result_type(inst)?, clipped(&value, 60))
        }
        _ => module.result_type(inst)?.to_string(),
    };
    Some(detail)
}

/// The last instruction of the function that `inst` begins, or else `inst` itself.
fn last_part<'a>(module: Module<'a>, inst: &'a Inst) -> &'a Inst {
    if inst.op() == Op::Function
        && let Some(function) = module.function_at(inst.key())
        && let Some(last) = function.code(module.db()).next_back()
    {
        return last;
    }
    inst
}

/// The symbols of some instructions.
pub fn of_instructions<'a>(snapshot: &'a Snapshot, all: &[(Module<'a>, &'a Inst)]) -> Vec<Symbol> {
    let mut places = Vec::with_capacity(all.len() * 3);
    for &(module, inst) in all {
        let last = last_part(module, inst);
        places.extend([inst.name_place(), inst.whole_place(), last.whole_place()]);
    }
    let ranges = snapshot.ranges(places);
    let mut symbols = Vec::with_capacity(all.len());
    for (&(module, inst), &[selection, first, last]) in all.iter().zip(ranges.as_chunks().0) {
        walk::check_cancelled(snapshot);
        let Some(name) = name(module, inst) else { continue };
        let role = Role::of(inst);
        symbols.push(Symbol {
            name,
            detail: detail(module, inst, role).unwrap_or_default(),
            role,
            range: first.cover(last),
            selection,
            is_local: inst.op() != Op::Function && module.function_at(inst.key()).is_some(),
        });
    }
    symbols
}

/// Where there is no room for all symbols, those of a lower rank are kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_local: bool,
    role: Role,
}

/// The indexes of the instructions of a chunk that an outline may list.
///
/// With this, the outline of a large file reads only the instructions that it lists.
#[salsa::tracked]
fn candidates(db: &dyn Db, chunk: Chunk) -> BTreeMap<Rank, Vec<u32>> {
    let mut by_rank = BTreeMap::<Rank, Vec<u32>>::new();
    let parts = chunk.parts(db);
    for (index, inst) in chunk.code(db).iter().enumerate() {
        let role = Role::of(inst);
        if role.is_in_outline() {
            let is_local =
                parts.iter().any(|part| part.keys.start < inst.key() && inst.key() < part.keys.end);
            by_rank.entry(Rank { is_local, role }).or_default().push(index as u32);
        }
    }
    by_rank
}

fn all_chunks(snapshot: &Snapshot) -> impl Iterator<Item = (Module<'_>, Chunk)> {
    snapshot.modules().flat_map(|module| module.chunks().iter().map(move |&chunk| (module, chunk)))
}

/// How many symbols of each rank an outline has room for.
fn quotas(snapshot: &Snapshot, limit: usize) -> BTreeMap<Rank, usize> {
    let mut counts = BTreeMap::<Rank, usize>::new();
    for (_, chunk) in all_chunks(snapshot) {
        for (&rank, indexes) in candidates(snapshot, chunk) {
            *counts.entry(rank).or_default() += indexes.len();
        }
    }
    // The first few thousand blocks of a large file help nobody, and each edit would send them.
    if counts.values().sum::<usize>() > limit {
        counts.retain(|rank, _| !rank.is_local);
    }
    let mut room = limit;
    for count in counts.values_mut() {
        *count = room.min(*count);
        room -= *count;
    }
    counts
}

fn outline(snapshot: &Snapshot, limit: usize) -> Vec<(Module<'_>, &Inst)> {
    let mut quotas = quotas(snapshot, limit);
    let mut kept = Vec::new();
    for (module, chunk) in all_chunks(snapshot) {
        let mut listed = Vec::new();
        for (rank, indexes) in candidates(snapshot, chunk) {
            let Some(quota) = quotas.get_mut(rank) else { continue };
            let count = indexes.len().min(*quota);
            *quota -= count;
            listed.extend_from_slice(&indexes[..count]);
        }
        listed.sort_unstable();
        let code = chunk.code(snapshot);
        kept.extend(listed.into_iter().map(|index| (module, &code[index as usize])));
    }
    kept
}

fn search<'a>(
    snapshot: &'a Snapshot,
    lowercase_query: &str,
    limit: usize,
) -> Vec<(Module<'a>, &'a Inst)> {
    let mut found = Vec::new();
    for (module, chunk) in all_chunks(snapshot) {
        let code = chunk.code(snapshot);
        for (&rank, indexes) in candidates(snapshot, chunk) {
            for inst in indexes.iter().map(|&index| &code[index as usize]) {
                let Some(name) = name(module, inst) else { continue };
                if name.to_lowercase().contains(lowercase_query) {
                    found.push((rank, module, inst));
                }
            }
        }
    }
    if found.len() > limit {
        found.select_nth_unstable_by_key(limit, |&(rank, _, inst)| (rank, inst.key()));
        found.truncate(limit);
    }
    found.sort_unstable_by_key(|(_, _, inst)| inst.key());
    found.into_iter().map(|(_, module, inst)| (module, inst)).collect()
}

/// At most `limit` symbols whose id or debug name holds `query`, whatever its case, in order.
///
/// Where there are more, the module's own outrank those in functions, and [`Role`] ranks the rest.
pub fn symbols(snapshot: &Snapshot, query: &str, limit: usize) -> Vec<Symbol> {
    let query = query.trim().trim_start_matches('%').to_lowercase();
    let kept =
        if query.is_empty() { outline(snapshot, limit) } else { search(snapshot, &query, limit) };
    of_instructions(snapshot, &kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const TEXT: &str = r#"OpEntryPoint Fragment %4 "main" OpName %4 "shade"
        %int = OpTypeInt 32 1 %S = OpTypeStruct %int %p = OpTypePointer Function %S
        %c = OpConstant %int -3
        %fn = OpTypeFunction %int %int
        %4 = OpFunction %int None %fn %a = OpFunctionParameter %int %top = OpLabel
        %v = OpVariable %p Function
        %x = OpNot %int %a OpReturnValue %x OpFunctionEnd"#;

    fn shown(query: &str, limit: usize) -> Vec<String> {
        let found = symbols(&Fixture::new(TEXT), query, limit).into_iter();
        found
            .map(|it| {
                format!(
                    "{}{:?} {} {}",
                    if it.is_local { "  " } else { "" },
                    it.role,
                    it.name,
                    it.detail
                )
            })
            .collect()
    }

    #[test]
    fn declarations_are_listed_and_functions_hold_their_own() {
        let expected = [
            "EntryPoint \"main\" Fragment",
            "Type %int i32",
            "Struct %S ",
            "Type %p ptr<Function, struct %S>",
            "Constant %c i32 = -3",
            "Type %fn fn(i32) -> i32",
            "Function %4 (shade) fn(i32) -> i32",
            "  Parameter %a i32",
            "  Label %top ",
            "  Variable %v ptr<Function, struct %S>",
        ];
        assert_eq!(shown("", 100), expected);
        assert_eq!(shown("", 9), expected[..7]);
        assert_eq!(shown("", 3), [expected[0], expected[2], expected[6]]);
        assert_eq!(shown("SHA", 100), [expected[6]]);
    }
}
