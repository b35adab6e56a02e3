//! The outline of a file.

use spvasm_grammar::Op;
use spvasm_semantics::{EntryPoint, Id, Inst, Module, Snapshot, TextRange, Ty};

use crate::support::describe::{self, clipped};
use crate::support::walk;

/// What an id stands for. The order is that in which a crowded outline keeps them.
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
    match module.debug_name(id).filter(|&debug| !debug.is_empty() && debug != name) {
        Some(debug) => format!("%{} ({})", clipped(name, 200), clipped(debug, 200)),
        None => format!("%{}", clipped(name, 200)),
    }
}

fn name(module: Module<'_>, inst: &Inst) -> Option<String> {
    let entry =
        EntryPoint::new(module, inst).map(|entry| format!("\"{}\"", clipped(entry.name, 200)));
    entry.or_else(|| Some(title(module, inst.result()?)))
}

fn detail(module: Module<'_>, inst: &Inst, role: Role) -> Option<String> {
    Some(match role {
        Role::EntryPoint => EntryPoint::new(module, inst)?.model.to_string(),
        Role::Function => module.ty(inst.arg(1)?.id()?)?.to_string(),
        Role::Type => Ty::new(module, inst)?.to_string(),
        Role::Import => clipped(inst.arg(0)?.string()?, 80),
        Role::Constant if let Some(value) = describe::constant(module, inst.result()?) => {
            format!("{} = {}", module.result_type(inst)?, clipped(&value, 60))
        }
        _ => module.result_type(inst)?.to_string(),
    })
}

/// The symbols of some instructions.
pub fn of_instructions<'a>(snapshot: &'a Snapshot, all: &[(Module<'a>, &'a Inst)]) -> Vec<Symbol> {
    let places = all.iter().flat_map(|&(module, inst)| {
        let function = module.function_at(inst.key()).filter(|_| inst.op() == Op::Function);
        let last =
            function.and_then(|function| function.code(snapshot).next_back()).unwrap_or(inst);
        [inst.name_place(), inst.whole_place(), last.whole_place()]
    });
    let ranges = walk::ranges(snapshot, places);
    let symbols = all.iter().zip(ranges.chunks(3)).filter_map(|(&(module, inst), ranges)| {
        walk::check_cancelled(snapshot);
        let role = Role::of(inst);
        let range = ranges[1].cover(ranges[2]);
        let selection = ranges[0];
        let name = name(module, inst)?;
        let detail = detail(module, inst, role).unwrap_or_default();
        let is_local = inst.op() != Op::Function && module.function_at(inst.key()).is_some();
        Some(Symbol { name, detail, role, range, selection, is_local })
    });
    symbols.collect()
}

/// At most `limit` symbols whose id or debug name holds `query`, whatever its case, in order.
///
/// Where there are more, the module's own outrank those in functions, and [`Role`] ranks the rest.
pub fn symbols(snapshot: &Snapshot, query: &str, limit: usize) -> Vec<Symbol> {
    let query = query.trim().trim_start_matches('%').to_lowercase();
    let mut found = Vec::new();
    for module in snapshot.modules() {
        let mut is_local = false;
        for inst in walk::code(module) {
            let role = Role::of(inst);
            is_local &= !matches!(inst.op(), Op::Function | Op::FunctionEnd);
            let matches = || {
                query.is_empty()
                    || name(module, inst).is_some_and(|it| it.to_lowercase().contains(&query))
            };
            if role < Role::String && matches() {
                found.push(((is_local, role, found.len()), (module, inst)));
            }
            is_local |= inst.op() == Op::Function;
        }
    }
    if found.len() > limit && query.is_empty() {
        // The first few thousand blocks of a large file help nobody, and would be sent after every edit.
        found.retain(|&((is_local, ..), _)| !is_local);
    }
    if found.len() > limit {
        found.select_nth_unstable_by_key(limit, |&(rank, _)| rank);
        found.truncate(limit);
        found.sort_unstable_by_key(|&((.., at), _)| at);
    }
    of_instructions(snapshot, &found.into_iter().map(|(_, item)| item).collect::<Vec<_>>())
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
