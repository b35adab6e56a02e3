//! Properties of all rows together.

use spvasm_grammar::{Grammar, Op};

use super::{FLOATS, Random};
use crate::arithmetic::{Modes, Operation, Operator, Rounding, ScalarType, Shape, rows};

/// The starts of the names of instructions that are not pure arithmetic, each with its reason.
const NOT_ARITHMETIC: &[(&str, &str)] = &[
    ("IMix", "it was removed from the specification, and no valid module has it"),
    ("InterpolateAt", "it reads the rasterizer's state"),
    ("vload", "it reads memory"),
    ("vstore", "it writes memory"),
    ("prefetch", "it is a hint about memory"),
    ("printf", "it writes output"),
    ("TimeAMD", "it reads a clock"),
    ("OpSelect", "it moves values of any type"),
    ("OpBitCastArrayQCOM", "it moves the bytes of arrays"),
    ("OpBitcastExtractEXT", "it gives floats of 4 and 6 bits, which have no format here"),
    ("OpCooperativeMatrix", "it involves a whole subgroup"),
    ("OpConvertPtrToU", "it takes a pointer"),
    ("OpConvertUToPtr", "it gives a pointer"),
    ("OpPtrCastToGeneric", "it takes a pointer"),
    ("OpGenericCastToPtr", "it takes a pointer"),
];

#[test]
fn every_instruction_is_implemented_or_listed_with_its_reason() {
    let grammar = Grammar::standard();
    let mut operators = Vec::new();
    for row in grammar.instructions() {
        if ["Arithmetic", "Bit", "Conversion", "Relational_and_Logical"].contains(&row.class) {
            operators.push(Operator::Core(row.op()));
        }
    }
    let sets =
        [Operator::GLSL, Operator::OPENCL, "SPV_AMD_gcn_shader", "SPV_AMD_shader_trinary_minmax"];
    for set in sets {
        let rows = grammar.set(set).unwrap().instructions;
        operators.extend(rows.iter().map(|row| Operator::Extended { set, name: row.name }));
    }
    let is_listed = |operator: &Operator| {
        NOT_ARITHMETIC.iter().any(|(start, _)| operator.to_string().starts_with(start))
    };
    operators.retain(|operator| operator.is_arithmetic() == is_listed(operator));
    assert_eq!(operators, []);
}

#[test]
fn no_operator_has_two_rows() {
    for row in rows::all() {
        assert!(std::ptr::eq(rows::find(row.operator).unwrap(), row), "{}", row.operator);
    }
}

fn all_types() -> Vec<ScalarType> {
    let mut types = vec![ScalarType::Bool, ScalarType::U8, ScalarType::U32, ScalarType::I64];
    types.extend(FLOATS);
    types
}

/// Editors fold invalid modules too, and the simulator's idle lanes hold any bits.
#[test]
fn results_fit_their_types_whatever_the_shapes_and_bits() {
    let mut random = Random(1);
    let types = all_types();
    let shape = |random: &mut Random| {
        let scalar = types[random.next() as usize % types.len()];
        let (rows, columns) = [(1, 1), (1, 1), (3, 1), (16, 1), (2, 5)][random.next() as usize % 5];
        Shape { scalar, rows, columns }
    };
    let mut applied = 0;
    for row in rows::all() {
        for round in 0..96 {
            let usual = shape(&mut random);
            let pick = |random: &mut Random| match random.next() % 4 {
                0 => shape(random),
                _ => usual,
            };
            let results: Vec<Shape> = (0..=round % 8 / 4).map(|_| pick(&mut random)).collect();
            let shapes: Vec<Shape> = (0..=round % 4).map(|_| pick(&mut random)).collect();
            let rounding = if round >= 48 { Some(Rounding::TowardNegative) } else { None };
            let modes =
                Modes { rounding, no_signed_wrap: true, not_nan: round >= 80, ..Modes::default() };
            let Some(operation) = Operation::new(row.operator, &results, &shapes, modes) else {
                continue;
            };
            let mut operands = Vec::new();
            for shape in &shapes {
                let ty =
                    if random.next().is_multiple_of(4) { ScalarType::U64 } else { shape.scalar };
                operands
                    .push((0..shape.components()).map(|_| random.value(ty)).collect::<Vec<_>>());
            }
            let operands: Vec<&[u64]> = operands.iter().map(Vec::as_slice).collect();
            let mut found = vec![0; operation.result_components()];
            operation.apply(&operands, &mut found);
            assert!(found[0] <= results[0].scalar.mask(), "{operation:?}");
            assert!(operation.agrees(&operands, &found, &found), "{operation:?}");
            applied += 1;
        }
    }
    assert!(applied > 2000, "{applied}");
}

#[test]
fn lanes_give_what_components_give() {
    let types =
        [ScalarType::Bool, ScalarType::U32, ScalarType::I64, ScalarType::F32, ScalarType::F64];
    let mut random = Random(2);
    let mut compared = 0;
    for row in rows::all() {
        let count = match row.operator {
            Operator::Core(op) => Grammar::standard().instruction(op).unwrap().operands.len() - 2,
            Operator::Extended { set, name } => {
                Grammar::standard().set(set).unwrap().named(name).unwrap().operands.len()
            }
        };
        let may_wrap = [Op::IAdd, Op::ISub, Op::IMul].map(Operator::Core).contains(&row.operator);
        for flags in 0..if may_wrap { 4 } else { 1 } {
            let no_signed_wrap = flags & 1 != 0;
            let no_unsigned_wrap = flags & 2 != 0;
            let modes = Modes { no_signed_wrap, no_unsigned_wrap, ..Modes::default() };
            for from in types {
                for to in types {
                    let operands = vec![Shape::scalar(from); count];
                    let operation =
                        Operation::new(row.operator, &[Shape::scalar(to)], &operands, modes);
                    if let Some(operation) = operation.filter(|it| it.fast_loop.is_some()) {
                        compare_lanes(&operation, from, count, &mut random);
                        compared += 1;
                    }
                }
            }
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn lanes_without_a_loop_of_their_own_report_what_is_undefined() {
    let operation =
        super::on_scalars(Operator::Core(Op::UDiv), ScalarType::U16, 2, Modes::default());
    let mut result = [0; 3];
    assert_eq!(operation.apply_lanes(&mut result, &[&[6, 6, 6], &[2, 0, 3]]), 0b010);
    assert_eq!(result, [3, 0xffff, 2]);
}

fn compare_lanes(operation: &Operation, ty: ScalarType, count: usize, random: &mut Random) {
    for _ in 0..4 {
        let operands: Vec<[u64; 128]> =
            (0..count).map(|_| std::array::from_fn(|_| random.value(ty))).collect();
        let slices: Vec<&[u64]> = operands.iter().map(|lanes| &lanes[..]).collect();
        let mut result = [0; 128];
        let mask = operation.apply_lanes(&mut result, &slices);
        for (lane, &found) in result.iter().enumerate() {
            let own: Vec<u64> = operands.iter().map(|lanes| lanes[lane]).collect();
            let (value, undefined) = operation.apply_component(&own);
            let is_marked = mask >> lane & 1 != 0;
            assert_eq!(
                (found, is_marked),
                (value, undefined.is_some()),
                "{operation:?} {ty} {own:x?}"
            );
        }
    }
}
