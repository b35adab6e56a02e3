//! Scalars, and every pure operation on numbers. Constant folding, specialization and the simulator
//! share it.
//!
//! A value is its bits in a `u64`, zero-extended. A Boolean is 0 or 1. A vector is its components
//! in order, and a matrix is its columns in order.
//!
//! Results are the same on every platform: functions come from `libm`, and a computed NaN is always
//! the positive quiet NaN. A case that the specifications leave undefined gives the value that
//! hardware commonly gives, along with an [`Undefined`].

mod builtins;
mod exact;
mod format;
mod inputs;
mod lanes;
mod modes;
mod number;
mod operation;
mod operator;
mod precision;
mod real;
mod row;
mod rows;
mod scalar;
mod scalar_type;
mod shape;
mod signature;
#[cfg(test)]
mod tests;
mod undefined;

pub use builtins::Builtin;
pub use format::{FloatFormat, Rounding};
pub use modes::{FloatWidths, Modes};
pub use number::Number;
pub use operation::Operation;
pub use operator::Operator;
pub use precision::Precision;
pub use scalar::Scalar;
pub use scalar_type::ScalarType;
pub use shape::Shape;
pub use undefined::{Undefined, UndefinedKind};
