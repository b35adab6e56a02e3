//! Reads AmberScript, up to the first command that is wrong or that needs more than compute
//! pipelines.

mod buffers;
mod commands;
mod pipelines;
#[cfg(test)]
mod tests;
mod vkscript;
mod words;

use spvasm_grammar::closest;
use spvasm_script::Span;

use self::words::{Result, Word, Words};
use crate::script::{Script, Shader, Source, Stop};

/// The commands that spvasm cannot run, and what each needs.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("IMAGE", "an image"),
    ("SAMPLER", "a sampler"),
    ("ACCELERATION_STRUCTURE", "ray tracing"),
    ("STRUCT", "a buffer of structs"),
    ("CLEAR", GRAPHICS),
    ("CLEAR_COLOR", GRAPHICS),
    ("CLEAR_DEPTH", GRAPHICS),
    ("CLEAR_STENCIL", GRAPHICS),
];

const GRAPHICS: &str = "a graphics pipeline";

/// The commands that set up the device. A run turns on what its module's capabilities need instead.
const IGNORED: &[&str] =
    &["DEVICE_FEATURE", "DEVICE_EXTENSION", "DEVICE_PROPERTY", "INSTANCE_EXTENSION", "SET"];

const COMMANDS: &[&str] = &[
    "SHADER",
    "VIRTUAL_FILE",
    "BUFFER",
    "PIPELINE",
    "DERIVE_PIPELINE",
    "RUN",
    "REPEAT",
    "COPY",
    "EXPECT",
];

struct VirtualFile<'a> {
    path: &'a str,
    body: Span,
}

struct Parser<'a> {
    words: Words<'a>,
    script: Script,
    files: Vec<VirtualFile<'a>>,
}

/// The index of a name among those that are declared. `kind` says what they are.
fn find<'n>(
    name: &Word<'_>,
    kind: &str,
    declared: impl Iterator<Item = &'n str> + Clone,
) -> Result<usize> {
    declared.clone().position(|known| known == name.text).ok_or_else(|| {
        let near = closest(name.text, declared);
        let advice = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        name.error(format!("no {kind} above is called `{}`{advice}", name.text))
    })
}

fn require_new<'n>(
    name: &Word<'_>,
    kind: &str,
    mut declared: impl Iterator<Item = &'n str>,
) -> Result<()> {
    if declared.any(|known| known == name.text) {
        return Err(name.error(format!("a {kind} above is called `{}` too", name.text)));
    }
    Ok(())
}

impl Parser<'_> {
    fn shader_named(&mut self) -> Result<usize> {
        let name = self.words.take("a shader's name")?;
        find(&name, "shader", self.script.shaders.iter().map(|it| &*it.name))
    }

    fn buffer_index(&self, name: &Word<'_>) -> Result<usize> {
        find(name, "buffer", self.script.buffers.iter().map(|it| &*it.name))
    }

    fn buffer_named(&mut self) -> Result<usize> {
        let name = self.words.take("a buffer's name")?;
        self.buffer_index(&name)
    }

    fn pipeline_named(&mut self) -> Result<usize> {
        let name = self.words.take("a pipeline's name")?;
        find(&name, "pipeline", self.script.pipelines.iter().map(|it| &*it.name))
    }

    fn shader(&mut self) -> Result<()> {
        let span = self.words.command_span();
        let stage = self.words.take("a stage")?;
        let name = self.words.take("a name")?;
        require_new(&name, "shader", self.script.shaders.iter().map(|it| &*it.name))?;
        let formats =
            ["SPIRV-ASM", "GLSL", "HLSL", "OPENCL-C", "SPIRV-HEX", "SPIRV-BIN", "PASSTHROUGH"];
        match (stage.text, self.words.one_of(&formats)?) {
            ("compute" | "multi", "SPIRV-ASM") => {}
            ("compute" | "multi", "SPIRV-HEX" | "SPIRV-BIN") => {
                return Err(self.words.needs("its module as assembly"));
            }
            (_, language @ ("GLSL" | "HLSL" | "OPENCL-C")) => {
                return Err(self.words.needs(&format!("a compiler for {language}")));
            }
            _ => return Err(self.words.needs("a pipeline other than compute")),
        }
        let mut target = None;
        if self.words.accept("TARGET_ENV") {
            let env = self.words.take("a target")?;
            target = Some(env.text.parse().map_err(|why: String| env.error(why))?);
        }
        let source = if self.words.accept("FILE") {
            Source::File(self.words.take("a path")?.text.into())
        } else if self.words.accept("VIRTUAL_FILE") {
            let path = self.words.take("a path")?;
            let file = find(&path, "virtual file", self.files.iter().map(|it| it.path))?;
            Source::Inline(self.files[file].body.clone())
        } else {
            Source::Inline(self.words.block()?)
        };
        self.script.shaders.push(Shader { name: name.text.to_owned(), span, target, source });
        Ok(())
    }

    fn virtual_file(&mut self) -> Result<()> {
        let path = self.words.take("a path")?.text;
        let body = self.words.block()?;
        self.files.push(VirtualFile { path, body });
        Ok(())
    }

    /// The stop at a command that is none of those `known` here.
    fn unknown(&self, command: &Word<'_>, known: &[&'static str]) -> Stop {
        match UNSUPPORTED.iter().find(|(name, _)| *name == command.text) {
            Some((_, need)) => self.words.needs(need),
            None => command.unexpected(known),
        }
    }

    fn script(&mut self) -> Result<()> {
        while let Some(command) = self.words.command()? {
            match command.text {
                "SHADER" => self.shader()?,
                "VIRTUAL_FILE" => self.virtual_file()?,
                "BUFFER" => self.buffer()?,
                "PIPELINE" => self.pipeline()?,
                "DERIVE_PIPELINE" => self.derived_pipeline()?,
                "RUN" | "REPEAT" | "COPY" | "EXPECT" => {
                    let command = self.command(&command)?;
                    self.script.commands.push(command);
                }
                name if IGNORED.contains(&name) => _ = self.words.take_while(|_| true),
                _ => return Err(self.unknown(&command, COMMANDS)),
            }
        }
        Ok(())
    }
}

impl Script {
    /// Reads an AmberScript or a VkScript of less than 4 GiB.
    pub fn parse(text: &str) -> Result<Script> {
        if spvasm_hosts::amber::is_vkscript(text) {
            return vkscript::parse(text);
        }
        let mut parser =
            Parser { words: Words::new(text), script: Script::default(), files: Vec::new() };
        parser.script()?;
        Ok(parser.script)
    }
}
