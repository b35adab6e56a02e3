//! Which Vulkan extensions and features a module needs.

mod demands;
#[cfg(test)]
mod generate;
pub(crate) mod table;

use std::collections::{BTreeMap, BTreeSet};

use spvasm_grammar::Capability;

use self::demands::{Demands, Feature};
use self::table::{ALWAYS, CORE_FEATURES, Struct, TABLE, Way};

/// What a device offers.
pub struct Offer<'a> {
    /// Its Vulkan 1.x.
    pub minor: u32,
    pub extensions: &'a BTreeSet<String>,
    /// Reads the members of a struct that the device knows.
    pub read: &'a dyn Fn(&str, &Struct) -> Vec<u32>,
}

impl Offer<'_> {
    fn knows(&self, known: &Struct) -> bool {
        known.core.is_some_and(|core| self.minor >= core)
            || known.extensions.iter().any(|name| self.extensions.contains(name))
    }
}

/// What to turn on. Every feature that the device has in these structs may be turned on.
#[derive(Default)]
pub struct Needs {
    pub extensions: BTreeSet<&'static str>,
    pub structs: BTreeMap<&'static str, &'static Struct>,
    /// Whether each subgroup of a workgroup must be full.
    pub full_subgroups: bool,
}

impl Needs {
    /// What a module needs of a device, or what the device lacks, as the rest of a sentence.
    pub fn of(words: &[u32], addresses: bool, offer: &Offer) -> Result<Needs, String> {
        let mut demands = Demands::of(words);
        if addresses {
            demands.capabilities.push(Capability::PhysicalStorageBufferAddresses.0);
        }
        let mut needs = Needs { full_subgroups: demands.full_subgroups, ..Needs::default() };
        for extension in ALWAYS {
            needs.take_extension(extension, offer);
        }
        needs.check_version(demands.spirv_minor, offer)?;
        needs.take_capabilities(demands.capabilities, offer)?;
        for extension in demands.extensions {
            if let Some(ways) = TABLE.spirv_extensions.get(&extension) {
                needs.take_any(ways, offer, &format!("the extension `{extension}`"))?;
            }
        }
        for feature in &demands.features {
            needs.take_feature(feature, offer)?;
        }
        Ok(needs)
    }

    fn check_version(&self, spirv: u32, offer: &Offer) -> Result<(), String> {
        let vulkan = match spirv {
            0..=3 => 1,
            4 if self.extensions.contains("VK_KHR_spirv_1_4") => 1,
            4 | 5 => 2,
            _ => 3,
        };
        let offered = offer.minor;
        if offered < vulkan {
            return Err(format!("has Vulkan 1.{offered}, and SPIR-V 1.{spirv} needs 1.{vulkan}"));
        }
        Ok(())
    }

    fn take_capabilities(&mut self, mut pending: Vec<u32>, offer: &Offer) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        while let Some(number) = pending.pop() {
            // The validator refuses what Vulkan does not know, so one that is not here is newer.
            let Some(capability) = TABLE.capabilities.get(&number) else { continue };
            if seen.insert(number) {
                let user = format!("the capability `{}`", capability.name);
                self.take_any(&capability.ways, offer, &user)?;
                pending.extend(&capability.implies);
            }
        }
        Ok(())
    }

    fn take_feature(&mut self, feature: &Feature, offer: &Offer) -> Result<(), String> {
        let Feature { name, user } = feature;
        for (owner, known) in &TABLE.structs {
            if self.take_member(owner, known, name, 1, offer) {
                return Ok(());
            }
        }
        Err(format!("lacks `{name}`, which {user} needs"))
    }

    /// Takes every way that is open, and needs one.
    fn take_any(&mut self, ways: &'static [Way], offer: &Offer, user: &str) -> Result<(), String> {
        let mut is_met = false;
        for way in ways {
            is_met |= match way {
                Way::Version(minor) => offer.minor >= *minor,
                Way::Extension(name) => self.take_extension(name, offer),
                Way::Member(owner, member, bits) => {
                    self.take_member(owner, &TABLE.structs[owner], member, *bits, offer)
                }
            };
        }
        if is_met {
            return Ok(());
        }
        let mut names: Vec<_> = ways.iter().map(Way::name).collect();
        names.dedup();
        Err(format!("lacks {}, which {user} needs", names.join(" or ")))
    }

    /// Takes a struct if the device has one of some bits in a member of it.
    fn take_member(
        &mut self,
        owner: &'static str,
        known: &'static Struct,
        member: &str,
        bits: u32,
        offer: &Offer,
    ) -> bool {
        let Some(index) = known.position(member) else { return false };
        let is_offered = offer.knows(known) && (offer.read)(owner, known)[index] & bits != 0;
        if is_offered {
            self.take_struct(owner, known, offer);
        }
        is_offered
    }

    fn take_extension(&mut self, name: &'static str, offer: &Offer) -> bool {
        for (owner, known) in &TABLE.structs {
            if known.extensions.iter().any(|it| it == name) && offer.knows(known) {
                self.take_struct(owner, known, offer);
            }
        }
        self.enable(name, offer)
    }

    fn take_struct(&mut self, name: &'static str, known: &'static Struct, offer: &Offer) {
        if known.features && name != CORE_FEATURES {
            self.structs.insert(name, known);
        }
        if let Some(extension) = known.extensions.iter().find(|it| offer.extensions.contains(*it)) {
            self.enable(extension, offer);
        }
    }

    fn enable(&mut self, name: &'static str, offer: &Offer) -> bool {
        let offered = offer.extensions.contains(name);
        if offered && self.extensions.insert(name) {
            for other in TABLE.depends.get(name).into_iter().flatten() {
                self.enable(other, offer);
            }
        }
        offered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INT8: u32 = 39;

    fn needs(
        spirv: u32,
        capability: u32,
        minor: u32,
        extensions: &[&str],
        value: u32,
    ) -> Result<Needs, String> {
        let words = [0x0723_0203, 0x1_0000 | spirv << 8, 0, 1, 0, 2 << 16 | 17, capability];
        let extensions = extensions.iter().map(|it| it.to_string()).collect();
        let read = |_: &str, known: &Struct| vec![value; known.members.len()];
        Needs::of(&words, false, &Offer { minor, extensions: &extensions, read: &read })
    }

    #[test]
    fn a_feature_comes_from_the_core_or_from_an_extension() {
        let core = needs(0, INT8, 2, &[], 1).unwrap();
        assert!(
            core.structs.contains_key("ShaderFloat16Int8Features") && core.extensions.is_empty()
        );
        let extended = needs(0, INT8, 1, &["VK_KHR_shader_float16_int8"], 1).unwrap();
        assert!(extended.structs.contains_key("ShaderFloat16Int8Features"));
        assert!(extended.extensions.contains("VK_KHR_shader_float16_int8"));
    }

    #[test]
    fn a_lack_names_the_feature_and_the_capability() {
        let lack = "lacks `shaderInt8`, which the capability `Int8` needs";
        assert_eq!(needs(0, INT8, 1, &[], 1).err().unwrap(), lack);
        assert_eq!(needs(0, INT8, 3, &[], 0).err().unwrap(), lack);
    }

    #[test]
    fn a_spirv_version_needs_its_vulkan() {
        assert_eq!(
            needs(4, 1, 1, &[], 1).err().unwrap(),
            "has Vulkan 1.1, and SPIR-V 1.4 needs 1.2"
        );
        let extended =
            needs(4, 1, 1, &["VK_KHR_spirv_1_4", "VK_KHR_shader_float_controls"], 1).unwrap();
        assert!(extended.extensions.contains("VK_KHR_shader_float_controls"));
    }

    #[test]
    fn a_float_atomic_needs_the_feature_of_its_storage_class() {
        let text = "%float = OpTypeFloat 32 %pointer = OpTypePointer Workgroup %float
            %shared = OpVariable %pointer Workgroup
            %old = OpAtomicExchange %float %shared %scope %semantics %value";
        let words = spvasm_binary::assemble(text, &Default::default()).unwrap().remove(0).words;
        let extensions = ["VK_EXT_shader_atomic_float".to_owned()].into();
        let needs = |lacking: &str| {
            let read = |_: &str, known: &Struct| {
                known.members.iter().map(|member| u32::from(member != lacking)).collect()
            };
            Needs::of(&words, false, &Offer { minor: 3, extensions: &extensions, read: &read })
        };
        let met = needs("shaderBufferFloat32Atomics").unwrap();
        assert!(met.structs.contains_key("ShaderAtomicFloatFeaturesEXT"));
        assert!(met.extensions.contains("VK_EXT_shader_atomic_float"));
        assert_eq!(
            needs("shaderSharedFloat32Atomics").err().unwrap(),
            "lacks `shaderSharedFloat32Atomics`, which `OpAtomicExchange` on `Workgroup` memory \
             needs"
        );
    }

    #[test]
    fn moltenvk_gets_its_portability_subset() {
        let portable = needs(0, 1, 2, &["VK_KHR_portability_subset"], 1).unwrap();
        assert!(portable.extensions.contains("VK_KHR_portability_subset"));
        assert!(portable.structs.contains_key("PortabilitySubsetFeaturesKHR"));
    }
}
