//! The outline of a file.

use spvasm_grammar::Op;
use spvasm_semantics::{EntryPoint, Id, Inst, Module, Snapshot, TextRange, Ty};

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
    let mut places = Vec::new();
    for &(module, inst) in all {
        let last = last_part(module, inst);
        places.extend([inst.name_place(), inst.whole_place(), last.whole_place()]);
    }
    let ranges = snapshot.ranges(places);
    let mut symbols = Vec::new();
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

/// An instruction that the outline lists if there is room.
struct Candidate<'a> {
    module: Module<'a>,
    inst: &'a Inst,
    role: Role,
    is_local: bool,
}

/// Once there are more than `room_for_locals`, it passes over what functions hold.
fn candidates<'a>(
    snapshot: &'a Snapshot,
    lowercase_query: &str,
    room_for_locals: usize,
) -> Vec<Candidate<'a>> {
    let matches_query = |module, inst| {
        lowercase_query.is_empty()
            || name(module, inst).is_some_and(|name| name.to_lowercase().contains(lowercase_query))
    };
    let mut found = Vec::new();
    for module in snapshot.modules() {
        let mut is_in_function = false;
        for inst in walk::code(module) {
            let is_local = is_in_function && inst.op() != Op::Function;
            if !is_local || found.len() <= room_for_locals {
                let role = Role::of(inst);
                if role.is_in_outline() && matches_query(module, inst) {
                    found.push(Candidate { module, inst, role, is_local });
                }
            }
            match inst.op() {
                Op::Function => is_in_function = true,
                Op::FunctionEnd => is_in_function = false,
                _ => {}
            }
        }
    }
    found
}

/// At most `limit` symbols whose id or debug name holds `query`, whatever its case, in order.
///
/// Where there are more, the module's own outrank those in functions, and [`Role`] ranks the rest.
pub fn symbols(snapshot: &Snapshot, query: &str, limit: usize) -> Vec<Symbol> {
    let query = query.trim().trim_start_matches('%').to_lowercase();
    // The first few thousand blocks of a large file help nobody, and each edit would send them.
    let room_for_locals = if query.is_empty() { limit } else { usize::MAX };
    let mut found = candidates(snapshot, &query, room_for_locals);
    if found.len() > room_for_locals {
        found.retain(|candidate| !candidate.is_local);
    }
    if found.len() > limit {
        found.select_nth_unstable_by_key(limit, |it| (it.is_local, it.role, it.inst.key()));
        found.truncate(limit);
        found.sort_unstable_by_key(|candidate| candidate.inst.key());
    }
    let kept: Vec<_> = found.iter().map(|candidate| (candidate.module, candidate.inst)).collect();
    of_instructions(snapshot, &kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const TEXT: &str = r#"OpEntryPoint Fragment %4 "main" OpName %4 "shade"
        %int = OpTypeInt 32 1 %S = OpTypeStruct %int %p = OpTypePointer Function %S %c = OpConstant %int -3
        %fn = OpTypeFunction %int %int
        %4 = OpFunction %int None %fn %a = OpFunctionParameter %int %top = OpLabel %v = OpVariable %p Function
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
