//! AmberScript: the lines between `SHADER … SPIRV-ASM` and `END`.

use spvasm_tree::TextRange;

use crate::lines::{self, Line};
use crate::quoting::Quoting;
use crate::recipe::{Extent, INVALID_MARK, Part, PartKind, Recipe, StatedTarget};
use crate::region::Region;
use crate::vkscript;

/// The text of a `SHADER` or a `VIRTUAL_FILE`, in which `#` begins no comment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The lines after the command and before its `END`.
    pub body: TextRange,
    /// Whether it has its `END`.
    pub is_closed: bool,
}

/// A command that declares a shader or a file.
struct Declaration<'a> {
    words: Vec<&'a str>,
    block: Option<Block>,
    is_marked_invalid: bool,
}

impl<'a> Declaration<'a> {
    fn word_after(&self, keyword: &str) -> Option<&'a str> {
        let at = self.words.iter().position(|word| *word == keyword)?;
        self.words.get(at + 1).copied()
    }

    fn has_body(&self) -> bool {
        match self.words[..] {
            ["VIRTUAL_FILE", ..] => true,
            ["SHADER", _, _, format, ref rest @ ..] => {
                format != "PASSTHROUGH"
                    && !rest.contains(&"FILE")
                    && !rest.contains(&"VIRTUAL_FILE")
            }
            _ => false,
        }
    }
}

/// The commands that show that a shader has lost its `END`.
const COMMANDS: &[&str] = &["SHADER", "BUFFER", "IMAGE", "SAMPLER", "PIPELINE", "VIRTUAL_FILE"];

fn words(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split('#').next().unwrap_or_default();
    code.split_whitespace().filter(|word| *word != "\\")
}

/// Reads a body that begins at `lines[0]`, and tells how many lines it has.
fn block(lines: &[Line<'_>]) -> (Block, usize) {
    let start = lines[0].range.start();
    for (count, line) in lines.iter().enumerate() {
        let first = words(line.text).next().unwrap_or_default();
        if first == "END" || COMMANDS.contains(&first) {
            let body = TextRange::new(start, line.range.start());
            return (Block { body, is_closed: first == "END" }, count);
        }
    }
    let body = TextRange::new(start, lines[lines.len() - 1].range.end());
    (Block { body, is_closed: false }, lines.len())
}

fn declarations(host: &str) -> Vec<Declaration<'_>> {
    let lines: Vec<Line<'_>> = lines::of(host).collect();
    let mut found = Vec::new();
    let mut command = Vec::new();
    let mut is_marked_invalid = false;
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next += 1;
        is_marked_invalid |= line.text.contains(INVALID_MARK);
        command.extend(words(line.text));
        if command.is_empty() || line.text.trim_end().ends_with('\\') {
            continue;
        }
        let words = std::mem::take(&mut command);
        let mut declaration = Declaration { words, block: None, is_marked_invalid };
        is_marked_invalid = false;
        if declaration.has_body() && next < lines.len() {
            let (block, count) = block(&lines[next..]);
            declaration.block = Some(block);
            next += count;
        }
        if matches!(declaration.words[0], "SHADER" | "VIRTUAL_FILE") {
            found.push(declaration);
        }
    }
    found
}

/// The text of every shader and virtual file of a script, in any language and in order.
pub fn blocks(host: &str) -> Vec<Block> {
    declarations(host).into_iter().filter_map(|declaration| declaration.block).collect()
}

fn body_of(shader: &Declaration<'_>, all: &[Declaration<'_>]) -> Option<Block> {
    let Some(path) = shader.word_after("VIRTUAL_FILE") else { return shader.block.clone() };
    all.iter().find(|file| file.words.starts_with(&["VIRTUAL_FILE", path]))?.block.clone()
}

/// Whether a script is in VkScript, as many `.amber` files are: its first line of code begins a
/// section.
pub fn is_vkscript(host: &str) -> bool {
    let first = lines::of(host).find_map(|line| words(line.text).next());
    first.is_some_and(|word| word.starts_with('['))
}

pub(crate) fn regions(host: &str) -> Vec<Region> {
    if is_vkscript(host) {
        return vkscript::regions(host);
    }
    if !host.contains("SPIRV-ASM") {
        return Vec::new();
    }
    let all = declarations(host);
    let mut regions = Vec::new();
    for shader in &all {
        let ["SHADER", _, name, "SPIRV-ASM", ..] = shader.words[..] else { continue };
        let Some(block) = body_of(shader, &all) else { continue };
        let env = shader.word_after("TARGET_ENV").and_then(|name| name.parse().ok());
        let recipe = Recipe {
            range: block.body,
            parts: vec![Part::new(block.body, PartKind::Literal(Quoting::Lines))],
            name: Some(name.to_owned()),
            target: env.map(|env| StatedTarget { env, word: "TARGET_ENV".to_owned() }),
            is_marked_invalid: shader.is_marked_invalid,
            extent: if block.is_closed { Extent::Whole } else { Extent::Unknown },
            ..Recipe::default()
        };
        regions.push(Region::decode(host, recipe));
    }
    regions.sort_by_key(|region| region.range().start());
    regions
}
