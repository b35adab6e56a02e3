//! Converts an operand to the result type, where its instruction would take that.

use spvasm_grammar::Op;
use spvasm_validate::fits;

use super::Site;

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let inst = site.inst;
    let arg = site.arg?;
    let value = arg.id()?;
    let position = Some(arg.position()?);
    let from = module.type_of(value)?;
    let to = module.result_type(inst)?;
    let can_precede = inst.op() != Op::Phi && module.function_at(inst.key()).is_some();
    let helps = !fits(module, inst, position, from)? && fits(module, inst, position, to)?;
    let op = from.conversion_to(to).filter(|_| can_precede && helps)?;
    let name = site.writer.fresh(&format!("{}_{}", module.name(value), module.name(to.id())));
    let slot = site.writer.before(inst);
    site.writer
        .insert(&slot, &format!("{name} = {op} {} {}", module.spell(to.id()), module.spell(value)));
    site.writer.replace(arg, name);
    site.offer(format!("Convert `{}` to {to} with `{op}`", module.spell(value)), false)
}

#[test]
fn the_conversion_comes_before_its_use() {
    let module = |body: &str| crate::testing::shader("%x = OpConstant %float 0.5", body);
    let after = module("%x_uint = OpConvertFToU %uint %x\n%sum = OpIAdd %uint %uint_1 %x_uint");
    let title = "Convert `%x` to u32 with `OpConvertFToU`?";
    super::testing::check(&module("%sum = OpIAdd %uint %uint_1 $0%x"), title, &after);
    crate::testing::assert_valid(&after);
}
