//! Converts an operand to the result type, where its instruction would take that.

use spvasm_grammar::Op;
use spvasm_validate::fits;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::{Purpose, Site};

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let inst = site.inst;
    // The operand may as well be the wrong one, so this is never safe.
    if site.purpose == Purpose::FixAll {
        return None;
    }
    let arg = site.arg?;
    let value = arg.id()?;
    let position = Some(arg.position()?);
    let from = module.type_of(value)?;
    let to = module.result_type(inst)?;
    let has_room_before = inst.op() != Op::Phi && module.function_at(inst.key()).is_some();
    let helps = !fits(module, inst, position, from)? && fits(module, inst, position, to)?;
    if !has_room_before || !helps {
        return None;
    }
    let op = from.conversion_to(to)?;
    let value_name = module.name(value);
    let type_name = module.name(to.id());
    let converted = site.writer.fresh(&format!("{value_name}_{type_name}"));
    let slot = site.writer.before(inst);
    site.writer.insert(&slot, &format!("{converted} = {op} %{type_name} %{value_name}"));
    site.writer.replace(arg, converted);
    Some(vec![site.choice(format!("Convert `%{value_name}` to {to} with `{op}`"))])
}

#[test]
fn the_conversion_comes_before_its_use() {
    let module = |body: &str| crate::testing::shader("%x = OpConstant %float 0.5", body);
    let after = module("%x_uint = OpConvertFToU %uint %x\n%sum = OpIAdd %uint %uint_1 %x_uint");
    let title = "Convert `%x` to u32 with `OpConvertFToU`?";
    crate::changing::fixes::testing::check(
        &module("%sum = OpIAdd %uint %uint_1 $0%x"),
        title,
        &after,
    );
    crate::testing::assert_valid(&after);
}
