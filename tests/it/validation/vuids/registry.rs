//! The rules of Vulkan's `validusage.json` that are about a module.

use std::path::PathBuf;

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Standalone,
    BuiltIn,
    Runtime,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Standalone, Kind::BuiltIn, Kind::Runtime];

    pub fn title(self) -> &'static str {
        match self {
            Kind::Standalone => "`StandaloneSpirv`",
            Kind::BuiltIn => "Built-ins",
            Kind::Runtime => "`RuntimeSpirv`",
        }
    }

    /// The registry has a section for each command, struct and built-in, and two for modules.
    fn of(section: &str) -> Option<Kind> {
        match section {
            "StandaloneSpirv" => Some(Kind::Standalone),
            "RuntimeSpirv" => Some(Kind::Runtime),
            _ if ["vk", "Vk", "PFN"].iter().any(|start| section.starts_with(start)) => None,
            _ => Some(Kind::BuiltIn),
        }
    }
}

pub struct Rule {
    pub kind: Kind,
    /// For a built-in, its name.
    pub section: String,
    pub vuid: String,
}

impl Rule {
    pub fn number(&self) -> &str {
        number_of(&self.vuid)
    }
}

/// The five digits that end a VUID.
pub fn number_of(vuid: &str) -> &str {
    vuid.rsplit('-').next().unwrap()
}

pub fn rules() -> Vec<Rule> {
    let prefix = std::env::var_os("SPVASM_VULKAN_PREFIX")
        .expect("SPVASM_VULKAN_PREFIX is not set; use tests/run");
    let path = PathBuf::from(prefix).join("share/vulkan/registry/validusage.json");
    let registry: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut rules = Vec::new();
    for (section, lists) in registry["validation"].as_object().unwrap() {
        let Some(kind) = Kind::of(section) else { continue };
        for rule in lists["core"].as_array().unwrap() {
            let vuid = rule["vuid"].as_str().unwrap().to_owned();
            rules.push(Rule { kind, section: section.clone(), vuid });
        }
    }
    rules
}
