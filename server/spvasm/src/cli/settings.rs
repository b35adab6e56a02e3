//! The flags that say what a file is read with, laid over its `spvasm.toml`.

use std::path::Path;

use anyhow::{Error, Result};
use clap::{Arg, ArgAction, ArgMatches};
use spvasm_grammar::Environment;
use spvasm_ide::config::{Configs, FLAGS, Flag, Slot, add_grammar};
use spvasm_semantics::{Options, Settings};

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

// The flags of every command that validates. Clap would show a doc comment here as the help of the command.
#[derive(clap::Args)]
pub struct SettingsArgs {
    /// The environment to check against, such as vulkan1.2, opencl2.0 or spv1.4; it outranks the file's own
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
    #[command(flatten)]
    grammar: GrammarArgs,
    #[command(flatten)]
    switches: Switches,
}

impl SettingsArgs {
    /// What a file is read with.
    pub fn settings(&self, configs: &Configs, file: &Path) -> Result<Settings> {
        let mut settings =
            Settings { forced: self.target_env, ..self.grammar.settings(configs, file)? };
        for (flag, value) in &self.switches.0 {
            flag.set(&mut settings.options, value).map_err(Error::msg)?;
        }
        Ok(settings)
    }
}

/// The validator's switches that were given. They come from a table, so clap cannot derive this.
struct Switches(Vec<(&'static Flag, String)>);

impl clap::Args for Switches {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(FLAGS.iter().map(|flag| {
            let checked =
                |value: &str| flag.set(&mut Options::default(), value).map(|()| value.to_owned());
            let parser =
                move |value: &str| checked(value).map_err(|takes| format!("it takes {takes}"));
            let arg =
                Arg::new(flag.name).long(flag.name).help(flag.help).help_heading("Validator flags");
            // `spirv-val` lists this flag with a hyphen, but takes it only with an underscore.
            let arg = arg.aliases((flag.name == "max-struct-depth").then_some("max-struct_depth"));
            match flag.slot {
                Slot::Switch(_) => {
                    arg.action(ArgAction::Set).num_args(0).default_missing_value("true")
                }
                Slot::Limit(_) => arg.value_name("N").value_parser(parser),
                Slot::Layout(_) => arg.value_name("SIZE:ALIGN").value_parser(parser),
            }
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Switches {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given =
            |flag: &'static Flag| Some((flag, matches.get_one::<String>(flag.name)?.clone()));
        Ok(Switches(FLAGS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}
