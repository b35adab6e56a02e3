//! A folder to run commands in, and texts to put there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use spvasm_tests::{Ran, feed, spvasm};
use tempfile::TempDir;

pub const VALID: &str = "OpCapability Shader\n\
    OpCapability Linkage\n\
    OpMemoryModel Logical GLSL450\n\
    OpName %int \"größe 🦀\" ; ключ\n\
    %int = OpTypeInt 32 1\n\
    %one = OpConstant %int 1\n";

/// One mistake, after some wide characters on its line.
pub fn faulty() -> String {
    VALID.replace("; ключ", "OpNmae %one \"x\"")
}

/// A binary with another word at a byte offset.
pub fn patched(binary: &[u8], at: usize, word: u32) -> Vec<u8> {
    [&binary[..at], &word.to_le_bytes(), &binary[at + 4..]].concat()
}

pub struct Folder {
    root: TempDir,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder { root: tempfile::tempdir().unwrap() };
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of what the folder itself holds, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.root).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Makes a command start here, without colours.
    pub fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(&self.root).env("NO_COLOR", "1");
        command
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        feed(self.prepare(spvasm()).args(line.split(' ')), input).into()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    /// Runs spvasm, which must end with this status and print these words on either stream.
    #[track_caller]
    pub fn expect(&self, line: &str, status: i32, words: &str) {
        let ran = self.run(line);
        let has_words = ran.out.contains(words) || ran.err.contains(words);
        assert_eq!(ran.status, status, "{line}: {ran:#?}");
        assert!(has_words, "{line}: {ran:#?}");
    }
}
