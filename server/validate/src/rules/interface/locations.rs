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
    let arg = found.parameter().or_missing()?;
    let refuse = |vuid: &'static str, message: String| {
        let error = cx.error(code::LOCATION, arg, message).vuid(vuid);
        error.related(target.name_place(), "its target").emit_and_stop()
    };
    let Some(count) = components(ty) else {
        let message =
            format!("{ty} is not a scalar or a vector of numbers, so it has no components");
        return refuse(standalone!("Component-10583"), message);
    };
    if first > 3 {
        let message = format!("a location has the components 0 to 3, not {first}");
        return refuse(standalone!("Component-04920"), message);
    }
    let is_wide = ty.width() == Some(64);
    if is_wide && count > 4 {
        let message = format!("{ty} is larger than a location, so it cannot have a component");
        return refuse(standalone!("Component-07703"), message);
    }
    if is_wide && first % 2 == 1 {
        let message = format!("{ty} takes pairs of components, so it cannot start at {first}");
        return refuse(standalone!("Component-04923"), message);
    }
    if u64::from(first) + count > 4 {
        let vuid =
            if is_wide { standalone!("Component-04922") } else { standalone!("Component-04921") };
        return refuse(vuid, format!("{ty} does not fit in a location from component {first} on"));
    }
    Ok(())
}

/// The 32-bit components of a scalar or a vector.
fn components(ty: Ty<'_>) -> Option<u64> {
    let for_each_lane = if ty.width()? == 64 { 2 } else { 1 };
    Some(u64::from(ty.lanes()?) * for_each_lane)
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
    /// The geometry stream, or 1 for the second source of blending.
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

/// The locations of one entry point, while its variables take them.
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
    for listed in listed_variables(entry) {
        if listed.class == StorageClass::TileImageEXT {
            assignment.tile_image(listed).keep_going();
        }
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
        for &(space, component) in self.taken.keys() {
            let next = free.entry(space.class).or_insert(0);
            *next = u64::max(*next, component / 4 + 1);
        }
        for &(listed, ty) in &self.unlocated {
            let why = format_args!("to be in `{}`", listed.class);
            let Ok(error) = missing_decoration(self.cx, listed.def, None, "Location", why) else {
                continue;
            };
            let next = free.entry(listed.class).or_insert(0);
            let vuid = if ty.is_struct() {
                standalone!("Location-04917")
            } else {
                standalone!("Location-04916")
            };
            let remedy = Remedy::Decorate(listed.id, None, format!("Location {next}"));
            error.vuid(vuid).remedy(remedy).emit();
            let count =
                self.cx.leniently(departures::UNLOCATED_VARIABLE_TYPES, || locations(self.cx, ty));
            *next = next.saturating_add(count.unwrap_or(1));
        }
    }

    fn variable(&mut self, listed: Listed<'a>) -> Checked {
        let cx = self.cx;
        let ty = self.own_type(listed).or_missing()?;
        let own: Vec<Decorated<'a>> = cx.decorations(listed.id).collect();
        let is_builtin = among(&own, Decoration::BuiltIn).is_some()
            || cx.decorations(ty.id()).any(|found| found.decoration == Decoration::BuiltIn);
        if is_builtin {
            return Ok(());
        }
        let has_location = among(&own, Decoration::Location).is_some();
        let word = |decoration| among(&own, decoration).and_then(Decorated::word).unwrap_or(0);
        let index = match (self.entry.model, listed.class) {
            (ExecutionModel::Geometry, StorageClass::Output) => word(Decoration::Stream),
            _ if has_location && word(Decoration::Index) == 1 => 1,
            _ => 0,
        };
        let is_patch = among(&own, Decoration::Patch).is_some();
        let space = Space { class: listed.class, is_patch, index };
        if has_location {
            return self.claim(space, listed.id, &own, ty);
        }
        if !cx.has_decoration(ty.id(), Decoration::Block) {
            self.unlocated.push((listed, ty));
            return Ok(());
        }
        for (index, decorations) in (0..).zip(cx.member_decorations(ty)) {
            if among(&decorations, Decoration::Location).is_none() {
                let why = format_args!("unless {} has one", cx.show(listed.id));
                return missing_decoration(cx, ty.inst, Some(index), "Location", why)?
                    .vuid(standalone!("Location-04919"))
                    .defined(listed.arg)
                    .emit_and_stop();
            }
            let member = ty.member(index.into()).or_poisoned()?;
            self.claim(space, ty.id(), &decorations, member)?;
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
        let location = among(decorations, Decoration::Location).or_missing()?;
        let start = u64::from(location.word().or_missing()?);
        let count = locations(self.cx, ty)?;

        // Each scalar or vector takes only its own components. Anything else takes whole locations.
        let element = ty.without_arrays().or_poisoned()?;
        let own_components = if element.is_pointer() { Some(2) } else { components(element) };
        let stated = among(decorations, Decoration::Component).and_then(Decorated::word);
        let first = if own_components.is_some() { stated.map_or(0, u64::from) } else { 0 };
        let width = own_components.unwrap_or(4).clamp(1, 4 * LOCATIONS);

        // `spirv-val` knows only of each location whose distance from the start is a multiple.
        let known_every = match (own_components, location.member) {
            (Some(4..), Some(_)) => count,
            (Some(_), None) if ty.is_array() => locations(self.cx, ty.element().or_poisoned()?)?,
            _ => 1,
        };

        let end = start.saturating_add(count).min(LOCATIONS);
        let mut has_warned = false;
        for element_start in (start..end).step_by(width.div_ceil(4) as usize) {
            let is_known = (element_start - start) % known_every.max(1) == 0;
            let owner = Owner { id, location, is_known };
            let first_component = element_start * 4 + first;
            for component in first_component..first_component + width {
                let Some(other) = self.take(space, component, owner) else { continue };
                if owner.is_known && other.is_known {
                    return self.component_overlap(space, component, owner, other)?.emit_and_stop();
                }
                // An overlap that only we know of is reported once, and must not hide a later one
                // that is an error.
                if !has_warned {
                    let error = self.component_overlap(space, component, owner, other)?;
                    error.tolerated(departures::OVERLAPS_IN_ARRAYS).emit();
                    has_warned = true;
                }
            }
        }
        Ok(())
    }

    /// Takes a component, and gives who had it before. An owner that `spirv-val` knows of stays.
    fn take(&mut self, space: Space, component: u64, owner: Owner<'a>) -> Option<Owner<'a>> {
        let other = self.taken.get(&(space, component)).copied();
        if other.is_none_or(|other| !other.is_known) {
            self.taken.insert((space, component), owner);
        }
        other
    }

    fn component_overlap(
        &self,
        space: Space,
        component: u64,
        owner: Owner<'a>,
        other: Owner<'a>,
    ) -> Checked<Draft<'_, 'a>> {
        let vuid = if space.class == StorageClass::Input {
            standalone!("OpEntryPoint-08721")
        } else {
            standalone!("OpEntryPoint-08722")
        };
        let what = format!("location {}, component {}", component / 4, component % 4);
        Ok(self.overlap(owner, other, &what)?.vuid(vuid))
    }

    fn overlap(&self, owner: Owner<'a>, other: Owner<'a>, what: &str) -> Checked<Draft<'_, 'a>> {
        let place = owner.location.parameter().or_missing()?;
        let other_place = other.location.parameter().or_missing()?;
        let def = self.cx.def(owner.id).or_poisoned()?;
        let name = |owner: Owner<'_>| subject(self.cx, owner.id, owner.location.member);
        let message = format!("{} and {} both take {what}", name(owner), name(other));
        let error = self
            .cx
            .error(code::LOCATION_OVERLAP, place, message)
            .related(other_place, "the other one")
            .related(self.entry.inst, "this lists both")
            .declared(def);
        Ok(error)
    }

    fn tile_image(&mut self, listed: Listed<'a>) -> Checked {
        let Some(location) = self.cx.decoration(listed.id, Decoration::Location) else {
            return Ok(());
        };
        let owner = Owner { id: listed.id, location, is_known: true };
        let number = location.word().or_missing()?;
        let space = Space { class: listed.class, is_patch: false, index: 0 };
        let Some(other) = self.taken.insert((space, number.into()), owner) else { return Ok(()) };
        self.overlap(owner, other, &format!("location {number}"))?.vuid(TILE_IMAGE).emit_and_stop()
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
