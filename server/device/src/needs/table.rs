//! The table that is generated from `vk.xml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// Extensions whose features no capability asks for, though a valid module may rely on them: freer
/// layouts, `LocalSizeId`, initialized workgroup memory and the like. They are turned on wherever
/// the device has them.
pub const ALWAYS: &[&str] = &[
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
pub struct Table {
    pub notice: String,
    /// By the capability's number.
    pub capabilities: BTreeMap<u32, Capability>,
    pub spirv_extensions: BTreeMap<String, Vec<Way>>,
    /// By name, without `VkPhysicalDevice`.
    pub structs: BTreeMap<String, Struct>,
    /// The device extensions that each device extension stands on.
    pub depends: BTreeMap<String, Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Capability {
    pub name: String,
    /// The capabilities that declaring this one declares too.
    pub implies: Vec<u32>,
    /// Any one of these allows it.
    pub ways: Vec<Way>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Way {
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
    pub core: Option<u32>,
    pub extensions: Vec<String>,
    pub members: Vec<String>,
}

pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    serde_json::from_str(include_str!("table.json")).expect("the table is generated")
});

impl Way {
    /// What a message calls it.
    pub fn name(&self) -> String {
        match self {
            Way::Version(minor) => format!("Vulkan 1.{minor}"),
            Way::Extension(name) => format!("`{name}`"),
            Way::Member(_, member, 1) => format!("`{member}`"),
            Way::Member(_, member, bits) => format!("bit {bits:#x} of `{member}`"),
        }
    }
}

impl Struct {
    /// The index of a member.
    pub fn position(&self, member: &str) -> Option<usize> {
        self.members.iter().position(|name| name == member)
    }
}
