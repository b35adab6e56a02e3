//! Mends an undefined id: declares what its name describes, or corrects its spelling.

use spvasm_grammar::Kind;
use spvasm_semantics::{Id, Module, Section};
use spvasm_validate::Remedy;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::{Purpose, Site};
use crate::changing::fixes::slips::is_misspelt_id;
use crate::support::described::{declare_constant, declare_type, may_describe};

/// A longer name is not searched for a slip.
const LONGEST_NAME: usize = 64;

const ID_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let Remedy::Define(id) = *site.remedy()? else { return None };
    let declaration = declare(site, id);
    site.writer.discard();
    let certain_name = if declaration.is_none() { certain_name(site, id) } else { None };
    let respelling = match certain_name {
        Some(name) => {
            site.rename(site.module.name(id), name);
            Some(site.safe_fix(format!("Write `%{name}`")))
        }
        None => suggest_similar(site, id),
    };
    Some(declaration.into_iter().chain(respelling).collect())
}

fn declare(site: &mut Site<'_, '_>, id: Id) -> Option<Fix> {
    let module = site.module;
    let name = module.name(id);
    if !may_describe(module, name) {
        return None;
    }
    let slot = match site.cache.first_global_use(id) {
        Some(user) => site.writer.before(user),
        None => site.writer.end_of(Section::Declarations),
    };
    let as_type = declare_type(site.writer, &slot, name);
    let needs_type = site.arg.is_some_and(|arg| arg.kind() == Kind::IdResultType);
    let suits_operand = as_type.is_some() || !needs_type;
    let declared = match as_type {
        Some(declared) => declared,
        None => {
            site.writer.discard();
            declare_constant(site.writer, &slot, name)?
        }
    };
    // An id that is only named or decorated is more likely left over than forgotten.
    let is_safe = suits_operand && module.use_count(id) > 0;
    if declared == module.spell(id) {
        return Some(site.fix(format!("Declare `{declared}`"), is_safe));
    }
    site.rename(name, &declared[1..]);
    Some(site.fix(format!("Use `{declared}`, which is that type"), is_safe))
}

/// Offers the nearest name for this one use, since the others may mean something else.
fn suggest_similar(site: &mut Site<'_, '_>, id: Id) -> Option<Fix> {
    if site.purpose == Purpose::FixAll {
        return None;
    }
    let similar = site.module.similar_name(id, site.inst.key())?;
    site.writer.replace(site.arg?, format!("%{similar}"));
    Some(site.choice(format!("Write `%{similar}`")))
}

/// The name that an undefined id is beyond doubt a slip for.
fn certain_name<'a>(site: &Site<'a, '_>, id: Id) -> Option<&'a str> {
    let module = site.module;
    let typed = module.name(id);
    if typed.len() > LONGEST_NAME || !typed.is_ascii() {
        return None;
    }
    // Swapped letters are a slip for any id, and other slips only for one that nothing uses.
    let swapped = swaps(typed).filter_map(|name| defined_id(module, &name));
    let unused = site.cache.unused_ids_like(typed).iter().copied();
    let meant = swapped
        .chain(unused)
        .find(|&meant| is_misspelt_id(typed, module.name(meant), module.use_count(meant) == 0))?;
    let mut neighbours = neighbours(typed).into_iter().filter_map(|name| defined_id(module, &name));
    let has_rival = neighbours.any(|other| other != meant);
    if has_rival { None } else { Some(module.name(meant)) }
}

fn defined_id(module: Module<'_>, name: &str) -> Option<Id> {
    module.id_named(name).filter(|&id| !module.definitions(id).is_empty())
}

/// An ASCII name with each pair of neighbouring characters swapped in turn.
fn swaps(name: &str) -> impl Iterator<Item = String> {
    (1..name.len())
        .map(|at| [&name[..at - 1], &name[at..=at], &name[at - 1..at], &name[at + 1..]].concat())
}

/// Every name that is one keystroke from an ASCII name.
///
/// Looking these up costs the same in a module of any size.
fn neighbours(name: &str) -> Vec<String> {
    let mut names: Vec<String> = swaps(name).collect();
    for at in 0..=name.len() {
        let (before, rest) = name.split_at(at);
        let after = rest.get(1..).unwrap_or_default();
        names.push(format!("{before}{after}"));
        for character in ID_CHARACTERS.chars() {
            names.push(format!("{before}{character}{rest}"));
            names.push(format!("{before}{character}{after}"));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{check, mended, offered};
    use crate::testing::shader;

    #[test]
    fn a_name_declares_what_it_describes() {
        let rows = [
            ("%x = OpCopyObject %uint %uint_7", "%uint_7 = OpConstant %uint 7"),
            ("%x = OpCopyObject %float %float_n0_5", "%float_n0_5 = OpConstant %float -0.5"),
            ("%x = OpCopyObject %bool %false", "%false = OpConstantFalse %bool"),
            (
                "%x = OpUndef %mat3v4float",
                "%v4float = OpTypeVector %float 4\n%mat3v4float = OpTypeMatrix %v4float 3",
            ),
            (
                "%x = OpUndef %_arr_float_uint_3",
                "%uint_3 = OpConstant %uint 3\n%_arr_float_uint_3 = OpTypeArray %float %uint_3",
            ),
            (
                "%x = OpVariable %_ptr_Function_int Function",
                "%int = OpTypeInt 32 1\n%_ptr_Function_int = OpTypePointer Function %int",
            ),
        ];
        for (body, declarations) in rows {
            assert_eq!(mended(&shader("", body)), shader(declarations, body));
        }
    }

    #[test]
    fn a_declaration_stands_before_its_first_use() {
        let user = "%pair = OpTypeStruct %v2uint %v2uint";
        assert_eq!(
            mended(&shader(user, "")),
            shader(&format!("%v2uint = OpTypeVector %uint 2\n{user}"), "")
        );
    }

    #[test]
    fn a_type_that_exists_is_not_declared_twice() {
        check(
            &shader("", "%x = OpUndef %f$032"),
            "Use `%float`, which is that type",
            &shader("", "%x = OpUndef %float"),
        );
    }

    #[test]
    fn a_misspelt_id_is_corrected_unasked_only_beyond_doubt() {
        let title = |typed: &str| {
            let body = format!(
                "%scale = OpUndef %float\n%total = OpFNegate %float %scale\n%x = OpFNegate %float \
                 %{typed}$0"
            );
            offered(&shader("", &body)).swap_remove(0).title
        };
        assert_eq!(
            ["sacle", "totl", "scaled", "total2"].map(title),
            ["Write `%scale`", "Write `%total`", "Write `%scale`?", "Write `%total`?"]
        );
    }
}
