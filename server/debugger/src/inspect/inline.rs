//! The values that an editor shows at the ends of lines.

use super::frames::Frame;
use crate::debuggee::Debuggee;
use crate::expression::is_word;

/// A value to show on a line.
pub struct InlineValue {
    /// The line.
    pub at: Shown,
    /// An id, or a name of the source.
    pub name: String,
    /// Its value.
    pub text: String,
}

/// Where a value is shown.
pub enum Shown {
    /// On the line that holds this offset of the module's text.
    InAssembly(usize),
    /// On this line of the frame's source file, from 1.
    InSource(u32),
}

impl Debuggee<'_> {
    /// Each id that has a value in a frame, at its definition.
    pub fn inline_ids(&self, frame: &Frame) -> Vec<InlineValue> {
        let context = &frame.context;
        let mut values = Vec::new();
        for def in self.computed(context) {
            let Some(id) = def.result() else { continue };
            let Ok(value) = self.value_of(context, id) else { continue };
            values.push(InlineValue {
                at: Shown::InAssembly(self.code.span(def).start),
                name: self.module.spell(id),
                text: self.show_briefly(context.invocation, &value),
            });
        }
        values
    }

    /// Each local variable at its declaration, and each variable that the frame's own line names.
    pub fn inline_names(&self, frame: &Frame, line_text: &str) -> Vec<InlineValue> {
        let Some(place) = &frame.source else { return Vec::new() };
        let context = &frame.context;
        let words: Vec<&str> = line_text.split(|character| !is_word(character)).collect();
        let mut values: Vec<InlineValue> = Vec::new();
        for named in self.locals(context).into_iter().chain(self.globals(context)) {
            let Ok(value) = &named.value else { continue };
            if values.iter().any(|shown| shown.name == named.name) {
                continue;
            }
            let text = self.show_briefly(context.invocation, value);
            let mut lines = Vec::from_iter(named.line.filter(|&line| line < place.line));
            if words.contains(&named.name.as_str()) {
                lines.push(place.line);
            }
            for line in lines {
                let name = named.name.clone();
                values.push(InlineValue { at: Shown::InSource(line), name, text: text.clone() });
            }
        }
        values
    }
}
