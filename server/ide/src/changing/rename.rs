//! Renames an id, in instructions and in `;!` comments.

use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_tree::{Edit, is_id_byte};

use crate::support::mention::id_at;
use crate::support::renaming;

/// The name at an offset, without its `%`, if it can be renamed.
pub fn prepare_rename(snapshot: &Snapshot, offset: TextSize) -> Option<TextRange> {
    let range = id_at(snapshot, offset)?.range;
    if !snapshot.slice(range).starts_with('%') {
        return Some(range);
    }
    Some(TextRange::new(range.start() + TextSize::of('%'), range.end()))
}

/// The edits that rename the id at an offset throughout its module, or why there are none.
///
/// The `%` before the new name is optional.
pub fn rename(snapshot: &Snapshot, offset: TextSize, new: &str) -> Result<Vec<Edit>, String> {
    let mention = id_at(snapshot, offset).ok_or("only an id can be renamed")?;
    let old = mention.module.name(mention.id);
    let new = new.trim();
    let new = new.strip_prefix('%').unwrap_or(new);
    if new.is_empty() || !new.bytes().all(is_id_byte) {
        return Err(format!("`%{new}` is not an id: use letters, digits and `_`"));
    }
    if new == old {
        return Ok(Vec::new());
    }
    let mut writer = Writer::new(mention.module);
    if writer.is_taken(new) {
        return Err(format!("this module already has `%{new}`"));
    }
    renaming::rename(&mut writer, old, new);
    Ok(writer.finish())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use spvasm_tree::{SyntaxKind, apply_edits, lex};

    use super::*;
    use crate::testing::{EXAMPLE, load, words};

    fn renamed(fixture: &str, new: &str) -> Result<String, String> {
        let (document, offset) = load(fixture);
        Ok(apply_edits(&document.text(), &rename(&document, offset, new)?))
    }

    #[test]
    fn it_reaches_remarks_and_broken_instructions_but_not_strings_or_prose() {
        let before = ";! expect %a[0] = %ab @\"%a\"\n\
            ; %a\n\
            OpName %a \"%a\"\n\
            OpCapability %a\n\
            %a$0 = OpTypeVoid\n";
        let after = ";! expect %z[0] = %ab @\"%a\"\n\
            ; %a\n\
            OpName %z \"%a\"\n\
            OpCapability %z\n\
            %z = OpTypeVoid\n";
        assert_eq!(renamed(before, "%z").unwrap(), after);
        assert_eq!(
            renamed(";! %$0a = 1\n%a = OpTypeVoid", "z").unwrap(),
            ";! %z = 1\n%z = OpTypeVoid"
        );
    }

    #[test]
    fn it_stays_in_its_module() {
        let text = renamed("%a$0 = OpTypeVoid\n; SPIR-V\n%a = OpTypeVoid\n%b = OpTypeBool\n", "b")
            .unwrap();
        assert_eq!(text, "%b = OpTypeVoid\n; SPIR-V\n%a = OpTypeVoid\n%b = OpTypeBool\n");
    }

    #[test]
    fn opcodes_stay_in_their_column() {
        let right = renamed("     %a$0 = OpTypeVoid\r\n    %bb = OpTypeBool\r\n", "void").unwrap();
        assert_eq!(right, "  %void = OpTypeVoid\r\n    %bb = OpTypeBool\r\n");
        let padded = renamed("%a$0     = OpTypeVoid\n%bb    = OpTypeBool\n", "void").unwrap();
        assert_eq!(padded, "%void  = OpTypeVoid\n%bb    = OpTypeBool\n");
    }

    #[test]
    fn it_refuses_collisions_and_bad_names() {
        let text = "OpName %named \"\"\n%a$0 = OpTypeVoid\n%b = OpTypeFunction %used";
        for name in ["b", "used", "named"] {
            assert_eq!(
                renamed(text, name).unwrap_err(),
                format!("this module already has `%{name}`")
            );
        }
        for name in ["", "%", "a.b", "a b", "é"] {
            assert!(renamed(text, name).unwrap_err().contains("is not an id"));
        }
        assert!(renamed("%a = OpType$0Void", "b").is_err());
    }

    #[test]
    fn preparing_selects_the_name() {
        let (document, offset) = load("%na$0me = OpTypeVoid");
        assert_eq!(document.slice(prepare_rename(&document, offset).unwrap()), "name");
    }

    /// Which id to rename, and its new name.
    fn any_renaming() -> impl Strategy<Value = (prop::sample::Index, String)> {
        (any::<prop::sample::Index>(), "[a-z0-9_]{1,3}|[a-zA-Z_]{4,24}|uint|main")
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 48,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn it_keeps_the_assembled_words(steps in prop::collection::vec(any_renaming(), 1..4)) {
            let mut text = EXAMPLE.to_owned();
            for (pick, name) in steps {
                let ids: Vec<_> = lex(&text).filter(|token| token.kind == SyntaxKind::Id).collect();
                let token = pick.get(&ids);
                let (document, _cursor) = load(&text);
                let is_taken = ids.iter().any(|other| other.text[1..] == name);
                let collides = is_taken && token.text[1..] != name;
                let edits = rename(&document, token.offset.into(), &name);
                prop_assert_eq!(edits.is_err(), collides);
                text = apply_edits(&text, &edits.unwrap_or_default());
                prop_assert!(lex(&text).any(|token| token.text.strip_prefix('%') == Some(&name)));
            }
            prop_assert_eq!(words(&text), words(EXAMPLE));
        }
    }
}
