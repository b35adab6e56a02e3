//! Runs the cases of the `.txt` files beside this one. A case is a line:
//!
//! ```text
//! MODE... OPERATOR: OPERAND, ... -> RESULT, ... ! UNDEFINED
//! ```
//!
//! A value is a type and its components, with `;` between a matrix's columns. In the place of `->`,
//! `~>` allows 4 ULP, `may give` says that a device may give the result, and `may not give` that
//! it may not.

use spvasm_grammar::Grammar;

use super::FLOATS;
use crate::arithmetic::{FloatWidths, Modes, Operation, Operator, Rounding, ScalarType, Shape};

const ALL_WIDTHS: FloatWidths = FloatWidths { f16: true, f32: true, f64: true };

struct Value {
    shape: Shape,
    bits: Vec<u64>,
}

fn scalar_type(name: &str) -> ScalarType {
    if name == "bool" {
        return ScalarType::Bool;
    }
    if let Some(float) = FLOATS.into_iter().find(|ty| ty.to_string() == name) {
        return float;
    }
    ScalarType::Int { width: name[1..].parse().unwrap(), signed: name.starts_with('i') }
}

fn value(text: &str) -> Value {
    let (name, components) = text.trim().split_once(' ').unwrap();
    let scalar = scalar_type(name);
    let words = components.split([' ', ';']).filter(|word| !word.is_empty());
    let bits: Vec<u64> = words.map(|word| scalar.parse(word).unwrap()).collect();
    let columns = components.split(';').count();
    Value { shape: Shape { scalar, rows: bits.len() / columns, columns }, bits }
}

fn operator(name: &str) -> Operator {
    let grammar = Grammar::standard();
    if let Some(row) = grammar.named(name) {
        return Operator::Core(row.op());
    }
    let mut sets = grammar.sets().iter();
    sets.find_map(|set| Some(Operator::Extended { set: set.name, name: set.named(name)?.name }))
        .unwrap()
}

fn modes(words: &[&str]) -> Modes {
    let mut modes = Modes::default();
    for &word in words {
        match word {
            "rte" => modes.rounding = Some(Rounding::NearestEven),
            "rtz" => modes.rounding = Some(Rounding::TowardZero),
            "rtp" => modes.rounding = Some(Rounding::TowardPositive),
            "rtn" => modes.rounding = Some(Rounding::TowardNegative),
            "flush" => modes.flush_denormals = ALL_WIDTHS,
            "denormals" => modes.preserve_denormals = ALL_WIDTHS,
            "specials" => modes.preserve_specials = ALL_WIDTHS,
            "sat" => modes.saturate = true,
            "nsw" => modes.no_signed_wrap = true,
            "nuw" => modes.no_unsigned_wrap = true,
            "not-nan" => modes.not_nan = true,
            "not-inf" => modes.not_inf = true,
            "poison" => modes.poison = true,
            "kernel" => modes.kernel = true,
            "relaxed" => modes.relaxed_precision = true,
            "precise" => modes.no_contraction = true,
            _ => panic!("unknown mode `{word}`"),
        }
    }
    modes
}

/// What went wrong, if anything.
fn run(line: &str) -> Result<(), String> {
    let (head, rest) = line.split_once(": ").unwrap();
    let (rest, expected_undefined) = rest.split_once(" ! ").unwrap_or((rest, ""));
    let verbs = ["->", "~>", "may give", "may not give"];
    let verb = verbs.into_iter().find(|verb| rest.contains(verb)).unwrap();
    let (operands, results) = rest.split_once(verb).unwrap();
    let operands: Vec<Value> = operands.split(',').map(value).collect();
    let results: Vec<Value> = results.split(',').map(value).collect();

    let mut words: Vec<&str> = head.split(' ').collect();
    let operator = operator(words.pop().unwrap());
    let shapes = |values: &[Value]| values.iter().map(|value| value.shape).collect::<Vec<_>>();
    let operation = Operation::new(operator, &shapes(&results), &shapes(&operands), modes(&words));
    let operation = operation.ok_or("no such operation")?;
    let operands: Vec<&[u64]> = operands.iter().map(|value| value.bits.as_slice()).collect();
    let mut found = vec![0; operation.result_components()];
    let undefined = operation.apply(&operands, &mut found);

    let expected: Vec<u64> = results.iter().flat_map(|value| value.bits.clone()).collect();
    let ty = results[0].shape.scalar;
    let holds = match verb {
        "->" => found == expected,
        "~>" => found.iter().zip(&expected).all(|(&one, &other)| ty.ulps(one, other) <= 4),
        _ => operation.agrees(&operands, &found, &expected) == (verb == "may give"),
    };
    let kind = undefined.map(|it| format!("{:?}", it.kind).to_lowercase()).unwrap_or_default();
    if holds && kind == expected_undefined {
        return Ok(());
    }
    let types = results.iter().flat_map(|value| vec![value.shape.scalar; value.bits.len()]);
    let shown: Vec<String> = types.zip(found).map(|(ty, bits)| ty.show(bits)).collect();
    Err(format!("{} {undefined:?} {:?}", shown.join(" "), operation.precision(&operands)))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

const FILES: [&str; 5] = [
    include_str!("core.txt"),
    include_str!("glsl.txt"),
    include_str!("opencl.txt"),
    include_str!("functions.txt"),
    include_str!("precision.txt"),
];

#[test]
fn every_case_holds() {
    let mut failures = Vec::new();
    for line in FILES.into_iter().flat_map(lines) {
        if let Err(found) = run(line) {
            failures.push(format!("{line}\n    found: {found}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_row_has_a_case() {
    let name = |line: &'static str| line.split(':').next().unwrap().rsplit(' ').next().unwrap();
    let tested: Vec<Operator> = FILES.into_iter().flat_map(lines).map(name).map(operator).collect();
    let rows = crate::arithmetic::rows::all().map(|row| row.operator);
    let untested: Vec<String> =
        rows.filter(|row| !tested.contains(row)).map(|row| row.to_string()).collect();
    assert!(untested.is_empty(), "{untested:?}");
}
