//! Makes a diagnostic code of each page in `pages/`, so that no code can be without its page.

use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=pages");
    let mut names = Vec::new();
    for file in std::fs::read_dir("pages")? {
        names.extend(file?.file_name().to_string_lossy().strip_suffix(".md").map(str::to_owned));
    }
    names.sort();
    let mut constants = String::new();
    let mut pages = String::new();
    for name in &names {
        let constant = name.to_uppercase().replace('-', "_");
        writeln!(constants, "#[doc = \"`{name}`\"] pub const {constant}: Code = Code({name:?});")?;
        writeln!(
            pages,
            "({constant}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/pages/{name}.md\"))),"
        )?;
    }
    let code = format!("{constants}static PAGES: &[(Code, &str)] = &[\n{pages}];\n");
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("codes.rs"), code)?)
}
