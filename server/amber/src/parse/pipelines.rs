//! `PIPELINE`, `DERIVE_PIPELINE`, and the commands within them.

use spvasm_job::Slot;
use spvasm_script::data::Number;

use super::words::{Result, Word};
use super::{GRAPHICS, Parser, require_new};
use crate::script::{Binding, Constant, Pipeline, Stage, Stop};
use crate::types::scalar_named;

const COMMANDS: &[&str] = &["ATTACH", "BIND", "SUBGROUP", "SHADER_OPTIMIZATION", "END"];

/// The ways to bind a buffer that a run cannot supply, and what each needs.
const UNSUPPORTED_KINDS: &[(&str, &str)] = &[
    ("storage_image", "an image"),
    ("sampled_image", "an image"),
    ("combined_image_sampler", "an image"),
    ("uniform_texel_buffer", "a texel buffer"),
    ("storage_texel_buffer", "a texel buffer"),
    ("color", GRAPHICS),
    ("depth_stencil", GRAPHICS),
    ("resolve", GRAPHICS),
];

const KINDS: &[&str] =
    &["storage", "uniform", "storage_dynamic", "uniform_dynamic", "push_constant"];

impl Parser<'_> {
    fn constant(&mut self) -> Result<Constant> {
        let id = self.words.take("a `SpecId`")?.count()?;
        self.words.one_of(&["AS"])?;
        let name = self.words.take("a type")?;
        let Some(scalar) = scalar_named(name.text).filter(|scalar| scalar.size() == 4) else {
            return Err(name.unexpected(&["uint32", "int32", "float"]));
        };
        Ok(Constant { id, bits: self.words.take("a value")?.bits(scalar)? })
    }

    fn attach(&mut self) -> Result<Stage> {
        let mut stage =
            Stage { shader: self.shader_named()?, entry: "main".to_owned(), constants: Vec::new() };
        while self.words.peek().is_some() {
            match self.words.one_of(&["TYPE", "ENTRY_POINT", "SPECIALIZE"])? {
                "TYPE" => _ = self.words.one_of(&["compute"])?,
                "ENTRY_POINT" => stage.entry = self.words.take("a name")?.text.to_owned(),
                _ => stage.constants.push(self.constant()?),
            }
        }
        Ok(stage)
    }

    /// The numbers after a keyword such as `OFFSET`, one for each buffer. `-1` is none.
    fn numbers_for(&mut self, count: usize) -> Result<Vec<Option<usize>>> {
        let mut numbers = Vec::new();
        for _ in 0..count {
            let word = self.words.take("a number for each buffer")?;
            let is_none = word.number()? == Number::Int(-1);
            numbers.push(if is_none { None } else { Some(word.count()? as usize) });
        }
        Ok(numbers)
    }

    fn descriptors(&mut self, buffers: Vec<usize>, is_uniform: bool) -> Result<Vec<Binding>> {
        let span = self.words.command_span();
        let set = self.words.count_after("DESCRIPTOR_SET")?;
        let binding = self.words.count_after("BINDING")?;
        let mut bindings = Vec::new();
        for (element, buffer) in (0..).zip(buffers) {
            let slot = Slot { set, binding, element };
            bindings.push(Binding {
                span: span.clone(),
                buffer,
                slot,
                is_uniform,
                offset: 0,
                length: None,
            });
        }
        while self.words.peek().is_some() {
            let keyword =
                self.words.one_of(&["OFFSET", "DESCRIPTOR_OFFSET", "DESCRIPTOR_RANGE"])?;
            let numbers = self.numbers_for(bindings.len())?;
            for (binding, number) in bindings.iter_mut().zip(numbers) {
                match keyword {
                    "DESCRIPTOR_RANGE" => binding.length = number,
                    _ => binding.offset += number.unwrap_or(0),
                }
            }
        }
        Ok(bindings)
    }

    fn bind(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let mut buffers = Vec::new();
        let is_array = self.words.one_of(&["BUFFER", "BUFFER_ARRAY"])? == "BUFFER_ARRAY";
        buffers.push(self.buffer_named()?);
        if is_array {
            for name in self.words.take_while(|word| word != "AS") {
                buffers.push(self.buffer_index(&name)?);
            }
        }
        self.words.one_of(&["AS"])?;
        let named = self.words.peek().map(|word| word.text);
        if let Some((_, need)) = UNSUPPORTED_KINDS.iter().find(|(kind, _)| Some(*kind) == named) {
            return Err(self.words.needs(need));
        }
        let kind = self.words.one_of(KINDS)?;
        if kind == "push_constant" {
            pipeline.push = Some(buffers[0]);
            return Ok(());
        }
        let bindings = self.descriptors(buffers, kind.starts_with("uniform"))?;
        let Slot { set, binding, .. } = bindings[0].slot;
        pipeline
            .bindings
            .retain(|earlier| (earlier.slot.set, earlier.slot.binding) != (set, binding));
        pipeline.bindings.extend(bindings);
        Ok(())
    }

    fn subgroup(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let opener = self.words.command_span();
        self.shader_named()?;
        while let Some(setting) = self.words.inner_command(&opener)? {
            let value = self.words.take("a value")?;
            match (setting.text, value.text) {
                ("REQUIRED_SIZE", "MIN" | "MAX") => {
                    return Err(self.words.needs("the size as a number"));
                }
                ("REQUIRED_SIZE", _) => pipeline.subgroup_size = Some(value.count()?),
                ("FULLY_POPULATED" | "VARYING_SIZE", _) => {}
                _ => {
                    return Err(setting.unexpected(&[
                        "REQUIRED_SIZE",
                        "FULLY_POPULATED",
                        "VARYING_SIZE",
                    ]));
                }
            }
        }
        Ok(())
    }

    fn optimization(&mut self) -> Result<()> {
        let shader = self.shader_named()?;
        self.words.until_end()?;
        let name = &self.script.shaders[shader].name;
        self.script
            .notes
            .push(format!("`{name}` runs as it is written, without `SHADER_OPTIMIZATION`"));
        Ok(())
    }

    /// Reads the commands up to `END` into a pipeline, and declares it.
    fn pipeline_body(&mut self, name: &Word<'_>, mut pipeline: Pipeline) -> Result<()> {
        require_new(name, "pipeline", self.script.pipelines.iter().map(|it| &*it.name))?;
        pipeline.name = name.text.to_owned();
        let opener = self.words.command_span();
        while let Some(command) = self.words.inner_command(&opener)? {
            match command.text {
                "ATTACH" => pipeline.stage = Some(self.attach()?),
                "BIND" => self.bind(&mut pipeline)?,
                "SUBGROUP" => self.subgroup(&mut pipeline)?,
                "SHADER_OPTIMIZATION" => self.optimization()?,
                "FRAMEBUFFER_SIZE" => _ = self.words.take_while(|_| true),
                _ => return Err(self.unknown(&command, COMMANDS)),
            }
        }
        if pipeline.stage.is_none() {
            return Err(Stop::failed(&opener, "this pipeline has no shader; `ATTACH` one"));
        }
        self.script.pipelines.push(pipeline);
        Ok(())
    }

    pub(super) fn pipeline(&mut self) -> Result<()> {
        match self.words.one_of(&["compute", "graphics", "ray_tracing"])? {
            "graphics" => Err(self.words.needs(GRAPHICS)),
            "ray_tracing" => Err(self.words.needs("ray tracing")),
            _ => {
                let name = self.words.take("a name")?;
                self.pipeline_body(&name, Pipeline::default())
            }
        }
    }

    pub(super) fn derived_pipeline(&mut self) -> Result<()> {
        let name = self.words.take("a name")?;
        self.words.one_of(&["FROM"])?;
        let parent = self.pipeline_named()?;
        self.pipeline_body(&name, self.script.pipelines[parent].clone())
    }
}
