//! Holds what a run computed against `expect` statements.

use spvasm_grammar::counted;

use crate::data::{Encoder, Files, Layout, ListKind, Number, Scalar};
use crate::plan::{Plan, Selection};
use crate::problem::Result;
use crate::script::{Directive, Place, Statement, Tolerance, Value, ValueKind};
use crate::{MAX_BYTES, Problem, Span};

/// How many differences a verdict spells out.
const SHOWN: usize = 5;

/// How an expectation fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Where the statement stands.
    pub span: Span,
    /// Why it failed: a summary, then a line for each of the first differences.
    pub failure: Option<String>,
}

/// The problems that expectations have whatever the run computes.
pub(crate) fn check(plan: &Plan, statements: &[Statement]) -> Vec<Problem> {
    let check = |(place, value, _)| match target(plan, place, value)? {
        Some((selection, value)) if selection.layout.tail().is_none() => {
            Encoder::new(None, MAX_BYTES).over(Vec::new(), value, &selection.layout).map(drop)
        }
        _ => Ok(()),
    };
    statements.iter().filter_map(parts).map(check).filter_map(Result::err).collect()
}

pub(crate) fn judge(
    plan: &Plan,
    contents: &[Vec<u8>],
    statements: &[Statement],
    files: &Files,
) -> Vec<Verdict> {
    let verdict = |statement: &Statement| {
        let (place, value, tolerance) = parts(statement)?;
        let compared = target(plan, place, value).and_then(|target| {
            let (selection, value) =
                target.ok_or_else(|| Problem::new("a sampler has no contents"))?;
            let actual = selection.bytes(contents);
            let expected = Encoder::new(Some(files), MAX_BYTES).over(
                actual.to_vec(),
                value,
                &selection.layout,
            )?;
            Ok(compare(&selection, actual, &expected, tolerance))
        });
        Some(Verdict {
            span: statement.span.clone(),
            failure: compared.unwrap_or_else(|problem| Some(problem.message)),
        })
    };
    statements.iter().filter_map(verdict).collect()
}

fn parts(statement: &Statement) -> Option<(&Place, &Value, Tolerance)> {
    match &statement.directive {
        Directive::Expect(place, value, tolerance) => Some((place, value, *tolerance)),
        _ => None,
    }
}

/// What an expectation looks at. `f32(...)` reads the same bytes as another type.
fn target<'a>(
    plan: &Plan,
    place: &Place,
    value: &'a Value,
) -> Result<Option<(Selection, &'a Value)>> {
    Ok(plan.select(place)?.map(|selection| match &value.kind {
        ValueKind::Packed(scalar, inner) => {
            let len =
                selection.layout.tail().is_none().then_some(selection.layout.size / scalar.size());
            (
                Selection {
                    layout: Layout::packed(ListKind::Array, (*scalar).into(), len),
                    ..selection
                },
                &**inner,
            )
        }
        _ => (selection, value),
    }))
}

impl Selection {
    pub(crate) fn bytes<'a>(&self, contents: &'a [Vec<u8>]) -> &'a [u8] {
        let rest = contents[self.resource].get(self.offset..).unwrap_or_default();
        &rest[..rest.len().min(self.layout.size)]
    }

    /// The full path of a scalar within it.
    fn path_of(&self, n: usize) -> String {
        let inner = self.layout.nth_scalar(n).map(|it| it.0).unwrap_or_default();
        let index = inner.strip_prefix('[').and_then(|it| it.split_once(']'));
        match index.and_then(|(index, rest)| Some((index.parse::<usize>().ok()?, rest))) {
            Some((index, rest)) => format!("{}[{}]{rest}", self.path, self.first + index),
            None => format!("{}{inner}", self.path),
        }
    }
}

fn compare(
    selection: &Selection,
    actual: &[u8],
    expected: &[u8],
    tolerance: Tolerance,
) -> Option<String> {
    let mut n = 0;
    let mut differing = 0;
    let mut lines = String::new();
    let Ok(()) = selection.layout.each_scalar(0, &mut |scalar, at| {
        let have = scalar.read(actual, at);
        let want = scalar.read(expected, at);
        if !is_close(scalar, have, want, tolerance) {
            differing += 1;
            if differing <= SHOWN {
                lines += &format!(
                    "\n{} is {}, not {}",
                    selection.path_of(n),
                    scalar.show(have),
                    scalar.show(want)
                );
            }
        }
        n += 1;
        Ok::<_, std::convert::Infallible>(())
    });
    match differing {
        0 => None,
        1 => Some(lines[1..].into()),
        _ => Some(format!(
            "{differing} of {} differ{}{lines}",
            counted(n, "value"),
            if differing > SHOWN { "; the first are:" } else { ":" }
        )),
    }
}

/// Any NaN is like any other, and the two zeros are alike. No tolerance reaches an infinity.
fn is_close(scalar: Scalar, have: u64, want: u64, tolerance: Tolerance) -> bool {
    let distance = match (scalar.number(have), scalar.number(want)) {
        _ if have == want => return true,
        (Number::Int(have), Number::Int(want)) => have.abs_diff(want) as f64,
        (have, want) if !have.to_f64().is_finite() || !want.to_f64().is_finite() => {
            return have.to_f64().is_nan() && want.to_f64().is_nan();
        }
        (have, want) => (have.to_f64() - want.to_f64()).abs(),
    };
    match tolerance {
        Tolerance::Exact => distance == 0.0,
        Tolerance::Absolute(most) => distance <= most,
        Tolerance::Relative(share) => distance <= share * scalar.number(want).to_f64().abs(),
        Tolerance::Ulp(most) => scalar.ulps(have, want) as f64 <= most,
    }
}

#[test]
fn tolerances() {
    let close = |have: f32, want: f32, tolerance| {
        is_close(Scalar::Float(4), have.to_bits().into(), want.to_bits().into(), tolerance)
    };
    assert!(close(-0.0, 0.0, Tolerance::Exact) && close(-f32::NAN, f32::NAN, Tolerance::Exact));
    assert!(
        close(1.0f32.next_up(), 1.0, Tolerance::Ulp(1.0))
            && !close(1.0f32.next_up().next_up(), 1.0, Tolerance::Ulp(1.0))
    );
    assert!(
        close(101.0, 100.0, Tolerance::Relative(0.01))
            && !close(102.0, 100.0, Tolerance::Relative(0.01))
    );
    assert!(
        !close(f32::NAN, 1.0, Tolerance::Absolute(1e30))
            && !close(f32::INFINITY, f32::MAX, Tolerance::Ulp(9.0))
    );
    assert!(!is_close(Scalar::Uint(8), u64::MAX, u64::MAX - 1, Tolerance::Exact));
}
