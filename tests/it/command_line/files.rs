//! Files as people save them, files that are too large, and writing without loss.

use std::fs;

use super::support::{Folder, VALID, faulty};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

/// The ways in which people save a text.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    vec![
        text.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(&crlf, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        crlf.into_bytes(),
    ]
}

#[test]
fn files_as_people_save_them_give_the_same_results() {
    let folder = Folder::with(&[]);
    let rows = [(VALID, "as -o - a.spvasm"), (&faulty(), "check --format json a.spvasm")];
    for (text, command) in rows {
        folder.write("a.spvasm", text);
        let clean = folder.run(command);
        let mut variants = savings(text);
        variants.push([text.as_bytes(), b"; caf\xe9\n"].concat());
        variants.push(text.replace("y ", "y\t").into_bytes());
        variants.push(text.trim_end().into());
        for bytes in variants {
            folder.write("a.spvasm", bytes);
            assert_eq!(folder.run(command), clean);
        }
    }
    folder.write("a.spvasm", b"OpName %a \"caf\xe9\"");
    folder.expect("as a.spvasm", 1, "this string is not UTF-8");
}

#[test]
fn fmt_keeps_the_encoding_and_the_line_ends() {
    let folder = Folder::with(&[]);
    let formatted = folder.feed("fmt -", VALID).out;
    assert!(formatted.contains("\n        %int = OpTypeInt 32 1\n"));
    for (before, after) in savings(VALID).into_iter().zip(savings(&formatted)) {
        folder.write("a.spvasm", &before);
        folder.expect("fmt --check .", 1, "+        %int = OpTypeInt 32 1");
        assert_eq!(folder.read("a.spvasm"), before);
        folder.expect("fmt .", 0, "");
        assert_eq!(folder.read("a.spvasm"), after);
        folder.expect("fmt --check .", 0, "");
    }
}

#[test]
fn fmt_leaves_alone_what_it_could_damage() {
    let folder = Folder::with(&[]);
    let rows: [(&[u8], _, _); 3] = [
        (b"OpNop ; caf\xe9", 2, "would be lost"),
        (b"OpName %a \"b\nOpNop", 1, "not closed"),
        (b"\x03\x02#\x07\0\0\x01\0", 1, "binary"),
    ];
    for (bytes, status, cause) in rows {
        folder.write("a.spvasm", bytes);
        folder.expect("fmt a.spvasm", status, cause);
        assert_eq!(folder.read("a.spvasm"), bytes);
    }
}

#[cfg(unix)]
#[test]
fn writing_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real", VALID), ("twin", VALID), ("locked", VALID)]);
    fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    fs::set_permissions(folder.path("locked"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("real", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("twin"), folder.path("hard")).unwrap();
    folder.expect("fmt soft hard locked", 2, "cannot write locked: it is read-only");
    let formatted = folder.feed("fmt -", VALID).out.into_bytes();
    assert_eq!(folder.read("real"), formatted);
    assert_eq!(folder.read("twin"), formatted);
    assert_eq!(folder.read("locked"), VALID.as_bytes());
    assert!(folder.path("soft").is_symlink());
    assert_eq!(fs::metadata(folder.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.names(), ["hard", "locked", "real", "soft", "twin"]);
}

/// Runs spvasm from a shell, after a command such as `ulimit`.
#[cfg(unix)]
fn after(folder: &Folder, setup: &str, line: &str) -> std::process::Output {
    let mut shell = folder.prepare(std::process::Command::new("sh"));
    shell.arg("-c").arg(format!("{setup} && exec \"$0\" {line}")).arg(spvasm_tests::binary());
    spvasm_tests::feed(shell.env("RUST_BACKTRACE", "0"), "")
}

/// Of the signals that wait for a write, only the one for a file's size comes at a known moment.
#[cfg(unix)]
#[test]
fn a_signal_during_a_write_leaves_the_file_whole_and_no_other() {
    use std::os::unix::process::ExitStatusExt;
    let text = "OpNop\n".repeat(10_000);
    let folder = Folder::with(&[("plain", &text), ("twin", &text)]);
    fs::hard_link(folder.path("twin"), folder.path("hard")).unwrap();
    for name in ["plain", "hard"] {
        let output = after(&folder, "ulimit -c 0 && ulimit -f 8", &format!("fmt {name}"));
        assert!(output.status.signal().is_some(), "{output:?}");
        assert!(folder.read(name) == text.as_bytes());
        assert_eq!(folder.names(), ["hard", "plain", "twin"]);
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::with(&[]);
    let huge = fs::File::create(folder.path("huge.spvasm")).unwrap();
    huge.set_len((512 << 20) + 1).unwrap();
    folder.expect("check huge.spvasm", 2, "over the limit of 512 MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_cap_on_memory_it_says_so_and_writes_nothing() {
    let text = spvasm_tests::shapes::Shape::Globals.module(1_000_000);
    let folder = Folder::with(&[("big.spvasm", &text)]);
    for (kib, command) in [(20_000, "check"), (150_000, "check"), (150_000, "fmt")] {
        let output = after(&folder, &format!("ulimit -d {kib}"), &format!("{command} big.spvasm"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{command} in {kib} KiB: {output:?}");
        assert!(said.contains("memory"), "{command} in {kib} KiB: {said}");
    }
    assert!(folder.read("big.spvasm") == text.as_bytes());
}
