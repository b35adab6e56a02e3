//! Gives a kernel's image type the access qualifier that its uses call for.

use spvasm_grammar::{Capability, Op};
use spvasm_semantics::Ty;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;
use crate::support::needs::require;

/// The position of the qualifier among the arguments of `OpTypeImage`.
const QUALIFIER: usize = 7;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let inst = site.inst;
    if inst.op() != Op::TypeImage || !inst.is_whole() || inst.arg(QUALIFIER).is_some() {
        return None;
    }
    let image = Ty::new(module, inst)?;
    let is_read =
        is_used_by(image, &[Op::ImageRead, Op::ImageSparseRead, Op::ImageFetch, Op::SampledImage]);
    let is_written = is_used_by(image, &[Op::ImageWrite]);
    let qualifier = match (is_read, is_written) {
        (true, true) => "ReadWrite",
        (false, true) => "WriteOnly",
        // OpenCL C makes an image without a qualifier read-only.
        (_, false) => "ReadOnly",
    };
    site.writer.append(inst, qualifier);
    site.writer.claim(format!("the qualifier of {inst:?}"));
    if is_read && is_written {
        require(site.writer, Capability::ImageReadWrite);
    }
    Some(vec![site.safe_fix(format!("Add the access qualifier `{qualifier}`"))])
}

/// Whether an instruction with one of some opcodes has an image of a type as its first argument.
fn is_used_by(image: Ty<'_>, opcodes: &[Op]) -> bool {
    let module = image.module;
    let mut users = module.code().filter(|inst| opcodes.contains(&inst.op()));
    users.any(|user| user.arg(0).and_then(|arg| module.type_of(arg.id()?)) == Some(image))
}

#[test]
fn the_uses_decide() {
    let kernel = |qualifier: &str, body: &str| {
        format!(
            ";! target opencl2.2\n\
             OpCapability Addresses\n\
             OpCapability Kernel\n\
             OpCapability ImageBasic\n\
             OpMemoryModel Physical32 OpenCL\n\
             OpEntryPoint Kernel %main \"main\"\n\
             %void = OpTypeVoid\n\
             %uint = OpTypeInt 32 0\n\
             %v2uint = OpTypeVector %uint 2\n\
             %v4uint = OpTypeVector %uint 4\n\
             %at = OpConstantNull %v2uint\n\
             %black = OpConstantNull %v4uint\n\
             %image = OpTypeImage %void 2D 0 0 0 0 Unknown{qualifier}\n\
             %fn = OpTypeFunction %void %image\n\
             %main = OpFunction %void None %fn\n\
             %it = OpFunctionParameter %image\n\
             %entry = OpLabel\n\
             {body}OpReturn\n\
             OpFunctionEnd\n"
        )
    };
    let read = "%x = OpImageRead %v4uint %it %at\n";
    let write = "OpImageWrite %it %at %black\n";
    assert_eq!(
        crate::changing::fixes::testing::mended(&kernel("", read)),
        kernel(" ReadOnly", read)
    );
    assert_eq!(
        crate::changing::fixes::testing::mended(&kernel("", write)),
        kernel(" WriteOnly", write)
    );
    let both = [read, write].concat();
    let after = kernel(" ReadWrite", &both)
        .replace("ImageBasic\n", "ImageBasic\nOpCapability ImageReadWrite\n");
    assert_eq!(crate::changing::fixes::testing::mended(&kernel("", &both)), after);
}
