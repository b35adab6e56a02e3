//! Built-ins: their declarations, and their uses by each stage.

use spvasm_semantics::Module;

use super::builtin_table::{
    Arrayed, IVEC3, NO_VUID, PerPrimitive, Row, Vuid, indices_length, row, vuid,
};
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
    let own = variable.result().into_iter().flat_map(move |id| {
        let builtins = module.decorations_of_kind(id, Decoration::BuiltIn);
        builtins.filter(|found| found.member.is_none()).map(move |found| (variable, found))
    });
    let of_members = block.into_iter().flat_map(move |block| {
        builtin_members(module, block.id()).map(move |found| (block.inst, found))
    });
    own.chain(of_members)
}

fn builtin_members(module: Module<'_>, block: Id) -> impl Iterator<Item = Decorated<'_>> {
    module.decorations_of_kind(block, Decoration::BuiltIn).filter(|found| found.member.is_some())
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
        let message = "Vulkan has `VertexIndex` in place of `VertexId`";
        return cx
            .error(code::BUILTIN, found.parameter().or_missing()?, message)
            .by_target()
            .related(target.name_place(), "its target")
            .remedy(Remedy::Replace("VertexIndex".into()))
            .emit_and_stop();
    }
    Declared::new(cx, target, found).or_missing()?.judged(Declared::declaration)
}

fn workgroup_size<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if !target.is_constant() {
        if found.member.is_some() && !cx.is_vulkan() {
            return Ok(());
        }
        let message = format!(
            "`WorkgroupSize` must be a constant, which {} is not",
            subject(cx, target.result_id()?, found.member)
        );
        return cx
            .error(code::BUILTIN, found.arg, message)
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
    cx.error(code::BUILTIN_STORAGE, target.required(0)?, message)
        .tolerated(departures::KERNEL_BUILT_IN_CLASS)
        .remedy(Remedy::Input)
        .related(found.arg, "it is a built-in by this")
        .emit_and_stop()
}

/// A struct has only built-ins or none. `all` is its decorations, sorted by member.
pub(crate) fn all_or_none<'a>(cx: &Cx<'a>, target: &'a Inst, all: &[Decorated<'a>]) -> Checked {
    if target.op() != Op::TypeStruct {
        return Ok(());
    }
    let is_builtin = |found: &Decorated<'_>| found.decoration == Decoration::BuiltIn;
    let example = all.iter().copied().find(|found| is_builtin(found) && found.member.is_some());
    let Some(example) = example else { return Ok(()) };
    let mut first_without = 0;
    for found in all {
        if is_builtin(found) && found.member == Some(first_without) {
            first_without += 1;
        }
    }
    if target.arg(first_without as usize).is_none() {
        return Ok(());
    }
    missing_decoration(cx, target, Some(first_without), "BuiltIn", "since other members have it")?
        .related(example.arg, "such as this")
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
    let class = inst.required(0)?;
    for found in builtin_members(cx.module, block.id()) {
        let Some(member) = Declared::new(cx, block.inst, found) else { continue };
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
        for (target, found) in builtins_of(cx, variable) {
            let Some(declared) = Declared::new(cx, target, found) else { continue };
            declared.judged(|declared| declared.use_by(entry, variable, global.place)).keep_going();
        }
    }
    Ok(())
}

/// Adds the place where an entry point uses the built-in.
fn with_use<'c, 'a>(error: Draft<'c, 'a>, entry: EntryPoint<'_>, place: Place) -> Draft<'c, 'a> {
    error.related(place, format!("\"{}\" uses it here", entry.name))
}

impl<'c, 'a> Declared<'c, 'a> {
    fn new(cx: &'c Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Option<Self> {
        let builtin = found.get()?;
        Some(Declared { cx, builtin, row: row(builtin)?, found, target })
    }

    /// Runs a rule. If `spirv-val` does not check this built-in, it only warns, and stops nothing.
    fn judged(self, rule: impl FnOnce(Self) -> Checked) -> Checked {
        if self.row.is_enforced {
            return rule(self);
        }
        self.cx.leniently(departures::VENDOR_BUILT_INS, || rule(self)).keep_going();
        Ok(())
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

    /// `arrayed` follows the type that is needed in the sentence.
    fn wrong_type(self, ty: Ty<'a>, number: Vuid, arrayed: &str) -> Draft<'c, 'a> {
        let needed = self.cx.describe(self.target, self.row.ty);
        let fault = format!("must be {needed}{arrayed}, but {} is {ty}", self.name());
        self.error(code::BUILTIN_TYPE, number, fault)
    }

    fn declaration(self) -> Checked {
        let is_member = self.found.member.is_some();
        if is_member && !self.row.on_members {
            let fault = "must be a variable, not a member";
            return self.error(code::BUILTIN, NO_VUID, fault).emit_and_stop();
        }
        if !is_member {
            let class = self.target.required(0)?;
            let is_heap =
                matches!(self.builtin, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT);
            if is_heap && self.target.op() == Op::Variable {
                return self.cx.leniently(departures::TYPED_HEAP_VARIABLES, || self.class(class));
            }
            self.class(class).keep_going();
        }
        let ty = self.ty().or_poisoned()?;
        if matches!(self.builtin, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) {
            self.require_patch()?;
        }
        if self.fits(ty) {
            return Ok(());
        }
        if self.row.arrayed == Arrayed::Never {
            return self.wrong_type(ty, self.row.type_vuid, "").emit_and_stop();
        }
        if self.fits(ty.unarrayed().or_poisoned()?) {
            return Ok(());
        }
        // This becomes an error in a stage that uses it.
        let error = self.wrong_type(ty, NO_VUID, "");
        error.tolerated(departures::UNUSED_ARRAYED_BUILT_INS).emit_and_stop()
    }

    fn require_patch(self) -> Checked {
        let id = self.target.result_id()?;
        if self.cx.decorations(id).any(|found| found.decoration == Decoration::Patch) {
            return Ok(());
        }
        let member = self.found.member;
        let why = format_args!("to be `{}`", self.builtin);
        missing_decoration(self.cx, self.target, member, "Patch", why)?
            .vuid(standalone!("TessLevelInner-10880"))
            .remedy(Remedy::Decorate(id, member, "Patch".into()))
            .emit();
        Ok(())
    }

    fn class(self, arg: Arg<'a>) -> Checked {
        let class = arg.get().or_missing()?;
        let Row { classes, class_vuid: number, .. } = *self.row;
        if classes.contains(&class) {
            return Ok(());
        }
        let message = format!("`{}` must be in {}, not `{class}`", self.builtin, either(classes));
        let mut error =
            self.cx.error(code::BUILTIN, arg, message).by_target().vuid(vuid(self.builtin, number));
        if classes == [StorageClass::Input] {
            error = error.remedy(Remedy::Input);
        }
        error.related(self.found.arg, "the built-in").emit_and_stop()
    }

    /// Checks that an entry point may use the built-in, which it does at `place`.
    fn use_by(self, entry: EntryPoint<'a>, variable: &'a Inst, place: Place) -> Checked {
        let class = variable.variable_class().or_missing()?;
        let is_in_stage = self.row.stages.is_empty() || self.row.stages.contains(&entry.model);
        if !is_in_stage {
            let fault = format!("is not a built-in of the `{}` stage", entry.model);
            let error = self.error(code::WRONG_STAGE, self.row.stage_vuid, fault);
            let help = format!("it is only for {}", either(self.row.stages));
            with_use(error, entry, place).help(help).emit();
        }
        if is_stage_io(class) {
            self.direction(entry, variable, class, place);
        }
        if is_in_stage {
            self.needed_mode(entry, place);
        }
        self.needed_capability(entry.model, place);

        if entry.model == ExecutionModel::MeshEXT {
            if self.found.member.is_none()
                && let Some(number) = indices_length(self.builtin)
            {
                self.length(entry, variable, number).keep_going();
            }
            if let Some(numbers) = self.row.per_primitive {
                return self.per_primitive(entry, variable, numbers);
            }
        }
        self.type_in_stage(entry, place)
    }

    fn direction(
        self,
        entry: EntryPoint<'a>,
        variable: &'a Inst,
        class: StorageClass,
        place: Place,
    ) {
        let model = entry.model;
        for direction in self.row.directions {
            let needed = direction.class;
            if direction.stages.contains(&model) && class != needed {
                let fault = format!(
                    "is an `{needed}` of the `{model}` stage, but is declared in `{class}`"
                );
                let error = self.error(code::BUILTIN, direction.vuid, fault);
                with_use(error, entry, place).related(variable.name_place(), "the variable").emit();
            }
        }
    }

    fn needed_mode(self, entry: EntryPoint<'a>, place: Place) {
        let Some((mode, number)) = self.row.mode else { return };
        if entry.mode(mode).is_none() && !may_be_misspelt(self.cx, entry) {
            let fault = format!("needs the execution mode `{mode}`");
            with_use(self.error(code::MISSING_MODE, number, fault), entry, place).emit();
        }
    }

    fn needed_capability(self, model: ExecutionModel, place: Place) {
        let Some((stages, any, number)) = self.row.capabilities else { return };
        if !stages.contains(&model) {
            return;
        }
        let what = format_args!("`{}` in the `{model}` stage", self.builtin);
        if let Some(error) = self.cx.capability_error(any, place, what) {
            error.vuid(vuid(self.builtin, number)).emit();
        }
    }

    /// Checks the type of a built-in that is an array in some stages.
    fn type_in_stage(self, entry: EntryPoint<'a>, place: Place) -> Checked {
        let stage_has_array = match self.row.arrayed {
            Arrayed::Never => return Ok(()),
            Arrayed::PerVertex => {
                !matches!(entry.model, ExecutionModel::Vertex | ExecutionModel::Fragment)
            }
            Arrayed::InMesh => false,
            Arrayed::Anywhere => true,
        };
        let ty = self.ty().or_poisoned()?;
        if self.fits(ty) {
            return Ok(());
        }
        let may_be_arrayed = stage_has_array && self.found.member.is_none();
        if may_be_arrayed && self.fits(ty.unarrayed().or_poisoned()?) {
            return Ok(());
        }
        with_use(self.wrong_type(ty, self.row.type_vuid, ""), entry, place).emit_and_stop()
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
            let why = format_args!("to be `{}` in a mesh shader", self.builtin);
            missing_decoration(cx, self.target, member, "PerPrimitiveEXT", why)?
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
            let arrayed = " for each primitive, in an array of those or of blocks";
            let error = self.wrong_type(ty, numbers.ty, arrayed);
            return error.related(variable.name_place(), "the variable").emit_and_stop();
        }
        let number = if member.is_some() { numbers.length + 1 } else { numbers.length };
        self.length(entry, variable, number)
    }
}
