//! Built-ins: their declarations, and their uses by each stage.

use super::builtin_table::{Arrayed, IVEC3, PerPrimitive, Row, Vuid, indices_length, row, vuid};
use super::entry_points::used_globals;
use super::modes::{may_be_misspelt, mode_value};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::{missing_decoration, subject, wrong_target};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::TypePointer], block_class), check(&[Op::EntryPoint], uses)];

/// A variable or a member that is one of Vulkan's built-ins.
#[derive(Clone, Copy)]
struct Declared<'c, 'a> {
    cx: &'c Cx<'a>,
    builtin: BuiltIn,
    row: &'static Row,
    found: Decorated<'a>,
    /// The variable or the struct.
    target: &'a Inst,
}

/// The built-ins of a variable: its own, or those of its struct's members. Each comes with what it
/// decorates.
pub(super) fn builtins_of<'a>(
    cx: &Cx<'a>,
    variable: &'a Inst,
) -> impl Iterator<Item = (&'a Inst, Decorated<'a>)> + use<'a> {
    let module = cx.module;
    let block = cx.variable_type(variable).and_then(Ty::without_arrays).filter(|ty| ty.is_struct());
    let targets = [variable].into_iter().chain(block.map(|ty| ty.inst));
    let of = move |target: &'a Inst| {
        target
            .result()
            .into_iter()
            .flat_map(move |id| module.decorations(id))
            .map(move |found| (target, found))
    };
    targets.flat_map(of).filter(|(target, found)| {
        found.decoration == Decoration::BuiltIn && target.is_type() == found.member.is_some()
    })
}

/// The rule of the decoration `BuiltIn`.
pub(crate) fn builtin_decoration<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
) -> Checked {
    let builtin: BuiltIn = found.get().or_missing()?;
    if builtin == BuiltIn::WorkgroupSize && cx.has(Capability::Shader) {
        return workgroup_size(cx, target, found);
    }
    if found.member.is_none() && !target.is_variable() {
        return wrong_target(cx, target, found, "a variable or a member").emit_and_stop();
    }
    if !cx.is_vulkan() {
        return kernel_class(cx, target, found, builtin);
    }
    if builtin == BuiltIn::VertexId {
        let error = cx
            .error(
                code::BUILTIN,
                found.parameter().or_missing()?,
                "Vulkan has `VertexIndex` in place of `VertexId`",
            )
            .by_target();
        return error
            .related(target.name_place(), "its target")
            .remedy(Remedy::Replace("VertexIndex".into()))
            .emit_and_stop();
    }
    Declared::new(cx, target, found).or_missing()?.judged(Declared::declaration)
}

fn workgroup_size<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if !target.is_constant() {
        let is_refused = found.member.is_none() || cx.is_vulkan();
        let message = format!(
            "`WorkgroupSize` must be a constant, which {} is not",
            subject(cx, target.result_id()?, found.member)
        );
        if !is_refused {
            return Ok(());
        }
        let error = cx.error(code::BUILTIN, found.arg, message);
        return error
            .related(target.name_place(), "its target")
            .vuid(vuid(BuiltIn::WorkgroupSize, 4426))
            .emit_and_stop();
    }
    let ty = cx.type_of_result(target)?;
    if !cx.is_vulkan() || cx.matches(target, &IVEC3, ty) {
        return Ok(());
    }
    let message =
        format!("this is {ty}, but `WorkgroupSize` must be {}", cx.describe(target, &IVEC3));
    cx.error(code::BUILTIN_TYPE, target.result_type_arg()?, message)
        .vuid(vuid(BuiltIn::WorkgroupSize, 4427))
        .emit_and_stop()
}

fn kernel_class<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
    builtin: BuiltIn,
) -> Checked {
    let class = target.variable_class().or_missing()?;
    if class == StorageClass::Input || !cx.has(Capability::Kernel) || cx.has(Capability::Shader) {
        return Ok(());
    }
    let message =
        format!("the built-in `{builtin}` is in `{class}`, but OpenCL needs it in `Input`");
    let warning = cx
        .error(code::BUILTIN_STORAGE, target.required(0)?, message)
        .tolerated(departures::KERNEL_BUILT_IN_CLASS)
        .remedy(Remedy::Input);
    warning.related(found.arg, "it is a built-in by this").emit_and_stop()
}

/// A struct has only built-ins or none. `all` is its decorations, sorted by member.
pub(crate) fn all_or_none<'a>(cx: &Cx<'a>, target: &'a Inst, all: &[Decorated<'a>]) -> Checked {
    let members = all
        .iter()
        .filter(|found| found.decoration == Decoration::BuiltIn && target.op() == Op::TypeStruct);
    let Some(first) = members.clone().find(|found| found.member.is_some()) else { return Ok(()) };
    let mut plain = 0;
    for found in members {
        if found.member == Some(plain) {
            plain += 1;
        }
    }
    if target.arg(plain as usize).is_none() {
        return Ok(());
    }
    missing_decoration(cx, target, Some(plain), "BuiltIn", "since other members have it")?
        .related(first.arg, "such as this")
        .emit_and_stop()
}

/// A pointer gives the built-in members of a struct their storage class.
fn block_class<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let block = cx.as_type(inst)?.pointee().or_poisoned()?.without_arrays().or_poisoned()?;
    if !block.is_struct() {
        return Ok(());
    }
    let members = cx
        .decorations(block.id())
        .filter(|found| found.decoration == Decoration::BuiltIn && found.member.is_some());
    let class = inst.required(0)?;
    for member in members.filter_map(|found| Declared::new(cx, block.inst, found)) {
        member.judged(|member| member.class(class))?;
    }
    Ok(())
}

fn uses<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.is_vulkan() {
        return Ok(());
    }
    let entry = cx.entry_point(inst)?;
    for global in used_globals(cx, entry) {
        let Some(variable) = cx.def(global.id) else { continue };
        let declared = builtins_of(cx, variable)
            .filter_map(|(target, found)| Declared::new(cx, target, found));
        for declared in declared {
            declared.judged(|declared| declared.use_by(entry, variable, global.place)).keep_going();
        }
    }
    Ok(())
}

impl<'c, 'a> Declared<'c, 'a> {
    fn new(cx: &'c Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<Self> {
        let builtin = found.get()?;
        Some(Declared { cx, builtin, row: row(builtin)?, found, target })
    }

    fn judged(self, rule: impl FnOnce(Self) -> Checked) -> Checked {
        if self.row.is_enforced {
            rule(self)
        } else {
            self.cx.leniently(departures::VENDOR_BUILT_INS, || rule(self)).or(Ok(()))
        }
    }

    fn ty(self) -> Option<Ty<'a>> {
        match self.found.member {
            Some(member) => Ty::new(self.cx.module, self.target)?.member(member.into()),
            None => self.cx.variable_type(self.target),
        }
    }

    fn name(self) -> String {
        self.target.result().map_or(String::new(), |id| subject(self.cx, id, self.found.member))
    }

    /// An error on the name of the built-in. `fault` follows that name in the sentence.
    fn error(self, code: Code, number: Vuid, fault: impl std::fmt::Display) -> Draft<'c, 'a> {
        let place = self.found.parameter().unwrap_or(self.found.arg);
        let error = self.cx.error(code, place, format!("`{}` {fault}", self.builtin)).by_target();
        error.vuid(vuid(self.builtin, number)).related(self.target.name_place(), "its target")
    }

    fn fits(self, ty: Ty<'a>) -> bool {
        let pattern = self.row.ty;
        // A length that specialization can change is not the one length that is needed.
        let needs_length = matches!(pattern.shape, Shape::Array(_, Amount::In(_)));
        self.cx.matches(self.target, pattern, ty) && !(needs_length && ty.is_specialized())
    }

    fn wrong_type(self, ty: Ty<'a>, number: Vuid, arrayed: &str) -> Draft<'c, 'a> {
        let needed = self.cx.describe(self.target, self.row.ty);
        self.error(
            code::BUILTIN_TYPE,
            number,
            format_args!("must be {needed}{arrayed}, but {} is {ty}", self.name()),
        )
    }

    fn declaration(self) -> Checked {
        let cx = self.cx;
        let member = self.found.member;
        if member.is_some() && !self.row.on_members {
            return self
                .error(code::BUILTIN, 0, "must be a variable, not a member")
                .emit_and_stop();
        }
        let is_heap = matches!(self.builtin, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT);
        if member.is_none() && is_heap && self.target.op() == Op::Variable {
            return cx.leniently(departures::TYPED_HEAP_VARIABLES, || {
                self.class(self.target.required(0)?)
            });
        } else if member.is_none() {
            self.class(self.target.required(0)?).keep_going();
        }
        let id = self.target.result_id()?;
        let ty = self.ty().or_poisoned()?;
        let is_patch = || cx.decorations(id).any(|found| found.decoration == Decoration::Patch);
        if matches!(self.builtin, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) && !is_patch()
        {
            missing_decoration(
                cx,
                self.target,
                member,
                "Patch",
                format_args!("to be `{}`", self.builtin),
            )?
            .vuid(standalone!("TessLevelInner-10880"))
            .remedy(Remedy::Decorate(id, member, "Patch".into()))
            .emit();
        }
        match self.row.arrayed {
            _ if self.fits(ty) => Ok(()),
            Arrayed::Never => self.wrong_type(ty, self.row.type_vuid, "").emit_and_stop(),
            _ if self.fits(ty.unarrayed().or_poisoned()?) => Ok(()),
            // This becomes an error in a stage that uses it.
            _ => self
                .wrong_type(ty, 0, "")
                .tolerated(departures::UNUSED_ARRAYED_BUILT_INS)
                .emit_and_stop(),
        }
    }

    fn class(self, arg: Arg<'a>) -> Checked {
        let class = arg.get().or_missing()?;
        let Row { classes, class_vuid: number, .. } = *self.row;
        if classes.contains(&class) {
            return Ok(());
        }
        let message = format!("`{}` must be in {}, not `{class}`", self.builtin, either(classes));
        let error =
            self.cx.error(code::BUILTIN, arg, message).by_target().vuid(vuid(self.builtin, number));
        let error =
            if classes == [StorageClass::Input] { error.remedy(Remedy::Input) } else { error };
        error.related(self.found.arg, "the built-in").emit_and_stop()
    }

    fn use_by(self, entry: EntryPoint<'a>, variable: &'a Inst, place: Place) -> Checked {
        let cx = self.cx;
        let row = self.row;
        let model = entry.model;
        let class = variable.variable_class().or_missing()?;
        let used =
            |error: Draft<'c, 'a>| error.related(place, format!("\"{}\" uses it here", entry.name));
        let Row { stages, stage_vuid: number, .. } = *row;
        if !stages.is_empty() && !stages.contains(&model) {
            let error = self.error(
                code::WRONG_STAGE,
                number,
                format_args!("is not a built-in of the `{model}` stage"),
            );
            used(error).help(format!("it is only for {}", either(stages))).emit();
        }
        for &(directed, needed, number) in row.directions {
            if !directed.contains(&model) || needed == class || !is_stage_io(class) {
                continue;
            }
            let fault = format_args!(
                "is an `{needed}` of the `{model}` stage, but is declared in `{class}`"
            );
            used(self.error(code::BUILTIN, number, fault))
                .related(variable.name_place(), "the variable")
                .emit();
        }
        let is_in_stage = stages.is_empty() || stages.contains(&model);
        if let Some((mode, number)) = row.mode
            && is_in_stage
            && entry.mode(mode).is_none()
            && !may_be_misspelt(cx, entry)
        {
            used(self.error(
                code::MISSING_MODE,
                number,
                format_args!("needs the execution mode `{mode}`"),
            ))
            .emit();
        }
        if let Some((needy, any, number)) = row.capabilities
            && needy.contains(&model)
            && let Some(error) = cx.capability_error(
                any,
                place,
                format_args!("`{}` in the `{model}` stage", self.builtin),
            )
        {
            error.vuid(vuid(self.builtin, number)).emit();
        }
        if self.found.member.is_none()
            && model == ExecutionModel::MeshEXT
            && let Some(number) = indices_length(self.builtin)
        {
            self.length(entry, variable, number).keep_going();
        }
        if model == ExecutionModel::MeshEXT
            && let Some(numbers) = row.per_primitive
        {
            return self.per_primitive(entry, variable, numbers);
        }
        let may_be_arrayed = match row.arrayed {
            Arrayed::Never => return Ok(()),
            Arrayed::PerVertex => {
                !matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment)
            }
            Arrayed::InMesh => false,
            Arrayed::Anywhere => true,
        };
        let ty = self.ty().or_poisoned()?;
        let may_be_arrayed = may_be_arrayed && self.found.member.is_none();
        if self.fits(ty) || may_be_arrayed && self.fits(ty.unarrayed().or_poisoned()?) {
            return Ok(());
        }
        used(self.wrong_type(ty, row.type_vuid, "")).emit_and_stop()
    }

    /// A mesh shader's array has an element for each primitive.
    fn length(self, entry: EntryPoint<'a>, variable: &'a Inst, number: Vuid) -> Checked {
        let ty = self.cx.variable_type(variable).or_poisoned()?;
        let Some(limit) = mode_value(entry, ExecutionMode::OutputPrimitivesEXT) else {
            return Ok(());
        };
        if ty.op() != Op::TypeArray || ty.count() == Some(limit.into()) {
            return Ok(());
        }
        // A poisoned length has its own finding.
        self.cx.definition(ty.inst.required(1)?)?;
        let fault = format_args!("is in {ty}, but `OutputPrimitivesEXT` asks for {limit} elements");
        self.error(code::BUILTIN_TYPE, number, fault)
            .related(variable.name_place(), "the variable")
            .emit_and_stop()
    }

    fn per_primitive(
        self,
        entry: EntryPoint<'a>,
        variable: &'a Inst,
        numbers: PerPrimitive,
    ) -> Checked {
        let cx = self.cx;
        let ty = self.ty().or_poisoned()?;
        let id = self.target.result_id()?;
        let member = self.found.member;
        let is_marked = |id: Id| {
            cx.decorations(id).any(|found| found.decoration == Decoration::PerPrimitiveEXT)
        };
        if !is_marked(id) && !is_marked(variable.result_id()?) {
            missing_decoration(
                cx,
                self.target,
                member,
                "PerPrimitiveEXT",
                format_args!("to be `{}` in a mesh shader", self.builtin),
            )?
            .vuid(vuid(self.builtin, numbers.decoration))
            .related(variable.name_place(), "the variable")
            .remedy(Remedy::Decorate(id, member, "PerPrimitiveEXT".into()))
            .emit();
        }
        let is_held = if member.is_some() {
            cx.has_decoration(id, Decoration::Block)
        } else {
            ty.is_array() && ty.count().is_some()
        };
        if !is_held || !self.fits(ty.unarrayed().or_poisoned()?) {
            let error = self.wrong_type(
                ty,
                numbers.ty,
                " for each primitive, in an array of those or of blocks",
            );
            return error.related(variable.name_place(), "the variable").emit_and_stop();
        }
        self.length(entry, variable, numbers.length + Vuid::from(member.is_some()))
    }
}
