//! The breakpoints as the client has asked for them. They outlast a run, and may come before the
//! first.

use serde::Deserialize;
use spvasm_debugger::Conditions;

use super::sources::SourceName;

/// A breakpoint on a line, a function or memory.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wish {
    #[serde(skip)]
    pub id: u64,
    pub line: Option<u32>,
    pub name: Option<String>,
    pub data_id: Option<String>,
    pub access_type: Option<String>,
    pub condition: Option<String>,
    pub hit_condition: Option<String>,
    pub log_message: Option<String>,
}

impl Wish {
    pub fn conditions(&self) -> Result<Conditions, String> {
        let hits = self.hit_condition.as_deref();
        Conditions::parse(self.condition.as_deref(), hits, self.log_message.as_deref())
    }
}

#[derive(Default)]
pub struct Wishes {
    pub on_lines: Vec<(SourceName, Vec<Wish>)>,
    pub on_functions: Vec<Wish>,
    pub on_memory: Vec<Wish>,
    /// Those of the console's `watch`.
    pub watched: Vec<Wish>,
    /// The faults to stop on, once the client has chosen.
    pub filters: Option<Vec<String>>,
    last_id: u64,
}

impl Wishes {
    /// Gives each its number.
    pub fn numbered(&mut self, mut wishes: Vec<Wish>) -> Vec<Wish> {
        for wish in &mut wishes {
            self.last_id += 1;
            wish.id = self.last_id;
        }
        wishes
    }
}
