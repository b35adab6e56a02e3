//! Holds what a run computed against `expect` statements.

use std::convert::Infallible;

use spvasm_grammar::counted;
use spvasm_script::data::{Files, Number, Scalar};
use spvasm_script::{Directive, Plan, Problem, Selection, Span, Statement, Tolerance};

/// How many differences a verdict spells out.
const SHOWN: usize = 5;

/// How an expectation fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Where the statement stands.
    pub span: Span,
    /// The flag that stated it, with its text. The span then means nothing.
    pub flag: Option<String>,
    /// Why it failed: a summary, then a line for each of the first differences.
    pub failure: Option<String>,
}

/// A scalar that is not what an expectation says.
#[derive(Clone, Debug)]
pub struct WrongValue {
    /// Its place, such as `%y[3]`.
    pub path: String,
    /// An index into the plan's resources.
    pub resource: usize,
    /// From the start of the resource.
    pub offset: usize,
    /// The type that the expectation reads it as.
    pub scalar: Scalar,
    /// What it is, and what it should be.
    pub difference: String,
}

/// The first scalar for which an `expect` statement fails.
pub(crate) fn first_wrong_value(
    plan: &Plan,
    contents: &[Vec<u8>],
    statement: &Statement,
    files: &Files,
) -> Option<WrongValue> {
    let Directive::Expect(place, value, tolerance) = &statement.directive else { return None };
    let expectation = plan.expectation(place, value).ok()??;
    let actual = expectation.selection.bytes(contents);
    let expected = expectation.expected(actual, files).ok()?;
    let (_, wrong) = differences(&expectation.selection, actual, &expected, *tolerance);
    wrong.into_iter().next()
}

/// The verdict on each `expect` statement.
pub(crate) fn judge(
    plan: &Plan,
    contents: &[Vec<u8>],
    statements: &[Statement],
    files: &Files,
) -> Vec<Verdict> {
    let failure = |place, value, tolerance| -> Result<Option<String>, Problem> {
        let Some(expectation) = plan.expectation(place, value)? else {
            return Err(Problem::new("a sampler has no contents"));
        };
        let actual = expectation.selection.bytes(contents);
        let expected = expectation.expected(actual, files)?;
        Ok(compare(&expectation.selection, actual, &expected, tolerance))
    };
    let mut verdicts = Vec::new();
    for statement in statements {
        if let Directive::Expect(place, value, tolerance) = &statement.directive {
            let failure = failure(place, value, *tolerance);
            let failure = failure.unwrap_or_else(|problem| Some(problem.message));
            verdicts.push(Verdict {
                span: statement.span.clone(),
                flag: statement.flag.clone(),
                failure,
            });
        }
    }
    verdicts
}

/// How many scalars differ, and the first few of them.
fn differences(
    selection: &Selection,
    actual: &[u8],
    expected: &[u8],
    tolerance: Tolerance,
) -> (usize, Vec<WrongValue>) {
    let mut index = 0;
    let mut differing = 0;
    let mut first = Vec::new();
    let Ok(()) = selection.layout.each_scalar(0, &mut |scalar, at| {
        let have = scalar.read(actual, at);
        let want = scalar.read(expected, at);
        if !is_close(scalar, have, want, tolerance) {
            differing += 1;
            if differing <= SHOWN {
                let path = selection.path_of(index);
                first.push(WrongValue {
                    difference: format!(
                        "{path} is {}, not {}",
                        scalar.show(have),
                        scalar.show(want)
                    ),
                    path,
                    resource: selection.resource,
                    offset: selection.offset + at,
                    scalar,
                });
            }
        }
        index += 1;
        Ok::<_, Infallible>(())
    });
    (differing, first)
}

fn compare(
    selection: &Selection,
    actual: &[u8],
    expected: &[u8],
    tolerance: Tolerance,
) -> Option<String> {
    let (differing, first) = differences(selection, actual, expected, tolerance);
    let mut lines: Vec<String> = first.into_iter().map(|wrong| wrong.difference).collect();
    if differing <= 1 {
        return lines.pop();
    }
    let values = counted(selection.layout.scalars, "value");
    let heading = if differing > SHOWN { "; the first are:" } else { ":" };
    Some(format!("{differing} of {values} differ{heading}\n{}", lines.join("\n")))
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
