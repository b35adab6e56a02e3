//! Holds the simulator against the grammar.

use spvasm_grammar::Grammar;
use spvasm_semantics::arithmetic::Operator;

use super::{functions, table, unsupported};

#[test]
fn every_instruction_is_simulated_or_has_a_reason() {
    // These declare something, and never run.
    const DECLARING: &[&str] =
        &["Debug", "Annotation", "Extension", "Mode-Setting", "Type-Declaration"];
    const DECLARING_NAMES: &[&str] =
        &["OpFunction", "OpFunctionParameter", "OpFunctionEnd", "OpSpecConstantOp"];

    let grammar = Grammar::standard();
    let mut operators = Vec::new();
    for row in grammar.instructions() {
        let declares = DECLARING.contains(&row.class) || DECLARING_NAMES.contains(&row.name);
        if !declares && !functions::CONTROL_FLOW.contains(&row.op()) {
            operators.push(Operator::Core(row.op()));
        }
    }
    for set in [Operator::GLSL, Operator::OPENCL] {
        let rows = grammar.set(set).unwrap().instructions;
        operators.extend(rows.iter().map(|row| Operator::Extended { set, name: row.name }));
    }
    operators.retain(|&it| table::lowering(it).is_none() && unsupported::reason(it).is_none());
    assert_eq!(operators, []);
}
