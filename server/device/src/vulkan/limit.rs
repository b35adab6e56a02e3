//! Holds a number against one of a device's limits.

/// Says what the device lacks, as the rest of a sentence. `name` is Vulkan's for the limit.
pub fn within(wanted: u64, limit: u32, name: &str, unit: &str, user: &str) -> Result<(), String> {
    if wanted <= limit.into() {
        Ok(())
    } else {
        Err(format!("allows {limit} {unit} (`{name}`), and {user} has {wanted}"))
    }
}
