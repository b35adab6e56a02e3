//! Fixes for diagnostics. Each file here offers one kind, from a finding's remedy or from what stands at its place.

mod access_qualifier;
mod alignment;
mod all;
mod builtin_input;
mod convert;
mod declarations;
mod define;
mod merge_type;
mod misplaced;
mod replace;
mod result_type;
mod selection_merge;
mod stray_decoration;

use spvasm_semantics::{Arg, Inst, Module, Place, Snapshot};
use spvasm_tree::Edit;
use spvasm_validate::Remedy;

pub use self::all::{Fixed, fix_all};
use crate::diagnostics::Diagnostic;
use crate::support::writer::Writer;

/// One way to mend a diagnostic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as a command.
    pub title: String,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
    /// Whether it is the only sensible reading, so that it may be applied without asking.
    pub is_safe: bool,
    /// What it adds to the module. Two fixes that add the same cannot be applied together.
    introduced: Vec<String>,
}

/// A finding of the validator, and the fixes found for it so far.
struct Site<'a> {
    module: Module<'a>,
    diagnostic: &'a Diagnostic,
    inst: &'a Inst,
    /// The operand that the finding points at, if any.
    arg: Option<Arg<'a>>,
    writer: Writer<'a>,
    fixes: Vec<Fix>,
}

impl<'a> Site<'a> {
    fn new(snapshot: &'a Snapshot, diagnostic: &'a Diagnostic) -> Option<Self> {
        let place = diagnostic.place?;
        let module = snapshot.piece_of(place.key).module();
        let inst = snapshot.inst(place.key)?;
        let arg = inst.operands().find(|&arg| Place::from(arg) == place);
        Some(Site { module, diagnostic, inst, arg, writer: Writer::new(module), fixes: Vec::new() })
    }

    fn remedy(&self) -> Option<&'a Remedy> {
        self.diagnostic.remedy.as_ref()
    }

    /// Makes a fix of what has been written.
    fn offer(&mut self, title: impl Into<String>, is_safe: bool) -> Option<()> {
        let introduced = self.writer.introduced();
        let edits = self.writer.finish();
        self.fixes.extend((!edits.is_empty()).then(|| Fix {
            title: title.into(),
            edits,
            is_safe,
            introduced,
        }));
        Some(())
    }

    /// Runs a fixer, and drops what it wrote without offering.
    fn try_with(&mut self, fixer: Fixer) {
        fixer(self);
        self.writer.finish();
    }
}

/// Offers its fixes, the likeliest first. It ends early with `None` where it has none.
type Fixer = fn(&mut Site<'_>) -> Option<()>;

/// Whether [`fix_all`] keeps a fixer's work only if fewer errors remain.
///
/// A wrong operand can look like a wrong result type, or like a declaration that comes too late. Fixing those would
/// then only hand the error on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Full,
    OnTrial,
}

/// The order is that of [`fix_all`]: text before meaning, and what causes other findings before those.
const FIXERS: &[(Fixer, Trust)] = &[
    (replace::spelling, Trust::Full),
    (misplaced::fix, Trust::Full),
    (define::fix, Trust::Full),
    (merge_type::fix, Trust::Full),
    (misplaced::define_earlier, Trust::OnTrial),
    (replace::meaning, Trust::Full),
    (access_qualifier::fix, Trust::Full),
    (alignment::fix, Trust::Full),
    (stray_decoration::fix, Trust::Full),
    (builtin_input::fix, Trust::Full),
    (selection_merge::fix, Trust::Full),
    (declarations::fix, Trust::Full),
    (result_type::fix, Trust::OnTrial),
    (convert::fix, Trust::Full),
];

/// The fix of a near miss, whose cause runs through the text.
fn near_miss(diagnostic: &Diagnostic) -> Option<Fix> {
    let title = format!(
        "Mend it throughout the file: {}",
        diagnostic.help.as_deref().unwrap_or(&diagnostic.message)
    );
    (!diagnostic.edits.is_empty()).then(|| Fix {
        title,
        edits: diagnostic.edits.clone(),
        is_safe: true,
        introduced: Vec::new(),
    })
}

/// The ways to mend a diagnostic, the likeliest first.
pub fn fixes(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Vec<Fix> {
    let Some(mut site) = Site::new(snapshot, diagnostic) else {
        return near_miss(diagnostic).into_iter().collect();
    };
    FIXERS.iter().for_each(|&(fixer, _)| site.try_with(fixer));
    site.fixes
}

#[cfg(test)]
mod testing {
    use spvasm_semantics::Settings;
    use spvasm_tree::apply_edits;

    use crate::diagnostics::diagnostics;
    use crate::testing::{assert_valid, load};

    /// The fixes of the diagnostics at `$0`: each title, with `?` if it is not safe, and the text after it.
    pub fn offered(marked: &str) -> Vec<(String, String)> {
        let (document, offset) = load(marked);
        let found = diagnostics(&document, 100, offset).items;
        let here: Vec<_> =
            found.iter().filter(|item| item.range.contains_inclusive(offset)).collect();
        assert!(!here.is_empty(), "nothing is wrong at the mark: {found:#?}");
        let fixes = here.into_iter().flat_map(|item| super::fixes(&document, item));
        fixes
            .map(|fix| {
                (
                    fix.title + if fix.is_safe { "" } else { "?" },
                    apply_edits(&document.text(), &fix.edits),
                )
            })
            .collect()
    }

    /// Checks the title and the outcome of the first fix at `$0`.
    #[track_caller]
    pub fn check(marked: &str, title: &str, after: &str) {
        let (found, text) = offered(marked).into_iter().next().expect("a fix is offered");
        assert_eq!((found.as_str(), text.as_str()), (title, after));
    }

    /// The text after every safe fix, which must leave nothing wrong.
    #[track_caller]
    pub fn mended(text: &str) -> String {
        let fixed = super::fix_all(&load(text).0, &Settings::default())
            .map_or(text.to_owned(), |fixed| fixed.text);
        assert_valid(&fixed);
        fixed
    }
}
