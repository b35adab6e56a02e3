//! What `spvasm devices` lists.

use serde::{Deserialize, Serialize};

/// A device that can compute.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeviceInfo {
    /// What selects it.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `cpu` or `other`.
    pub kind: String,
    /// Its Vulkan version.
    pub version: String,
    /// Its default subgroup size.
    pub subgroup_size: u32,
}
