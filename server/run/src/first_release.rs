//! The items of the first release that have moved, under their old paths.

pub use spvasm_grammar::counted;
pub use spvasm_script::{
    Entry, ImageType, Interface, Problem, Role, Script, Span, SpecConstant, Variable, data,
    image_members,
};

pub mod script {
    pub use spvasm_script::{
        DIRECTIVES, Directive, Dispatch, FUNCTIONS, Name, Place, Root, Script, Statement, Step,
        Tolerance, Value, ValueKind, parse_flag, parse_place,
    };
}
