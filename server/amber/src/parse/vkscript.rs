//! VkScript, Amber's older language: a compute shader, and the commands of `[test]`.
//!
//! It declares no buffers. Each binding that a command names is one of bytes, as long as all
//! commands need.

use spvasm_grammar::closest;
use spvasm_job::Slot;
use spvasm_script::Span;

use super::commands::tolerance;
use super::words::{Result, Word, Words};
use crate::script::{
    Action, Binding, Buffer, Check, Command, Comparator, Initializer, Pipeline, Script, Shader,
    Source, Stage, Stop, Tolerance,
};
use crate::types::DataType;

const COMMANDS: &[&str] = &["ssbo", "uniform", "compute", "probe", "tolerance"];

const FUZZY_EQUAL: &str = "~=";

const COMPARATORS: &[(&str, Comparator)] = &[
    ("==", Comparator::Equal),
    (FUZZY_EQUAL, Comparator::Equal),
    ("!=", Comparator::NotEqual),
    ("<", Comparator::Less),
    ("<=", Comparator::AtMost),
    (">", Comparator::Greater),
    (">=", Comparator::AtLeast),
];

/// What `~=` allows until a `tolerance` command says otherwise.
const FIRST_TOLERANCE: Tolerance = Tolerance::Absolute(1e-6);

/// The kinds of section.
#[derive(Clone, Copy)]
enum Section {
    Shader,
    Test,
    /// A run turns on what its module's capabilities need, so `[require]` is not read.
    Ignored,
}

/// What `ssbo BINDING SIZE` asks for. It counts elements of the type that the buffer is first used
/// with.
#[derive(Default)]
struct Extent {
    elements: usize,
    ty: Option<DataType>,
}

struct Parser<'a> {
    text: &'a str,
    words: Words<'a>,
    script: Script,
    /// What every dispatch binds.
    pipeline: Pipeline,
    /// One for each buffer.
    extents: Vec<Extent>,
    entry: &'a str,
    tolerances: Vec<Tolerance>,
}

impl Parser<'_> {
    /// Reads the line that begins a section. A shader reaches to the end, until another section
    /// ends it.
    fn header(&mut self) -> Result<Section> {
        let span = self.words.command_span();
        self.words.take_while(|_| true);
        let title = self.text[span.clone()].trim_matches(['[', ']']);
        match title.split_whitespace().collect::<Vec<_>>()[..] {
            ["test"] => Ok(Section::Test),
            ["require" | "comment"] => Ok(Section::Ignored),
            ["compute", "shader", "spirv"] => {
                let source = Source::Section(span.end..self.text.len());
                let shader = Shader { name: "compute".into(), span, target: None, source };
                self.script.shaders = vec![shader];
                Ok(Section::Shader)
            }
            ["compute", "shader"] => Err(self.words.needs("a compiler for GLSL")),
            ["compute", "shader", ..] => Err(self.words.needs("its module as assembly")),
            _ => Err(self.words.needs("a pipeline other than compute")),
        }
    }

    fn end_shader(&mut self, end: usize) {
        if let [Shader { source: Source::Section(body), .. }] = &mut self.script.shaders[..] {
            body.end = end;
        }
    }

    fn new_buffer(&mut self, name: &str) -> usize {
        self.script.buffers.push(Buffer {
            name: name.to_owned(),
            span: self.words.command_span(),
            ty: DataType::BYTE,
            size: None,
            initializer: Initializer::Fill(0),
        });
        self.extents.push(Extent::default());
        self.script.buffers.len() - 1
    }

    fn grow(&mut self, buffer: usize, bytes: usize) {
        let size = &mut self.script.buffers[buffer].size;
        *size = (*size).max(Some(bytes));
    }

    /// Reads `[SET:]BINDING`, and gives the buffer there.
    fn bound_buffer(&mut self, is_uniform: bool) -> Result<usize> {
        let word = self.words.take("a binding")?;
        let (set, binding) = word.text.split_once(':').unwrap_or(("0", word.text));
        let (Ok(set), Ok(binding)) = (set.parse(), binding.parse()) else {
            return Err(word.error(format!("`{}` is not a binding such as `0:1`", word.text)));
        };
        let slot = Slot { set, binding, element: 0 };
        if let Some(known) = self.pipeline.bindings.iter().find(|known| known.slot == slot) {
            return Ok(known.buffer);
        }
        let buffer = self.new_buffer(&format!("{set}:{binding}"));
        let span = self.words.command_span();
        let binding = Binding { span, buffer, slot, is_uniform, offset: 0, length: None };
        self.pipeline.bindings.push(binding);
        Ok(buffer)
    }

    fn data_type(&mut self) -> Result<DataType> {
        let word = self.words.take("a type")?;
        DataType::in_vkscript(word.text).ok_or_else(|| {
            word.error(format!("`{}` is not a type such as `uint`, `vec4` or `mat2`", word.text))
        })
    }

    fn offset(&mut self) -> Result<usize> {
        Ok(self.words.take("an offset in bytes")?.count()? as usize)
    }

    /// Reads the offset and the values that are written to a buffer.
    fn write(&mut self, buffer: usize, ty: DataType) -> Result<Action> {
        self.extents[buffer].ty.get_or_insert(ty);
        let offset = self.offset()?;
        let values = self.words.values(ty.scalar)?;
        let last = ty.offsets_from(offset).take(values.len()).last().unwrap_or(offset);
        self.grow(buffer, last + ty.scalar.size());
        Ok(Action::Write { buffer, ty, offset, values })
    }

    fn storage_buffer(&mut self) -> Result<Option<Action>> {
        let buffer = self.bound_buffer(false)?;
        if self.words.accept("subdata") {
            let ty = self.data_type()?;
            return self.write(buffer, ty).map(Some);
        }
        self.extents[buffer].elements = self.words.take("a size, or `subdata`")?.count()? as usize;
        Ok(None)
    }

    fn uniform(&mut self) -> Result<Action> {
        if self.words.accept("ubo") {
            let buffer = self.bound_buffer(true)?;
            let ty = self.data_type()?;
            return self.write(buffer, ty.in_std140());
        }
        let buffer = self.pipeline.push.unwrap_or_else(|| self.new_buffer("the push constants"));
        self.pipeline.push = Some(buffer);
        let ty = self.data_type()?;
        self.write(buffer, ty)
    }

    fn compute(&mut self) -> Result<Option<Action>> {
        if self.words.accept("entrypoint") {
            self.entry = self.words.take("a name")?.text;
            return Ok(None);
        }
        let groups = self.words.groups()?;
        let stage = Stage { shader: 0, entry: self.entry.to_owned(), constants: Vec::new() };
        self.script.pipelines.push(Pipeline { stage: Some(stage), ..Pipeline::default() });
        Ok(Some(Action::Run { pipeline: self.script.pipelines.len() - 1, groups }))
    }

    fn probe(&mut self) -> Result<Action> {
        if !self.words.accept("ssbo") {
            return Err(self.words.needs("an image"));
        }
        let ty = self.data_type()?;
        let buffer = self.bound_buffer(false)?;
        self.extents[buffer].ty.get_or_insert(ty);
        let offset = self.offset()?;
        let is_fuzzy = self.words.peek().is_some_and(|word| word.text == FUZZY_EQUAL);
        let comparator = self.words.take("a comparator such as `==`")?.looked_up(COMPARATORS)?;
        let tolerances = if is_fuzzy { self.tolerances.clone() } else { Vec::new() };
        let values = self.words.values(ty.scalar)?;
        let check = Check::Values { ty, offset, comparator, tolerances, values };
        Ok(Action::Expect { buffer, check })
    }

    fn command(&mut self, name: &Word<'_>) -> Result<Option<Action>> {
        match name.text {
            "ssbo" => self.storage_buffer(),
            "uniform" => self.uniform().map(Some),
            "compute" => self.compute(),
            "probe" => self.probe().map(Some),
            "tolerance" => {
                let words = self.words.take_while(|_| true);
                self.tolerances = words.iter().map(tolerance).collect::<Result<_>>()?;
                Ok(None)
            }
            other if closest(other, COMMANDS.iter().copied()).is_some() => {
                Err(name.unexpected(COMMANDS))
            }
            _ => Err(self.words.needs("a graphics pipeline")),
        }
    }

    fn sections(&mut self) -> Result<()> {
        let mut section = Section::Ignored;
        while let Some(first) = self.words.command()? {
            if first.text.starts_with('[') {
                if let Section::Shader = section {
                    self.end_shader(first.span.start);
                }
                section = self.header()?;
            } else if let Section::Test = section {
                let span = self.words.command_span();
                let action = self.command(&first)?;
                self.script.commands.extend(action.map(|action| Command { span, action }));
            } else {
                self.words.take_while(|_| true);
            }
        }
        Ok(())
    }
}

fn first_run(script: &Script) -> Option<&Span> {
    let run = script.commands.iter().find(|it| matches!(it.action, Action::Run { .. }))?;
    Some(&run.span)
}

pub(super) fn parse(text: &str) -> Result<Script> {
    let mut parser = Parser {
        text,
        words: Words::new(text),
        script: Script::default(),
        pipeline: Pipeline { name: "[test]".into(), ..Pipeline::default() },
        extents: Vec::new(),
        entry: "main",
        tolerances: vec![FIRST_TOLERANCE],
    };
    parser.sections()?;
    for (buffer, Extent { elements, ty }) in
        std::mem::take(&mut parser.extents).into_iter().enumerate()
    {
        parser.grow(buffer, elements.saturating_mul(ty.unwrap_or(DataType::BYTE).size()));
    }
    let mut script = parser.script;
    if script.shaders.is_empty()
        && let Some(run) = first_run(&script)
    {
        return Err(Stop::failed(run, "there is no `[compute shader spirv]` section"));
    }
    for pipeline in &mut script.pipelines {
        *pipeline = Pipeline { stage: pipeline.stage.take(), ..parser.pipeline.clone() };
    }
    Ok(script)
}
