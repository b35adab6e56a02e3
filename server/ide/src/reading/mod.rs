//! Reading a module: what the editor shows of the text without changing it.

pub mod folding;
pub mod graph;
pub mod hover;
pub mod inlay_hints;
pub mod semantic_tokens;
pub mod symbols;
