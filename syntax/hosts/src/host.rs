//! The kinds of file that can hold assembly.

use std::path::Path;

use crate::region::Region;
use crate::{amber, cpp, evidence, markdown, vkscript};

/// A kind of file that can hold assembly.
#[derive(Debug)]
pub struct Host {
    /// Its name, for people.
    pub name: &'static str,
    /// The extensions of its files.
    pub extensions: &'static [&'static str],
    /// What editors call its language.
    pub language_ids: &'static [&'static str],
    find: fn(&str) -> Vec<Region>,
}

impl Host {
    /// Every host.
    pub const ALL: &'static [Host] = &[
        Host {
            name: "C++",
            extensions: &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inc", "inl"],
            language_ids: &["c", "cpp"],
            find: cpp::regions,
        },
        Host {
            name: "AmberScript",
            extensions: &["amber"],
            language_ids: &["amberscript"],
            find: amber::regions,
        },
        Host {
            name: "VkScript",
            extensions: &["vkscript", "shader_test"],
            language_ids: &["vkscript"],
            find: vkscript::regions,
        },
        Host {
            name: "Markdown",
            extensions: &["md", "markdown"],
            language_ids: &["markdown"],
            find: markdown::regions,
        },
    ];

    /// The host that a file's extension names.
    pub fn of_path(path: &Path) -> Option<&'static Host> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Host::ALL.iter().find(|host| host.extensions.contains(&extension.as_str()))
    }

    /// Like [`of_path`](Self::of_path), but a file that begins as assembly is no host, whatever its
    /// name.
    pub fn of_file(path: &Path, text: &str) -> Option<&'static Host> {
        if evidence::begins_as_assembly(text) { None } else { Host::of_path(path) }
    }

    /// The host that an editor's language id names.
    pub fn of_language(id: &str) -> Option<&'static Host> {
        Host::ALL.iter().find(|host| host.language_ids.contains(&id))
    }

    /// Whether its files are scripts of Amber, which say how to run the shaders.
    pub fn is_amber(&self) -> bool {
        matches!(self.name, "AmberScript" | "VkScript")
    }

    /// The regions of a text of less than 4 GiB, in the order of their starts.
    pub fn regions(&self, text: &str) -> Vec<Region> {
        (self.find)(text)
    }
}
