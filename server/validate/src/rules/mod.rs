//! The rules, in families that follow the specifications' chapters. Each file has one table, `RULES`.

mod interface;
mod memory;
mod special;
pub(crate) mod structure;
mod values;

pub use self::structure::takes_capability;

pub(crate) const GROUPS: &[&[&[crate::rule::Rule]]] = &[
    structure::FAMILIES,
    values::FAMILIES,
    memory::FAMILIES,
    interface::FAMILIES,
    special::FAMILIES,
];

/// What a family's file needs.
mod prelude {
    pub(crate) use spvasm_grammar::*;
    pub(crate) use spvasm_semantics::{
        Arg, Decorated, EntryPoint, Function, Id, Image, Inst, Place, Ty,
    };

    pub(crate) use crate::context::{Cx, either, ensure};
    pub(crate) use crate::draft::Draft;
    pub(crate) use crate::pattern::*;
    pub(crate) use crate::rule::{
        Rule, advice, check, ext_advice, ext_check, ext_signature, signature,
    };
    pub(crate) use crate::{Remedy, Severity, code};
}
