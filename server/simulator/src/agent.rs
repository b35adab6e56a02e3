//! Numbers for the invocations of a dispatch.

use crate::program::Reach;

/// Names one invocation of a dispatch. Its low bits are the lane, and the next ones the subgroup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Agent(pub u32);

impl Agent {
    /// The invocation in a lane of the subgroup that this one is the first of.
    #[inline]
    pub fn lane(self, lane: usize) -> Agent {
        Agent(self.0 + lane as u32)
    }
}

/// How the bits of an [`Agent`] are divided.
#[derive(Clone, Copy, Debug, Default)]
pub struct Geometry {
    /// The bits that tell the lanes of a subgroup apart.
    pub subgroup_bits: u32,
    /// The bits that tell the invocations of a workgroup apart.
    pub workgroup_bits: u32,
}

impl Geometry {
    /// The narrowest scope that holds two invocations.
    #[inline]
    pub fn distance(self, one: Agent, other: Agent) -> Reach {
        let different = one.0 ^ other.0;
        if different >> self.workgroup_bits != 0 {
            Reach::Device
        } else if different >> self.subgroup_bits != 0 {
            Reach::Workgroup
        } else if different != 0 {
            Reach::Subgroup
        } else {
            Reach::Invocation
        }
    }

    /// The index of an invocation's workgroup in the dispatch.
    #[inline]
    pub fn workgroup_of(self, agent: Agent) -> u32 {
        agent.0 >> self.workgroup_bits
    }

    /// An invocation's place among the lanes of all its workgroup's subgroups.
    #[inline]
    pub fn local_of(self, agent: Agent) -> u32 {
        agent.0 & ((1 << self.workgroup_bits) - 1)
    }

    pub fn agent(self, workgroup: u32, local: u32) -> Agent {
        Agent(workgroup << self.workgroup_bits | local)
    }
}
