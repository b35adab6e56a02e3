//! The names of operations.

use std::fmt;

use spvasm_grammar::Op;

use crate::inst::Inst;
use crate::module::Module;

/// What an instruction does, whatever its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// A core instruction.
    Core(Op),
    /// An instruction of an extended set.
    Extended {
        /// The grammar's name for the set: `GLSL.std.450`.
        set: &'static str,
        /// The grammar's name for the instruction: `Sqrt`.
        name: &'static str,
    },
}

impl Operator {
    /// The name of GLSL's extended set.
    pub const GLSL: &str = "GLSL.std.450";
    /// The name of OpenCL's extended set.
    pub const OPENCL: &str = "OpenCL.std";

    /// An instruction of `GLSL.std.450`.
    pub const fn glsl(name: &'static str) -> Operator {
        Operator::Extended { set: Operator::GLSL, name }
    }

    /// An instruction of `OpenCL.std`.
    pub const fn opencl(name: &'static str) -> Operator {
        Operator::Extended { set: Operator::OPENCL, name }
    }

    /// What an instruction does, if the grammar knows it. For `OpSpecConstantOp`, that is the
    /// operation that it names.
    pub fn of(module: Module<'_>, inst: &Inst) -> Option<Operator> {
        let row = inst.row()?;
        if inst.is_extended() {
            return Some(Operator::Extended { set: module.ext_set(inst)?.name, name: row.name });
        }
        Some(Operator::Core(row.op()))
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Operator::Core(op) => op.fmt(out),
            Operator::Extended { name, .. } => out.write_str(name),
        }
    }
}
