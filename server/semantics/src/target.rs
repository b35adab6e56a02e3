//! What a module is checked against, and how that is decided.

use spvasm_grammar::{Api, Environment, Grammar, Version};
use spvasm_tree::{TextRange, comments};

use crate::levels::Levels;

/// The universal limits that flags can change.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the flag `--max-` and its name")]
pub struct Limits {
    pub struct_members: u32,
    pub struct_depth: u32,
    pub local_variables: u32,
    pub global_variables: u32,
    pub switch_branches: u32,
    pub function_args: u32,
    pub control_flow_nesting_depth: u32,
    pub access_chain_indexes: u32,
    pub id_bound: u32,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1_023,
            access_chain_indexes: 255,
            id_bound: 4_194_303,
        }
    }
}

/// The size and alignment of a descriptor in a heap, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DescriptorLayout {
    /// The size.
    pub size: u32,
    /// The alignment.
    pub align: u32,
}

/// The validator's switches.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the flag of the same name")]
pub struct Options {
    pub limits: Limits,
    pub relax_logical_pointer: bool,
    pub relax_block_layout: bool,
    pub uniform_buffer_standard_layout: bool,
    pub scalar_block_layout: bool,
    pub workgroup_scalar_block_layout: bool,
    pub skip_block_layout: bool,
    pub relax_struct_store: bool,
    pub allow_localsizeid: bool,
    pub allow_offset_texture_operand: bool,
    pub allow_vulkan_32_bit_bitwise: bool,
    pub before_hlsl_legalization: bool,
    pub buffer_descriptor_layout: Option<DescriptorLayout>,
    pub image_descriptor_layout: Option<DescriptorLayout>,
    pub sampler_descriptor_layout: Option<DescriptorLayout>,
    pub tensor_descriptor_layout: Option<DescriptorLayout>,
    pub allow_unknown: bool,
    /// From `--allow`, `--warn` and `--deny`.
    pub levels: Levels,
}

/// What a document is read with: all that does not come from its own text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// The grammar, with any files of the user's.
    pub grammar: &'static Grammar,
    /// `--target-env`, which outranks the file.
    pub forced: Option<Environment>,
    /// The environment for a file that names none, and where it comes from, such as `spvasm.toml`.
    pub configured: Option<(Environment, String)>,
    /// Whose oldest fitting environment is the last resort.
    pub fallback: Api,
    /// Whether a `; Version:` comment says nothing, because another program chooses the version.
    pub ignores_version_comment: bool,
    /// The validator's switches.
    pub options: Options,
}

impl Default for Settings {
    fn default() -> Settings {
        let grammar = Grammar::standard();
        let options = Options::default();
        Settings {
            grammar,
            forced: None,
            configured: None,
            fallback: Api::Universal,
            ignores_version_comment: false,
            options,
        }
    }
}

/// What a module is checked against.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    /// The environment.
    pub env: Environment,
    /// Where that comes from: a phrase that follows "from".
    pub origin: String,
    /// The module's version of SPIR-V.
    pub version: Version,
    /// Whether a `; Version:` comment states that version. Otherwise it follows from the
    /// environment.
    pub version_is_stated: bool,
    /// The validator's switches.
    pub options: Options,
}

impl Default for Target {
    fn default() -> Target {
        Target::decide(&Settings::default(), Stated::default())
    }
}

/// A comment that is meant to state a module's version, but that `spirv-as` ignores, and so do we.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IgnoredVersion {
    /// The comment.
    pub range: TextRange,
    /// The version that it names.
    pub version: Version,
    /// Whether it is spelt otherwise than `; Version: 1.x`.
    pub is_misspelt: bool,
    /// Whether it stands after the start of the module's first instruction.
    pub is_late: bool,
}

/// What some comments say of the target. The first of each kind counts.
#[derive(Clone, Default)]
pub(crate) struct Stated {
    /// From `;! target`.
    directive: Option<Environment>,
    /// From `RUN:`.
    run_line: Option<Environment>,
    /// From `; Version:`.
    version: Option<Version>,
    /// From every `;! warn` and `;! deny`.
    levels: Levels,
}

impl Stated {
    /// Takes in one more comment. `is_in_header` is whether it precedes its module's instructions.
    pub(crate) fn read(&mut self, comment: &str, is_in_header: bool) {
        self.directive = self.directive.or_else(|| comments::stated_target(comment));
        self.run_line = self.run_line.or_else(|| comments::run_line_target(comment));
        self.levels.read(comment);
        if is_in_header {
            self.version = self.version.or_else(|| comments::stated_version(comment));
        }
    }

    /// Adds the environments that `other` names, where this names none.
    pub(crate) fn fall_back_on(&mut self, other: &Stated) {
        self.directive = self.directive.or(other.directive);
        self.run_line = self.run_line.or(other.run_line);
    }
}

impl Target {
    pub(crate) fn decide(settings: &Settings, stated: Stated) -> Target {
        let mut version = if settings.ignores_version_comment { None } else { stated.version };
        let (env, origin) = if let Some(env) = settings.forced {
            (env, "`--target-env`")
        } else if let Some(env) = stated.directive {
            (env, "the `;! target` comment")
        } else if let Some(env) = stated.run_line {
            // That command assembles the module, and its flag outranks the comment.
            version = None;
            (env, "the `RUN:` line")
        } else if let Some((env, origin)) = &settings.configured {
            (*env, origin.as_str())
        } else if let Some(version) = version {
            (Environment::oldest(settings.fallback, version), "the `; Version:` comment")
        } else {
            (Environment::oldest(settings.fallback, Version::LATEST), "the default")
        };
        let mut options = settings.options.clone();
        options.relax_logical_pointer |= options.before_hlsl_legalization;
        options.levels.extend(stated.levels);
        Target {
            env,
            origin: origin.to_owned(),
            version: version.unwrap_or(env.spirv),
            version_is_stated: version.is_some(),
            options,
        }
    }

    /// Whether Vulkan's rules apply.
    #[inline]
    pub fn is_vulkan(&self) -> bool {
        self.env.api == Api::Vulkan
    }

    /// Whether OpenCL's rules apply, of either profile.
    pub fn is_opencl(&self) -> bool {
        matches!(self.env.api, Api::OpenCl | Api::OpenClEmbedded)
    }

    /// Whether OpenGL's rules apply.
    pub fn is_opengl(&self) -> bool {
        self.env.api == Api::OpenGl
    }
}
