//! Adds a missing capability or extension.

use spvasm_grammar::Capability;
use spvasm_validate::Remedy;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;
use crate::support::needs::{Need, enable, missing_for_capability};

/// How many of the capabilities that would do are offered.
const MOST_CHOICES: usize = 4;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    match site.remedy()? {
        Remedy::Capability(any) => Some(capabilities(site, any)),
        Remedy::Extension(name) => {
            enable(site.writer, &[Need::Extension(name)]);
            Some(vec![site.safe_fix(format!("Add the extension `{name}`"))])
        }
        _ => None,
    }
}

/// A fix for each capability that the module can have, those without an extension first.
fn capabilities(site: &mut Site<'_, '_>, any: &[Capability]) -> Vec<Fix> {
    let mut choices = Vec::new();
    for &capability in any {
        if let Some(needs) = missing_for_capability(site.module, capability) {
            choices.push((capability, needs));
        }
    }
    choices.sort_by_key(|(_, needs)| needs.len());

    let mut fixes = Vec::new();
    for (capability, needs) in choices.into_iter().take(MOST_CHOICES) {
        enable(site.writer, &needs);
        let names: Vec<_> = needs.iter().map(|need| format!("`{}`", need.name())).collect();
        // A module without an entry point is asked for `Linkage`, but more likely lacks the former.
        let hides_missing_entry_point = capability == Capability::Linkage && site.arg.is_none();
        let is_safe = fixes.is_empty() && !hides_missing_entry_point;
        fixes.push(site.fix(format!("Add the capability {}", names.join(" and ")), is_safe));
    }
    fixes
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{check, mended, offered, titles};
    use crate::testing::{EXAMPLE, shader};

    #[test]
    fn a_capability_brings_its_extension() {
        let text = shader("%query = $0OpTypeRayQueryKHR", "");
        let added = "Shader\nOpCapability RayQueryKHR\nOpExtension \"SPV_KHR_ray_query\"\n";
        let after = text.replace("$0", "").replace("Shader\n", added);
        check(&text, "Add the capability `RayQueryKHR` and `SPV_KHR_ray_query`", &after);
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
        let text = shader("", "%x = $0OpGroupNonUniformElect %bool %uint_1");
        let titles_for = |target: &str| titles(&format!(";! target {target}\n{text}"));
        assert_eq!(titles_for("vulkan1.1"), ["Add the capability `GroupNonUniform`"]);
        assert_eq!(titles_for("vulkan1.0"), [""; 0]);
    }

    #[test]
    fn an_extension_follows_the_capabilities() {
        let added = "Shader\n               OpExtension \"SPV_KHR_storage_buffer_storage_class\"\n";
        let old = EXAMPLE.replace("vulkan1.1", "vulkan1.0");
        assert_eq!(mended(&old), old.replace("Shader\n", added));
    }
}
