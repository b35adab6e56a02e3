//! Mends an undefined id: declares what its name describes, or corrects its spelling.

use spvasm_grammar::{Kind, Op};
use spvasm_semantics::{Arg, Id, Inst};
use spvasm_validate::{Remedy, Section};

use super::Site;

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let Remedy::Define(id) = *site.remedy()? else { return None };
    let is_described = declare(site, id).is_some();
    site.writer.finish();
    respell(site, id, is_described)
}

/// The first instruction before the functions that needs an id to be defined above it.
fn first_global_use<'a>(site: &Site<'a>, id: Id) -> Option<&'a Inst> {
    let globals = site.module.code().take_while(|inst| inst.op() != Op::Function);
    globals
        .filter(|inst| inst.uses().any(|used| used.1 == id))
        .find(|inst| Section::of(inst) >= Section::Declarations)
}

fn declare(site: &mut Site<'_>, id: Id) -> Option<()> {
    let name = site.module.name(id);
    let own = site.module.spell(id);
    // A name that describes nothing fails here, before the search for a place.
    let slot = site.writer.slot_for(site.inst);
    site.writer
        .described_type(&slot, name)
        .or_else(|| site.writer.described_constant(&slot, name))?;
    site.writer.finish();
    let slot = match first_global_use(site, id) {
        Some(user) => site.writer.before(user),
        None => site.writer.end_of(Section::Declarations),
    };
    let ty = site.writer.described_type(&slot, name);
    let is_in_place = ty.is_some() || site.arg.is_none_or(|arg| arg.kind() != Kind::IdResultType);
    let found = ty.or_else(|| site.writer.described_constant(&slot, name))?;
    // An id that is only named or decorated is more likely left over than forgotten.
    let is_safe = is_in_place && site.module.use_count(id) > 0;
    if found == own {
        return site.offer(format!("Declare `{own}`"), is_safe);
    }
    site.writer.rename(name, &found[1..]);
    site.offer(format!("Use `{found}`, which is that type"), is_safe)
}

/// Whether two names differ only in case, or by two neighbouring letters that changed places.
fn is_jumbled(typed: &str, meant: &str) -> bool {
    let differing: Vec<_> = typed
        .bytes()
        .zip(meant.bytes())
        .filter(|(one, other)| !one.eq_ignore_ascii_case(other))
        .collect();
    let is_swap = matches!(differing[..], [(a, b), (c, d)] if (a, b) == (d, c))
        && strsim::osa_distance(typed, meant) == 1;
    typed.len() == meant.len() && (differing.is_empty() || is_swap && typed.len() > 3)
}

/// Whether the id that was meant is beyond doubt.
///
/// A near name may as well be a sibling, like `%scale` beside a deleted `%scaled`. So it takes more than nearness: the
/// letters are only jumbled, or nothing else uses the other id.
fn is_certain(site: &Site<'_>, arg: Arg<'_>, typed: Id, meant: Id) -> bool {
    let module = site.module;
    let [old, new] = [typed, meant].map(|id| module.name(id));
    let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let is_orphan =
        module.use_count(meant) == 0 && old.len() > 3 && strsim::osa_distance(old, new) == 1;
    let is_right_sort =
        module.def(meant).is_some_and(|def| def.is_type() || arg.kind() != Kind::IdResultType);
    let is_rival = |name: &str| {
        name != new
            && name.len().abs_diff(old.len()) <= 1
            && (name.eq_ignore_ascii_case(old) || strsim::osa_distance(old, name) <= 1)
    };
    (is_jumbled(old, new) || is_orphan)
        && is_right_sort
        && digits(old) == digits(new)
        && !module.code().filter_map(Inst::result).any(|id| is_rival(module.name(id)))
}

fn respell(site: &mut Site<'_>, id: Id, is_described: bool) -> Option<()> {
    let arg = site.arg?;
    let similar = site.module.similar_name(id, site.inst.key())?;
    let is_safe = !is_described && is_certain(site, arg, id, site.module.id_named(similar)?);
    // Where it is in doubt, other uses of the name may mean something else.
    if is_safe {
        site.writer.rename(site.module.name(id), similar)
    } else {
        site.writer.replace(arg, format!("%{similar}"))
    }
    site.offer(format!("Write `%{similar}`"), is_safe)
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
            offered(&shader("", &body)).swap_remove(0).0
        };
        assert_eq!(
            ["sacle", "totl", "scaled", "total2"].map(title),
            ["Write `%scale`", "Write `%total`", "Write `%scale`?", "Write `%total`?"]
        );
    }
}
