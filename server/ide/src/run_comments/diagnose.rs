//! What is wrong with a file's `;!` comments. These are warnings, since no other tool reads
//! comments.

use spvasm_grammar::Environment;
use spvasm_script::{Directive, Name, Script, Span};
use spvasm_semantics::Snapshot;
use spvasm_validate::{Code, Severity, code};

use super::comment::range;
use crate::diagnostics::diagnostic::Diagnostic;
use crate::diagnostics::levels::{has_level, not_a_code};

/// While the code `is_broken`, comments are not held against it: a half-typed variable would seem
/// to be missing.
pub fn diagnose(snapshot: &Snapshot, is_broken: bool) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut warn = |span: &Span, message| {
        found.push(Diagnostic::new(code::RUN_COMMENT, Severity::Warning, range(span), message))
    };
    for module in snapshot.modules() {
        let script = Script::of(module);
        let mut target = None;
        for statement in &script.statements {
            match &statement.directive {
                Directive::Target(Name { text, span }) => match text.parse::<Environment>() {
                    Ok(env) if target.is_none_or(|first| first == env) => target = Some(env),
                    Ok(_) => warn(span, "this has no effect: the first `;! target` counts".into()),
                    Err(why) => warn(span, why),
                },
                Directive::Allow(codes) => {
                    for Name { text, span } in codes {
                        if Code::named(text).is_none() {
                            warn(span, not_a_code(text));
                        }
                    }
                }
                Directive::Level(codes) => {
                    for Name { text, span } in codes {
                        if !has_level(text) {
                            warn(span, not_a_code(text));
                        }
                    }
                }
                _ => {}
            }
        }
        let problems = if is_broken { script.problems } else { script.check(module) };
        for problem in problems {
            if let Some(span) = &problem.span {
                warn(span, problem.message);
            }
        }
    }
    found
}
