//! Records a run's results as expectations.

use spvasm_script::data::{Layout, Shape};
use spvasm_script::{Directive, Place, Script, Selection, Span, Value, ValueKind, parse_place};
use spvasm_semantics::writer::Style;
use spvasm_semantics::{Module, TextRange, TextSize};
use spvasm_tree::Edit;

use crate::report::Report;

/// A value with more scalars than this goes into a file.
const MOST_INLINE: usize = 256;
/// A value goes on in the next comment after this many characters.
const LINE_WIDTH: usize = 80;

/// What makes a module's expectations say what a run computed.
#[derive(Default)]
pub struct Recorded {
    /// New values for the expectations that failed.
    pub edits: Vec<Edit>,
    /// The lines of new statements, without their `;!`.
    pub added: Vec<String>,
    /// The files that large values are in, to be written beside the module.
    pub files: Vec<RecordedFile>,
    /// How many expectations are new or changed.
    pub count: usize,
}

/// The bytes of a large value.
pub struct RecordedFile {
    /// Its name, without a folder.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl Report {
    /// Gives each failed expectation the value that was computed, and adds one for each written
    /// buffer that is not expected whole. The names of files begin with `stem`.
    pub fn record(&self, module: Module, stem: &str) -> Recorded {
        let mut recorder = Recorder { report: self, module, stem, recorded: Recorded::default() };
        let mut expected_whole = Vec::new();
        for statement in Script::of(module).expectations() {
            let Directive::Expect(place, value, _) = &statement.directive else { continue };
            let Ok(Some(expectation)) = self.plan.expectation(place, value) else { continue };
            let selection = expectation.selection;
            let whole = self.plan.blocks[selection.resource].layout.as_ref();
            if whole.is_some_and(|whole| selection.layout.size >= whole.unwrapped().0.size) {
                expected_whole.push(selection.resource);
            }
            let verdict = self.verdicts.iter().find(|verdict| verdict.span == statement.span);
            if verdict.is_some_and(|verdict| verdict.failure.is_some()) {
                recorder.replace(value, &selection);
            }
        }
        for resource in 0..self.plan.blocks.len() {
            if self.is_written(resource) && !expected_whole.contains(&resource) {
                recorder.add(resource);
            }
        }
        recorder.recorded
    }
}

struct Recorder<'a> {
    report: &'a Report,
    module: Module<'a>,
    stem: &'a str,
    recorded: Recorded,
}

impl Recorder<'_> {
    fn replace(&mut self, value: &Value, selection: &Selection) {
        let Span { start, end } = match &value.kind {
            ValueKind::Packed(_, inner) => inner.span.clone(),
            _ => value.span.clone(),
        };
        let range = TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32));
        let file = self.module.db();
        // Instructions may stand between the comments of one value, and must not be lost.
        let old = file.slice(range);
        let mut further_lines = old.lines().skip(1).map(str::trim_start);
        if further_lines.any(|line| !line.is_empty() && !line.starts_with(';')) {
            return;
        }
        let Some(lines) = self.value(selection) else { return };
        let line_end = Style::of(file.piece_at(range.start()).text()).line_end;
        let text = lines.join(&format!("{line_end};!   "));
        self.recorded.edits.push(Edit { range, text });
        self.recorded.count += 1;
    }

    fn add(&mut self, resource: usize) {
        let label = self.label(resource);
        let Ok(place) = parse_place(&label) else { return };
        let Some(mut selection) = self.select(&place, resource) else { return };
        selection.path = label.clone();
        let Some(lines) = self.value(&selection) else { return };
        for (index, line) in lines.into_iter().enumerate() {
            let start = if index == 0 { format!("expect {label} = ") } else { "  ".into() };
            self.recorded.added.push(start + &line);
        }
        self.recorded.count += 1;
    }

    fn select(&self, place: &Place, resource: usize) -> Option<Selection> {
        self.report.plan.select(place).ok()?.filter(|selection| selection.resource == resource)
    }

    /// The place of a whole resource.
    fn label(&self, resource: usize) -> String {
        let plan = &self.report.plan;
        let block = &plan.blocks[resource];
        match (block.variable, block.slot, block.port) {
            (Some(variable), Some(slot), _) => {
                plan.interface.variables[variable].label(slot.element)
            }
            (_, _, Some(port)) => port.to_string(),
            _ => block.name.clone(),
        }
    }

    /// The lines of the value that a selection holds.
    fn value(&mut self, selection: &Selection) -> Option<Vec<String>> {
        let addresses = &self.report.plan.blocks[selection.resource].addresses;
        let addresses: Vec<usize> = addresses.iter().map(|address| address.offset).collect();
        if selection.layout.scalars > MOST_INLINE && addresses.is_empty() {
            let name = self.file_name(selection);
            let mut bytes = selection.bytes(&self.report.contents).to_vec();
            bytes.resize(selection.layout.size, 0);
            let value = format!("@\"{name}\"");
            self.recorded.files.push(RecordedFile { name, bytes });
            return Some(vec![value]);
        }
        let (layout, offset) = selection.layout.unwrapped();
        let bytes = &self.report.contents[selection.resource];
        let text = value_text(layout, selection.offset + offset, bytes, &addresses)?;
        Some(wrapped(&text))
    }

    /// A name that follows from the place, so that recording again replaces the file.
    fn file_name(&self, selection: &Selection) -> String {
        let words = selection.path.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut place = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let whole = &self.report.contents[selection.resource];
        if selection.offset > 0 || selection.layout.size < whole.len() {
            place += &format!("-{}+{}", selection.offset, selection.layout.size);
        }
        format!("{}.{place}.expected.bin", self.stem.replace(['"', '\r', '\n'], "_"))
    }
}

/// A value as a statement writes it. Addresses differ from run to run, so they are left out, and
/// the answer is `None` for one or for a list of them.
fn value_text(layout: &Layout, at: usize, bytes: &[u8], addresses: &[usize]) -> Option<String> {
    let mut items = Vec::new();
    match &layout.shape {
        Shape::Pointer(_) => None,
        Shape::Scalar(_) if addresses.iter().any(|&it| (it..it + 8).contains(&at)) => None,
        Shape::Scalar(scalar) => Some(scalar.show(scalar.read(bytes, at))),
        Shape::List(list) => {
            for index in 0..list.len.unwrap_or(0) {
                items.push(value_text(&list.element, at + index * list.stride, bytes, addresses)?);
            }
            Some(format!("[{}]", items.join(", ")))
        }
        Shape::Struct(_, members) => {
            for member in members.iter() {
                if let Some(text) = value_text(&member.layout, at + member.offset, bytes, addresses)
                {
                    items.push(format!("{}: {text}", member.label()));
                }
            }
            Some(format!("{{ {} }}", items.join(", ")))
        }
    }
}

/// Breaks a value into lines, after commas that are outside quotes.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for item in text.split_inclusive(", ") {
        let is_in_quotes = !line.matches('"').count().is_multiple_of(2);
        if !line.is_empty() && !is_in_quotes && line.len() + item.len() > LINE_WIDTH {
            lines.push(line.trim_end().to_owned());
            line.clear();
        }
        line += item;
    }
    lines.push(line);
    lines
}
