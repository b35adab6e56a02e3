//! Names numeric ids from their debug names, or else from what they are.

use rustc_hash::FxHashMap;
use spvasm_grammar::{BuiltIn, Decoration, Op};
use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Id, Inst, Module};
use spvasm_tree::Edit;

use crate::support::describe::is_numeric;
use crate::support::friendly_names::{fresh_name, friendly_name};
use crate::support::renaming::Occurrences;

/// The most characters that are taken from a debug name.
const LONGEST_NAME: usize = 64;

/// A text as the name of an id, if it has a letter. A function's mangled parameters are left out.
fn as_name(text: &str) -> Option<String> {
    let mut name = String::new();
    for character in text.split('(').next()?.chars().take(LONGEST_NAME) {
        name.push(if character.is_ascii_alphanumeric() { character } else { '_' });
    }
    let has_letter = name.bytes().any(|byte| byte.is_ascii_alphabetic());
    if has_letter { Some(name) } else { None }
}

fn entry_point_name(module: Module<'_>, id: Id) -> Option<&str> {
    let entry = module.notes(id).iter().find(|note| note.op() == Op::EntryPoint)?;
    entry.arg(2)?.string()
}

fn imported_name(def: &Inst) -> Option<&str> {
    if def.op() == Op::ExtInstImport { def.arg(0)?.string() } else { None }
}

/// A name for the numeric id that an instruction defines. `name_of` gives the names of its parts.
fn better_name(module: Module<'_>, def: &Inst, name_of: impl Fn(Id) -> String) -> Option<String> {
    let id = def.result().filter(|&id| is_numeric(module, id))?;
    let stated = [module.debug_name(id), entry_point_name(module, id), imported_name(def)];
    if let Some(name) = stated.into_iter().flatten().find_map(as_name) {
        return Some(name);
    }
    if let Some(found) = module.decoration(id, Decoration::BuiltIn)
        && let Some(built_in) = found.get::<BuiltIn>()
    {
        return Some(built_in.to_string());
    }
    if def.is_variable() {
        let type_name = name_of(module.variable_type(def)?.id());
        return as_name(&format!("{}_var", type_name.trim_start_matches('_')));
    }
    as_name(&friendly_name(module, def, &name_of)?)
}

pub(super) fn can_name(module: Module<'_>, def: &Inst) -> bool {
    better_name(module, def, |id| module.name(id).to_owned()).is_some()
}

pub(super) fn edits(module: Module<'_>) -> Vec<Edit> {
    let occurrences = Occurrences::all(module);
    let mut writer = Writer::new(module);
    let mut new_names = FxHashMap::<Id, String>::default();
    for def in module.code() {
        let Some(id) = def.result().filter(|&id| module.def(id).is_some()) else { continue };
        let name_of = |id| new_names.get(&id).cloned().unwrap_or_else(|| module.name(id).into());
        let Some(preferred) = better_name(module, def, name_of) else { continue };
        let name = fresh_name(&mut writer, &preferred)[1..].to_owned();
        occurrences.rename(&mut writer, module.name(id), &name);
        new_names.insert(id, name);
    }
    writer.finish()
}

#[test]
fn names_come_from_debug_names_and_types_and_keep_the_words() {
    let before = r#";! %9 = 1
               OpCapability Shader
          %1 = OpExtInstImport "GLSL.std.450"
               OpEntryPoint GLCompute %2 "main"
               OpName %9 "my data"
               OpName %10 "uint"
               OpDecorate %11 BuiltIn LocalInvocationIndex
          %3 = OpTypeVoid
          %4 = OpTypeInt 32 0
          %5 = OpTypeVector %4 2
          %6 = OpTypePointer Private %5
          %7 = OpTypeFunction %3
          %8 = OpConstant %4 7
          %9 = OpVariable %6 Private
         %10 = OpVariable %6 Private
         %11 = OpVariable %6 Private
         %12 = OpVariable %6 Private
          %2 = OpFunction %3 None %7
         %13 = OpLabel
       %kept = OpLoad %5 %9
"#;
    let after = super::applied(super::Action::NameIds, before);
    expect_test::expect![[r#"
        ;! %my_data = 1
                       OpCapability Shader
        %GLSL_std_450 = OpExtInstImport "GLSL.std.450"
                       OpEntryPoint GLCompute %main "main"
                       OpName %my_data "my data"
                       OpName %uint_id2 "uint"
                       OpDecorate %LocalInvocationIndex BuiltIn LocalInvocationIndex
               %void = OpTypeVoid
               %uint = OpTypeInt 32 0
             %v2uint = OpTypeVector %uint 2
        %_ptr_Private_v2uint = OpTypePointer Private %v2uint
            %fn_void = OpTypeFunction %void
             %uint_7 = OpConstant %uint 7
            %my_data = OpVariable %_ptr_Private_v2uint Private
           %uint_id2 = OpVariable %_ptr_Private_v2uint Private
        %LocalInvocationIndex = OpVariable %_ptr_Private_v2uint Private
         %v2uint_var = OpVariable %_ptr_Private_v2uint Private
               %main = OpFunction %void None %fn_void
                 %13 = OpLabel
               %kept = OpLoad %v2uint %my_data
    "#]]
    .assert_eq(&after);
    assert_eq!(crate::testing::words(&after), crate::testing::words(before));
}
