//! Typing an instruction: what may stand at the cursor.

pub mod completion;
mod cursor;
mod operands;
pub mod signature_help;
