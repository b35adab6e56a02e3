//! The flags that say what a file is read with. They outrank its `spvasm.toml`.

use std::path::Path;

use anyhow::{Error, Result};
use clap::{Arg, ArgAction, ArgMatches};
use spvasm_grammar::Environment;
use spvasm_ide::config::{Configs, FLAGS, Flag, Slot, add_grammar};
use spvasm_semantics::{Options, Settings};

use super::levels::LevelArgs;

// `--grammar`, which every command that reads a module takes.
#[derive(clap::Args)]
pub struct GrammarArgs {
    /// Add a grammar file in Khronos's JSON format; SET=FILE adds an extended instruction set
    #[arg(long = "grammar", value_name = "FILE")]
    grammars: Vec<String>,
}

impl GrammarArgs {
    /// The settings of a file's `spvasm.toml`, with these grammar files added.
    pub fn settings(&self, configs: &Configs, file: &Path) -> Result<Settings> {
        let mut settings = configs.settings(file, Settings::default())?;
        for name in &self.grammars {
            settings.grammar =
                add_grammar(settings.grammar, Path::new(""), name).map_err(Error::msg)?;
        }
        Ok(settings)
    }
}

// The flags of every command that validates. Clap would show a doc comment here as the help of the
// command.
#[derive(clap::Args)]
pub struct SettingsArgs {
    /// The environment to check against, such as vulkan1.2, opencl2.0 or spv1.4; it outranks the
    /// file's own
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
    #[command(flatten)]
    grammar: GrammarArgs,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    validator: ValidatorArgs,
}

impl SettingsArgs {
    /// What a file is read with.
    pub fn settings(&self, configs: &Configs, file: &Path) -> Result<Settings> {
        let mut settings = self.grammar.settings(configs, file)?;
        settings.forced = self.target_env;
        self.levels.apply(&mut settings.options.levels);
        self.validator.apply(&mut settings.options)?;
        Ok(settings)
    }
}

/// The validator's flags that were given. They come from a table, so clap cannot derive this.
pub struct ValidatorArgs {
    given: Vec<GivenFlag>,
}

struct GivenFlag {
    flag: &'static Flag,
    value: String,
}

impl ValidatorArgs {
    /// Sets the options that were given.
    pub fn apply(&self, options: &mut Options) -> Result<()> {
        for GivenFlag { flag, value } in &self.given {
            flag.set(options, value).map_err(Error::msg)?;
        }
        Ok(())
    }
}

fn argument(flag: &'static Flag) -> Arg {
    let check_value = |value: &str| match flag.set(&mut Options::default(), value) {
        Ok(()) => Ok(value.to_owned()),
        Err(takes) => Err(format!("it takes {takes}")),
    };
    let mut arg =
        Arg::new(flag.name).long(flag.name).help(flag.help).help_heading("Validator flags");
    // `spirv-val` lists this flag with a hyphen, but takes it only with an underscore.
    if flag.name == "max-struct-depth" {
        arg = arg.alias("max-struct_depth");
    }
    match flag.slot {
        Slot::Switch(_) => arg.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        Slot::Limit(_) => arg.value_name("N").value_parser(check_value),
        Slot::Layout(_) => arg.value_name("SIZE:ALIGN").value_parser(check_value),
    }
}

impl clap::Args for ValidatorArgs {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(FLAGS.iter().map(argument))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for ValidatorArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut args = ValidatorArgs { given: Vec::new() };
        args.update_from_arg_matches(matches)?;
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for flag in FLAGS {
            if let Some(value) = matches.get_one::<String>(flag.name) {
                self.given.push(GivenFlag { flag, value: value.clone() });
            }
        }
        Ok(())
    }
}
