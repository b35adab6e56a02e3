//! Images and samplers, as variables and as a kernel's parameters.

use spvasm_grammar::{AccessQualifier, Capability, Dim, Op};
use spvasm_job as job;
use spvasm_semantics::{Id, Ty};

use super::image_uses::ImageUses;
use super::layouts::scalar;
use crate::data::scalar::Scalar;
use crate::interface::{ImageType, Role, SamplerType};

/// The role of `id`, which holds a handle of the type `ty`, or why it has none.
pub(super) fn opaque(id: Id, ty: Ty, uses: &ImageUses) -> Result<Role, String> {
    let is_kernels = ty.module.features().capabilities.contains(&Capability::Kernel);
    let cannot = |what: &str| {
        let host = if is_kernels { "an OpenCL" } else { "a Vulkan" };
        format!("is {what}, which spvasm cannot supply; run the module from {host} program")
    };
    let compared = uses.is_compared(id);
    if ty.op() == Op::TypeSampler {
        return Ok(Role::Sampler(SamplerType { compares: compared, is_kernels }));
    }
    let image = ty.image().ok_or_else(|| cannot(&format!("an `{}`", ty.op())))?;
    let dim = match image.dim {
        Dim::Buffer => job::Dim::Buffer,
        Dim::Cube => job::Dim::Cube,
        Dim::SubpassData => job::Dim::Subpass,
        Dim(0) => job::Dim::D1,
        Dim(1) => job::Dim::D2,
        Dim(2) => job::Dim::D3,
        other => return Err(cannot(&format!("a `{other}` image"))),
    };
    let is_written = image.access.is_some_and(|access| access != AccessQualifier::ReadOnly);
    // A kernel's image has the sampled type `void`. It can be read as 16-bit floats too.
    let sampled = scalar(image.sampled_type).unwrap_or_else(|| match uses.texel_type(id) {
        Some(integer @ (Scalar::Uint(_) | Scalar::Int(_))) => integer,
        _ => Scalar::Float(4),
    });
    Ok(Role::Image(ImageType {
        dim,
        arrayed: image.arrayed != 0,
        storage: image.sampled == 2 || is_written,
        combined: ty.op() == Op::TypeSampledImage,
        format: image.format,
        sampled,
        depth: image.depth == 1 || compared,
        compared,
        multisampled: image.multisampled != 0,
        is_kernels,
    }))
}
