//! Enumerants, mask bits, and the names of extensions and instruction sets.

use spvasm_grammar::{Capability, Category, Enumerant, Kind, Op};
use spvasm_semantics::{TextRange, TextSize};

use super::{Completer, Item, ItemKind, closeness, cost, placeholders};
use crate::support::writer::{missing, missing_for_capability};

impl Completer<'_> {
    pub(super) fn enumerants(&mut self, kind: Kind) -> Option<()> {
        let module = self.cursor.module;
        let word = self.cursor.word;
        let info = module.grammar().kind(kind);
        let whole = module.db().slice(word);
        // In a mask, only the bit at the cursor is replaced.
        let typed = self.cursor.typed.rsplit('|').next()?;
        let start = self.cursor.typed.len() - typed.len();
        let end = whole[start..].find('|').map_or(whole.len(), |length| start + length);
        self.found.range =
            TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32)) + word.start();
        let others: Vec<_> = whole[..start]
            .split('|')
            .chain(whole[end..].split('|'))
            .filter_map(|name| info.named(name))
            .collect();
        let is_open = |row: &Enumerant| match kind {
            Kind::Capability => {
                row.name == whole
                    || !module.features().capabilities.contains(&Capability(row.value))
            }
            _ => {
                others.is_empty()
                    || info.category == Category::Mask && row.value != 0 && !others.contains(&row)
            }
        };
        let storage = self
            .cursor
            .inst
            .filter(|inst| inst.is_variable())
            .and_then(|inst| module.result_type(inst)?.storage());
        let ranked = info.enumerants.iter().filter_map(|row| {
            let closeness = closeness(typed, row.name).filter(|_| is_open(row))?;
            let needs = match kind {
                Kind::Capability => missing_for_capability(module, Capability(row.value))
                    .map(|mut all| all.split_off(1)),
                _ => missing(module, &row.needs),
            };
            let differs = storage.is_some_and(|class| class.0 != row.value);
            Some(((needs.is_none(), closeness, differs, cost(&needs)), (row, needs)))
        });
        let is_last = !self.cursor.is_followed
            && end == whole.len()
            && others.iter().all(|row| row.parameters.is_empty());
        self.offer(ranked.collect(), |this, (row, needs)| {
            let parameters = placeholders(module.grammar(), row.parameters, 1);
            let snippet =
                (is_last && !parameters.is_empty()).then(|| format!("{}{parameters}", row.name));
            let item = Item {
                detail: info.name.into(),
                snippet,
                ..Item::new(row.name, ItemKind::Enumerant)
            };
            item.needing(&mut this.writer, needs)
        });
        Some(())
    }

    pub(super) fn strings(&mut self) -> Option<()> {
        let module = self.cursor.module;
        let grammar = self.cursor.module.grammar();
        let names: Vec<String> = match self.cursor.inst?.op() {
            Op::Extension | Op::ConditionalExtensionINTEL => {
                let open = grammar
                    .extensions()
                    .into_iter()
                    .filter(|&name| !module.features().extensions.contains(name));
                open.map(str::to_owned).collect()
            }
            // A name that ends in a dot is followed by a revision, which the author supplies.
            Op::ExtInstImport => grammar.sets().iter().map(|set| set.name.to_owned()).collect(),
            Op::Name | Op::EntryPoint => {
                vec![self.cursor.before.last()?.text.strip_prefix('%')?.to_owned()]
            }
            _ => return None,
        };
        // Typing the closing quote must not open the list again.
        if self.cursor.typed.len() > 1 && self.cursor.typed.ends_with('"') {
            return None;
        }
        let typed = self.cursor.typed.trim_matches('"');
        let ranked = names.into_iter().filter_map(|name| Some((closeness(typed, &name)?, name)));
        self.offer(ranked.collect(), |_, name| Item::new(format!("\"{name}\""), ItemKind::Text));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use crate::typing::completion::testing::{accept, labels};

    #[test]
    fn enumerants_are_those_of_the_position() {
        assert_eq!(labels("OpMemoryModel Logical GL$0"), ["GLSL450"]);
        assert_eq!(labels("OpDecorate %a BuiltIn GlobalInv$0"), ["GlobalInvocationId"]);
        assert_eq!(
            labels("%p = OpTypePointer Workgroup %t\n%v = OpVariable %p $0")[0],
            "Workgroup"
        );
        assert_eq!(labels("%t = OpTypeInt $0"), [""; 0]);
    }

    #[test]
    fn parameters_follow() {
        let text = accept("OpExecutionMode %m LocalS$0", "LocalSize", true);
        assert_eq!(text, "OpExecutionMode %m LocalSize ${1:x_size} ${2:y_size} ${3:z_size}");
    }

    #[test]
    fn a_mask_offers_its_other_bits() {
        let offered = labels("OpStore %p %v Volatile|$0");
        assert!(
            offered.contains(&"Aligned".into())
                && !offered.contains(&"Volatile".into())
                && !offered.contains(&"None".into())
        );
        assert_eq!(
            accept("OpStore %p %v Nont$0|Aligned 4", "Nontemporal", true),
            "OpStore %p %v Nontemporal|Aligned 4"
        );
    }

    #[test]
    fn accepting_declares_what_is_needed() {
        assert_eq!(
            accept("OpEntryPoint Geo$0", "Geometry", false),
            "OpCapability Geometry\nOpEntryPoint Geometry"
        );
        let text = accept("OpCapability RayQueryK$0\n", "RayQueryKHR", false);
        assert_eq!(text, "OpCapability RayQueryKHR\nOpExtension \"SPV_KHR_ray_query\"\n");
    }

    #[test]
    fn strings_name_extensions_and_sets() {
        assert_eq!(
            accept("OpExtension \"ray_qu$0\"", "\"SPV_KHR_ray_query\"", false),
            "OpExtension \"SPV_KHR_ray_query\""
        );
        assert_eq!(
            accept("%s = OpExtInstImport \"GL$0\n", "\"GLSL.std.450\"", false),
            "%s = OpExtInstImport \"GLSL.std.450\"\n"
        );
    }
}
