//! `--allow`, `--warn` and `--deny`.

use clap::{Arg, ArgAction, ArgMatches};
use spvasm_ide::config::{LEVEL_SETTINGS, LevelSetting, parse_code};
use spvasm_semantics::{Level, Levels};

/// The codes that were given, with their levels. Clap cannot derive this from a table.
#[derive(Default)]
pub struct LevelArgs {
    given: Vec<(String, Level)>,
}

impl LevelArgs {
    /// Sets the levels that were given.
    pub fn apply(&self, levels: &mut Levels) {
        for (code, level) in &self.given {
            levels.set(code, *level);
        }
    }
}

fn argument(setting: &'static LevelSetting) -> Arg {
    Arg::new(setting.name)
        .long(setting.name)
        .help(setting.help)
        .value_name("CODES")
        .value_delimiter(',')
        .value_parser(parse_code)
        .action(ArgAction::Append)
}

impl clap::Args for LevelArgs {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(LEVEL_SETTINGS.iter().map(argument))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for LevelArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = LevelArgs::default();
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in LEVEL_SETTINGS {
            for code in matches.get_many::<String>(setting.name).unwrap_or_default() {
                self.given.push((code.clone(), setting.level));
            }
        }
        Ok(())
    }
}
