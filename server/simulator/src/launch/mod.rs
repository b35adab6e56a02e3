//! How a dispatch is divided into workgroups and subgroups, and which invocation each lane is.
//!
//! Pixels and vertices have no workgroups, so each of their subgroups counts as one.

pub mod built_ins;

use spvasm_job::{Dispatch, Frame, Job, Stage, write_addresses};

use crate::agent::{Agent, Geometry};
use crate::lanes::Lanes;
use crate::limits;
use crate::program::{Program, Site};
use crate::refusal::{Refusal, Required, Result};

/// A global invocation id, a pixel or a vertex, as users name it.
pub type Invocation = [u32; 3];

/// One dispatch.
#[derive(Default)]
pub struct Launch {
    /// Its index in the job.
    pub index: usize,
    pub start: Site,
    pub grid: Grid,
    pub geometry: Geometry,
    pub subgroup_size: usize,
    /// The invocations of a workgroup.
    pub invocations: usize,
    pub workgroups: u32,
    pub push: Vec<u8>,
    pub traced: Option<Agent>,
}

/// What the invocations are.
pub enum Grid {
    Workgroups {
        count: [u32; 3],
        size: [u32; 3],
        groups_quads: bool,
    },
    /// The pixels of a frame, in squares of four.
    Pixels(Frame),
    Vertices(u32),
}

impl Default for Grid {
    fn default() -> Grid {
        Grid::Vertices(1)
    }
}

fn product(sides: [u32; 3]) -> u64 {
    sides.into_iter().fold(1, |product, side| product.saturating_mul(side.into()))
}

/// The place of an index in a box, where x changes fastest.
fn unflatten(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    if index < width {
        return [index, 0, 0];
    }
    let width = width.max(1);
    let height = height.max(1);
    [index % width, index / width % height, index / width / height]
}

fn flatten([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> u32 {
    (z * height + y) * width + x
}

/// The place of an index in a box whose planes are divided into squares of four.
fn unflatten_quads(index: u32, [width, height, depth]: [u32; 3]) -> [u32; 3] {
    let [x, y, z] = unflatten(index / 4, [width.div_ceil(2), height.div_ceil(2), depth]);
    [2 * x + index % 2, 2 * y + index / 2 % 2, z]
}

fn flatten_quads([x, y, z]: [u32; 3], [width, height, depth]: [u32; 3]) -> u32 {
    let quad = flatten([x / 2, y / 2, z], [width.div_ceil(2), height.div_ceil(2), depth]);
    4 * quad + 2 * (y % 2) + x % 2
}

fn is_within(place: [u32; 3], sides: [u32; 3]) -> bool {
    place.into_iter().zip(sides).all(|(at, side)| at < side)
}

impl Launch {
    /// The launch that computes the constants: one invocation.
    pub fn of_constants(program: &Program) -> Launch {
        Launch {
            subgroup_size: program.subgroup_size,
            invocations: 1,
            workgroups: 1,
            ..Launch::default()
        }
    }

    pub fn new(program: &Program, job: &Job, index: usize) -> Result<Launch> {
        let dispatch = &job.dispatches[index];
        let entry = program.entries.iter().find(|entry| entry.name == dispatch.entry).required()?;
        let subgroup_size = program.subgroup_size;
        let grid = grid(dispatch, entry.groups_quads);
        let (invocations, workgroups) = match &grid {
            Grid::Workgroups { count, size, .. } => (product(*size), product(*count)),
            Grid::Pixels(Frame { size: [width, height], .. }) => {
                let lanes = 4 * product([width.div_ceil(2), height.div_ceil(2), 1]);
                (subgroup_size as u64, lanes.div_ceil(subgroup_size as u64))
            }
            Grid::Vertices(count) => {
                (subgroup_size as u64, u64::from(*count).div_ceil(subgroup_size as u64))
            }
        };
        if !(1..=limits::WORKGROUP_INVOCATIONS).contains(&invocations) {
            let what = "invocations in a workgroup";
            return Err(Refusal::limit(limits::WORKGROUP_INVOCATIONS, what, invocations));
        }
        let total = workgroups.saturating_mul(invocations);
        if total > limits::DISPATCH_INVOCATIONS {
            let what = "invocations in a dispatch";
            return Err(Refusal::limit(limits::DISPATCH_INVOCATIONS, what, total));
        }
        let workgroup_bits = invocations.next_power_of_two().trailing_zeros();
        let subgroup_bits = subgroup_size.trailing_zeros().min(workgroup_bits);

        let mut push = dispatch.push.clone();
        write_addresses(&mut push, &dispatch.addresses, &program.resource_addresses(job));
        let mut launch = Launch {
            index,
            start: entry.start,
            grid,
            geometry: Geometry { subgroup_bits, workgroup_bits },
            subgroup_size,
            invocations: invocations as usize,
            workgroups: workgroups as u32,
            push,
            traced: None,
        };
        launch.traced = job.trace.and_then(|invocation| launch.agent(invocation));
        Ok(launch)
    }

    /// Up to 8 bytes of the push constants. Those that the job does not give are zero.
    #[inline]
    pub fn read_push(&self, offset: usize, size: usize) -> u64 {
        let byte = |at: usize| u64::from(self.push.get(at).copied().unwrap_or(0));
        (offset..offset + size).rev().fold(0, |bits, at| bits << 8 | byte(at))
    }

    /// The subgroups of a workgroup.
    pub fn subgroups(&self) -> usize {
        self.invocations.div_ceil(self.subgroup_size)
    }

    /// The lanes that hold an invocation in the subgroup that starts with `first`.
    pub fn launched_lanes(&self, first: Agent) -> Lanes {
        let remaining = match &self.grid {
            Grid::Workgroups { .. } => self.invocations as u32 - self.geometry.local_of(first),
            Grid::Pixels(Frame { size: [width, height], .. }) => {
                4 * width.div_ceil(2) * height.div_ceil(2) - first.0
            }
            Grid::Vertices(count) => count - first.0,
        };
        Lanes::below(self.subgroup_size.min(remaining as usize))
    }

    /// Those of the launched lanes whose pixels are beyond the frame's edge.
    pub fn helper_lanes(&self, first: Agent) -> Lanes {
        let mut helpers = Lanes::NONE;
        if let Grid::Pixels(Frame { size: [width, height], .. }) = self.grid
            && (width | height) % 2 == 1
        {
            for lane in self.launched_lanes(first) {
                if !is_within(self.invocation(first.lane(lane)), [width, height, 1]) {
                    helpers |= Lanes::only(lane);
                }
            }
        }
        helpers
    }

    pub fn workgroup_size(&self) -> [u32; 3] {
        match self.grid {
            Grid::Workgroups { size, .. } => size,
            _ => [self.invocations as u32, 1, 1],
        }
    }

    pub fn workgroup_count(&self) -> [u32; 3] {
        match self.grid {
            Grid::Workgroups { count, .. } => count,
            _ => [self.workgroups, 1, 1],
        }
    }

    pub fn workgroup_id(&self, agent: Agent) -> [u32; 3] {
        unflatten(self.geometry.workgroup_of(agent), self.workgroup_count())
    }

    pub fn local_id(&self, agent: Agent) -> [u32; 3] {
        let local = self.geometry.local_of(agent);
        match self.grid {
            Grid::Workgroups { size, groups_quads: true, .. } => unflatten_quads(local, size),
            _ => unflatten(local, self.workgroup_size()),
        }
    }

    pub fn local_index(&self, agent: Agent) -> u32 {
        flatten(self.local_id(agent), self.workgroup_size())
    }

    /// What users call an invocation: its global id, its pixel or its vertex.
    pub fn invocation(&self, agent: Agent) -> [u32; 3] {
        match self.grid {
            Grid::Workgroups { size, .. } => {
                let workgroup = self.workgroup_id(agent);
                let local = self.local_id(agent);
                [0, 1, 2].map(|axis| workgroup[axis] * size[axis] + local[axis])
            }
            Grid::Pixels(Frame { size: [width, height], .. }) => {
                unflatten_quads(agent.0, [width, height, 1])
            }
            Grid::Vertices(_) => [agent.0, 0, 0],
        }
    }

    /// An invocation in words, such as `pixel 3,4`.
    pub fn name_of(&self, [x, y, z]: [u32; 3]) -> String {
        match self.grid {
            Grid::Workgroups { .. } => format!("invocation {x},{y},{z}"),
            Grid::Pixels(_) => format!("pixel {x},{y}"),
            Grid::Vertices(_) => format!("vertex {x}"),
        }
    }

    /// The inverse of [`Launch::invocation`], if the dispatch has that invocation.
    pub fn agent(&self, invocation: [u32; 3]) -> Option<Agent> {
        match self.grid {
            Grid::Workgroups { count, size, groups_quads } => {
                let workgroup = [0, 1, 2].map(|axis| invocation[axis] / size[axis]);
                let local = [0, 1, 2].map(|axis| invocation[axis] % size[axis]);
                let local =
                    if groups_quads { flatten_quads(local, size) } else { flatten(local, size) };
                if is_within(workgroup, count) {
                    Some(self.geometry.agent(flatten(workgroup, count), local))
                } else {
                    None
                }
            }
            Grid::Pixels(Frame { size: [width, height], .. }) => {
                let sides = [width, height, 1];
                if is_within(invocation, sides) {
                    Some(Agent(flatten_quads(invocation, sides)))
                } else {
                    None
                }
            }
            Grid::Vertices(count) => {
                if is_within(invocation, [count, 1, 1]) {
                    Some(Agent(invocation[0]))
                } else {
                    None
                }
            }
        }
    }

    /// Like [`Launch::agent`], for a pixel that may lie beyond the frame's edge and fill a quad.
    pub fn helper(&self, pixel: [u32; 3]) -> Option<Agent> {
        let Grid::Pixels(Frame { size: [width, height], .. }) = self.grid else { return None };
        let sides = [width.next_multiple_of(2), height.next_multiple_of(2), 1];
        if is_within(pixel, sides) { Some(Agent(flatten_quads(pixel, sides))) } else { None }
    }

    /// The centre of an invocation's pixel.
    pub fn pixel_centre(&self, agent: Agent) -> [f32; 2] {
        let [x, y, _] = self.invocation(agent);
        [x as f32 + 0.5, y as f32 + 0.5]
    }

    pub fn frame_size(&self) -> [u32; 2] {
        match &self.grid {
            Grid::Pixels(frame) => frame.size,
            _ => [1, 1],
        }
    }

    /// An invocation's row in the columns of its stage's inputs and outputs.
    pub fn row(&self, agent: Agent) -> usize {
        let [x, y, _] = self.invocation(agent);
        y as usize * self.frame_size()[0] as usize + x as usize
    }
}

fn grid(dispatch: &Dispatch, groups_quads: bool) -> Grid {
    match &dispatch.stage {
        Stage::Compute | Stage::Kernel(_) => {
            let size = dispatch.workgroup_size;
            let is_even = (size[0] | size[1]).is_multiple_of(2);
            Grid::Workgroups { count: dispatch.groups, size, groups_quads: groups_quads && is_even }
        }
        Stage::Fragment(frame) => Grid::Pixels(Frame { size: frame.size, ..Frame::default() }),
        Stage::Vertex(vertices) => Grid::Vertices(vertices.count),
    }
}
