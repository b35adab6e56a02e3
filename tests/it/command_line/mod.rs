//! `check`, `as`, `dis`, `fmt` and `explain`, as a person or a script uses them.

mod binaries;
mod files;
mod folders;
mod help;
mod reports;
mod settings;
mod stand_in;
mod support;
