//! What may define each operand of a debug instruction, by the name that the grammar gives it.

use super::common::is_newer_than_grammar;
use crate::rules::prelude::*;

/// What may define an operand.
#[derive(Clone, Copy)]
enum Need {
    /// One of these debug instructions or opcodes, by name.
    From(&'static [&'static str]),
    /// What a function accepts, with a phrase for it. The function gets the operand and its
    /// definition, and gives `None` if it cannot tell.
    Test(&'static str, for<'a> fn(&Cx<'a>, Arg<'a>, &'a Inst) -> Option<bool>),
    Anything,
}

use Need::{Anything, From, Test};

const STRING: Need = From(&["OpString"]);
const CONSTANT: Need = From(&["OpConstant"]);
const KNOWN_CONSTANT: Need = From(&["OpConstant", "DebugInfoNone"]);
const BASIC: Need = From(&["DebugTypeBasic"]);
const SCOPE: Need =
    From(&["DebugCompilationUnit", "DebugFunction", "DebugLexicalBlock", "DebugTypeComposite"]);

const NUMBER: Need = Test("an `OpConstant` of a 32-bit unsigned integer", |cx, _, def| {
    Some(def.op() == Op::Constant && is_u32(cx, def)?)
});

const ANY_NUMBER: Need = Test("a constant of a 32-bit unsigned integer", |cx, _, def| {
    Some(def.is_constant() && def.op() != Op::ConstantNull && is_u32(cx, def)?)
});

const TYPE: Need = Test("a debug type", |_, _, def| Some(is_type(def)));

const GENERIC_TYPE: Need =
    Test("a debug type or a template parameter", |_, _, def| Some(is_generic_type(def)));

const RETURNED: Need = Test("a debug type or void", |_, _, def| {
    Some(def.op() == Op::TypeVoid || is_generic_type(def))
});

const CLASS: Need = Test("a `DebugTypeComposite` of a class or a struct", |cx, _, def| {
    if def.name() != "DebugTypeComposite" {
        return Some(false);
    }
    let tag = cx.number(def.arg(1)?)?;
    Some(tag < UNION_TAG)
});

const POSITIVE: Need = Test("an `OpConstant` of a positive integer", |cx, arg, def| {
    Some(def.op() == Op::Constant && cx.result_type(def)?.is_int() && cx.int(arg.id()?)? > 0)
});

const GLOBAL: Need = Test("an `OpVariable`, a constant or `DebugInfoNone`", |_, _, def| {
    Some(def.op() == Op::Variable || def.is_constant() || def.name() == "DebugInfoNone")
});

const INDEX: Need = Test("an integer", |cx, _, def| {
    Some(def.type_arg().is_some() && cx.result_type(def)?.is_int())
});

const FIXED_INDEX: Need =
    Test("an integer `OpConstant`, or a debug variable of an integer type", is_fixed_index);

const LENGTH: Need =
    Test("a 32- or 64-bit integer constant, or a debug variable of an unsigned type", is_length);

/// What an operand needs, by its instruction without `Debug` and by its name.
fn need(instruction: &str, role: &str) -> Need {
    match (instruction, role) {
        ("TypeVector" | "Typedef", "Base Type") | (_, "Component Type") => BASIC,
        ("TypeVectorIdEXT" | "TypeCooperativeMatrixKHR", _) => ANY_NUMBER,
        ("TypeArray", "Component Counts") => LENGTH,
        ("TypeMatrix", "Vector Type") => From(&["DebugTypeVector"]),
        ("TypeFunction", "Return Type") => RETURNED,
        ("TypeFunction", "Parameter Types") | ("TypeMember" | "LocalVariable", "Type") => {
            GENERIC_TYPE
        }
        ("TypeEnum", "Size") => POSITIVE,
        ("TypeComposite", "Size") | ("TypeTemplateParameter", "Value") => KNOWN_CONSTANT,
        ("TypeComposite", "Members") => {
            From(&["DebugTypeMember", "DebugFunction", "DebugTypeInheritance"])
        }
        ("TypeMember" | "TypePtrToMember", "Parent") => From(&["DebugTypeComposite"]),
        ("TypeMember" | "TypeEnum", "Value") | (_, "Size" | "Offset") => CONSTANT,
        ("TypeInheritance", "Child" | "Parent") => CLASS,
        ("TypeTemplate", "Target") => From(&["DebugTypeComposite", "DebugFunction"]),
        ("TypeTemplate", "Parameters") => {
            From(&["DebugTypeTemplateParameter", "DebugTypeTemplateTemplateParameter"])
        }
        ("Function" | "FunctionDeclaration", "Type") => From(&["DebugTypeFunction"]),
        ("Function", "Function") => From(&["OpFunction", "DebugInfoNone"]),
        ("Function", "Declaration") => From(&["DebugFunctionDeclaration"]),
        ("FunctionDefinition", "Function") | (_, "Entry Point") => From(&["DebugFunction"]),
        ("FunctionDefinition", "Definition") => From(&["OpFunction"]),
        ("GlobalVariable", "Variable") => GLOBAL,
        ("Declare", "Variable") => From(&["OpVariable", "OpFunctionParameter"]),
        ("Declare", "Indexes") => INDEX,
        ("Value", "Indexes") => FIXED_INDEX,
        ("Expression", _) => From(&["DebugOperation"]),
        ("Operation", _) => NUMBER,
        ("InlinedVariable", "Variable") | (_, "Local Variable") => From(&["DebugLocalVariable"]),
        ("MacroDef" | "MacroUndef", "Source") => From(&["OpString", "DebugSource"]),
        (_, "Type" | "Base Type" | "Underlying Type" | "Actual Type" | "Member Type") => TYPE,
        (
            _,
            "Name" | "Linkage Name" | "Template Name" | "File" | "Text" | "Path" | "Identifier",
        ) => STRING,
        (_, "Compiler Signature" | "Command-line Arguments") => STRING,
        (_, "Source") => From(&["DebugSource"]),
        (_, "Parent" | "Scope") => SCOPE,
        (_, "Inlined At" | "Inlined") => From(&["DebugInlinedAt"]),
        (_, "Expression") => From(&["DebugExpression"]),
        (_, "Static Member Declaration") => From(&["DebugTypeMember"]),
        (_, "Compilation Unit") => From(&["DebugCompilationUnit"]),
        (_, "Macro") => From(&["DebugMacroDef"]),
        (
            _,
            "Version" | "DWARF Version" | "Language" | "Encoding" | "FPEncoding" | "Flags"
            | "Storage Class",
        ) => NUMBER,
        (
            _,
            "Type Qualifier" | "Tag" | "Component Count" | "Vector Count" | "Arg Number"
            | "Discriminator",
        ) => NUMBER,
        (
            _,
            "Line" | "Scope Line" | "Column" | "Line Start" | "Line End" | "Column Start"
            | "Column End",
        ) => NUMBER,
        _ => Anything,
    }
}

fn is_u32<'a>(cx: &Cx<'a>, def: &Inst) -> Option<bool> {
    Some(cx.matches(def, &U32, cx.result_type(def)?))
}

fn is_type(def: &Inst) -> bool {
    let name = def.name();
    name == "DebugInfoNone" || (name.starts_with("DebugType") && !name.contains("Parameter"))
}

fn is_generic_type(def: &Inst) -> bool {
    is_type(def) || def.name().ends_with("TemplateParameter")
}

fn is_fixed_index<'a>(cx: &Cx<'a>, _arg: Arg<'a>, def: &'a Inst) -> Option<bool> {
    if def.op() == Op::Constant {
        return Some(cx.result_type(def)?.is_int());
    }
    Some(matches!(basic_type(cx, def), Some(BasicType { encoding: SIGNED | UNSIGNED, .. })))
}

fn is_length<'a>(cx: &Cx<'a>, arg: Arg<'a>, def: &'a Inst) -> Option<bool> {
    let is_constant = if cx.is_non_semantic(arg.inst()) {
        def.is_constant() && def.op() != Op::ConstantNull
    } else {
        def.op() == Op::Constant && cx.int_at(arg) != Some(0)
    };
    if is_constant {
        return Some(cx.matches(def, &INT.bits(&[32, 64]), cx.result_type(def)?));
    }
    Some(matches!(basic_type(cx, def), Some(BasicType { size: 32 | 64, encoding: UNSIGNED })))
}

/// The tag of a `DebugTypeComposite` that comes after those of a class and a struct.
const UNION_TAG: u64 = 2;

// Two encodings of `DebugTypeBasic`.
const SIGNED: u64 = 4;
const UNSIGNED: u64 = 6;

/// The operands of a `DebugTypeBasic`.
struct BasicType {
    size: u64,
    encoding: u64,
}

/// The type of a debug variable, if that is basic.
fn basic_type(cx: &Cx<'_>, variable: &Inst) -> Option<BasicType> {
    if !matches!(variable.name(), "DebugGlobalVariable" | "DebugLocalVariable") {
        return None;
    }
    let ty = cx.def_of(variable.arg(1)?)?;
    if ty.name() != "DebugTypeBasic" {
        return None;
    }
    let [_name, size, encoding] = ty.args()?;
    Some(BasicType { size: cx.number(size)?, encoding: cx.number(encoding)? })
}

fn operand<'a>(cx: &Cx<'a>, arg: Arg<'a>, instruction: &str, role: &str) -> Checked {
    let def = cx.definition(arg)?;
    if is_newer_than_grammar(cx, def) {
        return Ok(());
    }
    let phrase = match need(instruction, role) {
        From(names) if !names.contains(&def.name()) || def.op() == Op::SpecConstantOp => {
            either(names)
        }
        Test(phrase, test) if !test(cx, arg, def).or_missing()? => phrase.to_owned(),
        _ => return Ok(()),
    };
    let found = if let Some(value) = cx.constant(arg.required_id()?)
        && let Some(ty) = cx.result_type(def)
    {
        format!("the {ty} {value}")
    } else {
        format!("defined by `{}`", def.name())
    };
    let message = format!(
        "{} is {found}, but the {role} of `Debug{instruction}` must be {phrase}",
        cx.show_arg(arg)
    );
    let error = cx.error(code::DEBUG_OPERAND, arg, message).defined(arg);
    if !departures::is_unchecked_debug_operand(instruction, role) {
        return error.emit_and_stop();
    }
    // A later operand may have an error, which this warning must not hide.
    error.tolerated(departures::DEBUG_OPERANDS).emit();
    Ok(())
}

pub(super) fn debug_operands<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let instruction = inst.name().strip_prefix("Debug").or_missing()?;
    let is_oldest_set = cx.ext_set(inst).or_missing()?.name == "DebugInfo";
    // An enumeration ends in pairs of a value and a name, which the grammar names as one.
    let mut unnamed = 0;
    for arg in inst.args_from(0).filter(|arg| arg.id().is_some()) {
        let role = match arg.role() {
            Some("Source") if is_oldest_set => "File",
            Some(role) => role,
            None => {
                unnamed += 1;
                if unnamed % 2 == 1 { "Value" } else { "Name" }
            }
        };
        operand(cx, arg, instruction, role)?;
    }
    Ok(())
}
