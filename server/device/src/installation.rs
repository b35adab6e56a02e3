//! The places where a Vulkan loader may be.

use std::env;
use std::path::{Path, PathBuf};

/// A loader, and the drivers to use with it.
#[derive(Debug, Default, PartialEq)]
pub struct Installation {
    /// Without it, the system finds the loader by its name.
    pub loader: Option<PathBuf>,
    /// A folder of driver manifests. Without it, the loader finds the system's drivers.
    pub drivers: Option<PathBuf>,
}

/// The installations to try in turn: the system's, then that of `quickstart`.
pub fn all() -> Vec<Installation> {
    let mut all = vec![Installation::default()];
    if env::consts::OS == "macos" {
        let loaders = macos_loaders(path_variable("VULKAN_SDK"));
        for loader in loaders.into_iter().filter(|loader| loader.is_file()) {
            all.push(Installation { loader: Some(loader), drivers: None });
        }
    }
    if let Some(prefix) = conda_prefix()
        && prefix.is_dir()
    {
        all.push(in_conda_prefix(&prefix));
    }
    all
}

/// The places of the Vulkan SDK and of Homebrew, where macOS does not look by itself.
fn macos_loaders(sdk: Option<PathBuf>) -> Vec<PathBuf> {
    let prefixes = sdk.into_iter().chain(["/usr/local", "/opt/homebrew"].map(PathBuf::from));
    prefixes.map(|prefix| prefix.join("lib/libvulkan.1.dylib")).collect()
}

fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The conda prefix that holds a loader and lavapipe.
fn conda_prefix() -> Option<PathBuf> {
    if let Some(prefix) = path_variable("SPVASM_VULKAN_PREFIX") {
        return Some(prefix);
    }
    let data = match path_variable("XDG_DATA_HOME") {
        Some(data) => data,
        None => env::home_dir()?.join(".local/share"),
    };
    Some(data.join("spvasm/vulkan"))
}

fn in_conda_prefix(prefix: &Path) -> Installation {
    let (loader, drivers) = match env::consts::OS {
        "windows" => ("Library/bin/vulkan-1.dll", "Library/share/vulkan/icd.d"),
        "macos" => ("lib/libvulkan.1.dylib", "share/vulkan/icd.d"),
        _ => ("lib/libvulkan.so.1", "share/vulkan/icd.d"),
    };
    Installation { loader: Some(prefix.join(loader)), drivers: Some(prefix.join(drivers)) }
}

#[test]
fn macos_tries_the_sdk_before_the_usual_folders() {
    let expected = ["/sdk/macOS", "/usr/local", "/opt/homebrew"]
        .map(|prefix| PathBuf::from(format!("{prefix}/lib/libvulkan.1.dylib")));
    assert_eq!(macos_loaders(Some("/sdk/macOS".into())), expected);
    assert_eq!(macos_loaders(None), expected[1..]);
}
