//! Files as people save them, files that are too large, and writing without loss.

use std::fs;

use super::{Folder, VALID, faulty};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

/// The ways in which people save a text.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let wide = [utf16(&crlf, u16::to_le_bytes), utf16(text, u16::to_be_bytes)];
    [text.replace('\n', "\r"), format!("\u{feff}{text}"), crlf]
        .map(String::into_bytes)
        .into_iter()
        .chain(wide)
        .collect()
}

#[test]
fn files_as_people_save_them_give_the_same_results() {
    let folder = Folder::with(&[]);
    for (text, command) in
        [(VALID, "as -o - a.spvasm"), (&faulty(), "check --format json a.spvasm")]
    {
        folder.write("a.spvasm", text);
        let clean = folder.run(command);
        let latin1 = [text.as_bytes(), b"; caf\xe9\n"].concat();
        let retyped = [text.replace("y ", "y\t"), text.trim_end().to_owned()];
        for bytes in
            savings(text).into_iter().chain([latin1]).chain(retyped.map(String::into_bytes))
        {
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
    let path = |name| folder.0.path().join(name);
    fs::set_permissions(path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    fs::set_permissions(path("locked"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("real", path("soft")).unwrap();
    fs::hard_link(path("twin"), path("hard")).unwrap();
    folder.expect("fmt soft hard locked", 2, "cannot write locked: it is read-only");
    let formatted = folder.feed("fmt -", VALID).out.into_bytes();
    assert_eq!(
        ["real", "twin", "locked"].map(|name| folder.read(name)),
        [formatted.clone(), formatted, VALID.into()]
    );
    assert!(path("soft").is_symlink());
    assert_eq!(fs::metadata(path("real")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 5);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::with(&[]);
    fs::File::create(folder.0.path().join("huge.spvasm"))
        .unwrap()
        .set_len((512 << 20) + 1)
        .unwrap();
    folder.expect("check huge.spvasm", 2, "over the limit of 512 MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_cap_on_memory_it_says_so_and_writes_nothing() {
    let text = spvasm_tests::shapes::Shape::Globals.module(1_000_000);
    let folder = Folder::with(&[("big.spvasm", &text)]);
    for (kib, line) in
        [(20_000, "check big.spvasm"), (150_000, "check big.spvasm"), (150_000, "fmt big.spvasm")]
    {
        let mut shell = std::process::Command::new("sh");
        shell
            .arg("-c")
            .arg(format!("ulimit -d {kib} && exec \"$0\" {line}"))
            .arg(spvasm_tests::binary());
        let output =
            spvasm_tests::feed(shell.current_dir(&folder.0).env("RUST_BACKTRACE", "0"), "");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("memory"),
            "{line} in {kib} KiB: {output:?}"
        );
    }
    assert!(folder.read("big.spvasm") == text.as_bytes());
}
