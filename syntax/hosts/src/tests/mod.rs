//! Tests through the crate's public interface.

mod cpp;
mod edits;
mod properties;
mod scripts;

use std::path::Path;

use crate::{Host, HostFile};

fn load(name: &str, text: &str) -> HostFile {
    HostFile::new(Host::of_path(Path::new(name)).expect("a host's extension"), text.to_owned())
}

fn texts(name: &str, text: &str) -> Vec<String> {
    load(name, text).regions().iter().map(|region| region.text().to_owned()).collect()
}
