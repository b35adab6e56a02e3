//! The capabilities and extensions that a module lacks for something, and their declarations.

use spvasm_grammar::{Capability, Kind, Needs};
use spvasm_semantics::Module;
use spvasm_validate::{Section, takes_capability};

use super::Writer;

/// Something to declare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Capability(&'static str),
    Extension(&'static str),
}

impl Need {
    pub fn name(self) -> &'static str {
        let (Need::Capability(name) | Need::Extension(name)) = self;
        name
    }
}

/// The extension, if any is needed, for something that the grammar gives versions. `None` if nothing can enable it.
fn missing_extension(module: Module<'_>, needs: &Needs) -> Option<Option<Need>> {
    let version = module.target().version;
    let declared = &module.features().extensions;
    if needs.until.is_some_and(|last| version > last) {
        return None;
    }
    let is_enabled = needs.since.map_or(needs.extensions.is_empty(), |since| version >= since);
    if is_enabled || needs.extensions.iter().any(|&name| declared.contains(name)) {
        return Some(None);
    }
    let standard = ["SPV_KHR", "SPV_EXT", ""]
        .iter()
        .find_map(|by| needs.extensions.iter().find(|name| name.starts_with(by)));
    standard.map(|name| Some(Need::Extension(name)))
}

/// What declaring a capability takes, itself first. `None` if the target lacks it, or it would mix shaders and kernels.
pub(crate) fn missing_for_capability(
    module: Module<'_>,
    capability: Capability,
) -> Option<Vec<Need>> {
    let kind = module.grammar().kind(Kind::Capability);
    let target = module.target();
    let has = |capability| module.features().capabilities.contains(&capability);
    let is_shader = target.is_vulkan()
        || target.is_opengl()
        || has(Capability::Shader) && !has(Capability::Kernel);
    let is_kernel = target.is_opencl() || has(Capability::Kernel) && !has(Capability::Shader);
    let is_foreign = |implied: &Capability| match *implied {
        Capability::Kernel | Capability::Addresses => is_shader,
        Capability::Shader => is_kernel,
        _ => false,
    };
    if module.grammar().implied(capability).iter().any(is_foreign) {
        return None;
    }
    let row = kind.valued(capability.0)?;
    // What SPIR-V has in its core, an API may still take only by an extension, or not at all.
    let since = if takes_capability(module, capability) { row.needs.since } else { None };
    if since != row.needs.since && row.needs.extensions.is_empty() {
        return None;
    }
    let needs = Needs { since, ..row.needs };
    Some(
        [Need::Capability(row.name)]
            .into_iter()
            .chain(missing_extension(module, &needs)?)
            .collect(),
    )
}

/// What a module must declare for an instruction or an enumerant. `None` if nothing can enable it.
pub(crate) fn missing(module: Module<'_>, needs: &Needs) -> Option<Vec<Need>> {
    let declared = &module.features().capabilities;
    if needs.capabilities.is_empty()
        || needs.capabilities.iter().any(|capability| declared.contains(capability))
    {
        return Some(missing_extension(module, needs)?.into_iter().collect());
    }
    let choices = needs
        .capabilities
        .iter()
        .filter_map(|&capability| missing_for_capability(module, capability));
    let vendor = |choice: &[Need]| {
        choice.get(1).is_some_and(|extension| !extension.name().starts_with("SPV_KHR"))
    };
    let mut all = choices.min_by_key(|choice| (choice.len(), vendor(choice)))?;
    let own = missing_extension(module, needs)?;
    if !all.iter().any(|need| needs.extensions.contains(&need.name())) {
        all.extend(own);
    }
    Some(all)
}

impl Writer<'_> {
    /// Declares capabilities and extensions.
    pub fn enable(&mut self, needs: &[Need]) {
        for &need in needs {
            let (section, code) = match need {
                Need::Capability(name) => (Section::Capabilities, format!("OpCapability {name}")),
                Need::Extension(name) => (Section::Extensions, format!("OpExtension \"{name}\"")),
            };
            if self.introduced.insert(code.clone()) {
                self.add(section, &code);
            }
        }
    }

    /// Declares a capability, unless the module has it or cannot.
    pub fn require(&mut self, capability: Capability) {
        if !self.module.features().capabilities.contains(&capability) {
            self.enable(&missing_for_capability(self.module, capability).unwrap_or_default());
        }
    }
}
