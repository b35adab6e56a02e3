//! Gives a kernel's image type the access qualifier that its uses call for.

use spvasm_grammar::{Capability, Op};
use spvasm_semantics::Ty;
use spvasm_validate::code;

use super::Site;

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let inst = Some(site.inst).filter(|inst| inst.op() == Op::TypeImage && inst.is_whole())?;
    let image = Ty::new(module, inst)?;
    if inst.arg(7).is_some() || site.diagnostic.code != code::MISSING_ACCESS_QUALIFIER {
        return None;
    }
    let mut is_read = false;
    let mut is_written = false;
    for user in module.functions().iter().flat_map(|function| function.code(module.db())) {
        let uses_it = || user.arg(0).and_then(|arg| module.type_of(arg.id()?)) == Some(image);
        match user.op() {
            Op::ImageWrite => is_written |= uses_it(),
            Op::ImageRead | Op::ImageSparseRead | Op::ImageFetch | Op::SampledImage => {
                is_read |= uses_it()
            }
            _ => {}
        }
    }
    // OpenCL C makes an image without a qualifier read-only.
    let qualifier = if !is_written {
        "ReadOnly"
    } else if is_read {
        "ReadWrite"
    } else {
        "WriteOnly"
    };
    site.writer.append(inst, qualifier);
    site.writer.claim(format!("{inst:?}"));
    if is_read && is_written {
        site.writer.require(Capability::ImageReadWrite);
    }
    site.offer(format!("Add the access qualifier `{qualifier}`"), true)
}

#[test]
fn the_uses_decide() {
    let kernel = |qualifier: &str, body: &str| {
        format!(
            ";! target opencl2.2\nOpCapability Addresses\nOpCapability Kernel\nOpCapability ImageBasic\n\
             OpMemoryModel Physical32 OpenCL\nOpEntryPoint Kernel %main \"main\"\n%void = OpTypeVoid\n%uint = OpTypeInt 32 0\n\
             %v2uint = OpTypeVector %uint 2\n%v4uint = OpTypeVector %uint 4\n%at = OpConstantNull %v2uint\n\
             %black = OpConstantNull %v4uint\n%image = OpTypeImage %void 2D 0 0 0 0 Unknown{qualifier}\n\
             %fn = OpTypeFunction %void %image\n%main = OpFunction %void None %fn\n%it = OpFunctionParameter %image\n\
             %entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"
        )
    };
    let read = "%x = OpImageRead %v4uint %it %at\n";
    let write = "OpImageWrite %it %at %black\n";
    assert_eq!(super::testing::mended(&kernel("", read)), kernel(" ReadOnly", read));
    assert_eq!(super::testing::mended(&kernel("", write)), kernel(" WriteOnly", write));
    let both = [read, write].concat();
    let after = kernel(" ReadWrite", &both)
        .replace("ImageBasic\n", "ImageBasic\nOpCapability ImageReadWrite\n");
    assert_eq!(super::testing::mended(&kernel("", &both)), after);
}
