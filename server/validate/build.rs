//! Makes a diagnostic code of each page in `pages/`, so that no code can be without its page.

use std::fmt::Write;
use std::path::Path;

/// The sentence by which a page says that its warning is shown only to those who ask for it.
const OFF_BY_DEFAULT: &str = "It is off by default";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=pages");
    let mut names = Vec::new();
    for file in std::fs::read_dir("pages")? {
        names.extend(file?.file_name().to_string_lossy().strip_suffix(".md").map(str::to_owned));
    }
    names.sort();
    let mut constants = String::new();
    let mut pages = String::new();
    let mut off = String::new();
    for name in &names {
        let constant = name.to_uppercase().replace('-', "_");
        let page = std::fs::read_to_string(format!("pages/{name}.md"))?;
        if page.lines().any(|line| line.starts_with(OFF_BY_DEFAULT)) {
            write!(off, "{constant}, ")?;
        }
        writeln!(constants, "#[doc = \"`{name}`\"] pub const {constant}: Code = Code({name:?});")?;
        writeln!(
            pages,
            "({constant}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \
             \"/pages/{name}.md\"))),"
        )?;
    }
    let mut code = constants;
    writeln!(code, "static PAGES: &[(Code, &str)] = &[\n{pages}];")?;
    writeln!(code, "static OFF_BY_DEFAULT: &[Code] = &[{off}];")?;
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("codes.rs"), code)?)
}
