//! Names numeric ids from their debug names, or else from what they are.

use rustc_hash::FxHashMap;
use spvasm_grammar::{BuiltIn, Decoration, Op};
use spvasm_semantics::{Id, Inst, Module};
use spvasm_tree::Edit;

use crate::support::describe::is_numeric;
use crate::support::writer::{Writer, friendly_name};

/// A text as the name of an id, if it has a letter. A function's mangled parameters are left out.
fn as_name(text: &str) -> Option<String> {
    let plain = text.split('(').next()?.chars().take(64);
    let name: String = plain.map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    name.contains(|c: char| c.is_ascii_alphabetic()).then_some(name)
}

fn wish(module: Module<'_>, def: &Inst, name_of: impl Fn(Id) -> String) -> Option<String> {
    let id = def.result().filter(|&id| is_numeric(module, id))?;
    let entry =
        || module.notes(id).iter().find(|note| note.op() == Op::EntryPoint)?.arg(2)?.string();
    let import = || def.arg(0).filter(|_| def.op() == Op::ExtInstImport)?.string();
    let built_in =
        || Some(module.decoration(id, Decoration::BuiltIn)?.get::<BuiltIn>()?.to_string());
    let variable = || {
        let held = name_of(
            Some(def)
                .filter(|def| def.is_variable())
                .and_then(|def| module.variable_type(def))?
                .id(),
        );
        Some(format!("{}_var", held.trim_start_matches('_')))
    };
    let stated = [module.debug_name(id), entry(), import()].into_iter().flatten().find_map(as_name);
    stated
        .or_else(built_in)
        .or_else(|| as_name(&friendly_name(module, def, &name_of).or_else(variable)?))
}

pub(super) fn can_name(module: Module<'_>, def: &Inst) -> bool {
    wish(module, def, |id| module.name(id).to_owned()).is_some()
}

pub(super) fn edits(module: Module<'_>) -> Vec<Edit> {
    let (mut writer, mut names) = (Writer::new(module), FxHashMap::<&str, String>::default());
    for def in module.code() {
        let name_of =
            |id| names.get(module.name(id)).map_or(module.name(id), String::as_str).to_owned();
        if let Some((id, wish)) =
            def.result().filter(|&id| module.def(id).is_some()).zip(wish(module, def, name_of))
        {
            names.insert(module.name(id), writer.fresh(&wish).split_off(1));
        }
    }
    writer.rename_all("%", |name| names.get(name).map(String::as_str));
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
