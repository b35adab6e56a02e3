//! Patterns of paths, which read as those of `.gitignore`.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

/// A list of patterns. One without a slash matches at any depth, and one that matches a folder
/// takes all below it.
#[derive(Default)]
pub struct Patterns {
    globs: Vec<GlobMatcher>,
}

impl Patterns {
    /// Adds a pattern, or says what is wrong with it.
    pub fn add(&mut self, pattern: &str) -> Result<(), String> {
        let pattern = pattern.trim_end_matches('/');
        let any_depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for below in ["", "/**"] {
            let whole = format!("{any_depth}{pattern}{below}");
            let glob = GlobBuilder::new(&whole).literal_separator(true).build();
            let glob = glob.map_err(|error| error.kind().to_string())?;
            self.globs.push(glob.compile_matcher());
        }
        Ok(())
    }

    /// Whether some pattern matches a path, which is relative to the folder of the patterns.
    pub fn is_match(&self, path: &Path) -> bool {
        self.globs.iter().any(|glob| glob.is_match(path))
    }
}
