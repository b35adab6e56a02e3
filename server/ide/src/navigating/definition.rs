//! Going to an id's definition, or to that of its type.

use spvasm_semantics::{Snapshot, TextRange, TextSize, Ty};

use crate::support::mention::id_at;

/// Where the id at an offset is defined: in several places, if by mistake it is.
pub fn definition(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let definitions =
        id_at(snapshot, offset).map_or(&[][..], |found| found.module.definitions(found.id));
    definitions.iter().take(100).map(|def| snapshot.range(def.name_place())).collect()
}

/// Where the type of the id at an offset is declared. A type leads on to its pointee or its element.
pub fn type_definition(snapshot: &Snapshot, offset: TextSize) -> Option<TextRange> {
    let found = id_at(snapshot, offset)?;
    let def = found.module.definitions(found.id).first()?;
    let declaration = match Ty::new(found.module, def) {
        Some(ty) => ty.pointee().or(ty.element()).unwrap_or(ty).inst,
        None => found.module.definitions(def.type_id()?).first()?,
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
