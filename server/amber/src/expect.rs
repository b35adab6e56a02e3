//! Holds a buffer against an `EXPECT`.

use std::cmp::Ordering;

use spvasm_grammar::counted;
use spvasm_script::data::Number;

use crate::script::{Check, Comparator, Tolerance};
use crate::types::DataType;

/// How many differences a failure spells out.
const SHOWN: usize = 5;

/// A buffer with what it holds now.
#[derive(Clone, Copy)]
pub(crate) struct Contents<'a> {
    pub name: &'a str,
    pub ty: DataType,
    pub bytes: &'a [u8],
}

impl Contents<'_> {
    fn bits(self, offset: usize) -> u64 {
        self.ty.scalar.read(self.bytes, offset)
    }

    fn number(self, offset: usize) -> Number {
        self.ty.scalar.number(self.bits(offset))
    }

    fn offsets(self) -> impl Iterator<Item = usize> {
        self.ty.offsets_from(0).take_while(move |&offset| offset < self.bytes.len())
    }

    /// A line on the scalar at an offset, which should be `relation` the one with the bits
    /// `wanted`.
    fn difference(self, offset: usize, relation: &str, wanted: u64) -> String {
        let scalar = self.ty.scalar;
        let found = scalar.show(self.bits(offset));
        format!("{} at byte {offset} is {found}, not {relation}{}", self.name, scalar.show(wanted))
    }
}

/// The order of two numbers of one type. Any NaN equals any other.
fn order(found: Number, wanted: Number) -> Option<Ordering> {
    match (found, wanted) {
        (Number::Int(found), Number::Int(wanted)) => Some(found.cmp(&wanted)),
        _ if found.to_f64().is_nan() && wanted.to_f64().is_nan() => Some(Ordering::Equal),
        _ => found.to_f64().partial_cmp(&wanted.to_f64()),
    }
}

fn is_within(found: Number, wanted: Number, tolerance: Tolerance) -> bool {
    let distance = match (found, wanted) {
        (Number::Int(found), Number::Int(wanted)) => found.abs_diff(wanted) as f64,
        _ => (found.to_f64() - wanted.to_f64()).abs(),
    };
    let most = match tolerance {
        Tolerance::Absolute(amount) => amount,
        Tolerance::Percent(percent) => wanted.to_f64().abs() * percent / 100.0,
    };
    distance.is_finite() && distance <= most
}

impl Comparator {
    fn holds(self, order: Option<Ordering>) -> bool {
        match self {
            Comparator::Equal => order.is_some_and(Ordering::is_eq),
            Comparator::NotEqual => order.is_none_or(Ordering::is_ne),
            Comparator::Less => order.is_some_and(Ordering::is_lt),
            Comparator::AtMost => order.is_some_and(Ordering::is_le),
            Comparator::Greater => order.is_some_and(Ordering::is_gt),
            Comparator::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Comparator::Equal => "",
            Comparator::NotEqual => "other than ",
            Comparator::Less => "less than ",
            Comparator::AtMost => "at most ",
            Comparator::Greater => "greater than ",
            Comparator::AtLeast => "at least ",
        }
    }
}

/// The values that are not as they should be.
#[derive(Default)]
struct Differences {
    count: usize,
    lines: Vec<String>,
}

impl Differences {
    fn add(&mut self, line: impl FnOnce() -> String) {
        self.count += 1;
        if self.lines.len() < SHOWN {
            self.lines.push(line());
        }
    }

    fn verdict(self, total: usize) -> Result<(), String> {
        if self.count == 0 {
            return Ok(());
        }
        let verb = if self.count == 1 { "differs" } else { "differ" };
        Err(format!(
            "{} of {} {verb}\n{}",
            self.count,
            counted(total, "value"),
            self.lines.join("\n")
        ))
    }
}

fn values(
    contents: Contents<'_>,
    start: usize,
    comparator: Comparator,
    tolerances: &[Tolerance],
    values: &[u64],
) -> Result<(), String> {
    let ty = contents.ty;
    let mut differences = Differences::default();
    for (index, (offset, &bits)) in ty.offsets_from(start).zip(values).enumerate() {
        if offset + ty.scalar.size() > contents.bytes.len() {
            let size = counted(contents.bytes.len(), "byte");
            return Err(format!(
                "{} has {size}, so it has no value at byte {offset}",
                contents.name
            ));
        }
        let found = contents.number(offset);
        let wanted = ty.scalar.number(bits);
        // One tolerance is for every component.
        let tolerance = tolerances.get(if tolerances.len() == 1 { 0 } else { index % ty.rows });
        let is_close = tolerance.is_some_and(|&tolerance| is_within(found, wanted, tolerance));
        if !is_close && !comparator.holds(order(found, wanted)) {
            differences.add(|| contents.difference(offset, comparator.words(), bits));
        }
    }
    differences.verdict(values.len())
}

/// Why two buffers cannot be compared or copied, if they cannot.
pub(crate) fn require_alike(one: Contents<'_>, other: Contents<'_>) -> Result<(), String> {
    let names = format!("{} and {}", one.name, other.name);
    let ty = one.ty;
    let other_ty = other.ty;
    if ty.scalar != other_ty.scalar || ty.rows != other_ty.rows || ty.size() != other_ty.size() {
        return Err(format!("{names} have different types"));
    }
    if one.bytes.len() != other.bytes.len() {
        return Err(format!("{names} have {} and {} bytes", one.bytes.len(), other.bytes.len()));
    }
    Ok(())
}

fn equal(one: Contents<'_>, other: Contents<'_>) -> Result<(), String> {
    require_alike(one, other)?;
    let mut differences = Differences::default();
    for offset in one.offsets().filter(|&offset| one.bits(offset) != other.bits(offset)) {
        differences.add(|| one.difference(offset, "", other.bits(offset)));
    }
    differences.verdict(one.offsets().count())
}

fn close(one: Contents<'_>, other: Contents<'_>, most: f64) -> Result<(), String> {
    require_alike(one, other)?;
    let square = |offset| (one.number(offset).to_f64() - other.number(offset).to_f64()).powi(2);
    let sum: f64 = one.offsets().map(square).sum();
    let error = (sum / one.offsets().count().max(1) as f64).sqrt();
    if error <= most {
        return Ok(());
    }
    Err(format!("the root mean square error is {error}, which is over {most}"))
}

/// Why a check fails, if it does: a summary, then a line for each of the first differences.
pub(crate) fn judge<'a>(
    check: &Check,
    buffer: usize,
    contents: impl Fn(usize) -> Contents<'a>,
) -> Result<(), String> {
    let own = contents(buffer);
    match check {
        Check::Values { ty, offset, comparator, tolerances, values: wanted } => {
            values(Contents { ty: *ty, ..own }, *offset, *comparator, tolerances, wanted)
        }
        Check::EqualTo { other } => equal(own, contents(*other)),
        Check::CloseTo { other, most } => close(own, contents(*other), *most),
    }
}
