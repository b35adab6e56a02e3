//! The items of the first release that have moved, under their old paths.

pub use spvasm_job::{
    Address, Control, Dim, Dispatch, Error, Image, Job, Kind, Outcome, Resource, Sampler, Slot,
    Wrap, write_addresses,
};
