//! Adds a missing decoration.

use spvasm_grammar::Version;
use spvasm_semantics::{Id, Section};
use spvasm_validate::Remedy;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

/// The decorations that have no alternative where a rule asks for them.
///
/// Any other is a decision for the author. A binding, a location, an offset, a stride and the order
/// of a matrix must all match what the host does.
const WITHOUT_ALTERNATIVE: &[&str] = &[
    "Aliased",
    "Block",
    "BlockMatchSamplerQCOM",
    "BlockMatchTextureQCOM",
    "Flat",
    "Patch",
    "PerPrimitiveEXT",
    "WeightTextureQCOM",
];

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let Remedy::Decorate(id, member, decoration) = site.remedy()? else { return None };
    let choices = choices(site, *id, decoration);
    let is_safe = choices.len() == 1 && WITHOUT_ALTERNATIVE.contains(&decoration.as_str());
    let mut fixes = Vec::new();
    for decoration in choices {
        let title = write(site, *id, *member, decoration);
        fixes.push(site.fix(title, is_safe));
    }
    Some(fixes)
}

/// The decoration that a rule names, and those that would satisfy the rule as well.
fn choices<'d>(site: &Site<'_, '_>, id: Id, decoration: &'d str) -> Vec<&'d str> {
    let has_buffer_block = site.module.target().version < Version(1, 4);
    match decoration {
        "ColMajor" | "RowMajor" => vec!["ColMajor", "RowMajor"],
        "Block" if has_buffer_block && site.cache.is_in_uniform(id) => vec!["Block", "BufferBlock"],
        _ => vec![decoration],
    }
}

/// Writes a decoration after the id's others, and gives the title of that.
fn write(site: &mut Site<'_, '_>, id: Id, member: Option<u32>, decoration: &str) -> String {
    let name = site.module.spell(id);
    let code = match member {
        Some(member) => format!("OpMemberDecorate {name} {member} {decoration}"),
        None => format!("OpDecorate {name} {decoration}"),
    };
    let mut notes = site.module.notes(id).iter();
    let slot = match notes.rfind(|note| Section::of(note) == Section::Annotations) {
        Some(last) => site.writer.after(last),
        None => site.writer.end_of(Section::Annotations),
    };
    site.writer.insert(&slot, &code);
    site.writer.claim(code);
    match member {
        Some(member) => format!("Decorate member {member} of `{name}` with `{decoration}`"),
        None => format!("Decorate `{name}` with `{decoration}`"),
    }
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{mended, titles};
    use crate::testing::EXAMPLE;

    #[test]
    fn what_the_host_must_match_is_only_offered() {
        let unbound = EXAMPLE.replace("OpDecorate %y Binding 0", "");
        let unbound = unbound.replace("%y = OpVariable", "%$0y = OpVariable");
        assert_eq!(titles(&unbound)[0], "Decorate `%y` with `Binding 0`?");

        let uniform = EXAMPLE.replace("OpDecorate %Floats Block", "");
        let uniform = uniform.replace("StorageBuffer", "Uniform");
        let uniform = uniform.replace("OpTypeStruct %floats", "OpTypeStruct %$0floats");
        assert_eq!(
            titles(&uniform),
            ["Decorate `%Floats` with `Block`?", "Decorate `%Floats` with `BufferBlock`?"]
        );
    }

    #[test]
    fn a_decoration_joins_the_others_of_its_id() {
        let block = "               OpDecorate %Floats Block\n";
        let offset = "               OpMemberDecorate %Floats 0 Offset 0\n";
        let after = EXAMPLE.replace(&[block, offset].concat(), &[offset, block].concat());
        assert_eq!(mended(&EXAMPLE.replace(block, "")), after);
    }
}
