//! Collects the lines to insert into a module, and the types and constants that they need.

use std::fmt::Display;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::Module;

pub struct Writer {
    /// What every new id starts with, and none of the author's does.
    prefix: String,
    ids: usize,
    /// The id of each type and constant, by its declaration.
    declared: FxHashMap<String, String>,
    pub decorations: String,
    pub globals: String,
    /// The code that is being written.
    code: String,
}

impl Writer {
    pub fn new(module: Module, text: &str) -> Writer {
        let prefix = (0..)
            .map(|n| format!("%probe{n}_"))
            .find(|prefix| !text.contains(prefix))
            .expect("the text ends");
        // These types may be declared only once, so the author's are used.
        let unique = [
            Op::TypeVoid,
            Op::TypeBool,
            Op::TypeInt,
            Op::TypeFloat,
            Op::TypeVector,
            Op::TypeFunction,
        ];
        let declared = unique.into_iter().flat_map(|op| module.all(op)).filter_map(|inst| {
            let args = inst.args_from(0).filter_map(|arg| {
                arg.id().map(|id| module.spell(id)).or(arg.word().map(|it| it.to_string()))
            });
            Some((
                args.fold(inst.op().to_string(), |text, arg| text + " " + &arg),
                module.spell(inst.result()?),
            ))
        });
        let [decorations, globals, code] = Default::default();
        Writer { prefix, ids: 0, declared: declared.collect(), decorations, globals, code }
    }

    pub fn id(&mut self) -> String {
        self.ids += 1;
        format!("{}{}", self.prefix, self.ids)
    }

    /// A new global, such as a variable.
    pub fn global(&mut self, declaration: impl Display) -> String {
        let id = self.id();
        self.globals += &format!("{id} = {declaration}\n");
        id
    }

    /// A type or a constant, declared at most once.
    pub fn shared(&mut self, declaration: impl Into<String>) -> String {
        let declaration = declaration.into();
        self.declared.get(&declaration).cloned().unwrap_or_else(|| {
            let id = self.global(&declaration);
            self.declared.insert(declaration, id.clone());
            id
        })
    }

    pub fn uint(&mut self) -> String {
        self.shared("OpTypeInt 32 0")
    }

    /// A vector type, or the scalar type itself for one lane.
    pub fn vector(&mut self, scalar: &str, lanes: usize) -> String {
        if lanes == 1 {
            scalar.into()
        } else {
            self.shared(format!("OpTypeVector {scalar} {lanes}"))
        }
    }

    pub fn uints(&mut self, lanes: usize) -> String {
        let uint = self.uint();
        self.vector(&uint, lanes)
    }

    pub fn constant(&mut self, value: impl Display) -> String {
        let uint = self.uint();
        self.shared(format!("OpConstant {uint} {value}"))
    }

    /// Writes an instruction without a result.
    pub fn line(&mut self, instruction: impl Display) {
        self.code += &format!("{instruction}\n");
    }

    /// Writes an instruction, and gives its result.
    pub fn value(&mut self, instruction: impl Display) -> String {
        let id = self.id();
        self.line(format_args!("{id} = {instruction}"));
        id
    }

    /// Writes what `inside` does under a condition.
    pub fn when(&mut self, condition: &str, inside: impl FnOnce(&mut Writer)) {
        let then = self.id();
        let after = self.id();
        self.line(format_args!(
            "OpSelectionMerge {after} None\nOpBranchConditional {condition} {then} {after}\n{then} = OpLabel"
        ));
        inside(self);
        self.line(format_args!("OpBranch {after}\n{after} = OpLabel"));
    }

    /// The code since the last call.
    pub fn take_code(&mut self) -> String {
        std::mem::take(&mut self.code)
    }
}
