//! Which Vulkan extensions and features a module needs, from a table that is generated from `vk.xml`.

#[cfg(test)]
mod generate;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use spvasm_grammar::Op;

/// Extensions whose features no capability asks for, though a valid module may rely on them: freer layouts,
/// `LocalSizeId`, initialized workgroup memory and the like. They are turned on wherever the device has them.
const ALWAYS: &[&str] = &[
    "VK_EXT_scalar_block_layout",
    "VK_EXT_subgroup_size_control",
    "VK_KHR_16bit_storage",
    "VK_KHR_8bit_storage",
    "VK_KHR_maintenance4",
    "VK_KHR_maintenance8",
    "VK_KHR_maintenance9",
    "VK_KHR_portability_subset",
    "VK_KHR_shader_subgroup_extended_types",
    "VK_KHR_spirv_1_4",
    "VK_KHR_uniform_buffer_standard_layout",
    "VK_KHR_zero_initialize_workgroup_memory",
];

/// The name under which the table holds Vulkan 1.0's features.
pub const CORE_FEATURES: &str = "Features";

#[derive(Default, Serialize, Deserialize)]
struct Table {
    notice: String,
    /// By the capability's number.
    capabilities: BTreeMap<u32, Capability>,
    spirv_extensions: BTreeMap<String, Vec<Way>>,
    /// By name, without `VkPhysicalDevice`.
    structs: BTreeMap<String, Struct>,
    /// The device extensions that each device extension stands on.
    depends: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize, Deserialize)]
struct Capability {
    name: String,
    /// The capabilities that declaring this one declares too.
    implies: Vec<u32>,
    /// Any one of these allows it.
    ways: Vec<Way>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Way {
    /// Vulkan 1.x.
    Version(u32),
    Extension(String),
    /// A member of a struct, which must have one of these bits.
    Member(String, String, u32),
}

/// A struct of features or properties. All its members after `sType` and `pNext` have 32 bits.
#[derive(Serialize, Deserialize)]
pub struct Struct {
    pub structure_type: i32,
    /// Features are turned on; properties are only read.
    pub features: bool,
    /// The Vulkan 1.x that has it without an extension.
    core: Option<u32>,
    extensions: Vec<String>,
    pub members: Vec<String>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_json::from_str(include_str!("table.json")).expect("the table is generated")
});

/// What a device offers.
pub struct Offer<'a> {
    /// Its Vulkan 1.x.
    pub minor: u32,
    pub extensions: &'a BTreeSet<String>,
    /// Reads the members of a struct that the device knows.
    pub read: &'a dyn Fn(&str, &Struct) -> Vec<u32>,
}

/// What to turn on. Every feature that the device has in these structs is turned on.
#[derive(Default)]
pub struct Needs {
    pub extensions: BTreeSet<&'static str>,
    pub structs: BTreeMap<&'static str, &'static Struct>,
}

impl Needs {
    /// What a module needs of a device, or what the device lacks, as the rest of a sentence.
    pub fn of(words: &[u32], addresses: bool, offer: &Offer) -> Result<Needs, String> {
        let mut needs = Needs::default();
        for extension in ALWAYS {
            needs.take_extension(extension, offer);
        }
        let spirv = words[1] >> 8 & 0xff;
        let vulkan = match spirv {
            0..=3 => 1,
            4 if needs.extensions.contains("VK_KHR_spirv_1_4") => 1,
            4 | 5 => 2,
            _ => 3,
        };
        if offer.minor < vulkan {
            return Err(format!(
                "has Vulkan 1.{}, and SPIR-V 1.{spirv} needs 1.{vulkan}",
                offer.minor
            ));
        }
        let (mut capabilities, extensions) = declared(words);
        capabilities.extend(
            addresses.then_some(spvasm_grammar::Capability::PhysicalStorageBufferAddresses.0),
        );
        let mut seen = BTreeSet::new();
        while let Some(number) = capabilities.pop() {
            // The validator refuses what Vulkan does not know, so a capability that is not here is newer.
            let Some(capability) = TABLE.capabilities.get(&number).filter(|_| seen.insert(number))
            else {
                continue;
            };
            needs.take(
                &capability.ways,
                offer,
                &format!("the capability `{}`", capability.name),
            )?;
            capabilities.extend(&capability.implies);
        }
        for extension in extensions {
            if let Some(ways) = TABLE.spirv_extensions.get(&extension) {
                needs.take(ways, offer, &format!("the extension `{extension}`"))?;
            }
        }
        Ok(needs)
    }

    /// Takes every way that is open: `Int64Atomics` has one feature for buffers and another for workgroup memory.
    fn take(&mut self, ways: &'static [Way], offer: &Offer, user: &str) -> Result<(), String> {
        let mut met = false;
        for way in ways {
            met |= match way {
                Way::Version(minor) => offer.minor >= *minor,
                Way::Extension(name) => self.take_extension(name, offer),
                Way::Member(owner, member, bits) => {
                    let known = &TABLE.structs[owner];
                    let at = known
                        .members
                        .iter()
                        .position(|it| it == member)
                        .expect("the table is generated");
                    let has =
                        is_offered(known, offer) && (offer.read)(owner, known)[at] & bits != 0;
                    if has {
                        self.take_struct(owner, known, offer);
                    }
                    has
                }
            };
        }
        if met {
            return Ok(());
        }
        let mut names: Vec<_> = ways.iter().map(Way::name).collect();
        names.dedup();
        Err(format!("lacks {}, which {user} needs", names.join(" or ")))
    }

    fn take_extension(&mut self, name: &'static str, offer: &Offer) -> bool {
        for (owner, known) in &TABLE.structs {
            if known.extensions.iter().any(|it| it == name) && is_offered(known, offer) {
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

impl Way {
    fn name(&self) -> String {
        match self {
            Way::Version(minor) => format!("Vulkan 1.{minor}"),
            Way::Extension(name) => format!("`{name}`"),
            Way::Member(_, member, 1) => format!("`{member}`"),
            Way::Member(_, member, bits) => format!("bit {bits:#x} of `{member}`"),
        }
    }
}

fn is_offered(known: &Struct, offer: &Offer) -> bool {
    known.core.is_some_and(|core| offer.minor >= core)
        || known.extensions.iter().any(|it| offer.extensions.contains(it))
}

/// The capabilities and extensions at the head of a module.
fn declared(words: &[u32]) -> (Vec<u32>, Vec<String>) {
    let mut capabilities = Vec::new();
    let mut extensions = Vec::new();
    let mut rest = &words[5..];
    while let Some((instruction, after)) =
        rest.first().and_then(|head| rest.split_at_checked((head >> 16) as usize))
    {
        match instruction {
            [head, capability] if Op(*head as u16) == Op::Capability => {
                capabilities.push(*capability)
            }
            [head, name @ ..] if Op(*head as u16) == Op::Extension => {
                let bytes =
                    name.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                extensions.push(bytes.map(char::from).collect());
            }
            _ => break,
        }
        rest = after;
    }
    (capabilities, extensions)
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
    fn moltenvk_gets_its_portability_subset() {
        let portable = needs(0, 1, 2, &["VK_KHR_portability_subset"], 1).unwrap();
        assert!(portable.extensions.contains("VK_KHR_portability_subset"));
        assert!(portable.structs.contains_key("PortabilitySubsetFeaturesKHR"));
    }
}
