//! Reads the operands of debug instructions. Those that we read stand alike in all three sets.

use spvasm_grammar::Op;

use crate::inst::{Arg, Inst};
use crate::module::Module;

/// The name of an instruction of a debug set, such as `DebugLine`.
pub(super) fn debug_name(module: Module<'_>, inst: &Inst) -> Option<&'static str> {
    if inst.is_extended() && inst.is_whole() && module.is_debug_info(inst) {
        return Some(inst.name());
    }
    None
}

/// The definition of the id that is an argument of an instruction.
pub(super) fn def_at<'a>(module: Module<'a>, inst: &Inst, position: usize) -> Option<&'a Inst> {
    module.def_of(inst.arg(position)?)
}

/// The string operand of the `OpString` that an argument names.
pub(super) fn string_arg<'a>(module: Module<'a>, inst: &Inst, position: usize) -> Option<Arg<'a>> {
    let def = def_at(module, inst, position)?;
    if def.op() != Op::String {
        return None;
    }
    def.arg(0)
}

/// The text of the `OpString` that an argument names.
pub(super) fn string_at<'a>(module: Module<'a>, inst: &Inst, position: usize) -> Option<&'a str> {
    string_arg(module, inst, position)?.string()
}

/// A number, which the NonSemantic set gives as a constant and the others as a literal.
pub(super) fn number_at(module: Module<'_>, inst: &Inst, position: usize) -> Option<u32> {
    module.number(inst.arg(position)?)?.try_into().ok()
}

/// The name of the file that an argument stands for, by an `OpString` or by a `DebugSource`.
pub(super) fn file_at<'a>(module: Module<'a>, inst: &Inst, position: usize) -> Option<&'a str> {
    let def = def_at(module, inst, position)?;
    if debug_name(module, def) == Some("DebugSource") {
        return string_at(module, def, 0);
    }
    string_at(module, inst, position)
}
