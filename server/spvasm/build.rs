//! Links the binary at a fixed address on Linux.
//!
//! The grammar and the rules are tables of pointers. In a position-independent executable the loader rewrites every
//! one at each start, which takes longer than assembling a small module does.

fn main() {
    let target = std::env::var("TARGET").unwrap_or_default();
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE")
        .is_ok_and(|features| features.contains("crt-static"));
    if target.ends_with("-linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
