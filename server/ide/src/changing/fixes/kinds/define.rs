//! Mends an undefined id: declares what its name describes, or corrects its spelling.

use std::collections::BTreeSet;

use spvasm_grammar::Kind;
use spvasm_semantics::{Id, Module, Section};
use spvasm_validate::Remedy;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::{Purpose, Site};
use crate::changing::fixes::slips::is_misspelt_id;
use crate::support::described::{declare_constant, declare_type, may_describe};

/// A longer name is not searched for a slip.
const LONGEST_NAME: usize = 64;

const SMALL_LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
const ID_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let Remedy::Define(id) = *site.remedy()? else { return None };
    let declaration = declare(site, id);
    site.writer.discard();
    let certain_name = if declaration.is_none() { certain_name(site.module, id) } else { None };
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
fn certain_name(module: Module<'_>, id: Id) -> Option<&str> {
    let typed = module.name(id);
    let letters = typed.bytes().filter(u8::is_ascii_alphabetic).count();
    if letters < 3 || typed.len() > LONGEST_NAME || !typed.is_ascii() {
        return None;
    }
    // A slip is in a word, so the small letters find it. Only then is the wider search worth it.
    let is_slip_for =
        |&meant: &Id| is_misspelt_id(typed, module.name(meant), module.use_count(meant) == 0);
    let meant = defined_neighbours(module, typed, SMALL_LETTERS).into_iter().find(is_slip_for)?;
    let has_rival = defined_neighbours(module, typed, ID_CHARACTERS).len() > 1;
    if has_rival { None } else { Some(module.name(meant)) }
}

/// The defined ids whose names are one keystroke from `name`, or differ from it in case.
///
/// Each possible name is looked up, so the cost does not grow with the module.
fn defined_neighbours(module: Module<'_>, name: &str, alphabet: &str) -> BTreeSet<Id> {
    let mut found = BTreeSet::new();
    let mut variant = String::new();
    let mut look_up = |parts: &[&str]| {
        variant.clear();
        variant.extend(parts.iter().copied());
        if let Some(id) = module.id_named(&variant)
            && !module.definitions(id).is_empty()
        {
            found.insert(id);
        }
    };
    look_up(&[&name.to_ascii_lowercase()]);
    for at in 0..=name.len() {
        let (before, rest) = name.split_at(at);
        let (character, after) = rest.split_at(rest.len().min(1));
        let (next, after_next) = after.split_at(after.len().min(1));
        look_up(&[before, after]);
        look_up(&[before, next, character, after_next]);
        look_up(&[before, &character.to_ascii_uppercase(), after]);
        for index in 0..alphabet.len() {
            let other = &alphabet[index..=index];
            look_up(&[before, other, rest]);
            look_up(&[before, other, after]);
        }
    }
    found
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
                "%scale = OpUndef %float\n%total = OpFNegate %float %scale\n%x = OpFNegate %float %{typed}$0"
            );
            offered(&shader("", &body)).swap_remove(0).title
        };
        assert_eq!(
            ["sacle", "totl", "scaled", "total2"].map(title),
            ["Write `%scale`", "Write `%total`", "Write `%scale`?", "Write `%total`?"]
        );
    }
}
