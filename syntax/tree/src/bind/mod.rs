//! Matches an instruction's tokens to the operands that the grammar expects.
//!
//! [`Binder`]'s methods are spread over these files, each of which uses only those before it:
//! `binder` (its state), `named` (one operand), `raw` (operands after a `!` word), `surplus`
//! (tokens past the last operand), `first_word` (`OpUnknown` and `!` for an opcode) and
//! `instruction` (all of an instruction).

mod binder;
mod bound;
mod first_word;
mod inner;
mod instruction;
mod named;
mod raw;
mod surplus;

pub use self::binder::Binder;
pub use self::bound::{Bound, BoundOperand, Value};
pub use self::inner::{Import, SPEC_CONSTANT_OPERATIONS, has_names};
