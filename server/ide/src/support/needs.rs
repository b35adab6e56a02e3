//! The capabilities and extensions that a module lacks for something, and their declarations.

use spvasm_grammar::{Capability, Kind, Needs};
use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Module, Section};
use spvasm_validate::takes_capability;

/// Something to declare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Capability(&'static str),
    Extension(&'static str),
}

impl Need {
    pub fn name(self) -> &'static str {
        match self {
            Need::Capability(name) | Need::Extension(name) => name,
        }
    }
}

/// Whether a module's version and extensions allow something.
enum Availability {
    Available,
    WithExtension(&'static str),
    Unavailable,
}

fn availability(module: Module<'_>, needs: &Needs) -> Availability {
    let version = module.target().version;
    if needs.until.is_some_and(|last| version > last) {
        return Availability::Unavailable;
    }
    let is_in_version = match needs.since {
        Some(since) => version >= since,
        None => needs.extensions.is_empty(),
    };
    let declared = &module.features().extensions;
    if is_in_version || needs.extensions.iter().any(|&name| declared.contains(name)) {
        return Availability::Available;
    }
    match most_standard(needs.extensions) {
        Some(name) => Availability::WithExtension(name),
        None => Availability::Unavailable,
    }
}

/// Khronos's extension, or else that of several vendors, or else the first.
pub(crate) fn most_standard(extensions: &[&'static str]) -> Option<&'static str> {
    let rank = |name: &&str| (!name.starts_with("SPV_KHR"), !name.starts_with("SPV_EXT"));
    extensions.iter().copied().min_by_key(rank)
}

/// Whether a capability would make a shader a kernel, or a kernel a shader.
fn mixes_shaders_and_kernels(module: Module<'_>, capability: Capability) -> bool {
    let target = module.target();
    let declared = &module.features().capabilities;
    let has_shader = declared.contains(&Capability::Shader);
    let has_kernel = declared.contains(&Capability::Kernel);
    let is_shader = target.is_vulkan() || target.is_opengl() || (has_shader && !has_kernel);
    let is_kernel = target.is_opencl() || (has_kernel && !has_shader);
    module.grammar().implied(capability).iter().any(|&implied| match implied {
        Capability::Kernel | Capability::Addresses => is_shader,
        Capability::Shader => is_kernel,
        _ => false,
    })
}

/// What declaring a capability takes, itself first. It is `None` if the module cannot have it.
pub(crate) fn missing_for_capability(
    module: Module<'_>,
    capability: Capability,
) -> Option<Vec<Need>> {
    if mixes_shaders_and_kernels(module, capability) {
        return None;
    }
    let row = module.grammar().kind(Kind::Capability).valued(capability.0)?;
    let mut needs = row.needs;
    // What SPIR-V has in its core, an API may still take only by an extension, or not at all.
    if needs.since.is_some() && !takes_capability(module, capability) {
        if needs.extensions.is_empty() {
            return None;
        }
        needs.since = None;
    }
    let itself = Need::Capability(row.name);
    match availability(module, &needs) {
        Availability::Available => Some(vec![itself]),
        Availability::WithExtension(name) => Some(vec![itself, Need::Extension(name)]),
        Availability::Unavailable => None,
    }
}

/// What a module must declare for an instruction or an enumerant. `None` if nothing can enable it.
pub(crate) fn missing(module: Module<'_>, needs: &Needs) -> Option<Vec<Need>> {
    let declared = &module.features().capabilities;
    let has_capability = needs.capabilities.is_empty()
        || needs.capabilities.iter().any(|capability| declared.contains(capability));
    let mut all = if has_capability { Vec::new() } else { cheapest(module, needs.capabilities)? };
    match availability(module, needs) {
        Availability::Available => {}
        Availability::WithExtension(name) => {
            let comes_with_capability = all.iter().any(|it| needs.extensions.contains(&it.name()));
            if !comes_with_capability {
                all.push(Need::Extension(name));
            }
        }
        Availability::Unavailable => return None,
    }
    Some(all)
}

/// The fewest declarations that give one of some capabilities. Khronos's extensions are preferred.
fn cheapest(module: Module<'_>, capabilities: &[Capability]) -> Option<Vec<Need>> {
    let choices = capabilities.iter().filter_map(|&one| missing_for_capability(module, one));
    choices.min_by_key(|choice| {
        let is_vendors = choice.get(1).is_some_and(|need| !need.name().starts_with("SPV_KHR"));
        (choice.len(), is_vendors)
    })
}

/// Declares capabilities and extensions.
pub(crate) fn enable(writer: &mut Writer<'_>, needs: &[Need]) {
    for &need in needs {
        let (section, code) = match need {
            Need::Capability(name) => (Section::Capabilities, format!("OpCapability {name}")),
            Need::Extension(name) => (Section::Extensions, format!("OpExtension \"{name}\"")),
        };
        let is_new = writer.claim(code.clone());
        if is_new {
            writer.add(section, &code);
        }
    }
}

/// Declares a capability, unless the module has it or cannot have it.
pub(crate) fn require(writer: &mut Writer<'_>, capability: Capability) {
    let module = writer.module;
    if !module.features().capabilities.contains(&capability)
        && let Some(needs) = missing_for_capability(module, capability)
    {
        enable(writer, &needs);
    }
}
