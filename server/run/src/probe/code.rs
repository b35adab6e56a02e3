//! Writes the probes' instructions, and declares the types and constants that they need.

use std::fmt::Display;

use spvasm_grammar::Op;
use spvasm_semantics::writer::{Slot, Writer};
use spvasm_semantics::{Inst, Module, Section};

/// Collects lines of code until they are put into the module.
pub struct Code<'a> {
    pub writer: Writer<'a>,
    declarations: Slot,
    lines: String,
}

impl<'a> Code<'a> {
    pub fn new(module: Module<'a>) -> Code<'a> {
        let mut writer = Writer::new(module);
        let declarations = writer.end_of(Section::Declarations);
        Code { writer, declarations, lines: String::new() }
    }

    pub fn id(&mut self) -> String {
        self.writer.fresh("probe")
    }

    /// Declares a new type or variable.
    pub fn global(&mut self, declaration: impl Display) -> String {
        let id = self.id();
        self.writer.insert(&self.declarations, &format!("{id} = {declaration}"));
        id
    }

    pub fn annotate(&mut self, annotation: impl Display) {
        self.writer.add(Section::Annotations, &annotation.to_string());
    }

    pub fn void(&mut self) -> String {
        self.writer.ty(&self.declarations, "void", Op::TypeVoid, &[])
    }

    pub fn bool(&mut self) -> String {
        self.writer.bool_type(&self.declarations)
    }

    pub fn uint(&mut self) -> String {
        self.writer.uint_type(&self.declarations)
    }

    pub fn float(&mut self) -> String {
        self.writer.ty(&self.declarations, "float", Op::TypeFloat, &["32"])
    }

    /// A vector type, or the scalar type itself for one component.
    pub fn vector(&mut self, scalar: &str, components: usize) -> String {
        self.writer.vector_type(&self.declarations, scalar, components as u32)
    }

    pub fn uints(&mut self, components: usize) -> String {
        let uint = self.uint();
        self.vector(&uint, components)
    }

    pub fn pointer(&mut self, class: &str, pointee: &str) -> String {
        self.writer.pointer_type(&self.declarations, class, pointee)
    }

    /// Declares a new global variable.
    pub fn variable(&mut self, class: &str, ty: &str) -> String {
        let pointer = self.pointer(class, ty);
        self.global(format_args!("OpVariable {pointer} {class}"))
    }

    /// A `u32` constant.
    pub fn constant(&mut self, value: usize) -> String {
        let uint = self.uint();
        self.writer.integer(&self.declarations, &uint, value as u64)
    }

    /// A constant vector of `u32`s, or a single one.
    pub fn constants(&mut self, values: &[usize]) -> String {
        if let [only] = values {
            return self.constant(*only);
        }
        let mut args = vec![self.uints(values.len())];
        for &value in values {
            args.push(self.constant(value));
        }
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        self.writer.declare(&self.declarations, "probe_vector", Op::ConstantComposite, &args)
    }

    /// Writes an instruction without a result.
    pub fn line(&mut self, instruction: impl Display) {
        self.lines += &format!("{instruction}\n");
    }

    /// Writes an instruction, and gives its result.
    pub fn value(&mut self, instruction: impl Display) -> String {
        let id = self.id();
        self.line(format_args!("{id} = {instruction}"));
        id
    }

    /// Writes a call of a function that returns nothing.
    pub fn call(&mut self, function: &str, arguments: &[String]) {
        let void = self.void();
        self.value(format_args!("OpFunctionCall {void} {function} {}", arguments.join(" ")));
    }

    /// Writes what `inside` does under a condition.
    pub fn when(&mut self, condition: &str, inside: impl FnOnce(&mut Self)) {
        let then = self.id();
        let merge = self.id();
        self.line(format_args!("OpSelectionMerge {merge} None"));
        self.line(format_args!("OpBranchConditional {condition} {then} {merge}"));
        self.line(format_args!("{then} = OpLabel"));
        inside(self);
        self.line(format_args!("OpBranch {merge}"));
        self.line(format_args!("{merge} = OpLabel"));
    }

    /// Adds a function that returns nothing to the end of the module. `body` is given the
    /// parameters.
    pub fn define(
        &mut self,
        name: &str,
        parameter_types: &[String],
        body: impl FnOnce(&mut Self, &[String]),
    ) {
        let void = self.void();
        let mut args = vec![void.as_str()];
        args.extend(parameter_types.iter().map(String::as_str));
        let signature =
            self.writer.ty(&self.declarations, "probe_signature", Op::TypeFunction, &args);
        self.line(format_args!("{name} = OpFunction {void} None {signature}"));
        let mut parameters = Vec::new();
        for ty in parameter_types {
            parameters.push(self.value(format_args!("OpFunctionParameter {ty}")));
        }
        self.value("OpLabel");
        body(self, &parameters);
        self.line("OpReturn");
        self.line("OpFunctionEnd");
        let end = self.writer.end_of_module();
        self.put_at(&end);
    }

    /// Puts the lines that were written above an instruction.
    pub fn put_before(&mut self, inst: &Inst) {
        let slot = self.writer.before(inst);
        self.put_at(&slot);
    }

    /// Puts the lines that were written in place of an instruction.
    pub fn put_instead_of(&mut self, inst: &Inst) {
        let lines = std::mem::take(&mut self.lines);
        self.writer.replace(inst.whole_place(), lines.trim_end());
    }

    fn put_at(&mut self, slot: &Slot) {
        let lines = std::mem::take(&mut self.lines);
        if !lines.is_empty() {
            self.writer.insert_lines(slot, &lines);
        }
    }
}
