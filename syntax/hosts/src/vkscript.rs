//! VkScript: the lines of a `[… shader spirv]` section.

use spvasm_tree::{TextRange, TextSize};

use crate::lines;
use crate::quoting::Quoting;
use crate::recipe::{Extent, INVALID_MARK, Part, PartKind, Recipe};
use crate::region::Region;

/// The stage of a header such as `[compute shader spirv]`.
fn stage(header: &str) -> Option<&str> {
    let (title, _) = header.strip_prefix('[')?.split_once(']')?;
    title.trim().strip_suffix("shader spirv").map(str::trim)
}

/// Adds a line to a section, as part of the lines before it if it follows them.
fn add_line(recipe: &mut Recipe, line: TextRange) {
    recipe.range = recipe.range.cover(line);
    match recipe.parts.last_mut() {
        Some(last) if last.range.end() == line.start() => last.range = last.range.cover(line),
        _ => recipe.parts.push(Part::new(line, PartKind::Literal(Quoting::Lines))),
    }
}

fn section(stage: &str, start: TextSize, is_marked_invalid: bool) -> Recipe {
    let mut recipe = Recipe {
        range: TextRange::empty(start),
        name: Some(stage.to_owned()),
        is_marked_invalid,
        extent: Extent::Whole,
        ..Recipe::default()
    };
    add_line(&mut recipe, TextRange::empty(start));
    recipe
}

pub(crate) fn regions(host: &str) -> Vec<Region> {
    let mut recipes = Vec::new();
    let mut current: Option<Recipe> = None;
    let mut is_marked_invalid = false;
    for line in lines::of(host) {
        if line.text.starts_with('[') {
            recipes.extend(current.take());
            current = stage(line.text).map(|it| section(it, line.range.end(), is_marked_invalid));
            is_marked_invalid = false;
        } else if line.text.starts_with('#') {
            is_marked_invalid |= line.text.contains(INVALID_MARK);
        } else if let Some(recipe) = &mut current {
            add_line(recipe, line.range);
        }
    }
    recipes.extend(current);
    recipes.into_iter().map(|recipe| Region::decode(host, recipe)).collect()
}
