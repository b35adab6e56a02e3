//! Built-ins: their declarations, and their uses by each stage.

use spvasm_grammar::{BuiltIn as B, Decoration as D, ExecutionModel as M, StorageClass as S};

use super::builtin_table::{Arrayed, IVEC3, PerPrimitive, Row, Vuid, indices_length, row, vuid};
use super::decorations::wrong_target;
use super::entry::used;
use super::modes::{may_be_misspelt, mode_value};
use super::{is_stage_io, missing, subject};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] =
    &[check(&[Op::TypePointer], block_class), check(&[Op::EntryPoint], uses)];

/// A variable or a member that is one of Vulkan's built-ins.
#[derive(Clone, Copy)]
struct Declared<'c, 'a> {
    cx: &'c Cx<'a>,
    builtin: B,
    row: &'static Row,
    found: Decorated<'a>,
    /// The variable or the struct.
    target: &'a Inst,
}

/// The built-ins of a variable: its own, or those of its struct's members. Each comes with what it decorates.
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
        found.decoration == D::BuiltIn && target.is_type() == found.member.is_some()
    })
}

/// The rule of the decoration `BuiltIn`.
pub(super) fn declaration<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    let builtin: B = found.get()?;
    if builtin == B::WorkgroupSize && cx.has(Capability::Shader) {
        return workgroup_size(cx, target, found);
    }
    if found.member.is_none() && !target.is_variable() {
        return wrong_target(cx, target, found, "a variable or a member").stop();
    }
    if !cx.is_vulkan() {
        return kernel_class(cx, target, found, builtin);
    }
    if builtin == B::VertexId {
        let error = cx
            .error(
                code::BUILTIN,
                found.parameter()?,
                "Vulkan has `VertexIndex` in place of `VertexId`",
            )
            .by_target();
        return error
            .related(target.name_place(), "its target")
            .remedy(Remedy::Replace("VertexIndex".into()))
            .stop();
    }
    Declared::new(cx, target, found)?.judged(Declared::declaration)
}

fn workgroup_size<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<()> {
    if !target.is_constant() {
        let is_refused = found.member.is_none() || cx.is_vulkan();
        let message = format!(
            "`WorkgroupSize` must be a constant, which {} is not",
            subject(cx, target.result()?, found.member)
        );
        let error = is_refused.then(|| cx.error(code::BUILTIN, found.arg, message))?;
        return error
            .related(target.name_place(), "its target")
            .vuid(vuid(B::WorkgroupSize, 4426))
            .stop();
    }
    let ty =
        cx.result_type(target).filter(|&ty| cx.is_vulkan() && !cx.matches(target, &IVEC3, ty))?;
    let message =
        format!("this is {ty}, but `WorkgroupSize` must be {}", cx.describe(target, &IVEC3));
    cx.error(code::BUILTIN_TYPE, target.type_arg()?, message)
        .vuid(vuid(B::WorkgroupSize, 4427))
        .stop()
}

fn kernel_class<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>, builtin: B) -> Option<()> {
    let class = target.variable_class().filter(|&class| {
        class != S::Input && cx.has(Capability::Kernel) && !cx.has(Capability::Shader)
    })?;
    let message =
        format!("the built-in `{builtin}` is in `{class}`, but OpenCL needs it in `Input`");
    let warning = cx.warning(code::BUILTIN_STORAGE, target.arg(0)?, message).remedy(Remedy::Input);
    warning.related(found.arg, "it is a built-in by this").stop()
}

/// A struct has only built-ins or none. `all` is its decorations, sorted by member.
pub(super) fn all_or_none<'a>(cx: &Cx<'a>, target: &'a Inst, all: &[Decorated<'a>]) -> Option<()> {
    let members =
        all.iter().filter(|found| found.decoration == D::BuiltIn && target.op() == Op::TypeStruct);
    let first = members.clone().find(|found| found.member.is_some())?;
    let plain = members
        .filter_map(|found| found.member)
        .fold(0, |next, member| next + u32::from(member == next));
    target.arg(plain as usize)?;
    missing(cx, target, Some(plain), "BuiltIn", "since other members have it")?
        .related(first.arg, "such as this")
        .stop()
}

/// A pointer gives the built-in members of a struct their storage class.
fn block_class<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let block = Ty::new(cx.module, inst)
        .filter(|_| cx.is_vulkan())?
        .pointee()?
        .without_arrays()
        .filter(|ty| ty.is_struct())?;
    let members = cx
        .decorations(block.id())
        .filter(|found| found.decoration == D::BuiltIn && found.member.is_some());
    let class = inst.arg(0)?;
    members
        .filter_map(|found| Declared::new(cx, block.inst, found))
        .try_for_each(|member| member.judged(|member| member.class(class)))
}

fn uses<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let entry = EntryPoint::new(cx.module, inst).filter(|_| cx.is_vulkan())?;
    for global in used(cx, entry) {
        let Some(variable) = cx.def(global.id) else { continue };
        let declared = builtins_of(cx, variable)
            .filter_map(|(target, found)| Declared::new(cx, target, found));
        declared.for_each(|declared| {
            _ = declared.judged(|declared| declared.use_by(entry, variable, global.place))
        });
    }
    Some(())
}

impl<'c, 'a> Declared<'c, 'a> {
    fn new(cx: &'c Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<Self> {
        let builtin = found.get()?;
        Some(Declared { cx, builtin, row: row(builtin)?, found, target })
    }

    fn judged(self, rule: impl FnOnce(Self) -> Option<()>) -> Option<()> {
        if self.row.is_enforced {
            rule(self)
        } else {
            self.cx.leniently(|| rule(self)).or(Some(()))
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
    fn error(
        self,
        code: crate::Code,
        number: Vuid,
        fault: impl std::fmt::Display,
    ) -> Draft<'c, 'a> {
        let place = self.found.parameter().unwrap_or(self.found.arg);
        let error = self.cx.error(code, place, format!("`{}` {fault}", self.builtin)).by_target();
        error.vuid(vuid(self.builtin, number)).related(self.target.name_place(), "its target")
    }

    fn fits(self, ty: Ty<'a>) -> bool {
        let pattern = self.row.ty.0;
        // A length that specialization can change is not the one length that is needed.
        let needs_length = matches!(pattern.shape, Shape::Array(_, Amount::In(_)));
        self.cx.matches(self.target, pattern, ty) && !(needs_length && ty.is_specialized())
    }

    fn wrong_type(self, ty: Ty<'a>, number: Vuid, arrayed: &str) -> Draft<'c, 'a> {
        let needed = self.cx.describe(self.target, self.row.ty.0);
        self.error(
            code::BUILTIN_TYPE,
            number,
            format_args!("must be {needed}{arrayed}, but {} is {ty}", self.name()),
        )
    }

    fn declaration(self) -> Option<()> {
        let cx = self.cx;
        let member = self.found.member;
        if member.is_some() && !self.row.on_members {
            return self.error(code::BUILTIN, 0, "must be a variable, not a member").stop();
        }
        let is_heap = matches!(self.builtin, B::SamplerHeapEXT | B::ResourceHeapEXT);
        if member.is_none() && is_heap && self.target.op() == Op::Variable {
            return cx.leniently(|| self.class(self.target.arg(0)?));
        } else if member.is_none() {
            self.class(self.target.arg(0)?);
        }
        let id = self.target.result()?;
        let ty = self.ty()?;
        let is_patch = || cx.decorations(id).any(|found| found.decoration == D::Patch);
        if matches!(self.builtin, B::TessLevelOuter | B::TessLevelInner) && !is_patch() {
            missing(cx, self.target, member, "Patch", format_args!("to be `{}`", self.builtin))?
                .vuid("VUID-StandaloneSpirv-TessLevelInner-10880")
                .remedy(Remedy::Decorate(id, member, "Patch".into()));
        }
        match self.row.arrayed {
            _ if self.fits(ty) => Some(()),
            Arrayed::Never => self.wrong_type(ty, self.row.ty.1, "").stop(),
            _ if self.fits(ty.unarrayed()?) => Some(()),
            // This becomes an error in a stage that uses it.
            _ => self.wrong_type(ty, 0, "").severity(Severity::Warning).stop(),
        }
    }

    fn class(self, arg: Arg<'a>) -> Option<()> {
        let class = arg.get()?;
        let (classes, number) = self.row.classes;
        if classes.contains(&class) {
            return Some(());
        }
        let message = format!("`{}` must be in {}, not `{class}`", self.builtin, either(classes));
        let error =
            self.cx.error(code::BUILTIN, arg, message).by_target().vuid(vuid(self.builtin, number));
        let error = if classes == [S::Input] { error.remedy(Remedy::Input) } else { error };
        error.related(self.found.arg, "the built-in").stop()
    }

    fn use_by(self, entry: EntryPoint<'a>, variable: &'a Inst, place: Place) -> Option<()> {
        let cx = self.cx;
        let row = self.row;
        let model = entry.model;
        let class = variable.variable_class()?;
        let used =
            |error: Draft<'c, 'a>| error.related(place, format!("\"{}\" uses it here", entry.name));
        let (stages, number) = row.stages;
        if !stages.is_empty() && !stages.contains(&model) {
            let error = self.error(
                code::WRONG_STAGE,
                number,
                format_args!("is not a built-in of the `{model}` stage"),
            );
            used(error).help(format!("it is only for {}", either(stages)));
        }
        for &(_, needed, number) in row
            .directions
            .iter()
            .filter(|row| row.0.contains(&model) && row.1 != class && is_stage_io(class))
        {
            let fault = format_args!(
                "is an `{needed}` of the `{model}` stage, but is declared in `{class}`"
            );
            used(self.error(code::BUILTIN, number, fault))
                .related(variable.name_place(), "the variable");
        }
        let is_in_stage = stages.is_empty() || stages.contains(&model);
        if let Some((mode, number)) = row.mode.filter(|&(mode, _)| {
            is_in_stage && entry.mode(mode).is_none() && !may_be_misspelt(cx, entry)
        }) {
            used(self.error(
                code::MISSING_MODE,
                number,
                format_args!("needs the execution mode `{mode}`"),
            ));
        }
        if let Some((_, any, number)) = row.capabilities.filter(|row| row.0.contains(&model))
            && let Some(error) =
                cx.lacks(any, place, format_args!("`{}` in the `{model}` stage", self.builtin))
        {
            error.vuid(vuid(self.builtin, number));
        }
        if let Some(number) = indices_length(self.builtin)
            .filter(|_| self.found.member.is_none() && model == M::MeshEXT)
        {
            self.length(entry, variable, number);
        }
        if let Some(numbers) = row.per_primitive.filter(|_| model == M::MeshEXT) {
            return self.per_primitive(entry, variable, numbers);
        }
        let may_be_arrayed = match row.arrayed {
            Arrayed::Never => return Some(()),
            Arrayed::PerVertex => !matches!(model, M::Vertex | M::Fragment),
            Arrayed::InMesh => false,
            Arrayed::Anywhere => true,
        };
        let ty = self.ty()?;
        let may_be_arrayed = may_be_arrayed && self.found.member.is_none();
        if self.fits(ty) || may_be_arrayed && self.fits(ty.unarrayed()?) {
            return Some(());
        }
        used(self.wrong_type(ty, row.ty.1, "")).stop()
    }

    /// A mesh shader's array has an element for each primitive.
    fn length(self, entry: EntryPoint<'a>, variable: &'a Inst, number: Vuid) -> Option<()> {
        let ty = self.cx.variable_type(variable)?;
        let limit = mode_value(entry, ExecutionMode::OutputPrimitivesEXT)?;
        self.cx.def_of(
            ty.inst
                .arg(1)
                .filter(|_| ty.op() == Op::TypeArray && ty.count() != Some(limit.into()))?,
        )?;
        let fault = format_args!("is in {ty}, but `OutputPrimitivesEXT` asks for {limit} elements");
        self.error(code::BUILTIN_TYPE, number, fault)
            .related(variable.name_place(), "the variable")
            .stop()
    }

    fn per_primitive(
        self,
        entry: EntryPoint<'a>,
        variable: &'a Inst,
        numbers: PerPrimitive,
    ) -> Option<()> {
        let cx = self.cx;
        let ty = self.ty()?;
        let id = self.target.result()?;
        let member = self.found.member;
        let is_marked =
            |id: Id| cx.decorations(id).any(|found| found.decoration == D::PerPrimitiveEXT);
        if !is_marked(id) && !is_marked(variable.result()?) {
            missing(
                cx,
                self.target,
                member,
                "PerPrimitiveEXT",
                format_args!("to be `{}` in a mesh shader", self.builtin),
            )?
            .vuid(vuid(self.builtin, numbers.decoration))
            .related(variable.name_place(), "the variable")
            .remedy(Remedy::Decorate(id, member, "PerPrimitiveEXT".into()));
        }
        let is_held = if member.is_some() {
            cx.has_decoration(id, D::Block)
        } else {
            ty.is_array() && ty.count().is_some()
        };
        if !is_held || !self.fits(ty.unarrayed()?) {
            let error = self.wrong_type(
                ty,
                numbers.ty,
                " for each primitive, in an array of those or of blocks",
            );
            return error.related(variable.name_place(), "the variable").stop();
        }
        self.length(entry, variable, numbers.length + Vuid::from(member.is_some()))
    }
}
