//! What each `OpExtInstImport` of a module brings, by the name of its id.

use rustc_hash::FxHashMap;
use spvasm_tree::Import;

/// A set, with the name of the id that stands for it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct NamedImport {
    /// Without `%`.
    pub name: String,
    pub import: Import,
}

/// A module's imports. Of two with one name, the first counts.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Imports {
    by_name: FxHashMap<String, Import>,
}

impl Imports {
    pub(crate) fn of<'a>(imports: impl IntoIterator<Item = &'a NamedImport>) -> Imports {
        let mut all = Imports::default();
        for import in imports {
            all.add(import);
        }
        all
    }

    pub(crate) fn add(&mut self, named: &NamedImport) {
        self.by_name.entry(named.name.clone()).or_insert(named.import);
    }

    pub(crate) fn get(&self, name: &str) -> Import {
        self.by_name.get(name).copied().unwrap_or(Import::Missing)
    }

    /// Whether instructions that were bound with these sets would be bound the same now.
    pub(crate) fn agree_with(&self, sets: &[NamedImport]) -> bool {
        sets.iter().all(|set| self.get(&set.name) == set.import)
    }
}
