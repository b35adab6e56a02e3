//! The values of the built-in inputs.

use spvasm_grammar::BuiltIn;

use super::{Grid, Launch};
use crate::agent::Agent;
use crate::lanes::Lanes;

/// The invocation that asks.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub launch: &'a Launch,
    pub agent: Agent,
    pub lane: usize,
    pub is_helper: bool,
}

/// A built-in's value. Components that it does not list are zero.
pub enum Answer {
    Integers([u32; 3]),
    Floats([f32; 4]),
    /// A bit for each lane, to be cut into words.
    Mask(Lanes),
}

pub type Supplier = fn(Asker) -> Answer;

fn integer(value: u32) -> Answer {
    Answer::Integers([value, 0, 0])
}

fn global_size(it: Asker) -> [u32; 3] {
    let count = it.launch.workgroup_count();
    let size = it.launch.workgroup_size();
    [0, 1, 2].map(|axis| count[axis] * size[axis])
}

fn subgroup_index(it: Asker) -> u32 {
    it.launch.geometry.local_of(it.agent) / it.launch.subgroup_size as u32
}

/// The lanes from one on, within the subgroup.
fn lanes_from(it: Asker, lane: usize) -> Answer {
    Answer::Mask(Lanes::below(it.launch.subgroup_size).without(Lanes::below(lane)))
}

fn frag_coord(it: Asker) -> Answer {
    let [x, y] = it.launch.pixel_centre(it.agent);
    Answer::Floats([x, y, 0.5, 1.0])
}

fn barycentric(it: Asker) -> Answer {
    let Grid::Pixels(frame) = &it.launch.grid else { return integer(0) };
    let [first, second, third] = frame.barycentric(it.launch.pixel_centre(it.agent));
    Answer::Floats([first, second, third, 0.0])
}

fn dimensions(it: Asker) -> Answer {
    let last_used = global_size(it).iter().rposition(|&side| side > 1);
    integer(last_used.map_or(1, |axis| axis as u32 + 1))
}

/// A kernel's last subgroup may be smaller than the others.
fn kernel_subgroup_size(it: Asker) -> Answer {
    let first = Agent(it.agent.0 - it.lane as u32);
    integer(it.launch.launched_lanes(first).count() as u32)
}

/// What gives a built-in's value, unless the simulator has none.
pub fn supplier(built_in: BuiltIn, is_kernel: bool) -> Option<Supplier> {
    Some(match built_in {
        BuiltIn::GlobalInvocationId => |it| Answer::Integers(it.launch.invocation(it.agent)),
        BuiltIn::LocalInvocationId => |it| Answer::Integers(it.launch.local_id(it.agent)),
        BuiltIn::LocalInvocationIndex => |it| integer(it.launch.local_index(it.agent)),
        BuiltIn::WorkgroupId => |it| Answer::Integers(it.launch.workgroup_id(it.agent)),
        BuiltIn::NumWorkgroups => |it| Answer::Integers(it.launch.workgroup_count()),
        BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => {
            |it| Answer::Integers(it.launch.workgroup_size())
        }
        BuiltIn::GlobalSize => |it| Answer::Integers(global_size(it)),
        BuiltIn::GlobalLinearId => {
            |it| integer(super::flatten(it.launch.invocation(it.agent), global_size(it)))
        }
        BuiltIn::WorkDim => dimensions,

        BuiltIn::SubgroupSize if is_kernel => kernel_subgroup_size,
        BuiltIn::SubgroupSize | BuiltIn::SubgroupMaxSize => {
            |it| integer(it.launch.subgroup_size as u32)
        }
        BuiltIn::NumSubgroups | BuiltIn::NumEnqueuedSubgroups => {
            |it| integer(it.launch.subgroups() as u32)
        }
        BuiltIn::SubgroupId => |it| integer(subgroup_index(it)),
        BuiltIn::SubgroupLocalInvocationId => |it| integer(it.lane as u32),
        BuiltIn::SubgroupEqMask => |it| Answer::Mask(Lanes::only(it.lane)),
        BuiltIn::SubgroupGeMask => |it| lanes_from(it, it.lane),
        BuiltIn::SubgroupGtMask => |it| lanes_from(it, it.lane + 1),
        BuiltIn::SubgroupLeMask => |it| Answer::Mask(Lanes::below(it.lane + 1)),
        BuiltIn::SubgroupLtMask => |it| Answer::Mask(Lanes::below(it.lane)),

        BuiltIn::FragCoord => frag_coord,
        BuiltIn::HelperInvocation => |it| integer(it.is_helper.into()),
        BuiltIn::SampleMask => |it| integer((!it.is_helper).into()),
        BuiltIn::SamplePosition | BuiltIn::PointCoord => |_| Answer::Floats([0.5, 0.5, 0.0, 0.0]),
        BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => barycentric,
        BuiltIn::FragSizeEXT => |_| Answer::Integers([1, 1, 0]),
        BuiltIn::FrontFacing | BuiltIn::FullyCoveredEXT | BuiltIn::FragInvocationCountEXT => {
            |_| integer(1)
        }
        BuiltIn::VertexIndex | BuiltIn::VertexId => |it| integer(it.agent.0),

        BuiltIn::GlobalOffset
        | BuiltIn::DeviceIndex
        | BuiltIn::ViewIndex
        | BuiltIn::InstanceIndex
        | BuiltIn::InstanceId
        | BuiltIn::BaseInstance
        | BuiltIn::BaseVertex
        | BuiltIn::DrawIndex
        | BuiltIn::PrimitiveId
        | BuiltIn::Layer
        | BuiltIn::ViewportIndex
        | BuiltIn::SampleId
        | BuiltIn::ShadingRateKHR
        | BuiltIn::ClipDistance
        | BuiltIn::CullDistance => |_| integer(0),
        _ => return None,
    })
}
