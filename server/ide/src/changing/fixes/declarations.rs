//! Adds a missing capability, extension, interface variable or decoration.

use spvasm_grammar::StorageClass;
use spvasm_semantics::{Inst, Ty};
use spvasm_validate::{Remedy, Section};

use super::Site;
use crate::support::writer::{Need, missing_for_capability};

/// How many of the capabilities that would do are offered.
const CHOICES: usize = 4;

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    match *site.remedy()? {
        Remedy::Capability(ref any) => {
            let possible = any
                .iter()
                .filter_map(|&one| Some((one, missing_for_capability(site.module, one)?)));
            let mut choices: Vec<_> = possible.collect();
            choices.sort_by_key(|choice| choice.1.len());
            for (at, (capability, needs)) in choices.iter().take(CHOICES).enumerate() {
                site.writer.enable(needs);
                let lacking = |implied: &_| !site.module.features().capabilities.contains(implied);
                for implied in
                    site.module.grammar().implied(*capability).into_iter().filter(lacking)
                {
                    site.writer.claim(format!("OpCapability {implied}"));
                }
                let extension =
                    needs.get(1).map_or(String::new(), |need| format!(" and `{}`", need.name()));
                // Linkage is only ever the alternative to a missing entry point, which would be the real fix.
                let is_safe = at == 0 && (needs[0].name() != "Linkage" || site.arg.is_some());
                site.offer(format!("Add the capability `{}`{extension}", needs[0].name()), is_safe);
            }
            Some(())
        }
        Remedy::Extension(name) => {
            site.writer.enable(&[Need::Extension(name)]);
            site.offer(format!("Add the extension `{name}`"), true)
        }
        Remedy::Interface(entry, variable) => {
            let entry = site.module.db().inst(entry)?;
            let name = site.module.spell(variable);
            site.writer.append(entry, &name);
            site.writer.claim(format!("{entry:?} {name}"));
            site.offer(format!("Add `{name}` to the entry point's interface"), true)
        }
        Remedy::Decorate(id, member, ref decoration) => {
            let name = site.module.spell(id);
            let (code, whom) = match member {
                Some(member) => (
                    format!("OpMemberDecorate {name} {member} {decoration}"),
                    format!("member {member} of `{name}`"),
                ),
                None => (format!("OpDecorate {name} {decoration}"), format!("`{name}`")),
            };
            let annotations = site
                .module
                .notes(id)
                .iter()
                .rfind(|note| Section::of(note) == Section::Annotations);
            let slot = match annotations {
                Some(last) => site.writer.after(last),
                None => site.writer.end_of(Section::Annotations),
            };
            site.writer.insert(&slot, &code);
            site.writer.claim(code);
            // A binding, a location or an offset is a promise to the host, which only the author can make.
            // In `Uniform`, `BufferBlock` is as likely as `Block`, and makes another kind of descriptor.
            let is_uniform = |variable: &Inst| {
                let held = site.module.variable_type(variable).and_then(Ty::without_arrays);
                held.is_some_and(|ty| ty.id() == id)
                    && variable.variable_class() == Some(StorageClass::Uniform)
            };
            let is_choice =
                decoration.contains(' ') || site.module.global_variables().any(is_uniform);
            site.offer(format!("Decorate {whom} with `{decoration}`"), !is_choice)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{check, mended, offered};
    use crate::testing::{EXAMPLE, shader};

    #[test]
    fn a_capability_brings_its_extension() {
        let text = shader("%query = $0OpTypeRayQueryKHR", "");
        let added = "Shader\nOpCapability RayQueryKHR\nOpExtension \"SPV_KHR_ray_query\"\n";
        check(
            &text,
            "Add the capability `RayQueryKHR` and `SPV_KHR_ray_query`",
            &text.replace("$0", "").replace("Shader\n", added),
        );
    }

    #[test]
    fn what_another_implies_is_not_added() {
        let right = shader("%v2float = OpTypeVector %float 2\n%m = OpTypeMatrix %v2float 2", "");
        assert_eq!(mended(&right.replace("OpCapability Shader\n", "")), right);
    }

    #[test]
    fn a_shader_is_not_made_a_kernel() {
        assert_eq!(offered(&shader("%event = $0OpTypeEvent", "")), []);
    }

    #[test]
    fn the_target_decides_what_a_capability_needs() {
        let titles = |target: &str| {
            let text = format!(
                ";! target {target}\n{}",
                shader("", "%x = $0OpGroupNonUniformElect %bool %uint_1")
            );
            offered(&text).into_iter().map(|fix| fix.0).collect::<Vec<_>>()
        };
        assert_eq!(titles("vulkan1.1"), ["Add the capability `GroupNonUniform`"]);
        assert_eq!(titles("vulkan1.0"), [""; 0]);
    }

    #[test]
    fn an_extension_follows_the_capabilities() {
        let added = "Shader\n               OpExtension \"SPV_KHR_storage_buffer_storage_class\"\n";
        let old = EXAMPLE.replace("vulkan1.1", "vulkan1.0");
        assert_eq!(mended(&old), old.replace("Shader\n", added));
    }

    #[test]
    fn an_interface_gains_its_variables() {
        let new = EXAMPLE.replace("vulkan1.1", "vulkan1.3").replace("\"main\"", "\"main\" ; note");
        assert_eq!(mended(&new), new.replace("\"main\"", "\"main\" %y"));
    }

    #[test]
    fn what_the_host_must_match_is_only_offered() {
        let unbound = EXAMPLE
            .replace("OpDecorate %y Binding 0", "")
            .replace("%y = OpVariable", "%$0y = OpVariable");
        assert_eq!(offered(&unbound)[0].0, "Decorate `%y` with `Binding 0`?");
        let uniform =
            EXAMPLE.replace("OpDecorate %Floats Block", "").replace("StorageBuffer", "Uniform");
        let uniform = uniform.replace("OpTypeStruct %floats", "OpTypeStruct %$0floats");
        assert_eq!(offered(&uniform)[0].0, "Decorate `%Floats` with `Block`?");
    }

    #[test]
    fn a_decoration_joins_the_others_of_its_id() {
        let block = "               OpDecorate %Floats Block\n";
        let offset = "               OpMemberDecorate %Floats 0 Offset 0\n";
        assert_eq!(
            mended(&EXAMPLE.replace(block, "")),
            EXAMPLE.replace(&[block, offset].concat(), &[offset, block].concat())
        );
    }
}
