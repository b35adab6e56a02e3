//! The descriptors that an entry point uses: their bindings, input attachments and tensors.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry_points::used_globals;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    Rule::When(may_have_clashes, &[check(&[Op::EntryPoint], used_descriptors)]),
    check(&[Op::Variable], attachment_index),
];

/// A variable that a descriptor backs.
#[derive(Clone, Copy)]
struct Resource<'a> {
    def: &'a Inst,
    id: Id,
    class: StorageClass,
    ty: Ty<'a>,
    /// What one descriptor holds.
    element: Ty<'a>,
}

impl<'a> Resource<'a> {
    fn of(cx: &Cx<'a>, def: &'a Inst) -> Option<Resource<'a>> {
        let class = def.variable_class()?;
        if !matches!(
            class,
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
        ) {
            return None;
        }
        let ty = cx.variable_type(def)?;
        Some(Resource { def, id: def.result()?, class, ty, element: ty.without_arrays()? })
    }

    fn is_input_attachment(self) -> bool {
        self.element.image().is_some_and(|image| image.dim == Dim::SubpassData)
    }

    /// The descriptors that can back it. A combined image and sampler backs either of those too.
    fn kind(self) -> &'static str {
        if self.element.is_struct() {
            let is_uniform = self.class == StorageClass::Uniform
                && self.element.block_kind() == Some(Decoration::Block);
            return if is_uniform { "a uniform buffer" } else { "a storage buffer" };
        }
        let Some(image) = self.element.image() else {
            return match self.element.op() {
                Op::TypeAccelerationStructureKHR => "an acceleration structure",
                Op::TypeTensorARM => "a tensor",
                _ => "a sampled image or a sampler",
            };
        };
        match image.dim {
            Dim::SubpassData => "an input attachment",
            Dim::Buffer if image.sampled == 1 => "a uniform texel buffer",
            Dim::Buffer => "a storage texel buffer",
            _ if image.sampled == 2 => "a storage image",
            _ => "a sampled image or a sampler",
        }
    }
}

/// Whether a module has input attachments or tensors, or gives one binding's number twice.
fn may_have_clashes(cx: &Cx<'_>) -> bool {
    if !cx.is_vulkan() || cx.options.before_hlsl_legalization {
        return false;
    }
    let bindings = cx.decorating(Decoration::Binding);
    let numbers: FxHashSet<_> = bindings.iter().map(|inst| Decorated::of(inst)?.word()).collect();
    numbers.len() < bindings.len()
        || cx.has_any(&[Capability::InputAttachment, Capability::TensorsARM])
}

fn used_descriptors<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let entry = cx.entry_point(inst)?;
    let used = used_globals(cx, entry).into_iter().filter_map(|global| cx.def(global.id));
    let mut resources: Vec<_> = used.filter_map(|def| Resource::of(cx, def)).collect();
    resources.sort_by_key(|resource| resource.def.key());
    bindings(cx, entry, &resources);
    attachments(cx, entry, &resources);
    for &resource in &resources {
        tensor(cx, entry, resource).keep_going();
    }
    Ok(())
}

/// Arrays are left out: those of several types at one binding are how mutable descriptors are used.
fn bindings<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, resources: &[Resource<'a>]) {
    let mut first_at = FxHashMap::default();
    for &resource in resources.iter().filter(|resource| !resource.ty.is_array()) {
        let Some(binding) = cx.decoration(resource.id, Decoration::Binding) else { continue };
        let set = cx.decoration(resource.id, Decoration::DescriptorSet).and_then(Decorated::word);
        let (first, first_binding) =
            *first_at.entry((set, binding.word())).or_insert((resource, binding));
        if first.id == resource.id || first.kind() == resource.kind() {
            continue;
        }
        let message = format!(
            "\"{}\" uses both {}, {}, and {}, {}, but one binding holds only one kind",
            entry.name,
            cx.show(first.id),
            first.kind(),
            cx.show(resource.id),
            resource.kind()
        );
        cx.warning(code::BINDING_CLASH, binding.parameter().unwrap_or(binding.arg), message)
            .section("Vulkan, DescriptorSet and Binding Assignment")
            .related(first_binding.arg, "the same binding")
            .declared(resource.def)
            .emit();
    }
}

fn attachments<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, resources: &[Resource<'a>]) {
    /// Far more than any subpass has. It bounds the work.
    const MOST_ELEMENTS: u64 = 256;
    let mut first_at = FxHashMap::default();
    for &resource in resources.iter().filter(|resource| resource.is_input_attachment()) {
        let Some(found) = cx.decoration(resource.id, Decoration::InputAttachmentIndex) else {
            continue;
        };
        if entry.model != ExecutionModel::Fragment {
            let message = format!(
                "only a fragment shader has input attachments, but the `{}` stage uses {}",
                entry.model,
                cx.show(resource.id)
            );
            cx.warning(code::INPUT_ATTACHMENT, found.arg, message)
                .section("SPIR-V, Decoration")
                .declared(resource.def)
                .emit();
            continue;
        }
        let start = u64::from(found.word().unwrap_or(0));
        let count = resource.ty.count().unwrap_or(1).min(MOST_ELEMENTS);
        // Depth and stencil are two aspects of one attachment, read as floats and as integers.
        let is_float = resource.element.image().is_some_and(|image| image.sampled_type.is_float());
        for index in start..start + count {
            let (first, first_found) =
                *first_at.entry((index, is_float)).or_insert((resource, found));
            if first.id != resource.id {
                let message = format!(
                    "\"{}\" reads the input attachment {index} through both {} and {}",
                    entry.name,
                    cx.show(first.id),
                    cx.show(resource.id)
                );
                cx.warning(code::INPUT_ATTACHMENT, found.arg, message)
                    .vuid("VUID-RuntimeSpirv-OpEntryPoint-08727")
                    .related(first_found.arg, "the other one")
                    .declared(resource.def)
                    .emit();
                break;
            }
        }
    }
}

fn attachment_index<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let resource = Resource::of(cx, inst).or_missing()?;
    let is_attachment = resource.is_input_attachment();
    match cx.decoration(resource.id, Decoration::InputAttachmentIndex) {
        Some(found) if !is_attachment => {
            let message = format!(
                "`InputAttachmentIndex` is for a `SubpassData` image, but {} is {}",
                cx.show(resource.id),
                resource.ty
            );
            cx.warning(code::INPUT_ATTACHMENT, found.arg, message)
                .section("SPIR-V, Decoration")
                .declared(inst)
                .emit_and_stop()
        }
        None if is_attachment && resource.ty.is_array() && cx.is_vulkan() => {
            let message = format!(
                "{} is an array of input attachments, so it needs `InputAttachmentIndex`",
                cx.show(resource.id)
            );
            cx.warning(code::INPUT_ATTACHMENT, inst.name_place(), message)
                .vuid("VUID-RuntimeSpirv-OpTypeImage-09644")
                .emit_and_stop()
        }
        _ => Ok(()),
    }
}

/// A shader's tensor has a rank, and gets its shape from its descriptor.
fn tensor<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, resource: Resource<'a>) -> Checked {
    let ty = resource.element;
    if ty.op() != Op::TypeTensorARM {
        return Ok(());
    }
    let (fault, vuid) = match ty.inst.args_from(0).len() {
        1 => ("needs a rank", "VUID-RuntimeSpirv-OpTypeTensorARM-09907"),
        2 => return Ok(()),
        _ => ("cannot have a shape", "VUID-RuntimeSpirv-OpTypeTensorARM-09902"),
    };
    let message = format!(
        "the shader \"{}\" uses {}, so its tensor type {fault}",
        entry.name,
        cx.show(resource.id)
    );
    cx.warning(code::SHADER_TENSOR, ty.inst.name_place(), message)
        .vuid(vuid)
        .declared(resource.def)
        .emit_and_stop()
}
