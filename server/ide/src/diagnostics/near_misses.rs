//! Puts one diagnostic that names the cause in place of the many that a near miss gives.

use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_tree::near_miss;
use spvasm_validate::{Severity, code};

use crate::diagnostics::Diagnostic;

/// A cause shows within this many errors, and another format within this many bytes.
const SAMPLE: usize = 64;
const HEAD: usize = 512;

/// Slips that the parser sees through are reported one by one, up to this many.
const FEW: usize = 3;

/// Tells whether the cause explains every error, even those past the limit.
///
/// Reading the whole text at each keystroke would cost too much, so the errors must hint at a cause first.
pub(crate) fn collapse(snapshot: &Snapshot, items: &mut Vec<Diagnostic>) -> bool {
    if snapshot.pieces(TextRange::up_to(snapshot.len())).all(|piece| piece.code().is_empty()) {
        let message = if snapshot.is_empty() {
            "the file is empty"
        } else {
            "the file holds no instructions"
        };
        let help = Some("a module begins with `OpCapability` and `OpMemoryModel`".into());
        *items = vec![Diagnostic {
            help,
            ..Diagnostic::new(code::SYNTAX, Severity::Error, TextRange::default(), message)
        }];
        return true;
    }
    let Some(miss) = is_hinted(snapshot, items).then(|| near_miss(&snapshot.text())).flatten()
    else {
        return false;
    };
    // What goes wrong before the cause is a mistake of its own.
    items.retain(|item| {
        !miss.explains(item.range)
            || is_textual(item) && item.range.end() < miss.range.start() && !miss.fix.is_empty()
    });
    let cause = Diagnostic::new(code::SYNTAX, Severity::Error, miss.range, miss.message);
    items.push(Diagnostic { help: Some(miss.help.into()), edits: miss.fix, ..cause });
    !miss.is_local
}

pub(crate) fn is_textual(item: &Diagnostic) -> bool {
    [
        code::SYNTAX,
        code::UNKNOWN_OPCODE,
        code::UNKNOWN_ENUMERANT,
        code::OPERAND_COUNT,
        code::LITERAL,
    ]
    .contains(&item.code)
}

fn is_hinted(snapshot: &Snapshot, items: &[Diagnostic]) -> bool {
    let tokens = items
        .iter()
        .filter(|item| is_textual(item))
        .take(SAMPLE)
        .map(|item| snapshot.slice(item.range));
    let tokens: Vec<String> = tokens.collect();
    if tokens.is_empty() {
        return false;
    }
    let first = snapshot.piece_at(TextSize::new(0)).text();
    let is_other_format = near_miss(&first[..first.floor_char_boundary(HEAD)])
        .is_some_and(|miss| miss.fix.is_empty());
    let is_local = |token: &String| {
        if token == "=" { Some(true) } else { near_miss(token).map(|miss| miss.is_local) }
    };
    let hints: Vec<bool> = tokens.iter().filter_map(is_local).collect();
    is_other_format || hints.contains(&false) || hints.len() > FEW
}

#[cfg(test)]
mod tests {
    use spvasm_semantics::{Document, Settings};
    use spvasm_tree::apply_edits;

    use crate::diagnostics::{Diagnostic, diagnostics};

    const CLEAN: &str = "; A note.\nOpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n\
        OpName %the_int \"int\"\n%the_int = OpTypeInt 32 0 ; OpTypeFloat won't do\n%a = OpConstant %the_int 1\n\
        %b = OpConstant %the_int 2\n%c = OpConstant %the_int 3\n";

    fn found(text: &str) -> Vec<Diagnostic> {
        diagnostics(&Document::new(text, Settings::default()), 100, 0.into()).items
    }

    #[test]
    fn a_near_miss_gives_one_error_whose_edits_mend_it() {
        let rows = [
            (";", "//", "`//`"),
            (" ", "\u{a0}", "non-breaking"),
            ("\"int\"", "“int”", "curly"),
            ("%the_int", "\x1b[33m%the_int\x1b[0m", "colour"),
            ("the_int", "the.int", "name of an id"),
            (" = ", "=", "`=`"),
            ("note", "no\0te", "NUL"),
            ("\"int\"", "\"i\0nt\"", "NUL"),
            ("%b", "\0%b", "NUL"),
        ];
        for (old, new, cause) in rows {
            let text = CLEAN.replace(old, new);
            let [only] = &found(&text)[..] else { panic!("{text}\n{:#?}", found(&text)) };
            assert!(only.message.contains(cause), "{}", only.message);
            assert_eq!(found(&apply_edits(&text, &only.edits)), []);
        }
    }

    #[test]
    fn what_no_edit_can_mend_is_named() {
        let rows = [
            ("", "empty"),
            ("; SPIR-V\n", "no instructions"),
            ("119734787 65536 393230 6 0\n2 Capability Addresses\n", "`.spt`"),
            ("a.comp\n// Module Version 10000\n\n  Capability Shader\n", "glslang -H"),
            (&CLEAN.replace("32", "${width}"), "placeholder"),
        ];
        for (text, cause) in rows {
            let messages: Vec<_> = found(text).into_iter().map(|item| item.message).collect();
            assert!(matches!(&messages[..], [only] if only.contains(cause)), "{messages:?}");
        }
    }
}
