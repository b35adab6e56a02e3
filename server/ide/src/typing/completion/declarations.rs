//! Offers to declare the type or the constant that the typed name describes, such as `%uint_7`.
//!
//! While the name is only begun, it offers examples. An empty answer would close the editor's list,
//! and the editor would not ask again for the rest of the word.

use spvasm_grammar::{Kind, Op};
use spvasm_semantics::writer::{Slot, Writer};
use spvasm_semantics::{Inst, Module};

use super::completer::Completer;
use super::item::{Item, ItemKind, LIMIT};
use crate::support::described::{declare_constant, declare_type, may_describe};

/// The most examples in one answer.
const MOST_EXAMPLES: usize = 4;

/// The scalar types that examples are made of, after the module's own.
const SCALARS: &[&str] = &[
    "float", "uint", "int", "half", "double", "ulong", "long", "ushort", "short", "uchar", "char",
];

/// What may stand before the name of a type in that of another.
const TYPE_PREFIXES: &[&str] = &["v2", "v3", "v4", "mat2v2", "mat3v3", "mat4v4", "_runtimearr_"];

/// Declares what a name describes, and gives the `%name` to write.
type Declare = fn(&mut Writer<'_>, &Slot, &str) -> Option<String>;

pub(super) fn add_types(completer: &mut Completer<'_>, user: &Inst) {
    add(completer, user, ItemKind::Type, declare_type, example_types);
}

pub(super) fn add_constants(completer: &mut Completer<'_>, user: &Inst) {
    add(completer, user, ItemKind::Constant, declare_constant, example_constants);
}

fn add(
    completer: &mut Completer<'_>,
    user: &Inst,
    kind: ItemKind,
    declare: Declare,
    examples: fn(Module<'_>, &str) -> Vec<String>,
) {
    // Each further letter describes something else.
    completer.found.is_incomplete = true;
    let typed = completer.cursor.typed_name();
    if typed.is_empty() {
        return;
    }
    if let Some(item) = item(completer, user, kind, declare, typed) {
        completer.found.items.truncate(LIMIT - 1);
        completer.found.items.insert(0, item);
        return;
    }
    let has_longer_name =
        completer.found.items.iter().any(|item| item.label[1..].starts_with(typed));
    if has_longer_name {
        return;
    }
    let mut items = Vec::<Item>::new();
    for name in examples(completer.cursor.module, typed) {
        let is_new = items.iter().all(|item| item.label[1..] != name);
        if items.len() < MOST_EXAMPLES && is_new && name.starts_with(typed) {
            items.extend(item(completer, user, kind, declare, &name));
        }
    }
    completer.found.items.truncate(LIMIT - items.len());
    completer.found.items.extend(items);
}

/// The item for a name that nothing defines, if it describes something.
fn item(
    completer: &mut Completer<'_>,
    user: &Inst,
    kind: ItemKind,
    declare: Declare,
    name: &str,
) -> Option<Item> {
    let module = completer.cursor.module;
    let is_defined = module.id_named(name).is_some_and(|id| !module.definitions(id).is_empty());
    if is_defined || !may_describe(module, name) {
        return None;
    }
    let slot = completer.writer.declaration_slot(user);
    let declared = declare(&mut completer.writer, &slot, name);
    let mut item = Item::new(format!("%{name}"), kind);
    item.edits = completer.writer.finish();
    item.text = declared?;
    let note =
        if item.edits.is_empty() { format!("is {}", item.text) } else { "declares it".into() };
    item.note = Some(note);
    Some(item)
}

fn scalar_names(module: Module<'_>) -> Vec<&str> {
    let own = module.all(Op::TypeFloat).iter().chain(module.all(Op::TypeInt));
    let own = own.take(SCALARS.len()).filter_map(|ty| Some(module.name(ty.result()?)));
    own.chain(SCALARS.iter().copied()).collect()
}

fn example_constants(module: Module<'_>, typed: &str) -> Vec<String> {
    let mut names = vec!["true".to_owned(), "false".to_owned()];
    for scalar in scalar_names(module) {
        names.extend(["0", "1", "null"].map(|value| format!("{scalar}_{value}")));
    }
    // What is typed may end inside the number, as `%float_0_` and `%int_n` do.
    names.push(format!("{typed}1"));
    names
}

fn example_types(module: Module<'_>, typed: &str) -> Vec<String> {
    let mut prefixes = vec![String::new()];
    prefixes.extend(TYPE_PREFIXES.iter().map(|&prefix| prefix.to_owned()));
    for class in module.grammar().kind(Kind::StorageClass).enumerants {
        prefixes.push(format!("_ptr_{}_", class.name));
    }
    // The last part of a name such as `%_ptr_Input_v4fl` is the name of a type too.
    if let Some(last_underscore) = typed.rfind('_') {
        let head = &typed[..=last_underscore];
        prefixes.extend(TYPE_PREFIXES.iter().map(|prefix| format!("{head}{prefix}")));
    }
    prefixes.retain(|prefix| prefix.starts_with(typed) || typed.starts_with(prefix.as_str()));

    let scalars = scalar_names(module);
    let mut names = vec!["bool".to_owned(), "void".to_owned()];
    for prefix in prefixes {
        names.extend(scalars.iter().map(|scalar| format!("{prefix}{scalar}")));
    }
    names
}

#[test]
fn no_answer_is_empty_on_the_way_to_a_name_that_describes_a_declaration() {
    let rows = [
        ("%x = OpIAdd %uint %", "uint_0"),
        ("%x = OpIAdd %uint %", "int_n12"),
        ("%x = OpFAdd %float %", "float_0_25"),
        ("%x = OpUndef %", "v3double"),
        ("%x = OpVariable %", "_ptr_Function_v4float"),
    ];
    for (line, name) in rows {
        for length in 1..=name.len() {
            let typed = &name[..length];
            let text = crate::testing::shader("", &format!("{line}{typed}$0"));
            let text = text.replace("%uint_1 = OpConstant %uint 1\n", "");
            let items = super::testing::items(&text);
            assert!(items.iter().any(|item| item.label[1..].starts_with(typed)), "{typed}");
            if typed == name {
                assert_eq!(items[0].note.as_deref(), Some("declares it"), "{typed}");
            }
        }
    }
}
