//! Where an invocation's id does not make a value differ: along a side of one, rounded to whole
//! groups, or taken from itself.

use spvasm_grammar::{BuiltIn, Decoration, Op};

use super::built_ins::{Owner, owner_of, workgroup_sides};
use super::needs::Group;
use super::operations::Flow;
use super::tracer::Tracer;
use crate::inst::{Arg, Inst};
use crate::variables::Derivation;
use crate::variables::places::Part;
use crate::variables::span::Span;
use crate::variables::versions::{Version, versions};

/// How many copies, sums and variables may stand between an id and what rounds it.
const MOST_LINKS: usize = 24;
/// The fewest invocations that a common subgroup or a quad has, one after the other.
const SUBGROUP_RUN: u64 = 16;
const QUAD_RUN: u64 = 2;

/// One component of a built-in that numbers invocations.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Component {
    built_in: BuiltIn,
    axis: u32,
}

/// A value that is such a component plus some offsets, as the counter of a strided loop is.
struct Numbering {
    component: Component,
    /// Each with its value, if it is a constant.
    offsets: Vec<Option<u64>>,
}

/// A step on the way back from a value to a built-in. The number is a component of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link<'a> {
    Value(&'a Inst, u32),
    Stored(Version, Part, u32),
}

impl<'a> Tracer<'a> {
    /// What owns some components of a built-in.
    pub(super) fn owner_of_part(&self, built_in: BuiltIn, span: Span) -> Owner {
        let when_flat = match built_in {
            BuiltIn::LocalInvocationId => Owner::Dispatch,
            BuiltIn::GlobalInvocationId => Owner::Workgroup,
            _ => return owner_of(built_in),
        };
        let sides = workgroup_sides(self.module.db, self.module.id());
        let mut axes = (0..3).filter(|&axis| span.covers(Span::one(axis)));
        match axes.find(|&axis| sides[axis as usize] != Some(1)) {
            None => when_flat,
            // A quad may lie along the first side alone.
            Some(1..) if self.group == Group::Quad => Owner::Unknown,
            Some(_) => Owner::Invocation,
        }
    }

    /// The flow of an operation that may take away what an invocation's id adds.
    pub(super) fn of_invocation_id(&mut self, def: &'a Inst) -> Option<Flow> {
        let [left, right] = def.args()?;
        let constant = || self.module.number(right);
        // The result is the same for each run of so many ids.
        let run = match def.op() {
            Op::ISub => {
                let axis = self.numbering(right)?.component.axis;
                let is_same_axis = self.numbering(left)?.component.axis == axis;
                return if is_same_axis { Some(Flow::Unknown) } else { None };
            }
            Op::UDiv | Op::SDiv => constant(),
            Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
                Some(1_u64.checked_shl(constant()?.try_into().ok()?)?)
            }
            Op::BitwiseAnd => Some(1_u64.checked_shl(constant()?.trailing_zeros())?),
            Op::ULessThan | Op::SLessThan | Op::UGreaterThanEqual | Op::SGreaterThanEqual => {
                Some(constant()?)
            }
            Op::UGreaterThan | Op::SGreaterThan | Op::ULessThanEqual | Op::SLessThanEqual => {
                Some(constant()?.checked_add(1)?)
            }
            _ => return None,
        };
        let numbering = self.numbering(left)?;
        self.of_runs(&numbering, run, def.op())
    }

    fn of_runs(&self, numbering: &Numbering, run: Option<u64>, op: Op) -> Option<Flow> {
        let is_global = numbering.component.built_in == BuiltIn::GlobalInvocationId;
        if is_global && self.group == Group::Dispatch {
            return None;
        }
        // A divisor that is not known is most likely the size of a group.
        let Some(run) = run else { return Some(Flow::Unknown) };
        let is_aligned = |size: u64| {
            let mut offsets = numbering.offsets.iter();
            run.is_multiple_of(size)
                && offsets.all(|it| it.is_some_and(|it| it.is_multiple_of(size)))
        };
        let side = self.side_of(numbering.component);
        let is_plain = numbering.offsets.is_empty();
        let is_division = matches!(op, Op::UDiv | Op::SDiv | Op::ShiftRightLogical);
        let may_be_uniform = match side {
            Some(side) if is_plain && (is_aligned(side) || (!is_global && run >= side)) => {
                return Some(Flow::Uniform);
            }
            Some(side) if is_aligned(side) => true,
            None if is_global && is_division => true,
            _ if self.group == Group::Subgroup => is_aligned(SUBGROUP_RUN),
            _ => self.group == Group::Quad && is_aligned(QUAD_RUN),
        };
        if may_be_uniform { Some(Flow::Unknown) } else { None }
    }

    /// How many values a component takes in a workgroup.
    fn side_of(&self, component: Component) -> Option<u64> {
        let sides = workgroup_sides(self.module.db, self.module.id());
        match component.built_in {
            BuiltIn::LocalInvocationIndex => {
                sides.into_iter().try_fold(1_u64, |all, side| all.checked_mul(side?))
            }
            _ => *sides.get(component.axis as usize)?,
        }
    }

    /// The one component that every way back from a scalar leads to.
    fn numbering(&mut self, operand: Arg<'_>) -> Option<Numbering> {
        let mut links = vec![Link::Value(self.module.def_of(operand)?, 0)];
        let mut offsets = Vec::new();
        let mut found = None;
        for next in 0..MOST_LINKS {
            let Some(&link) = links.get(next) else {
                return Some(Numbering { component: found?, offsets });
            };
            if let Link::Value(def, axis) = link
                && let Some(component) = self.component_loaded(def, axis)
            {
                if found.replace(component).is_some_and(|other| other != component) {
                    return None;
                }
                continue;
            }
            for earlier in self.links_before(link, &mut offsets)? {
                if !links.contains(&earlier) {
                    links.push(earlier);
                }
            }
        }
        None
    }

    fn component_loaded(&mut self, load: &Inst, axis: u32) -> Option<Component> {
        let module = self.module;
        if load.op() != Op::Load {
            return None;
        }
        let derivation = Derivation::of(module, load.arg(0)?.id()?)?;
        let built_in = module.decoration(derivation.root.result()?, Decoration::BuiltIn)?.get()?;
        let part = derivation.part(module, &mut self.sizes, module.variable_type(derivation.root)?);
        let numbers_invocations = matches!(
            built_in,
            BuiltIn::GlobalInvocationId
                | BuiltIn::LocalInvocationId
                | BuiltIn::LocalInvocationIndex
        );
        let axis = part.span.first.checked_add(axis)?;
        if numbers_invocations && part.is_exact { Some(Component { built_in, axis }) } else { None }
    }

    /// What a link is a copy of, or a sum of. A choice between several counts as an offset of 0.
    fn links_before(
        &mut self,
        link: Link<'a>,
        offsets: &mut Vec<Option<u64>>,
    ) -> Option<Vec<Link<'a>>> {
        let module = self.module;
        let value = |operand: Arg<'_>, axis| Some(Link::Value(module.def_of(operand)?, axis));
        let versions = || versions(module.db, self.function);
        let earlier = match link {
            Link::Stored(Version::Initial, ..) => return None,
            Link::Stored(Version::Merged(index), part, axis) => {
                let inputs = &versions()?.merges[index as usize].inputs;
                offsets.push(Some(0));
                let inputs = inputs.iter().take(MOST_LINKS);
                return Some(inputs.map(|&input| Link::Stored(input, part, axis)).collect());
            }
            Link::Stored(Version::Written(index), part, axis) => {
                let write = &versions()?.accesses[index as usize].access;
                let within = part.span.seen_from(write.part.span)?;
                if write.inst.op() != Op::Store
                    || !write.part.is_exact
                    || within.count != part.span.count
                {
                    return None;
                }
                value(write.inst.arg(1)?, within.first.checked_add(axis)?)?
            }
            Link::Value(def, axis) => match def.op() {
                Op::CopyObject | Op::Bitcast | Op::UConvert | Op::SConvert => {
                    value(def.arg(0)?, axis)?
                }
                Op::CompositeExtract => {
                    let selected = self.sizes.selected(module, def.arg(0)?)?;
                    value(def.arg(0)?, selected.first.checked_add(axis)?)?
                }
                Op::IAdd => {
                    let [mut id, mut offset] = def.args()?;
                    if module.def_of(id)?.is_constant() {
                        std::mem::swap(&mut id, &mut offset);
                    }
                    offsets.push(module.number(offset));
                    value(id, axis)?
                }
                Op::Phi => {
                    offsets.push(Some(0));
                    let inputs = def.args_from(0).step_by(2).take(MOST_LINKS);
                    return inputs.map(|input| value(input, axis)).collect();
                }
                Op::Load => {
                    let read = versions()?.accesses_at(def.key()).next()?;
                    let part = Some(read.access.part).filter(|part| part.is_exact)?;
                    Link::Stored(read.before, part, axis)
                }
                _ => return None,
            },
        };
        Some(vec![earlier])
    }
}
