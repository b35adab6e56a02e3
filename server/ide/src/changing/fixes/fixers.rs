//! The table of the kinds of fix.

use spvasm_semantics::Snapshot;
use spvasm_validate::{Code, Remedy, code};

use super::fix::Fix;
use super::kinds::{
    access_qualifier, alignment, builtin_input, capability, convert, decorate, define, interface,
    merge_type, misplaced, replace, result_type, selection_merge, stray_decoration,
};
use super::site::{Purpose, Site, Tools};
use crate::diagnostics::Diagnostic;

/// Gives a finding's fixes, the likeliest first, or `None` if the finding is not of its kind.
type Offer = fn(&mut Site<'_, '_>) -> Option<Vec<Fix>>;

/// The findings that a kind of fix may be for. Testing this reads nothing of the module.
#[derive(Clone, Copy)]
enum Trigger {
    Code(Code),
    Remedy(fn(&Remedy) -> bool),
    /// Any that is about what the module means, and not about its text.
    Meaning,
}

/// One kind of fix.
pub(super) struct Fixer {
    trigger: Trigger,
    offer: Offer,
    /// Whether an error that follows its fix shows at once that the fix was wrong.
    ///
    /// A wrong operand can look like a wrong result type, or like a declaration that comes too
    /// late. Further fixes would then only pass the error on.
    pub must_not_uncover_errors: bool,
}

macro_rules! remedy {
    ($pattern:pat) => {
        Trigger::Remedy(|remedy| matches!(remedy, $pattern))
    };
}

/// The order is that of `fix_all`: text before meaning, and causes before what follows from them.
pub(super) const FIXERS: &[Fixer] = &[
    Fixer::new(remedy!(Remedy::Replace(_)), replace::spelling),
    Fixer::new(remedy!(Remedy::Move), misplaced::to_its_place),
    Fixer::new(remedy!(Remedy::Define(_)), define::offer),
    Fixer::new(remedy!(Remedy::Merge(_)), merge_type::offer),
    Fixer::strict(Trigger::Code(code::USE_BEFORE_DEFINITION), misplaced::above_its_use),
    Fixer::new(remedy!(Remedy::Replace(_)), replace::meaning),
    Fixer::new(Trigger::Code(code::MISSING_ACCESS_QUALIFIER), access_qualifier::offer),
    Fixer::new(Trigger::Meaning, alignment::offer),
    Fixer::new(Trigger::Code(code::DECORATION_TARGET), stray_decoration::offer),
    Fixer::new(remedy!(Remedy::Input), builtin_input::offer),
    Fixer::new(Trigger::Code(code::MISSING_MERGE), selection_merge::offer),
    Fixer::new(remedy!(Remedy::Capability(_) | Remedy::Extension(_)), capability::offer),
    Fixer::new(remedy!(Remedy::Interface(..)), interface::offer),
    Fixer::new(remedy!(Remedy::Decorate(..)), decorate::offer),
    Fixer::strict(Trigger::Meaning, result_type::offer),
    Fixer::new(Trigger::Meaning, convert::offer),
];

impl Fixer {
    const fn new(trigger: Trigger, offer: Offer) -> Fixer {
        Fixer { trigger, offer, must_not_uncover_errors: false }
    }

    const fn strict(trigger: Trigger, offer: Offer) -> Fixer {
        Fixer { trigger, offer, must_not_uncover_errors: true }
    }

    pub fn may_apply(&self, diagnostic: &Diagnostic) -> bool {
        match self.trigger {
            Trigger::Code(code) => diagnostic.code == code,
            Trigger::Remedy(is_wanted) => diagnostic.remedy.as_ref().is_some_and(is_wanted),
            Trigger::Meaning => !diagnostic.is_textual(),
        }
    }

    /// Its fixes for a diagnostic in the module of `tools`.
    pub fn fixes(&self, tools: &mut Tools<'_>, diagnostic: &Diagnostic) -> Vec<Fix> {
        let Some(mut site) = Site::new(tools, diagnostic) else { return Vec::new() };
        let mut fixes = (self.offer)(&mut site).unwrap_or_default();
        fixes.retain(|fix| !fix.edits.is_empty());
        fixes
    }
}

/// The ways to mend a diagnostic, the likeliest first.
pub fn fixes(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Vec<Fix> {
    let Some(place) = diagnostic.place else {
        return Vec::from_iter(Fix::of_near_miss(diagnostic));
    };
    let mut tools = Tools::new(snapshot.piece_of(place.key).module(), Purpose::Offer);
    let mut fixes = Vec::new();
    for fixer in FIXERS.iter().filter(|fixer| fixer.may_apply(diagnostic)) {
        fixes.extend(fixer.fixes(&mut tools, diagnostic));
    }
    fixes
}
