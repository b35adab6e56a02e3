//! Which files a command's paths stand for.

use super::support::{Folder, VALID, faulty};

/// The files that `check` reports on, if each has one finding.
fn reported(folder: &Folder, arguments: &str) -> Vec<String> {
    let ran = folder.run(&format!("check --format short {arguments}"));
    ran.out.lines().map(|line| line.split(':').next().unwrap().replace('\\', "/")).collect()
}

#[test]
fn a_folder_is_checked_in_order_and_a_missing_file_does_not_stop_it() {
    let faulty = faulty();
    let folder = Folder::with(&[
        ("b/z.spv.asm", &faulty),
        ("a.spvasm64", &faulty),
        ("c.spvasm", VALID),
        ("d/notes.txt", "?"),
    ]);
    assert_eq!(reported(&folder, "gone.spvasm ."), ["./a.spvasm64", "./b/z.spv.asm"]);
    folder.expect("check gone.spvasm .", 2, "error: cannot read gone.spvasm");
    folder.expect("check c.spvasm", 0, "checked 1 file: no errors");
    folder.expect("check d", 2, "d holds no modules");
}

#[test]
fn without_a_path_check_reads_a_pipe() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.feed("check", faulty()), folder.feed("check -", faulty()));
    assert_eq!(folder.feed("check", VALID).status, 0);
    // A script whose list of files was empty has an empty input too.
    folder.expect("check", 2, "nothing to check");
}

#[test]
fn ignore_rules_give_way_where_they_hide_all_of_a_named_folder() {
    let faulty = faulty();
    let folder = Folder::with(&[
        (".git/HEAD", ""),
        (".gitignore", "*.spv\nold.spvasm"),
        ("src/a.spvasm", &faulty),
        ("src/old.spvasm", &faulty),
        ("out/b.spv", "?"),
        ("build/.gitignore", "*"),
        ("build/deep/c.spvasm", &faulty),
        ("build/.cache/d.spvasm", &faulty),
    ]);
    assert_eq!(reported(&folder, "."), ["./src/a.spvasm"]);
    assert_eq!(
        reported(&folder, "src out build"),
        ["src/a.spvasm", "out/b.spv", "build/deep/c.spvasm"]
    );
    folder.expect("check out", 1, "note: ignore rules hide every module of out");
    assert!(!folder.run("check src").err.contains("ignore rules"));
    folder.write(".gitignore", "*");
    folder.expect("check .", 2, "no modules but ignored ones");
}

#[test]
fn a_flag_or_the_configuration_adds_patterns() {
    let faulty = faulty();
    let folder = Folder::with(&[
        ("cases/a.spv-asm", &faulty),
        ("cases/deep/b.asm.comp", &faulty),
        ("cases/c.comp", "#version 450"),
    ]);
    let both = ["cases/a.spv-asm", "cases/deep/b.asm.comp"];
    folder.expect("check cases", 2, "`--include GLOB` takes others");
    assert_eq!(reported(&folder, "--include *.spv-asm --include *.asm.comp cases"), both);
    for pattern in ["deep/*.comp", "cases/deep/*.comp"] {
        assert_eq!(reported(&folder, &format!("--include {pattern} cases")), both[1..]);
    }
    folder.expect("check --include a[ cases", 2, "`--include a[`: unclosed character class");
    folder.write("spvasm.toml", "include = ['*.spv-asm', '*.asm.comp']");
    assert_eq!(reported(&folder, "cases"), both);
    folder.write("cases/d.cpp", "int  d;");
    let diff = folder.run("fmt --check --include *.cpp cases");
    assert!(diff.out.contains("b.asm.comp"), "{diff:?}");
    assert!(!format!("{diff:?}").contains("d.cpp"), "{diff:?}");
}
