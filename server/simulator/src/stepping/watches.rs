//! Finds the accesses to watched memory.

use std::ops::Range;

use crate::launch::{Invocation, Launch};
use crate::machine::Touch;
use crate::program::{Action, OutputScalar, Program, Space};

/// Memory whose accesses are reported.
#[derive(Clone, Debug, PartialEq)]
pub struct Watch {
    /// Its addresses.
    pub ranges: Vec<Range<u64>>,
    /// Whose memory it is, if it is an invocation's or a workgroup's.
    pub invocation: Invocation,
    /// The dispatch of that invocation.
    pub dispatch: usize,
    /// Whether reads are reported.
    pub reads: bool,
    /// Whether writes are reported.
    pub writes: bool,
}

/// Bytes of one space.
struct Stretch {
    space: Space,
    bytes: Range<usize>,
}

/// A watch, with its addresses resolved.
pub struct Armed {
    pub watch: Watch,
    stretches: Vec<Stretch>,
    /// The scalars of a stage's outputs that end in a watched resource. The store to the variable
    /// counts as the write, since no instruction hands the outputs on.
    outputs: Vec<OutputScalar>,
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl Armed {
    pub fn new(program: &Program, watch: Watch) -> Armed {
        let mut stretches = Vec::new();
        for range in &watch.ranges {
            let Some(allocation) = program.addresses.allocation_at(range.start) else { continue };
            let Some(first) = program.addresses.locate(range.start, 1) else { continue };
            let end = range.end.min(allocation.base + allocation.size);
            let size = end.saturating_sub(range.start) as usize;
            stretches
                .push(Stretch { space: first.space, bytes: first.offset..first.offset + size });
        }
        let mut armed = Armed { watch, stretches, outputs: Vec::new() };
        for step in &program.steps {
            let Action::Emit(outputs) = &step.action else { continue };
            for output in &outputs.scalars {
                if armed.lies_in(Space::Global(output.column.resource as u32)) {
                    armed.outputs.push(output.clone());
                }
            }
        }
        armed
    }

    fn lies_in(&self, space: Space) -> bool {
        self.stretches.iter().any(|stretch| stretch.space == space)
    }

    /// Whether it must hear of the accesses to a space.
    pub fn follows(&self, space: Space) -> bool {
        self.lies_in(space) || (space == Space::Private && !self.outputs.is_empty())
    }

    fn holds(&self, space: Space, bytes: Range<usize>) -> bool {
        self.stretches.iter().any(|it| it.space == space && overlap(&it.bytes, &bytes))
    }

    pub fn is_hit_by(&self, launch: &Launch, touch: &Touch) -> bool {
        let is_wanted = if touch.writes { self.watch.writes } else { self.watch.reads };
        if !is_wanted {
            return false;
        }
        let space = touch.location.space;
        let bytes = touch.location.offset..touch.location.offset + touch.size;
        if self.holds(space, bytes.clone()) && self.is_in_own_memory(launch, touch) {
            return true;
        }
        space == Space::Private && self.is_bound_for_output(launch, touch, &bytes)
    }

    fn is_in_own_memory(&self, launch: &Launch, touch: &Touch) -> bool {
        let owner = launch.agent(self.watch.invocation);
        let is_same_dispatch = launch.index == self.watch.dispatch;
        let workgroup_of = |agent| launch.geometry.workgroup_of(agent);
        match touch.location.space {
            Space::Private => is_same_dispatch && owner == Some(touch.agent),
            Space::Workgroup => {
                is_same_dispatch && owner.map(workgroup_of) == Some(workgroup_of(touch.agent))
            }
            Space::Global(_) | Space::Push => true,
        }
    }

    fn is_bound_for_output(&self, launch: &Launch, touch: &Touch, bytes: &Range<usize>) -> bool {
        self.outputs.iter().any(|OutputScalar { leaf, column }| {
            let own = leaf.offset as usize..(leaf.offset + leaf.size) as usize;
            if !overlap(&own, bytes) || launch.agent(launch.invocation(touch.agent)).is_none() {
                return false;
            }
            let start = column.offset_of(launch.row(touch.agent));
            self.holds(Space::Global(column.resource as u32), start..start + column.size)
        })
    }
}
