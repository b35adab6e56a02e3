//! The target of a region. Where nothing states one, it is the version that the region fits.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Api, Environment, Op};
use spvasm_hosts::StatedTarget;
use spvasm_semantics::{Document, Settings, Snapshot, Target};
use spvasm_validate::{Code, Severity, code};

use super::pieces::MISMATCHES;
use crate::diagnostics::{Diagnostic, Diagnostics, diagnostics};

/// The origin of a target that is guessed.
const GUESSED: &str = "the versions that the assembly fits, since nothing states a target";

/// The errors that are the same under every version.
const UNVERSIONED: &[Code] = &[
    code::SYNTAX,
    code::UNKNOWN_OPCODE,
    code::UNKNOWN_ENUMERANT,
    code::OPERAND_COUNT,
    code::LITERAL,
    code::UNDEFINED_ID,
    code::DUPLICATE_ID,
    code::BLOCK_STRUCTURE,
];

/// The instructions that take other types in some versions.
const TYPED_BY_VERSION: &[Op] = &[
    Op::Select,
    Op::Bitcast,
    Op::SpecConstantOp,
    Op::TypeSampledImage,
    Op::GroupNonUniformBroadcast,
    Op::GroupNonUniformQuadBroadcast,
];

/// Whether an error is a mismatch of types that every version has.
fn is_plain_mismatch(snapshot: &Snapshot, error: &Diagnostic) -> bool {
    let hit = snapshot.hit(error.range.start());
    MISMATCHES.contains(&error.code)
        && hit.is_some_and(|hit| !TYPED_BY_VERSION.contains(&hit.inst.op()))
}

/// A file's settings, with the target that the host states for one of its regions.
pub fn settings_for(stated: Option<&StatedTarget>, file: &Settings) -> Settings {
    let mut settings = file.clone();
    // A host program hands its assembler a target, and a comment left by a disassembler then counts
    // for nothing.
    settings.ignores_version_comment = settings.forced.is_none();
    if let Some(stated) = stated {
        settings.configured = Some((stated.env, format!("`{}`", stated.word)));
    }
    // The host's word names no device features, and the program may turn any of them on.
    if settings.forced.is_none() && (stated.is_some() || file.configured.is_none()) {
        settings.options.scalar_block_layout = true;
        settings.options.workgroup_scalar_block_layout = true;
        settings.options.allow_localsizeid = true;
        settings.options.allow_offset_texture_operand = true;
        settings.options.allow_vulkan_32_bit_bitwise = true;
    }
    settings
}

/// The settings under which a whole module has the fewest errors, where they leave its target open.
pub fn fitted(text: &str, settings: &Settings) -> Settings {
    let mut fitter = Fitter::new(true);
    let mut document = Document::new(text, fitter.settings(settings));
    fitter.fit(&mut document, |snapshot| diagnostics(snapshot, usize::MAX, 0.into()));
    document.settings().clone()
}

/// What a hover says of a target that is only guessed.
pub fn guess_note(target: &Target) -> Option<String> {
    if !is_guessed(target) {
        return None;
    }
    let version = target.version;
    Some(format!(
        "No target is stated, so this is checked as SPIR-V {version}, which it fits best."
    ))
}

fn is_guessed(target: &Target) -> bool {
    target.origin == GUESSED
}

fn errors(found: &Diagnostics) -> impl Iterator<Item = &Diagnostic> {
    found.items.iter().filter(|item| item.severity == Severity::Error)
}

fn guessing(env: Environment, settings: &Settings) -> Settings {
    Settings { configured: Some((env, GUESSED.to_owned())), ..settings.clone() }
}

/// Finds the version under which a region has the fewest errors.
pub(super) struct Fitter {
    /// The versions in the order of preference.
    candidates: Vec<Environment>,
    /// The errors that the last search could not mend. They do not start another.
    remaining: FxHashSet<(Code, String)>,
    /// Whether it follows edits. A search checks the whole region under each version, so the
    /// mismatches that typing passes through start none.
    is_editing: bool,
}

impl Fitter {
    /// A whole module gets the oldest version that it fits. A piece gets the newest, which
    /// completes the most.
    pub(super) fn new(is_whole: bool) -> Fitter {
        let universal = Environment::ALL.iter().filter(|env| env.api == Api::Universal);
        let mut candidates: Vec<Environment> = universal.copied().collect();
        if !is_whole {
            candidates.reverse();
        }
        Fitter { candidates, remaining: FxHashSet::default(), is_editing: false }
    }

    /// The settings to begin with.
    pub(super) fn settings(&self, stated: &Settings) -> Settings {
        match stated.configured {
            Some(_) => stated.clone(),
            None => guessing(self.candidates[0], stated),
        }
    }

    /// Gives the document the best target, and tells what `check` finds under it.
    pub(super) fn fit(
        &mut self,
        document: &mut Document,
        check: impl Fn(&Snapshot) -> Diagnostics,
    ) -> Diagnostics {
        let first = document.settings().configured.clone();
        let Some((first, _)) = first.filter(|(_, origin)| origin == GUESSED) else {
            return check(document);
        };
        let target = document.piece_at(0.into()).module().target().clone();
        let mut best = check(document);
        let is_editing = std::mem::replace(&mut self.is_editing, true);
        let is_new = |error: &Diagnostic| {
            let is_passed_over = is_editing && is_plain_mismatch(document, error);
            !UNVERSIONED.contains(&error.code)
                && !is_passed_over
                && !self.remaining.contains(&(error.code, error.message.clone()))
        };
        if !is_guessed(&target) || !errors(&best).any(is_new) {
            return best;
        }
        let mut best_env = first;
        for &env in self.candidates.iter().filter(|&&env| env != first) {
            retarget(document, env);
            let found = check(document);
            if errors(&found).count() < errors(&best).count() {
                best = found;
                best_env = env;
            }
            if errors(&best).all(|error| UNVERSIONED.contains(&error.code)) {
                break;
            }
        }
        retarget(document, best_env);
        self.remaining = errors(&best).map(|error| (error.code, error.message.clone())).collect();
        best
    }
}

fn retarget(document: &mut Document, env: Environment) {
    let settings = guessing(env, document.settings());
    if settings != *document.settings() {
        document.cancel();
        document.set_settings(settings);
    }
}
