//! What a module is checked against, and how that is decided.

use spvasm_grammar::{Api, Environment, Grammar, Version};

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
    /// The validator's switches.
    pub options: Options,
}

impl Default for Settings {
    fn default() -> Settings {
        let grammar = Grammar::standard();
        let options = Options::default();
        Settings { grammar, forced: None, configured: None, fallback: Api::Universal, options }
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
    /// Whether a `; Version:` comment states that version. Otherwise it follows from the environment.
    pub version_is_stated: bool,
    /// The validator's switches.
    pub options: Options,
}

impl Default for Target {
    fn default() -> Target {
        Target::decide(&Settings::default(), Stated::default(), Stated::default())
    }
}

/// Whether a comment says something to us.
pub(crate) fn is_remark(comment: &str) -> bool {
    comment.starts_with(";!") || stated_version(comment).is_some() || comment.contains("RUN:")
}

fn stated_version(comment: &str) -> Option<Version> {
    comment.strip_prefix(';')?.trim_start().strip_prefix("Version:")?.trim().parse().ok()
}

/// What some comments say of the target. The first of each kind counts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stated {
    directive: Option<Environment>,
    run_line: Option<Environment>,
    version: Option<Version>,
}

impl Stated {
    pub(crate) fn in_remarks<'a>(remarks: impl Iterator<Item = &'a str>) -> Stated {
        let mut stated = Stated::default();
        for remark in remarks {
            if let Some(directive) = remark.strip_prefix(";!") {
                let mut words = directive.split(';').next().unwrap_or_default().split_whitespace();
                let named = words.next().filter(|&word| word == "target").and(words.next());
                stated.directive =
                    stated.directive.or_else(|| named?.trim_matches('"').parse().ok());
            } else if let Some((_, command)) = remark.split_once("RUN:") {
                let mut words = command.split([' ', '\t', '=']).filter(|word| !word.is_empty());
                let named = words.find(|&word| word == "--target-env").and(words.next());
                stated.run_line = stated.run_line.or_else(|| named?.parse().ok());
            } else {
                stated.version = stated.version.or(stated_version(remark));
            }
        }
        stated
    }
}

impl Target {
    /// A module's own comments outrank those of the rest of its file, and only its own state its version.
    pub(crate) fn decide(settings: &Settings, own: Stated, file: Stated) -> Target {
        let directive = own.directive.or(file.directive);
        let run_line = own.run_line.or(file.run_line);
        let ranked = [
            (settings.forced, "`--target-env`"),
            (directive, "the `;! target` comment"),
            (run_line, "the `RUN:` line"),
        ];
        let named = ranked.into_iter().find_map(|(env, origin)| Some((env?, origin.to_owned())));
        let (env, origin) = named.or_else(|| settings.configured.clone()).unwrap_or_else(|| {
            let origin =
                if own.version.is_some() { "the `; Version:` comment" } else { "the default" };
            (
                Environment::oldest(settings.fallback, own.version.unwrap_or(Version::LATEST)),
                origin.to_owned(),
            )
        });
        let run_line_decides = settings.forced.or(directive).is_none() && run_line.is_some();
        let version = own.version.filter(|_| !run_line_decides);
        let mut options = settings.options.clone();
        options.relax_logical_pointer |= options.before_hlsl_legalization;
        Target {
            env,
            origin,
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
