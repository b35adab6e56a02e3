//! Turns statements and a module's interface into a job.

mod build;
mod dispatches;
mod expectation;
mod formats;
pub(crate) mod frame;
mod image;
mod inputs;
mod kernel;
mod members;
mod mipmaps;
mod push;
mod resources;
mod sampler;
mod select;
mod specialize;
mod stage;
pub(crate) mod state;
pub(crate) mod steps;
pub(crate) mod vertices;

pub use self::expectation::Expectation;
pub use self::image::image_members;
pub use self::select::Selection;
pub use self::stage::RUNNABLE;
pub use self::state::{Block, Plan, Settings, Unset};
pub use self::steps::why_it_cannot_run;
