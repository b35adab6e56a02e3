//! Vulkan's "Location and Component Assignment": every input and output has a place of its own.

use rustc_hash::FxHashMap;

use super::entry_points::{Listed, listed_variables};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::{among, missing_decoration, subject};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::EntryPoint], assignment), check(&[Op::Variable], tile_location)];

const TILE_IMAGE: &str = standalone!("TileImageEXT-08723");

/// Far more than any device has. Later locations are not compared, which bounds the work.
const LOCATIONS: u64 = 4096;

/// The rule of the decoration `Component` for what holds `ty`.
pub(crate) fn fits_location<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
    ty: Ty<'a>,
) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let ty = ty.without_arrays().or_poisoned()?;
    let first = found.word().or_missing()?;
    let is_wide = ty.width() == Some(64);
    let lanes = if ty.width().is_some() { ty.lanes() } else { None };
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
        _ if u64::from(first) + components(ty).or_missing()? > 4 => (
            format!("{ty} does not fit in a location from component {first} on"),
            if is_wide { "04922" } else { "04921" },
        ),
        _ => return Ok(()),
    };
    let error = cx
        .error(code::LOCATION, found.parameter().or_missing()?, fault)
        .related(target.name_place(), "its target");
    error.vuid(format!("VUID-StandaloneSpirv-Component-{number}")).emit_and_stop()
}

/// The 32-bit components of a scalar or a vector.
fn components(ty: Ty<'_>) -> Option<u64> {
    Some(u64::from(ty.lanes()?) * if ty.width()? == 64 { 2 } else { 1 })
}

/// How many locations a type takes. It reports a type that can take none.
fn locations<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> Checked<u64> {
    #[derive(Default)]
    struct LocationCounts {
        by_type: FxHashMap<Id, Checked<u64>>,
    }
    cx.memo(|memo: &mut LocationCounts| {
        ty.fold(&mut memo.by_type, |part, known| count_locations(cx, part, known))
    })
}

/// Inputs, outputs, patches, each geometry stream and the second source of blending have locations
/// of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    class: StorageClass,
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

fn assignment<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let entry = cx.entry_point(inst)?;
    let mut assignment =
        Assignment { cx, entry, taken: FxHashMap::default(), unlocated: Vec::new() };
    let mut assign = || {
        for listed in listed_variables(entry).filter(|listed| is_stage_io(listed.class)) {
            assignment.variable(listed).keep_going();
        }
        assignment.unlocated();
    };
    match entry.model {
        model if departures::checks_locations(model) => assign(),
        ExecutionModel::MeshEXT => cx.leniently(departures::MESH_LOCATIONS, assign),
        _ => {}
    }
    for listed in
        listed_variables(entry).filter(|listed| listed.class == StorageClass::TileImageEXT)
    {
        assignment.tile_image(listed).keep_going();
    }
    Ok(())
}

fn tile_location<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let class = inst.variable_class().or_missing()?;
    if class != StorageClass::TileImageEXT || !cx.is_vulkan() {
        return Ok(());
    }
    let id = inst.result_id()?;
    if cx.has_decoration(id, Decoration::Location) {
        return Ok(());
    }
    missing_decoration(cx, inst, None, "Location", "to name its colour attachment")?
        .vuid(TILE_IMAGE)
        .emit_and_stop()
}

impl<'a> Assignment<'_, 'a> {
    /// The type that takes locations: without the array that has an element for each vertex.
    fn own_type(&self, listed: Listed<'a>) -> Option<Ty<'a>> {
        let has = |decoration| self.cx.has_decoration(listed.id, decoration);
        let is_arrayed = match (self.entry.model, listed.class) {
            (ExecutionModel::TessellationControl, _)
            | (ExecutionModel::TessellationEvaluation, StorageClass::Input) => {
                !has(Decoration::Patch)
            }
            (ExecutionModel::Geometry, StorageClass::Input)
            | (ExecutionModel::MeshEXT, StorageClass::Output) => true,
            (ExecutionModel::Fragment, StorageClass::Input) => has(Decoration::PerVertexKHR),
            _ => false,
        };
        let ty = self.cx.variable_type(listed.def)?;
        if is_arrayed { ty.unarrayed() } else { Some(ty) }
    }

    /// Reports the variables without a location, each with a remedy that puts it after all the
    /// others.
    fn unlocated(&self) {
        let mut free = FxHashMap::default();
        for &(space, word) in self.taken.keys() {
            let next = free.entry(space.class).or_insert(0);
            *next = u64::max(*next, word / 4 + 1);
        }
        for &(listed, ty) in &self.unlocated {
            let why = format_args!("to be in `{}`", listed.class);
            let Ok(error) = missing_decoration(self.cx, listed.def, None, "Location", why) else {
                continue;
            };
            let next = free.entry(listed.class).or_insert(0);
            let number = if ty.is_struct() { "04917" } else { "04916" };
            let remedy = Remedy::Decorate(listed.id, None, format!("Location {next}"));
            error.vuid(format!("VUID-StandaloneSpirv-Location-{number}")).remedy(remedy).emit();
            *next = next.saturating_add(
                self.cx
                    .leniently(departures::UNLOCATED_VARIABLE_TYPES, || locations(self.cx, ty))
                    .unwrap_or(1),
            );
        }
    }

    fn variable(&mut self, listed: Listed<'a>) -> Checked {
        let cx = self.cx;
        let ty = self.own_type(listed).or_missing()?;
        let own: Vec<Decorated<'a>> = cx.decorations(listed.id).collect();
        if own
            .iter()
            .copied()
            .chain(cx.decorations(ty.id()))
            .any(|found| found.decoration == Decoration::BuiltIn)
        {
            return Ok(());
        }
        let word = |decoration| among(&own, decoration).and_then(Decorated::word).unwrap_or(0);
        let index = match (self.entry.model, listed.class) {
            (ExecutionModel::Geometry, StorageClass::Output) => word(Decoration::Stream),
            _ => u32::from(
                word(Decoration::Index) == 1 && among(&own, Decoration::Location).is_some(),
            ),
        };
        let space = Space {
            class: listed.class,
            is_patch: among(&own, Decoration::Patch).is_some(),
            index,
        };
        if among(&own, Decoration::Location).is_some() {
            return self.claim(space, listed.id, &own, ty);
        }
        if !cx.has_decoration(ty.id(), Decoration::Block) {
            self.unlocated.push((listed, ty));
            return Ok(());
        }
        for ((member, decorations), index) in ty.members().zip(cx.member_decorations(ty)).zip(0..) {
            if among(&decorations, Decoration::Location).is_none() {
                let why = format_args!("unless {} has one", cx.show(listed.id));
                return missing_decoration(cx, ty.inst, Some(index), "Location", why)?
                    .vuid(standalone!("Location-04919"))
                    .defined(listed.arg)
                    .emit_and_stop();
            }
            self.claim(space, ty.id(), &decorations, member.or_missing()?)?;
        }
        Ok(())
    }

    /// Takes the components of a variable or a member that has a `Location` among its decorations.
    fn claim(
        &mut self,
        space: Space,
        id: Id,
        decorations: &[Decorated<'a>],
        ty: Ty<'a>,
    ) -> Checked {
        let owner = Owner {
            id,
            location: among(decorations, Decoration::Location).or_missing()?,
            is_known: true,
        };
        let start = u64::from(owner.location.word().or_missing()?);
        let count = locations(self.cx, ty)?;
        let element = ty.without_arrays().or_poisoned()?;
        // Each scalar or vector takes only its own components. Anything else takes whole locations.
        let used = components(element).or(element.is_pointer().then_some(2));
        let stated = among(decorations, Decoration::Component).and_then(Decorated::word);
        let first = if used.is_some() { stated.map_or(0, u64::from) } else { 0 };
        let known_every = match (used, owner.location.member) {
            (Some(4..), Some(_)) => count,
            (Some(_), None) if ty.is_array() => locations(self.cx, ty.element().or_poisoned()?)?,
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
            // An overlap that only we know of is reported once, and must not hide a later one that
            // is an error.
            let Some(other) = other else { continue };
            let is_error = owner.is_known && other.is_known;
            if !is_error && has_warned {
                continue;
            }
            let number = if space.class == StorageClass::Input { "08721" } else { "08722" };
            let what = format!("location {}, component {}", word / 4, word % 4);
            let error = self.overlap(owner, other, &what).or_poisoned()?;
            let error = error.vuid(format!("VUID-StandaloneSpirv-OpEntryPoint-{number}"));
            if is_error {
                return error.emit_and_stop();
            }
            error.tolerated(departures::OVERLAPS_IN_ARRAYS).emit();
            has_warned = true;
        }
        Ok(())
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

    fn tile_image(&mut self, listed: Listed<'a>) -> Checked {
        let Some(location) = self.cx.decoration(listed.id, Decoration::Location) else {
            return Ok(());
        };
        let owner = Owner { id: listed.id, location, is_known: true };
        let at = location.word().or_missing()?;
        let Some(other) = self
            .taken
            .insert((Space { class: listed.class, is_patch: false, index: 0 }, at.into()), owner)
        else {
            return Ok(());
        };
        self.overlap(owner, other, &format!("location {at}"))
            .or_missing()?
            .vuid(TILE_IMAGE)
            .emit_and_stop()
    }
}

/// How many locations a type takes, where `known` has that of each of its parts.
fn count_locations<'a>(
    cx: &Cx<'a>,
    ty: Ty<'a>,
    known: &FxHashMap<Id, Checked<u64>>,
) -> Checked<u64> {
    let of_part = |part: Option<Ty<'a>>| known[&part.or_poisoned()?.id()];
    match ty.op() {
        _ if ty.is_scalar() || ty.is_pointer() => Ok(1),
        _ if ty.is_vector() => Ok(components(ty).map_or(1, |count| count.div_ceil(4))),
        Op::TypeMatrix | Op::TypeArray => {
            Ok(of_part(ty.element())?.saturating_mul(ty.count().unwrap_or(1)))
        }
        Op::TypeStruct => {
            let mut decorations = cx.decorations(ty.id());
            if let Some(found) = decorations.find(|found| found.decoration == Decoration::Location)
            {
                let message = format!(
                    "{} gets its locations as a whole, so its members cannot have their own",
                    cx.show(ty.id())
                );
                return cx
                    .error(code::LOCATION, found.arg, message)
                    .related(ty.inst.name_place(), "the struct")
                    .vuid(standalone!("Location-04918"))
                    .emit_and_stop();
            }
            let mut sum = 0u64;
            for member in ty.members() {
                sum = sum.saturating_add(of_part(member)?);
            }
            Ok(sum)
        }
        _ => {
            let message = format!("{ty} cannot be passed between stages");
            cx.error(code::LOCATION, ty.inst.name_place(), message).by_target().emit_and_stop()
        }
    }
}
