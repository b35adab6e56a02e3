//! Our Markdown, in the format that the client takes.

use lsp_types::{Documentation, MarkupContent, MarkupKind};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::abilities::Markup;

pub fn content(markdown: &str, format: Markup) -> MarkupContent {
    match format {
        Markup::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown.into() },
        Markup::PlainText => MarkupContent { kind: MarkupKind::PlainText, value: plain(markdown) },
    }
}

pub fn documentation(markdown: &str, format: Markup) -> Documentation {
    Documentation::MarkupContent(content(markdown, format))
}

/// The text as a reader of the rendered Markdown sees it, with each link's address after its words.
fn plain(markdown: &str) -> String {
    let mut out = String::new();
    let mut address = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                out += &text;
            }
            Event::SoftBreak | Event::HardBreak => out.push('\n'),
            Event::Start(Tag::Item) => out += "- ",
            Event::Start(Tag::Link { dest_url, .. }) => address = dest_url.to_string(),
            Event::End(TagEnd::Link) => out += &format!(" ({address})"),
            Event::End(TagEnd::TableCell) => out.push('\t'),
            Event::End(TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => end(&mut out, "\n"),
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::CodeBlock
                | TagEnd::List(_)
                | TagEnd::Table,
            ) => end(&mut out, "\n\n"),
            _ => {}
        }
    }
    end(&mut out, "");
    out
}

/// Puts `ending` in place of the white space at the end of the text.
fn end(text: &mut String, ending: &str) {
    text.truncate(text.trim_end().len());
    text.push_str(ending);
}

#[test]
fn plain_text_keeps_the_words_and_drops_the_marks() {
    let markdown = "````spirv\n%a = OpString \"```\"\n````\n\n**Bold** `` `x` `` a\\_b\n\n---\n\n\
                    | A | B |\n|---|---|\n| 1 | `u32` |\n\n- one\n- [two](https://a.example/)";
    let expected = "%a = OpString \"```\"\n\nBold `x` a_b\n\nA\tB\n1\tu32\n\n\
                    - one\n- two (https://a.example/)";
    assert_eq!(plain(markdown), expected);
}
