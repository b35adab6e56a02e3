//! The crates depend on each other only as `docs/architecture.md` says.

use std::process::Command;

/// The names of a crate and of all that it depends on, apart from what only its tests need.
fn reached_from(package: &str) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--edges", "normal", "--prefix", "none", "--package", package])
        // With features unified across the workspace, cargo lists every crate of it.
        .env_remove("CARGO_RESOLVER_FEATURE_UNIFICATION")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listing = String::from_utf8(output.stdout).unwrap();
    listing.lines().filter_map(|line| line.split(' ').next()).map(Into::into).collect()
}

#[test]
fn only_running_reaches_vulkan() {
    let reaches = |package, other: &str| reached_from(package).iter().any(|name| name == other);
    assert!(reaches("spvasm-run", "ash"));
    assert!(reaches("spvasm-ide", "spvasm-script"));
    assert!(!reaches("spvasm-ide", "ash"));
}
