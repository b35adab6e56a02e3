//! The text of `generated/names.rs`.

use crate::lookup::Grammar;
use crate::model::Category;

/// `core` has no extended sets, whose kinds get no types.
pub(super) fn text(core: &Grammar) -> String {
    let mut out = "\nuse crate::numbers::{Kind, Op, constants, mask, values};\n\n".to_owned();

    out += "constants!(Op:\n";
    for row in core.instructions {
        for name in [row.name].iter().chain(row.aliases) {
            out += &constant(name.strip_prefix("Op").unwrap_or(name), row.number);
        }
    }
    out += ");\n";

    out += "constants!(Kind:\n";
    for (index, kind) in core.kinds.iter().enumerate() {
        out += &constant(kind.name, index as u32);
    }
    out += ");\n";

    let enumerated: Vec<_> = core.kinds.iter().filter(|kind| !kind.enumerants.is_empty()).collect();
    for kind in &enumerated {
        let declare = if kind.category == Category::Mask { "mask" } else { "values" };
        out += &format!("{declare}!({}:\n", kind.name);
        for row in kind.enumerants {
            for name in [row.name].iter().chain(row.aliases) {
                out += &constant(name, row.value);
            }
        }
        out += ");\n";
    }

    out += "/// Calls a macro with the type of each enumerated operand kind.\n";
    out += "macro_rules! for_each_number { ($call:ident) => {\n";
    for kind in &enumerated {
        out += &format!("$call!({});\n", kind.name);
    }
    out + "} }\npub(crate) use for_each_number;\n"
}

/// A name such as `2D` is no identifier, so it gets an underscore before it.
fn constant(name: &str, value: u32) -> String {
    let starts_with_digit = name.starts_with(|first: char| first.is_ascii_digit());
    let prefix = if starts_with_digit { "_" } else { "" };
    format!("{prefix}{name} = {value},\n")
}
