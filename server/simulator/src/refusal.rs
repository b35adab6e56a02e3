//! Why the simulator does not run a job.

use spvasm_semantics::Place;

/// What the simulator cannot do. It never guesses instead.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// The rest of a sentence that starts with "the simulator".
    pub lack: String,
    /// The instruction that asks for it.
    pub place: Option<Place>,
}

pub type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn new(lack: impl Into<String>) -> Refusal {
        Refusal { lack: lack.into(), place: None }
    }

    /// Something is over one of the limits.
    pub fn limit(most: u64, what: &str, asked: u64) -> Refusal {
        Refusal::new(format!("takes at most {most} {what}, not {asked}"))
    }

    /// Places it, unless it has a place.
    pub fn at(mut self, place: impl Into<Place>) -> Refusal {
        self.place.get_or_insert(place.into());
        self
    }
}

/// For what a valid instruction has, but which the validators do not always demand.
pub trait Required<T> {
    fn required(self) -> Result<T>;
}

impl<T> Required<T> for Option<T> {
    fn required(self) -> Result<T> {
        self.ok_or_else(unfit_operands)
    }
}

fn unfit_operands() -> Refusal {
    Refusal::new("cannot run this instruction with these operands or types")
}

/// Like [`Required::required`], for a condition.
pub fn require(condition: bool) -> Result<()> {
    if condition { Ok(()) } else { Err(unfit_operands()) }
}
