//! What a family's file needs.

pub(crate) use spvasm_grammar::*;
pub(crate) use spvasm_semantics::{
    Arg, Decorated, EntryPoint, Function, Id, Image, Inst, Place, Ty,
};

pub(crate) use crate::checked::{Checked, KeepGoing, OrStop, Stop};
pub(crate) use crate::code::{self, Code};
pub(crate) use crate::context::Cx;
pub(crate) use crate::departures;
pub(crate) use crate::draft::Draft;
pub(crate) use crate::finding::{Remedy, Severity};
pub(crate) use crate::pattern::*;
pub(crate) use crate::phrases::either;
pub(crate) use crate::required::{RequiredOperands, RequiredValue};

pub(crate) use crate::rule::{
    Rule, advice, check, class_check, ext_advice, ext_check, ext_signature, signature,
};
