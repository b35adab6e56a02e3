//! Writes another token in place of the finding's: a misspelt opcode or enumerant, a near miss, `OpBitcast`.

use spvasm_grammar::Kind;
use spvasm_validate::{Remedy, code};

use super::Site;
use crate::diagnostics::near_misses::is_textual;

/// Whether `meant` is a slip of one key away from `typed`, and nothing else that could stand there is as near.
fn is_only_reading(
    typed: &str,
    meant: &str,
    mut names: impl Iterator<Item = &'static str>,
) -> bool {
    let far =
        |name: &str| strsim::osa_distance(&typed.to_ascii_lowercase(), &name.to_ascii_lowercase());
    typed == meant || far(meant) <= 1 && !names.any(|name| name != meant && far(name) <= far(meant))
}

fn is_safe(site: &Site<'_>, typed: &str, meant: &str) -> bool {
    let grammar = site.module.grammar();
    let kind = site.arg.map(|arg| arg.kind());
    let opcodes = || grammar.instructions().iter().map(|row| row.name);
    match site.diagnostic.code {
        code::UNKNOWN_ENUMERANT => kind.is_some_and(|kind| {
            let names = || grammar.kind(kind).enumerants.iter().map(|row| row.name);
            typed
                .split('|')
                .zip(meant.split('|'))
                .all(|(typed, meant)| is_only_reading(typed, meant, names()))
        }),
        code::UNKNOWN_OPCODE if kind == Some(Kind::LiteralExtInstInteger) => {
            site.module.ext_set(site.inst).is_some_and(|set| {
                typed.parse::<u32>().is_ok()
                    || is_only_reading(typed, meant, set.instructions.iter().map(|row| row.name))
            })
        }
        code::SYNTAX if kind == Some(Kind::LiteralSpecConstantOpInteger) => {
            typed.strip_prefix("Op") == Some(meant)
                || is_only_reading(typed, meant, opcodes().map(|name| &name[2..]))
        }
        code::UNKNOWN_OPCODE | code::SYNTAX if grammar.named(meant).is_some() => {
            meant.strip_prefix("Op") == Some(typed) || is_only_reading(typed, meant, opcodes())
        }
        // Where an open string ends, and what a number without a name means, are guesses.
        code::SYNTAX => !typed.starts_with('"') && !meant.starts_with('!'),
        code::UNKNOWN_SET => {
            strsim::osa_distance(&typed.to_ascii_lowercase(), &meant.to_ascii_lowercase()) <= 1
        }
        code::LITERAL | code::SAME_WIDTH => true,
        _ => false,
    }
}

/// Mends a token that does not assemble.
pub(super) fn spelling(site: &mut Site<'_>) -> Option<()> {
    is_textual(site.diagnostic).then(|| replace(site))?
}

/// Puts in the token that a rule asks for. Which one that is can change as types are merged.
pub(super) fn meaning(site: &mut Site<'_>) -> Option<()> {
    (!is_textual(site.diagnostic)).then(|| replace(site))?
}

fn replace(site: &mut Site<'_>) -> Option<()> {
    let Remedy::Replace(meant) = site.remedy()? else { return None };
    let range = site.diagnostic.range;
    let typed = site.module.db().slice(site.diagnostic.range);
    if let Some((old, new)) = typed
        .strip_prefix('%')
        .zip(meant.strip_prefix('%'))
        .filter(|_| site.diagnostic.code == code::SYNTAX && !meant.ends_with('='))
    {
        // A malformed name changes everywhere, and must not become another id's.
        let fresh = site.writer.fresh(new);
        site.writer.rename(old, &fresh[1..]);
        return site.offer(format!("Rename `{typed}` to `{fresh}`"), true);
    }
    // A comma gives way to a space only where it is all that parts two operands.
    let db = site.module.db();
    let is_removal = meant.trim().is_empty();
    let is_spaced = [range.start(), range.end()]
        .map(|at| db.hit(at).is_none_or(|hit| hit.range == range))
        .contains(&true);
    site.writer.edit(range, if is_removal && is_spaced { "" } else { meant });
    let title = if is_removal { format!("Remove `{typed}`") } else { format!("Write `{meant}`") };
    site.offer(title, is_safe(site, &typed, meant))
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
            offered(&shader("", "%x = Op$0Add %uint %uint_1 %uint_1"))[0].0,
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
