//! Checks a module as it is specialized.
//!
//! The rules cannot know the length of an array that a specialization constant sizes. So a copy of
//! the module is checked, in which each such constant is an ordinary one.

use spvasm_grammar::{Decoration, Op};
use spvasm_script::Problem;
use spvasm_script::reflect::scalar;
use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Document, Inst, Key, Module, Settings, Specialized};

use crate::load::errors_of;

const COMPUTED_LENGTH: &str = "; glslang leaves room for one element where a length is computed \
    from a specialization constant, so put such an array last in its block";

/// The first error of a valid module, once its constants have these bits by `SpecId`.
pub fn first_error(module: Module, given: &[(u32, u64)]) -> Option<Problem> {
    let mut constants = Specialized::new(module, given.iter().copied());
    let mut writer = Writer::new(module);
    let mut removed: Vec<Key> = Vec::new();
    for inst in module.code().take_while(|inst| inst.op() != Op::Function) {
        let Some(id) = inst.result() else { continue };
        let Some(code) = ordinary_constant(module, inst, &mut constants) else { continue };
        writer.replace(inst.whole_place(), format!("{} = {code}", module.spell(id)));
        for annotation in module.notes(id).iter().filter(|it| is_spec_id(it)) {
            writer.remove(annotation);
            removed.push(annotation.key());
        }
    }
    // Without a `SpecId`, there is nothing that the rules did not know.
    if removed.is_empty() {
        return None;
    }
    let text = writer.finish_as_text();

    let file = module.db();
    let copy = copy_of(module, &text);
    let frozen = copy.modules().next()?;
    let error = errors_of(frozen).into_iter().next()?;
    let index = frozen.code().position(|inst| inst.key() == error.place.key)?;
    let original = module.code().filter(|inst| !removed.contains(&inst.key())).nth(index)?;
    let mut message = format!("the module is not valid as it is specialized: {}", error.message);
    if matches!(original.op(), Op::Decorate | Op::MemberDecorate) && has_computed_length(module) {
        message += COMPUTED_LENGTH;
    }
    Some(Problem::at(&file.range(original.whole_place()).into(), message))
}

fn has_computed_length(module: Module) -> bool {
    let arrays = module.all(Op::TypeArray).iter();
    let mut lengths = arrays.filter_map(|array| module.def(array.arg(1)?.id()?));
    lengths.any(|length| length.op() == Op::SpecConstantOp)
}

/// A document for another text of a module, with the same target.
fn copy_of(module: Module, text: &str) -> Document {
    let target = module.target();
    let settings = Settings {
        grammar: module.grammar(),
        configured: Some((target.env, target.origin.clone())),
        options: target.options.clone(),
        ..Settings::default()
    };
    let mut copy = Document::new(text, settings.clone());
    if copy.modules().any(|other| other.target().env != target.env) {
        copy.set_settings(Settings { forced: Some(target.env), ..settings });
    }
    copy
}

/// What follows the `=` of the constant that an integer specialization constant becomes. Only
/// integers give sizes.
fn ordinary_constant(module: Module, inst: &Inst, constants: &mut Specialized) -> Option<String> {
    if !matches!(inst.op(), Op::SpecConstant | Op::SpecConstantOp) {
        return None;
    }
    let ty = module.result_type(inst).filter(|ty| ty.is_int())?;
    let value = scalar(ty)?.show(constants.value(inst.result()?)?);
    Some(format!("OpConstant {} {value}", module.spell(ty.id())))
}

fn is_spec_id(annotation: &Inst) -> bool {
    annotation.find::<Decoration>().is_some_and(|(_, it)| it == Decoration::SpecId)
}
