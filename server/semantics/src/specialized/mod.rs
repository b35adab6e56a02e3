//! The values of constants once specialization constants are given.

mod evaluate;
mod operations;
#[cfg(test)]
mod tests;
mod values;

pub use evaluate::Specialized;
