//! Writes another token in place of the finding's: a misspelt name, a stray mark, `OpBitcast`.

use spvasm_grammar::Kind;
use spvasm_semantics::{Arg, Snapshot, TextRange};
use spvasm_validate::{Remedy, code};

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;
use crate::changing::fixes::slips::is_misspelt_keyword;
use crate::support::friendly_names::fresh_name;

/// Mends a token that does not assemble.
pub fn spelling(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    if site.diagnostic.is_textual() { replace(site) } else { None }
}

/// Puts in the token that a rule asks for. Which one that is can change as types are merged.
pub fn meaning(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    if site.diagnostic.is_textual() { None } else { replace(site) }
}

fn replace(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let Remedy::Replace(meant) = site.remedy()? else { return None };
    let range = site.diagnostic.range;
    let typed = site.module.db().slice(range);
    if site.diagnostic.code == code::SYNTAX
        && !meant.ends_with('=')
        && let Some(old) = typed.strip_prefix('%')
        && let Some(new) = meant.strip_prefix('%')
    {
        // A malformed name changes everywhere, and must not become another id's.
        let fresh = fresh_name(site.writer, new);
        site.rename(old, &fresh[1..]);
        return Some(vec![site.safe_fix(format!("Rename `{typed}` to `{fresh}`"))]);
    }
    let is_safe = is_only_reading(site, &typed, meant);
    if !meant.trim().is_empty() {
        site.writer.edit(range, meant);
        return Some(vec![site.fix(format!("Write `{meant}`"), is_safe)]);
    }
    // A comma gives way to a space only where it is all that parts two operands.
    let replacement = if touches_two_tokens(site.module.db(), range) { meant } else { "" };
    site.writer.edit(range, replacement);
    Some(vec![site.fix(format!("Remove `{typed}`"), is_safe)])
}

fn touches_two_tokens(snapshot: &Snapshot, range: TextRange) -> bool {
    let touches_another = |offset| snapshot.hit(offset).is_some_and(|hit| hit.range != range);
    touches_another(range.start()) && touches_another(range.end())
}

fn distance(one: &str, other: &str) -> usize {
    strsim::osa_distance(&one.to_ascii_lowercase(), &other.to_ascii_lowercase())
}

/// Whether `typed` is a slip for `meant`, and none of the other `names` is as near.
fn is_only_slip(typed: &str, meant: &str, names: impl Iterator<Item = &'static str>) -> bool {
    if typed == meant {
        return true;
    }
    let nearest = distance(typed, meant);
    let mut others = names.filter(|&name| name != meant && name.len().abs_diff(typed.len()) <= 1);
    is_misspelt_keyword(typed, meant) && others.all(|name| distance(typed, name) > nearest)
}

fn is_only_reading(site: &Site<'_, '_>, typed: &str, meant: &str) -> bool {
    let grammar = site.module.grammar();
    let kind = site.arg.map(Arg::kind);
    let opcodes = grammar.instructions().iter().map(|row| row.name);
    match site.diagnostic.code {
        code::UNKNOWN_ENUMERANT => {
            let Some(kind) = kind else { return false };
            let names = grammar.kind(kind).enumerants.iter().map(|row| row.name);
            let mut bits = typed.split('|').zip(meant.split('|'));
            bits.all(|(typed, meant)| is_only_slip(typed, meant, names.clone()))
        }
        code::UNKNOWN_OPCODE if kind == Some(Kind::LiteralExtInstInteger) => {
            let Some(set) = site.module.ext_set(site.inst) else { return false };
            let is_its_number = typed.parse::<u32>().is_ok();
            is_its_number || is_only_slip(typed, meant, set.instructions.iter().map(|row| row.name))
        }
        code::SYNTAX if kind == Some(Kind::LiteralSpecConstantOpInteger) => {
            let operations = opcodes.map(|name| &name["Op".len()..]);
            typed.strip_prefix("Op") == Some(meant) || is_only_slip(typed, meant, operations)
        }
        code::UNKNOWN_OPCODE | code::SYNTAX if grammar.named(meant).is_some() => {
            meant.strip_prefix("Op") == Some(typed) || is_only_slip(typed, meant, opcodes)
        }
        // Where an open string ends, and what a number without a name means, are guesses.
        code::SYNTAX => !typed.starts_with('"') && !meant.starts_with('!'),
        code::UNKNOWN_SET => distance(typed, meant) <= 1,
        code::LITERAL | code::SAME_WIDTH => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{check, mended, offered};
    use crate::testing::shader;

    #[test]
    fn a_slip_with_one_reading_is_safe() {
        let right = shader(
            "%a_b = OpUndef %uint\n%a_b_2 = OpUndef %uint",
            "%x = OpIAdd %uint %a_b_2 %uint_1",
        );
        let slips = [
            ("OpIAdd", "OpIadd"),
            ("OpIAdd", "IAdd"),
            ("OpTypeFloat", "OpTypeFlaot"),
            ("GLCompute", "GLCompte"),
            ("%x = ", "%x="),
            ("%x = ", "%x "),
            ("2 %uint_1", "2,%uint_1"),
            ("2 %uint_1", "2, %uint_1"),
            ("2 %uint_1", "2 uint_1"),
            ("%a_b_2", "%a.b"),
        ];
        for (old, new) in slips {
            assert_eq!(mended(&right.replace(old, new)), right, "{new}");
        }
    }

    #[test]
    fn a_slip_with_two_readings_is_only_offered() {
        assert_eq!(
            offered(&shader("", "%x = Op$0Add %uint %uint_1 %uint_1"))[0].title,
            "Write `OpFAdd`?"
        );
    }

    #[test]
    fn a_conversion_that_keeps_the_width_becomes_a_cast() {
        let int = "%int = OpTypeInt 32 1";
        check(
            &shader(int, "%x = $0OpSConvert %int %uint_1"),
            "Write `OpBitcast`",
            &shader(int, "%x = OpBitcast %int %uint_1"),
        );
    }
}
