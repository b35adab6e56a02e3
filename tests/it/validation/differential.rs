//! Mutates the project's own valid modules, and compares each verdict with that of the reference
//! tools.
//!
//! `SPVASM_MUTANTS` and `SPVASM_SEED` make a longer or another run.

use std::path::PathBuf;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use spvasm_grammar::Grammar;
use spvasm_validate::Severity;

use super::{assert_no_faults, findings, fixtures, modules_in, number_from, pages, refusal};

/// A module with one slip.
struct Mutant {
    text: String,
    /// Which line changed, and how.
    slip: String,
}

struct Mutator {
    random: TestRng,
}

impl Mutator {
    fn new(seed: u64) -> Mutator {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&seed.to_le_bytes());
        Mutator { random: TestRng::from_seed(RngAlgorithm::ChaCha, &bytes) }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len().max(1))).cloned()
    }

    /// Another token of the same sort.
    fn swap(&mut self, token: &str, above: &[String]) -> Option<String> {
        if token.starts_with('%') {
            let definitions = above.iter().filter_map(|line| line.split_once(" = "));
            let ids: Vec<&str> = definitions.map(|(id, _instruction)| id.trim()).collect();
            return self.pick(&ids).map(str::to_owned);
        }
        if token.parse::<u32>().is_ok() {
            return self.pick(&[0, 1, 2, 3, 4, 8, 16, 32, 64]).map(|number| number.to_string());
        }
        let grammar = Grammar::standard();
        if let Some(own) = grammar.named(token) {
            let mut alike = Vec::new();
            for row in grammar.instructions() {
                if row.class == own.class && row.operands.len() == own.operands.len() {
                    alike.push(row.name);
                }
            }
            return self.pick(&alike).map(str::to_owned);
        }
        let kind = grammar.kinds().iter().find(|kind| kind.named(token).is_some())?;
        self.pick(kind.enumerants).map(|row| row.name.to_owned())
    }

    /// `None` if the line or the token that it chose cannot be changed.
    fn mutate(&mut self, text: &str) -> Option<Mutant> {
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let at = self.below(lines.len());
        let before_comment = lines[at].split(';').next()?;
        let old = before_comment.trim().to_owned();
        if old.is_empty() {
            return None;
        }
        let change = match self.below(10) {
            0 => {
                lines.remove(at);
                "deleted".to_owned()
            }
            1 => {
                // Above a `; SPIR-V` header it would be a module of its own, which only we can
                // tell.
                let line = lines.remove(at);
                let to = self.below(lines.len().max(1)).max(1).min(lines.len());
                lines.insert(to, line);
                format!("moved to line {}", to + 1)
            }
            _ => {
                let mut tokens: Vec<String> = old.split_whitespace().map(str::to_owned).collect();
                let which = self.below(tokens.len());
                tokens[which] = self.swap(&tokens[which], &lines[..at])?;
                lines[at] = tokens.join(" ");
                format!("became `{}`", lines[at])
            }
        };
        let slip = format!("line {}, `{old}`, {change}", at + 1);
        Some(Mutant { text: lines.join("\n"), slip })
    }
}

/// Writes a mutant to a file that outlasts the test.
fn keep(text: &str) -> PathBuf {
    let file = tempfile::Builder::new().prefix("mutant").suffix(".spvasm").tempfile().unwrap();
    let path = file.into_temp_path().keep().unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_mutant_has_an_error_exactly_when_the_reference_refuses_it() {
    let mut sources: Vec<String> =
        modules_in("examples").into_iter().map(|module| module.text).collect();
    sources.extend(fixtures::valid_modules());
    sources.extend(pages::codes().map(|code| pages::example(code, "Right").to_owned()));

    let mut mutator = Mutator::new(number_from("SPVASM_SEED", 1));
    let wanted = number_from("SPVASM_MUTANTS", 1500);
    let mut faults = Vec::new();
    let mut valid = 0;
    let mut invalid = 0;
    while valid + invalid < wanted {
        let source = mutator.pick(&sources).unwrap();
        let Some(Mutant { text, slip }) = mutator.mutate(&source) else { continue };
        let error = findings(&text).into_iter().find(|found| found.severity == Severity::Error);
        let ours = error.map(|found| found.message);
        let theirs = refusal(&text);
        if theirs.is_some() {
            invalid += 1;
        } else {
            valid += 1;
        }
        if ours.is_some() != theirs.is_some() {
            let path = keep(&text);
            let path = path.display();
            faults.push(format!("{path}: {slip}: we say {ours:?}; the reference says {theirs:?}"));
        }
    }
    assert!(valid > 0, "{valid} valid and {invalid} invalid mutants");
    assert!(invalid > 0, "{valid} valid and {invalid} invalid mutants");
    assert_no_faults(&faults);
}
