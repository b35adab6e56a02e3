//! Typing an instruction: what may stand at the cursor.

pub mod completion;
mod cursor;
pub mod signature_help;
