//! Lists a variable in the interface of an entry point that uses it.

use spvasm_validate::Remedy;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let Remedy::Interface(entry, variable) = *site.remedy()? else { return None };
    let entry = site.module.db().inst(entry)?;
    let name = site.module.spell(variable);
    site.writer.append(entry, &name);
    site.writer.claim(format!("{name} in {entry:?}"));
    Some(vec![site.safe_fix(format!("Add `{name}` to the entry point's interface"))])
}

#[test]
fn an_interface_gains_its_variables() {
    let text = crate::testing::EXAMPLE.replace("vulkan1.1", "vulkan1.3");
    let text = text.replace("\"main\"", "\"main\" ; note");
    assert_eq!(
        crate::changing::fixes::testing::mended(&text),
        text.replace("\"main\"", "\"main\" %y")
    );
}
