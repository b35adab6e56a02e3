//! Times spvasm beside the reference tools, in one run, and prints Markdown tables.
//!
//! It measures every shape at each number of lines that it is given, and each file;
//! docs/performance.md has the command. It needs the reference tools on `PATH`.

mod editor;
mod timing;

use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use spvasm_tests::extremes::Extreme;
use spvasm_tests::shapes::Shape;
use spvasm_tests::{judge, spvasm};

use self::editor::Editor;
use self::timing::{PATIENCE, time_command, time_once};

const TARGET: [&str; 2] = ["--target-env", "vulkan1.3"];

/// Where a module and its binary are written.
struct Files {
    source: PathBuf,
    binary: PathBuf,
}

impl Files {
    fn write(&self, text: &str) {
        std::fs::write(&self.source, text).unwrap();
    }

    fn assemble<'a>(&self, assembler: &'a mut Command) -> &'a mut Command {
        assembler.args(TARGET).arg(&self.source).arg("-o").arg(&self.binary)
    }
}

fn print_head(columns: &[&str]) {
    println!("\n| {} |", columns.join(" | "));
    println!("|{}", "---|".repeat(columns.len()));
}

fn print_module(name: &str, text: &str, files: &Files) {
    files.write(text);
    let assembling = time_command(files.assemble(&mut judge("spirv-as")));
    let validating = time_command(judge("spirv-val").args(TARGET).arg(&files.binary));
    let reference = assembling + validating;
    let over = if validating >= PATIENCE { "over " } else { "" };
    let check = time_command(spvasm().arg("check").args(TARGET).arg(&files.source));
    let ratio = reference / check;
    print!("| {name} | {over}{reference:.0} | {check:.0} ({over}{ratio:.1}x) ");

    let mut editor = Editor::open(text);
    let open = editor.opening;
    let edit = editor.mistakes(10);
    let screen = editor.screen();
    let peak = editor.megabytes("VmHWM");
    println!("| {open:.0} | {edit:.1} | {screen:.1} | {peak} |");
}

fn print_extremes(files: &Files) {
    print_head(&["Extreme", "Command", "1,000", "10,000", "Growth"]);
    let gave_a_verdict = |status: &ExitStatus| matches!(status.code(), Some(0 | 1));
    for extreme in Extreme::ALL {
        let command: &[&str] =
            if extreme.is_for_fixes() { &["check", "--fix"] } else { &["check"] };
        let [small, large] = [1_000, 10_000].map(|count| {
            files.write(&extreme.module(count));
            time_once(spvasm().args(command).args(TARGET).arg(&files.source), gave_a_verdict)
        });
        let command = command.join(" ");
        let growth = large / small;
        println!("| {extreme:?} | `{command}` | {small:.0} | {large:.0} | {growth:.1}x |");
    }
}

fn print_tools(files: &Files) {
    print_head(&["Lines", "`spirv-as`", "`spvasm as`", "`spirv-dis`", "`spvasm dis`"]);
    let compared =
        |theirs: f64, ours: f64| format!("{theirs:.1} | {ours:.1} ({:.1}x)", theirs / ours);
    for text in [Shape::Exits.module(0), Shape::Functions.module(100_000)] {
        files.write(&text);
        let their_as = time_command(files.assemble(&mut judge("spirv-as")));
        let our_as = time_command(files.assemble(spvasm().arg("as")));
        let their_dis = time_command(judge("spirv-dis").arg(&files.binary));
        let our_dis = time_command(spvasm().arg("dis").arg(&files.binary));
        let lines = text.lines().count();
        println!("| {lines} | {} | {} |", compared(their_as, our_as), compared(their_dis, our_dis));
    }
}

fn print_memory() {
    let text = Shape::Functions.module(100_000);
    let mut editor = Editor::open(&text);
    println!("\nAt 100,000 lines the server holds:");
    editor.mistakes(500);
    println!("- {} MB after 1,000 edits", editor.megabytes("VmRSS"));
    editor.mistakes(5_000);
    println!("- {} MB after 10,000 more", editor.megabytes("VmRSS"));
    for _ in 0..20 {
        editor.reopen(&text);
    }
    println!("- {} MB after 20 reopenings", editor.megabytes("VmRSS"));
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let files = Files {
        source: folder.path().join("module.spvasm"),
        binary: folder.path().join("module.spv"),
    };
    let mut sizes: Vec<usize> = Vec::new();
    let mut paths = Vec::new();
    // Cargo passes flags of its own.
    for argument in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        match argument.parse() {
            Ok(lines) => sizes.push(lines),
            Err(_) => paths.push(argument),
        }
    }
    if sizes.is_empty() && paths.is_empty() {
        sizes = vec![10_000, 100_000];
    }

    print_head(&["Module", "Reference", "`check`", "Open", "Edit", "Screen", "Peak MB"]);
    for shape in Shape::ALL {
        for &lines in &sizes {
            print_module(&format!("{shape:?}, {lines}"), &shape.module(lines), &files);
        }
    }
    for path in paths {
        let text = std::fs::read_to_string(spvasm_tests::root().join(&path)).unwrap();
        print_module(&format!("{path}, {}", text.lines().count()), &text, &files);
    }
    print_extremes(&files);
    print_tools(&files);
    print_memory();
}
