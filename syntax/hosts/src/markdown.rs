//! Markdown: the lines of a fence whose language is `spvasm`.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use spvasm_tree::TextRange;

use crate::offsets::span;
use crate::placeholders::Placeholders;
use crate::quoting::Quoting;
use crate::recipe::{INVALID_MARK, Part, PartKind, Recipe};
use crate::region::Region;

const LANGUAGE: &str = "spvasm";

/// Adds text to a fence. Within a list or a quotation, each line is a part of its own.
fn add_text(parts: &mut Vec<Part>, host: &str, range: TextRange) {
    if let Some(last) = parts.last_mut()
        && last.range.end() <= range.start()
        // The parser leaves out the CR of a CRLF.
        && matches!(&host[TextRange::new(last.range.end(), range.start())], "" | "\r")
    {
        last.range = last.range.cover(range);
    } else if !range.is_empty() {
        parts.push(Part::new(range, PartKind::Literal(Quoting::Lines)));
    }
}

fn recipe(parts: Vec<Part>, is_marked_invalid: bool) -> Option<Recipe> {
    let range = parts.first()?.range.cover(parts.last()?.range);
    let placeholders = Placeholders::Template;
    Some(Recipe { range, parts, is_marked_invalid, placeholders, ..Recipe::default() })
}

pub(crate) fn regions(host: &str) -> Vec<Region> {
    if !host.contains(LANGUAGE) {
        return Vec::new();
    }
    let mut recipes = Vec::new();
    let mut fence: Option<Vec<Part>> = None;
    let mut is_marked_invalid = false;
    for (event, range) in Parser::new(host).into_offset_iter() {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => {
                is_marked_invalid |= html.contains(INVALID_MARK);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if info.split([' ', '\t', ',']).next() == Some(LANGUAGE) =>
            {
                fence = Some(Vec::new());
            }
            Event::Text(_) if let Some(parts) = &mut fence => {
                add_text(parts, host, span(range.start, range.end));
            }
            Event::End(TagEnd::CodeBlock) => {
                recipes.extend(fence.take().and_then(|parts| recipe(parts, is_marked_invalid)));
                is_marked_invalid = false;
            }
            _ => {}
        }
    }
    recipes.into_iter().map(|recipe| Region::decode(host, recipe)).collect()
}
