//! The ready configuration for Neovim and Helix, in the real editors.

#[cfg(unix)]
mod helix;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use spvasm_tests::{binary, judge, root};

/// An editor that finds the binary under test on its PATH, and keeps its own files under `home`.
fn editor(name: &str, home: &Path) -> Command {
    let mut folders = vec![binary().parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut command = judge(name);
    command.env("PATH", env::join_paths(folders).unwrap());
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        command.env(variable, home);
    }
    command
}

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// Neovim with the plugin, running one of the scripts beside this file.
fn neovim(home: &Path, script: &str) -> Command {
    let init = home.join("init.lua");
    fs::write(&init, "vim.opt.runtimepath:append(vim.env.PLUGIN)").unwrap();
    let mut nvim = editor("nvim", home);
    nvim.env("PLUGIN", root().join("editors/neovim"));
    nvim.args(["--headless", "-n", "-u"]).arg(init);
    nvim.arg("-l").arg(root().join("tests/it/editors").join(script));
    nvim
}

fn configure_helix(home: &Path) {
    fs::create_dir(home.join("helix")).unwrap();
    fs::copy(root().join("editors/helix/languages.toml"), home.join("helix/languages.toml"))
        .unwrap();
}

#[test]
fn neovim_serves_a_cpp_file_only_if_it_holds_assembly() {
    let home = tempfile::tempdir().unwrap();
    let seen = printed(&mut neovim(home.path(), "neovim_hosts.lua"));
    assert_eq!(seen, "diagnostic: OpStroe\nservers of the plain file: 0\n");
}

#[test]
fn neovim_shares_a_cpp_file_with_clangd() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("beside.cpp");
    fs::copy(root().join("editors/vscode/test/fixtures/beside.cpp"), &file).unwrap();
    let seen = printed(neovim(home.path(), "neovim_clangd.lua").arg(file));
    for fact in [
        "error: spvasm on line 5\n",
        "error: clang on line 12\n",
        "hover in assembly: spvasm\n",
        "completion in assembly: spvasm\n",
        "colour in assembly: 1 from spvasm\n",
        "hover in code: clangd\n",
        "completion in code: clangd\n",
        "colour in code: 1 from clangd\n",
        "renamed: %twice = OpIAdd %uint %lucky %lucky\n",
        "renamed: int next() { return total + 1; }\n",
    ] {
        assert!(seen.contains(fact), "no {fact:?} in:\n{seen}");
    }
}

#[test]
fn neovim_reaches_a_definition_a_run_and_a_diagnostic() {
    let home = tempfile::tempdir().unwrap();
    let mut nvim = neovim(home.path(), "neovim.lua");
    nvim.arg(root().join("examples/saxpy.spvasm"));
    let seen = printed(&mut nvim);
    for fact in [
        "a.spvasm32: spirv\n",
        "a.spvasm64: spirv\n",
        "a.spv.asm: spirv\n",
        "first line: spirv\n",
        "highlight: spirvId\n",
        "definition: %scale = OpLoad %float %scale_ptr\n",
        "1.0, 3.0, 5.0",
        "diagnostic: %scael\n",
        "`spvasm.toml`",
    ] {
        assert!(seen.contains(fact), "no {fact:?} in:\n{seen}");
    }
}

#[test]
fn helix_reads_the_configuration_and_finds_the_server() {
    let home = tempfile::tempdir().unwrap();
    configure_helix(home.path());
    let health = printed(editor("hx", home.path()).args(["--health", "spirv"]));
    assert!(health.contains(binary().to_str().unwrap()), "{health}");
}
