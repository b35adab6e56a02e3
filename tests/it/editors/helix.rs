//! Helix's own debug client, in a terminal that tmux provides.

use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use spvasm_tests::root;
use tempfile::TempDir;

use super::{configure_helix, editor, printed};

const PATIENCE: Duration = Duration::from_secs(60);

const DEBUG_MENU: &str = "Toggle breakpoint";

struct Terminal {
    home: TempDir,
}

impl Terminal {
    /// Opens a copy of an example in Helix.
    fn open(example: &str) -> Terminal {
        let terminal = Terminal { home: tempfile::tempdir().unwrap() };
        let home = terminal.home.path();
        configure_helix(home);
        fs::copy(root().join("examples").join(example), home.join(example)).unwrap();
        let size = ["-x", "140", "-y", "40"];
        printed(terminal.tmux().args(["new-session", "-d"]).args(size).args(["hx", example]));
        terminal
    }

    fn tmux(&self) -> Command {
        let home = self.home.path();
        let mut tmux = editor("tmux", home);
        tmux.current_dir(home).args(["-f", "/dev/null", "-S"]).arg(home.join("socket"));
        tmux
    }

    fn press(&self, keys: &[&str]) {
        printed(self.tmux().arg("send-keys").args(keys));
    }

    fn shows(&self, text: &str) {
        self.wait_for(text, |screen| screen.contains(text));
    }

    /// A key that comes right after Escape would be read as one with Alt.
    fn leave_debug_menu(&self) {
        self.shows(DEBUG_MENU);
        self.press(&["Escape"]);
        self.wait_for("the menu to close", |screen| !screen.contains(DEBUG_MENU));
    }

    fn wait_for(&self, what: &str, is_ready: impl Fn(&str) -> bool) {
        let start = Instant::now();
        loop {
            let screen = printed(self.tmux().args(["capture-pane", "-p"]));
            if is_ready(&screen) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "timed out waiting for {what}:\n{screen}");
            sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.tmux().arg("kill-server").output();
    }
}

#[test]
fn helix_stops_at_a_breakpoint_steps_and_shows_values() {
    let helix = Terminal::open("saxpy.spvasm");
    helix.shows("OpCapability Shader");
    helix.press(&["/OpFAdd", "Enter", "Space", "G", "b"]);
    helix.leave_debug_menu();
    helix.press(&[":debug-start module saxpy.spvasm 21", "Enter"]);
    // The status line has the cursor's line and column.
    helix.shows("69:9");
    helix.press(&["Space", "G", "n"]);
    helix.shows("70:16");
    helix.press(&["v"]);
    helix.shows("%sum: f32 = 43.0");
}
