//! Vulkan's "Location and Component Assignment": every input and output has a place of its own.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration as D, ExecutionModel as M, StorageClass as S};

use super::entry::{Listed, variables};
use super::{among, is_stage_io, missing, subject};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::EntryPoint], assignment), check(&[Op::Variable], tile_location)];

const TILE_IMAGE: &str = "VUID-StandaloneSpirv-TileImageEXT-08723";

/// Far more than any device has. Later locations are not compared, which bounds the work.
const LOCATIONS: u64 = 4096;

/// Whether `spirv-val` checks the locations of a stage.
pub(super) fn has_locations(model: M) -> bool {
    matches!(
        model,
        M::Vertex | M::TessellationControl | M::TessellationEvaluation | M::Geometry | M::Fragment
    )
}

/// The rule of the decoration `Component` for what holds `ty`.
pub(super) fn component<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
    ty: Ty<'a>,
) -> Option<()> {
    let ty = ty.without_arrays().filter(|_| cx.is_vulkan())?;
    let first = found.word()?;
    let is_wide = ty.width() == Some(64);
    let lanes = ty.lanes().filter(|_| ty.width().is_some());
    let (fault, number) = match lanes {
        None => (
            format!("{ty} is not a scalar or a vector of numbers, so it has no components"),
            "10583",
        ),
        _ if first > 3 => (format!("a location has the components 0 to 3, not {first}"), "04920"),
        Some(3..) if is_wide => {
            (format!("{ty} is larger than a location, so it cannot have a component"), "07703")
        }
        _ if is_wide && first % 2 == 1 => {
            (format!("{ty} takes pairs of components, so it cannot start at {first}"), "04923")
        }
        _ if u64::from(first) + components(ty)? > 4 => (
            format!("{ty} does not fit in a location from component {first} on"),
            if is_wide { "04922" } else { "04921" },
        ),
        _ => return Some(()),
    };
    let error = cx
        .error(code::LOCATION, found.parameter()?, fault)
        .related(target.name_place(), "its target");
    error.vuid(format!("VUID-StandaloneSpirv-Component-{number}")).stop()
}

/// The 32-bit components of a scalar or a vector.
fn components(ty: Ty<'_>) -> Option<u64> {
    Some(u64::from(ty.lanes()?) * if ty.width()? == 64 { 2 } else { 1 })
}

/// How many locations a type takes. It reports a type that can take none.
fn locations<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Option<u64> {
    #[derive(Default)]
    struct Counts(FxHashMap<Id, Option<u64>>);
    let count = |ty: Ty<'a>, known: &FxHashMap<Id, Option<u64>>| match ty.op() {
        Op::TypeInt
        | Op::TypeFloat
        | Op::TypeBool
        | Op::TypePointer
        | Op::TypeUntypedPointerKHR => Some(1),
        Op::TypeVector | Op::TypeVectorIdEXT => {
            Some(components(ty).map_or(1, |count| count.div_ceil(4)))
        }
        Op::TypeMatrix | Op::TypeArray => {
            Some(known[&ty.element()?.id()]?.saturating_mul(ty.count().unwrap_or(1)))
        }
        Op::TypeStruct => {
            if let Some(found) =
                cx.decorations(ty.id()).find(|found| found.decoration == D::Location)
            {
                let message = format!(
                    "{} gets its locations as a whole, so its members cannot have their own",
                    cx.show(ty.id())
                );
                let error = cx
                    .error(code::LOCATION, found.arg, message)
                    .related(ty.inst.name_place(), "the struct");
                return error.vuid("VUID-StandaloneSpirv-Location-04918").stop();
            }
            ty.members()
                .try_fold(0u64, |sum, member| Some(sum.saturating_add(known[&member?.id()]?)))
        }
        _ => cx
            .error(
                code::LOCATION,
                ty.inst.name_place(),
                format!("{ty} cannot be passed between stages"),
            )
            .by_target()
            .stop(),
    };
    cx.memo(|memo: &mut Counts| ty.fold(&mut memo.0, count))
}

/// Inputs, outputs, patches, each geometry stream and the second source of blending have locations of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    class: S,
    is_patch: bool,
    index: u32,
}

/// A variable or a member of a block, with its `Location`.
#[derive(Clone, Copy)]
struct Owner<'a> {
    id: Id,
    location: Decorated<'a>,
    /// Whether `spirv-val` knows that it has this component. It misses some in arrays.
    is_known: bool,
}

struct Assignment<'c, 'a> {
    cx: &'c Cx<'a>,
    entry: EntryPoint<'a>,
    /// By the number of the component, counted from location 0.
    taken: FxHashMap<(Space, u64), Owner<'a>>,
    unlocated: Vec<(Listed<'a>, Ty<'a>)>,
}

fn assignment<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let entry = EntryPoint::new(cx.module, inst).filter(|_| cx.is_vulkan())?;
    let mut assignment =
        Assignment { cx, entry, taken: FxHashMap::default(), unlocated: Vec::new() };
    let mut assign = || {
        variables(entry)
            .filter(|listed| is_stage_io(listed.class))
            .for_each(|listed| _ = assignment.variable(listed));
        assignment.unlocated();
    };
    match entry.model {
        model if has_locations(model) => assign(),
        M::MeshEXT => cx.leniently(assign),
        _ => {}
    }
    variables(entry)
        .filter(|listed| listed.class == S::TileImageEXT)
        .for_each(|listed| _ = assignment.tile_image(listed));
    Some(())
}

fn tile_location<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    inst.variable_class().filter(|&class| class == S::TileImageEXT && cx.is_vulkan())?;
    inst.result().filter(|&id| !cx.has_decoration(id, D::Location))?;
    missing(cx, inst, None, "Location", "to name its colour attachment")?.vuid(TILE_IMAGE).stop()
}

impl<'a> Assignment<'_, 'a> {
    /// The type that takes locations: without the array that has an element for each vertex.
    fn own_type(&self, listed: Listed<'a>) -> Option<Ty<'a>> {
        let has = |decoration| self.cx.has_decoration(listed.id, decoration);
        let is_arrayed = match (self.entry.model, listed.class) {
            (M::TessellationControl, _) | (M::TessellationEvaluation, S::Input) => !has(D::Patch),
            (M::Geometry, S::Input) | (M::MeshEXT, S::Output) => true,
            (M::Fragment, S::Input) => has(D::PerVertexKHR),
            _ => false,
        };
        let ty = self.cx.variable_type(listed.def)?;
        if is_arrayed { ty.unarrayed() } else { Some(ty) }
    }

    /// Reports the variables without a location, each with a remedy that puts it after all the others.
    fn unlocated(&self) {
        let mut free = FxHashMap::default();
        for &(space, word) in self.taken.keys() {
            let next = free.entry(space.class).or_insert(0);
            *next = u64::max(*next, word / 4 + 1);
        }
        for &(listed, ty) in &self.unlocated {
            let why = format_args!("to be in `{}`", listed.class);
            let Some(error) = missing(self.cx, listed.def, None, "Location", why) else { continue };
            let next = free.entry(listed.class).or_insert(0);
            let number = if ty.is_struct() { "04917" } else { "04916" };
            let remedy = Remedy::Decorate(listed.id, None, format!("Location {next}"));
            error.vuid(format!("VUID-StandaloneSpirv-Location-{number}")).remedy(remedy);
            *next = next.saturating_add(self.cx.leniently(|| locations(self.cx, ty)).unwrap_or(1));
        }
    }

    fn variable(&mut self, listed: Listed<'a>) -> Option<()> {
        let cx = self.cx;
        let ty = self.own_type(listed)?;
        let own: Vec<Decorated<'a>> = cx.decorations(listed.id).collect();
        if own
            .iter()
            .copied()
            .chain(cx.decorations(ty.id()))
            .any(|found| found.decoration == D::BuiltIn)
        {
            return Some(());
        }
        let word = |decoration| among(&own, decoration).and_then(Decorated::word).unwrap_or(0);
        let index = match (self.entry.model, listed.class) {
            (M::Geometry, S::Output) => word(D::Stream),
            _ => u32::from(word(D::Index) == 1 && among(&own, D::Location).is_some()),
        };
        let space = Space { class: listed.class, is_patch: among(&own, D::Patch).is_some(), index };
        if among(&own, D::Location).is_some() {
            return self.claim(space, listed.id, &own, ty);
        }
        if !cx.has_decoration(ty.id(), D::Block) {
            self.unlocated.push((listed, ty));
            return None;
        }
        for ((member, decorations), index) in ty.members().zip(cx.member_decorations(ty)).zip(0..) {
            if among(&decorations, D::Location).is_none() {
                let why = format_args!("unless {} has one", cx.show(listed.id));
                return missing(cx, ty.inst, Some(index), "Location", why)?
                    .vuid("VUID-StandaloneSpirv-Location-04919")
                    .defined(listed.arg)
                    .stop();
            }
            self.claim(space, ty.id(), &decorations, member?)?;
        }
        Some(())
    }

    /// Takes the components of a variable or a member that has a `Location` among its decorations.
    fn claim(
        &mut self,
        space: Space,
        id: Id,
        decorations: &[Decorated<'a>],
        ty: Ty<'a>,
    ) -> Option<()> {
        let owner = Owner { id, location: among(decorations, D::Location)?, is_known: true };
        let start = u64::from(owner.location.word()?);
        let count = locations(self.cx, ty)?;
        let element = ty.without_arrays()?;
        // Each scalar or vector takes only its own components. Anything else takes whole locations.
        let used = components(element).or(element.is_pointer().then_some(2));
        let first = among(decorations, D::Component)
            .and_then(Decorated::word)
            .filter(|_| used.is_some())
            .map_or(0, u64::from);
        let known_every = match (used, owner.location.member) {
            (Some(4..), Some(_)) => count,
            (Some(_), None) if ty.is_array() => locations(self.cx, ty.element()?)?,
            _ => 1,
        };
        let used = used.unwrap_or(4).clamp(1, 4 * LOCATIONS);
        let mut has_warned = false;
        let starts =
            (start..start.saturating_add(count).min(LOCATIONS)).step_by(used.div_ceil(4) as usize);
        for (location, word) in starts
            .flat_map(|location| (0..used).map(move |at| (location, location * 4 + first + at)))
        {
            let owner = Owner { is_known: (location - start) % known_every.max(1) == 0, ..owner };
            let other = self.taken.get(&(space, word)).copied();
            if other.is_none_or(|other| !other.is_known) {
                self.taken.insert((space, word), owner);
            }
            // An overlap that only we know of is reported once, and must not hide a later one that is an error.
            let is_error = |other: &Owner<'_>| owner.is_known && other.is_known;
            if let Some(other) =
                other.filter(|other| is_error(other) || !std::mem::replace(&mut has_warned, true))
            {
                let number = if space.class == S::Input { "08721" } else { "08722" };
                let what = format!("location {}, component {}", word / 4, word % 4);
                let error = self
                    .overlap(owner, other, &what)?
                    .vuid(format!("VUID-StandaloneSpirv-OpEntryPoint-{number}"));
                if is_error(&other) {
                    return error.stop();
                }
                error.severity(Severity::Warning);
            }
        }
        Some(())
    }

    fn overlap(&self, owner: Owner<'a>, other: Owner<'a>, what: &str) -> Option<Draft<'_, 'a>> {
        let name = |owner: Owner<'_>| subject(self.cx, owner.id, owner.location.member);
        let message = format!("{} and {} both take {what}", name(owner), name(other));
        let error = self.cx.error(code::LOCATION_OVERLAP, owner.location.parameter()?, message);
        let error = error
            .related(other.location.parameter()?, "the other one")
            .related(self.entry.inst, "this lists both");
        Some(error.declared(self.cx.def(owner.id)?))
    }

    fn tile_image(&mut self, listed: Listed<'a>) -> Option<()> {
        let location = self.cx.decoration(listed.id, D::Location)?;
        let owner = Owner { id: listed.id, location, is_known: true };
        let at = location.word()?;
        let other = self
            .taken
            .insert((Space { class: listed.class, is_patch: false, index: 0 }, at.into()), owner)?;
        self.overlap(owner, other, &format!("location {at}"))?.vuid(TILE_IMAGE).stop()
    }
}
