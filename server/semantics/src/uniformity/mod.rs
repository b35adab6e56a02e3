//! Whether the invocations of a group have the same value, and whether they reach a block together.
//!
//! A `Tracer` answers for one function and one group. It starts from what must be uniform and works
//! backwards, so code that nothing of that kind depends on is never read. It ends at a *source* of
//! divergence, at something uniform, or at an *input* that the callers decide. Two queries carry
//! that across calls: the `outcome` of a callee, and its `requirements` of its callers.

mod branches;
mod built_ins;
mod calls;
mod control;
mod descriptors;
mod invocation_ids;
mod kills;
mod memory;
pub(crate) mod needs;
mod operations;
mod requirements;
mod search;
mod sinks;
mod tracer;
mod trail;
mod values;
mod verdict;

pub use needs::{Group, Need};
pub use requirements::{functions_with_needs, violations};
pub use search::Violation;
pub use sinks::Sink;
pub use trail::{Reason, Step};
pub use verdict::{Verdict, verdicts};
