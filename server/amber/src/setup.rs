//! What a run of a script is given, and what it may take.

use spvasm_run::Options;
use spvasm_semantics::Settings;

/// The most bytes in all of a script's buffers.
pub(crate) const MAX_BYTES: usize = 1 << 30;

/// What a script's run takes from outside it.
pub struct Setup {
    /// What its shaders are read with.
    pub settings: Settings,
    /// The device, and where its files are read.
    pub options: Options,
}
