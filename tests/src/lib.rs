//! What the tests of spvasm as a whole share.

pub mod client;
pub mod debugging;
pub mod extremes;
pub mod shapes;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The root of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is in the repository").to_owned()
}

/// The binary under test: the one that `SPVASM` names, or else the one built beside this test.
pub fn binary() -> PathBuf {
    let path = match std::env::var_os("SPVASM") {
        Some(named) => root().join(named),
        None => {
            let test = std::env::current_exe().expect("the test has a path");
            test.ancestors().nth(2).expect("the test is in a target folder").join("spvasm")
        }
    };
    let path = path.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is not built; use tests/run", path.display());
    path
}

/// A command that starts the binary under test.
pub fn spvasm() -> Command {
    Command::new(binary())
}

/// A command that starts one of the reference tools, such as `spirv-val`.
pub fn judge(tool: &str) -> Command {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let name = Path::new(tool).with_extension(std::env::consts::EXE_EXTENSION);
    let found =
        std::env::split_paths(&path).map(|folder| folder.join(&name)).find(|file| file.exists());
    Command::new(found.unwrap_or_else(|| panic!("{tool} is not on PATH; use tests/run")))
}

/// Runs a command to its end, with `input` as its standard input.
pub fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().expect("the command starts");
    let mut stdin = child.stdin.take().expect("it is piped");
    let input = input.as_ref();
    std::thread::scope(|scope| {
        // A command that refuses its arguments closes the pipe unread.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().expect("the command ends")
    })
}

/// How a command ended, and what it printed.
#[derive(Debug, PartialEq)]
pub struct Ran {
    /// Its exit status.
    pub status: i32,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        Ran {
            status: output.status.code().expect("no signal ended it"),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}
