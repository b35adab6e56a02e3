//! What the binary says of itself.

use super::support::Folder;

#[test]
fn it_describes_itself() {
    let folder = Folder::with(&[]);
    folder.expect("--version", 0, spvasm_grammar::REVISION);
    folder.expect("explain", 0, "\nsyntax  ");
    folder.expect("explain operand-type", 0, "# operand-type");
    folder.expect("explain operand-typ", 2, "did you mean `operand-type`?");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        folder.expect(&format!("completions {shell}"), 0, "scalar-block-layout");
    }
}

#[test]
fn the_manual_names_every_flag() {
    let folder = Folder::with(&[]);
    let manual = include_str!("../../../docs/command-line.md");
    for command in ["check", "as", "dis", "fmt"] {
        let help = folder.run(&format!("{command} -h")).out;
        for word in help.split_whitespace() {
            if word.starts_with("--") && word != "--help" {
                assert!(manual.contains(word), "docs/command-line.md lacks `{command} {word}`");
            }
        }
    }
}
