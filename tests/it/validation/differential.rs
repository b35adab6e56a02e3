//! Mutates the project's own valid modules, and compares each verdict with that of the reference tools.
//!
//! `SPVASM_MUTANTS` and `SPVASM_SEED` make a longer or another run.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use spvasm_grammar::Grammar;
use spvasm_validate::Severity;

use super::{assert_no_faults, findings, fixtures, modules_in, pages, refusal};

struct Mutator(TestRng);

impl Mutator {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len().max(1))).cloned()
    }

    /// Another token of the same sort.
    fn swap(&mut self, token: &str, above: &[String]) -> Option<String> {
        let grammar = Grammar::standard();
        if token.starts_with('%') {
            let ids =
                above.iter().filter_map(|line| Some(line.split_once(" = ")?.0.trim().to_owned()));
            self.pick(&ids.collect::<Vec<_>>())
        } else if token.parse::<u32>().is_ok() {
            self.pick(&[0, 1, 2, 3, 4, 8, 16, 32, 64]).map(|number| number.to_string())
        } else if let Some(own) = grammar.named(token) {
            let alike = grammar
                .instructions()
                .iter()
                .filter(|row| row.class == own.class && row.operands.len() == own.operands.len());
            self.pick(&alike.map(|row| row.name.to_owned()).collect::<Vec<_>>())
        } else {
            let kind = grammar.kinds().iter().find(|kind| kind.named(token).is_some())?;
            self.pick(kind.enumerants).map(|row| row.name.to_owned())
        }
    }

    /// The module with one slip, and what that is.
    fn mutate(&mut self, text: &str) -> Option<(String, String)> {
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let at = self.below(lines.len());
        let old =
            lines[at].split(';').next().map(str::trim).filter(|code| !code.is_empty())?.to_owned();
        let slip = match self.below(10) {
            0 => (lines.remove(at), "deleted".to_owned()).1,
            1 => {
                // Above a `; SPIR-V` header it would be a module of its own, which only we can tell.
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
        Some((lines.join("\n"), format!("line {}, `{old}`, {slip}", at + 1)))
    }
}

#[test]
fn a_mutant_has_an_error_exactly_when_the_reference_refuses_it() {
    let setting = |name: &str, default: usize| {
        std::env::var(name).map_or(default, |value| value.parse().unwrap())
    };
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&(setting("SPVASM_SEED", 1) as u64).to_le_bytes());
    let mut mutator = Mutator(TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
    let mut sources: Vec<String> =
        modules_in("examples").into_iter().map(|module| module.2).collect();
    sources.extend(fixtures::valid_modules());
    sources.extend(pages::codes().map(|code| pages::example(code, "Right").to_owned()));
    let mutants = std::iter::repeat_with(|| {
        mutator.pick(&sources).and_then(|source| mutator.mutate(&source))
    })
    .flatten();
    let mut faults = Vec::new();
    let mut verdicts = [0, 0];
    for (text, slip) in mutants.take(setting("SPVASM_MUTANTS", 1500)) {
        let ours = findings(&text).into_iter().find(|found| found.severity == Severity::Error);
        let theirs = refusal(&text);
        verdicts[usize::from(theirs.is_some())] += 1;
        if ours.is_some() != theirs.is_some() {
            let kept = tempfile::Builder::new()
                .prefix("mutant")
                .suffix(".spvasm")
                .tempfile()
                .unwrap()
                .keep()
                .unwrap()
                .1;
            std::fs::write(&kept, text).unwrap();
            faults.push(format!(
                "{}: {slip}: we say {:?}; the reference says {theirs:?}",
                kept.display(),
                ours.map(|found| found.message)
            ));
        }
    }
    assert!(verdicts.iter().all(|&count| count > 0), "valid and invalid mutants: {verdicts:?}");
    assert_no_faults(&faults);
}
