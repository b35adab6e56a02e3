//! Enumerants, mask bits, and the names of extensions and instruction sets.

use spvasm_grammar::{Capability, Category, Enumerant, Kind, KindInfo, Op, StorageClass};
use spvasm_semantics::{Module, TextRange, TextSize};

use super::completer::Completer;
use super::item::{Item, ItemKind};
use super::ranking::{Closeness, Missing, cost};
use crate::support::needs::{missing, missing_for_capability};
use crate::typing::cursor::Cursor;
use crate::typing::operands::placeholders;

/// The enumerant that is being typed. In a mask, that is only the bit at the cursor.
struct Typed<'a> {
    range: TextRange,
    /// All of its text.
    text: String,
    /// The part before the cursor.
    head: &'a str,
    /// The mask's other bits.
    others: Vec<&'static Enumerant>,
}

impl<'a> Typed<'a> {
    fn at(cursor: &Cursor<'a>, kind: &'static KindInfo) -> Self {
        let word = cursor.module.db().slice(cursor.word);
        let start = cursor.typed.rfind('|').map_or(0, |bar| bar + 1);
        let end = word[start..].find('|').map_or(word.len(), |length| start + length);
        let other_names = word[..start].split('|').chain(word[end..].split('|'));
        let offset = cursor.word.start() + TextSize::of(&word[..start]);
        Typed {
            range: TextRange::at(offset, TextSize::of(&word[start..end])),
            text: word[start..end].to_owned(),
            head: &cursor.typed[start..],
            others: other_names.filter_map(|name| kind.named(name)).collect(),
        }
    }

    /// Whether an enumerant would add something here.
    fn can_be(&self, module: Module<'_>, kind: Kind, row: &Enumerant) -> bool {
        if kind == Kind::Capability {
            let is_declared = module.features().capabilities.contains(&Capability(row.value));
            return !is_declared || row.name == self.text;
        }
        if self.others.is_empty() {
            return true;
        }
        let is_bit = module.grammar().kind(kind).category == Category::Mask && row.value != 0;
        is_bit && !self.others.contains(&row)
    }
}

struct Candidate {
    row: &'static Enumerant,
    closeness: Closeness,
    missing: Missing,
}

fn missing_for(module: Module<'_>, kind: Kind, row: &Enumerant) -> Missing {
    if kind != Kind::Capability {
        return missing(module, &row.needs);
    }
    let mut needs = missing_for_capability(module, Capability(row.value))?;
    // The first is the capability itself, which is being typed.
    needs.remove(0);
    Some(needs)
}

/// The storage class that the variable being typed has by its type.
fn class_of_variable(cursor: &Cursor<'_>) -> Option<StorageClass> {
    let variable = cursor.inst.filter(|inst| inst.is_variable())?;
    cursor.module.result_type(variable)?.storage()
}

pub(super) fn add(completer: &mut Completer<'_>, kind: Kind) {
    let module = completer.cursor.module;
    let info = module.grammar().kind(kind);
    let typed = Typed::at(&completer.cursor, info);
    completer.found.range = typed.range;

    let mut candidates = Vec::new();
    for row in info.enumerants {
        if let Some(closeness) = Closeness::of(typed.head, row.name)
            && typed.can_be(module, kind, row)
        {
            candidates.push(Candidate { row, closeness, missing: missing_for(module, kind, row) });
        }
    }
    let class = class_of_variable(&completer.cursor);
    let best = completer.best(candidates, |candidate| {
        let is_other_class = class.is_some_and(|class| class.0 != candidate.row.value);
        (candidate.missing.is_none(), candidate.closeness, is_other_class, cost(&candidate.missing))
    });

    let parameters_come_next = !completer.cursor.is_followed
        && typed.range.end() == completer.cursor.word.end()
        && typed.others.iter().all(|row| row.parameters.is_empty());
    for Candidate { row, missing, .. } in best {
        let mut item = Item::new(row.name, ItemKind::Enumerant);
        item.detail = info.name.into();
        let parameters = placeholders(module.grammar(), row.parameters, 1);
        if parameters_come_next && !parameters.is_empty() {
            item.snippet = Some(format!("{}{parameters}", row.name));
        }
        completer.declare_needs(&mut item, &missing);
        completer.add(item);
    }
}

/// The strings that suit the instruction being typed.
fn known_strings<'a>(cursor: &Cursor<'a>) -> Option<Vec<&'a str>> {
    let grammar = cursor.module.grammar();
    match cursor.inst?.op() {
        Op::Extension | Op::ConditionalExtensionINTEL => {
            let declared = &cursor.module.features().extensions;
            let all = grammar.extensions().into_iter();
            Some(all.filter(|&name| !declared.contains(name)).collect())
        }
        // A name that ends in a dot is followed by a revision, which the author supplies.
        Op::ExtInstImport => Some(grammar.sets().iter().map(|set| set.name).collect()),
        Op::Name | Op::EntryPoint => Some(vec![cursor.before.last()?.text.strip_prefix('%')?]),
        _ => None,
    }
}

pub(super) fn add_strings(completer: &mut Completer<'_>) {
    let typed = completer.cursor.typed;
    // Typing the closing quote must not open the list again.
    if typed.len() > 1 && typed.ends_with('"') {
        return;
    }
    let mut candidates = Vec::new();
    for name in known_strings(&completer.cursor).unwrap_or_default() {
        if let Some(closeness) = Closeness::of(typed.trim_matches('"'), name) {
            candidates.push((name, closeness));
        }
    }
    for (name, _) in completer.best(candidates, |&(_, closeness)| closeness) {
        completer.add(Item::new(format!("\"{name}\""), ItemKind::Text));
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
        assert!(offered.contains(&"Aligned".into()));
        assert!(!offered.contains(&"Volatile".into()));
        assert!(!offered.contains(&"None".into()));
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
