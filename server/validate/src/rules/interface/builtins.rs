//! Built-in variables.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::Variable], kernel_storage)];

fn kernel_storage<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (arg, class) =
        inst.find::<StorageClass>().filter(|_| cx.has(Capability::Kernel) && !cx.has(Capability::Shader))?;
    let found = cx.decoration(inst.result()?, Decoration::BuiltIn).filter(|_| class != StorageClass::Input)?;
    let message = format!("the built-in `{}` is in `{class}`, but OpenCL needs it in `Input`", found.get::<BuiltIn>()?);
    cx.warning(code::BUILTIN_STORAGE, arg, message).related(found.arg, "it is a built-in by this").stop()
}
