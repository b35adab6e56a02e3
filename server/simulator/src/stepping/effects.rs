//! What a step did that a debugger may stop for, or show.

use spvasm_semantics::Inst;

use crate::fault::{Fault, FaultKind};
use crate::launch::{Invocation, Launch};
use crate::program::Site;
use crate::report::{self, Names};

/// What one step did.
#[derive(Default)]
pub struct Effects {
    /// The accesses to watched memory, in the order of the lanes.
    pub hits: Vec<Hit>,
    /// The faults that their instructions have not had before, or not in the focus.
    pub faults: Vec<Caught>,
    /// What the module printed.
    pub printed: Vec<String>,
}

/// An access to watched memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// An index into the watches.
    pub watch: usize,
    /// Who makes it.
    pub invocation: Invocation,
    /// Whether it writes.
    pub writes: bool,
}

/// A fault, with its parties.
#[derive(Clone)]
pub struct Caught {
    /// It in words.
    pub fault: spvasm_job::Fault,
    /// The step that is blamed.
    pub site: Site,
    /// The instruction that is blamed. For a loop, it is the header's and not that step's.
    pub inst: Inst,
    /// The other invocation that it names.
    pub other: Option<Invocation>,
    /// That one's access, if it is a race.
    pub earlier: Option<EarlierAccess>,
}

/// The first of two accesses that race.
#[derive(Clone, Copy, Debug)]
pub struct EarlierAccess {
    /// Its step.
    pub site: Site,
    /// Whether it writes.
    pub writes: bool,
    /// The first byte that the two race for.
    pub address: u64,
    /// How many bytes they race for.
    pub size: u64,
}

impl Caught {
    pub(super) fn new(names: Names, launch: &Launch, fault: &Fault) -> Caught {
        let mut inst = names.inst(fault.site);
        let mut earlier = None;
        let other = match fault.kind {
            FaultKind::Race(race) => {
                let access = &names.program.accesses[race.conflict.access.0 as usize];
                earlier = Some(EarlierAccess {
                    site: access.site,
                    writes: access.writes,
                    address: race.address,
                    size: race.size,
                });
                Some(race.conflict.agent)
            }
            FaultKind::DivergentBarrier { absent, .. }
            | FaultKind::DivergentDerivative { absent, .. } => Some(absent),
            FaultKind::NonUniform { other } => Some(other),
            FaultKind::EndlessLoop { index, .. } => {
                inst = &names.program.loops[index].header;
                None
            }
            _ => None,
        };
        Caught {
            fault: report::describe(names, launch, fault),
            site: fault.site,
            inst: inst.clone(),
            other: other.map(|agent| launch.invocation(agent)),
            earlier,
        }
    }
}
