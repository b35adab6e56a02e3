//! Going to an id's definition, or to that of its type.

use spvasm_semantics::{Snapshot, TextRange, TextSize, Ty};

use crate::support::mention::id_at;

/// The most definitions of one id that are listed.
const LIMIT: usize = 100;

/// Where the id at an offset is defined: in several places, if by mistake it is.
pub fn definition(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let Some(mention) = id_at(snapshot, offset) else { return Vec::new() };
    let definitions = mention.module.definitions(mention.id).iter().take(LIMIT);
    definitions.map(|def| snapshot.range(def.name_place())).collect()
}

/// Where the type of the id at an offset is declared. A type leads on to its pointee or element.
pub fn type_definition(snapshot: &Snapshot, offset: TextSize) -> Option<TextRange> {
    let mention = id_at(snapshot, offset)?;
    let module = mention.module;
    let def = module.definitions(mention.id).first()?;
    let declaration = match Ty::new(module, def) {
        Some(ty) => ty.pointee().or(ty.element()).unwrap_or(ty).inst,
        None => module.definitions(def.type_id()?).first()?,
    };
    Some(snapshot.range(declaration.name_place()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn either_end_of_an_id_leads_to_its_definition() {
        for body in [
            "OpStore $0%one %x",
            "OpStore %one$0 %x",
            "%y = OpIAdd %uint %one$0",
            ";! expect %o$0ne[0] = 1",
        ] {
            let fixture = Fixture::compute("", body);
            assert_eq!(
                fixture.show(definition(&fixture, fixture.offset)),
                ["«%one» = OpConstant %uint 1"],
                "{body}"
            );
        }
        for body in ["OpSt$0ore %one %x", "OpStore %one %x$0", "; %o$0ne"] {
            let fixture = Fixture::compute("", body);
            assert_eq!(definition(&fixture, fixture.offset), [], "{body}");
        }
    }

    #[test]
    fn a_value_leads_to_its_type_and_a_type_to_its_element() {
        for body in ["%x = OpFNegate %float $0%half", "%x = OpUndef $0%vec4"] {
            let fixture = Fixture::compute("", body);
            assert_eq!(
                fixture.show(type_definition(&fixture, fixture.offset)),
                ["«%float» = OpTypeFloat 32"]
            );
        }
    }
}
