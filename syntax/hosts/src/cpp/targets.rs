//! The words of C++ that name a target, such as `SPV_ENV_VULKAN_1_2`.

use rustc_hash::FxHashMap;
use spvasm_grammar::Environment;

use super::tokens::Tokens;
use crate::recipe::StatedTarget;

/// How a word begins, and how the name of its environment begins and ends. The version stands
/// between.
const PREFIXES: &[(&str, &str, &str)] = &[
    ("SPIRV_VERSION_", "spv", ""),
    ("SPV_ENV_UNIVERSAL_", "spv", ""),
    ("SPV_ENV_VULKAN_", "vulkan", ""),
    ("SPV_ENV_OPENCL_EMBEDDED_", "opencl", "embedded"),
    ("SPV_ENV_OPENCL_", "opencl", ""),
    ("SPV_ENV_OPENGL_", "opengl", ""),
];

fn environment(word: &str) -> Option<Environment> {
    let (prefix, api, profile) = PREFIXES.iter().find(|(prefix, ..)| word.starts_with(prefix))?;
    let version = word[prefix.len()..].replace("_SPIRV_", "spv").replace('_', ".");
    let name = format!("{api}{version}{profile}");
    Environment::ALL.iter().find(|env| env.name == name).copied()
}

/// The targets that each statement names.
pub(super) struct Targets(FxHashMap<usize, Vec<StatedTarget>>);

impl Targets {
    pub(super) fn read(tokens: &Tokens<'_>) -> Targets {
        let mut by_statement: FxHashMap<usize, Vec<StatedTarget>> = FxHashMap::default();
        for token in tokens.all.iter().filter(|token| token.text.starts_with("SP")) {
            if let Some(env) = environment(token.text) {
                let target = StatedTarget { env, word: token.text.to_owned() };
                by_statement.entry(token.statement).or_default().push(target);
            }
        }
        Targets(by_statement)
    }

    /// The target of some statements, if all that name one agree.
    pub(super) fn of(&self, statements: impl Iterator<Item = usize>) -> Option<StatedTarget> {
        let mut named = statements.filter_map(|statement| self.0.get(&statement)).flatten();
        let first = named.next()?;
        if named.all(|other| other.env == first.env) { Some(first.clone()) } else { None }
    }
}
