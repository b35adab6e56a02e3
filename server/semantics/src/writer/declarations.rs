//! Names new ids, and declares the types and constants that a change needs.

use spvasm_grammar::Op;

use super::changes::Writer;
use super::slot::Slot;
use crate::inst::{Arg, Inst};
use crate::module::Module;

/// Whether an instruction's arguments are spelt as given, with ids as `%name`.
pub fn has_arguments(module: Module<'_>, inst: &Inst, spellings: &[&str]) -> bool {
    let args = inst.args_from(0);
    if !inst.is_whole() || args.len() != spellings.len() {
        return false;
    }
    args.zip(spellings).all(|(arg, spelling)| is_spelt(module, arg, spelling))
}

fn is_spelt(module: Module<'_>, arg: Arg<'_>, spelling: &str) -> bool {
    if let Some(id) = arg.id() {
        return spelling.strip_prefix('%') == Some(module.name(id));
    }
    arg.word().is_some_and(|word| module.grammar().spell(arg.kind(), word) == spelling)
}

fn instruction_text(op: Op, args: &[&str]) -> String {
    format!("{op} {}", args.join(" ")).trim_end().to_owned()
}

impl<'a> Module<'a> {
    /// The instruction that defines the id with a name, which has no `%`. Salsa does not track
    /// this.
    pub fn def_named(self, name: &str) -> Option<&'a Inst> {
        self.def(self.id_named(name)?)
    }
}

impl Writer<'_> {
    /// Whether the module mentions a name anywhere.
    pub fn is_taken(&self, name: &str) -> bool {
        let Some(id) = self.module.id_named(name) else { return false };
        self.module.use_count(id) > 0
            || !self.module.definitions(id).is_empty()
            || !self.module.notes(id).is_empty()
    }

    /// Reserves a name for a new id, and gives it with `%`: `preferred` itself, or that and a
    /// number.
    pub fn fresh(&mut self, preferred: &str) -> String {
        self.fresh_with_separator(preferred, "_")
    }

    /// Like [`fresh`](Self::fresh), with another text between the name and the number.
    pub fn fresh_with_separator(&mut self, preferred: &str, separator: &str) -> String {
        let mut name = preferred.to_owned();
        while self.is_taken(&name) || self.introduced.contains(&name) {
            let number = self.last_numbers.entry(preferred.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{preferred}{separator}{number}");
        }
        let spelt = format!("%{name}");
        self.introduced.insert(name);
        spelt
    }

    /// Writes `%name = code` unless this change has written that code, and gives `%name`.
    ///
    /// The name is `preferred` if nothing defines that yet, even if something uses it.
    pub fn declare(&mut self, slot: &Slot, preferred: &str, op: Op, args: &[&str]) -> String {
        let code = instruction_text(op, args);
        if let Some(name) = self.declared.get(&code) {
            return name.clone();
        }
        let id = self.module.id_named(preferred);
        let is_defined = id.is_some_and(|id| !self.module.definitions(id).is_empty());
        let name = if is_defined || self.introduced.contains(preferred) {
            // `%uint_2` would read as a constant.
            let is_number_type = matches!(op, Op::TypeInt | Op::TypeFloat);
            self.fresh_with_separator(preferred, if is_number_type { "_id" } else { "_" })
        } else {
            self.introduced.insert(preferred.to_owned());
            format!("%{preferred}")
        };
        self.insert(slot, &format!("{name} = {code}"));
        self.introduced.insert(code.clone());
        self.declared.insert(code, name.clone());
        name
    }

    /// The `%name` of the module's first type with this opcode and these arguments.
    pub fn existing_type(&self, op: Op, args: &[&str]) -> Option<String> {
        let module = self.module;
        let found = module.all(op).iter().find(|inst| has_arguments(module, inst, args))?;
        Some(module.spell(found.result()?))
    }

    /// The `%name` of a type, which is declared at `slot` if the module lacks it.
    pub fn ty(&mut self, slot: &Slot, preferred: &str, op: Op, args: &[&str]) -> String {
        match self.existing_type(op, args) {
            Some(name) => name,
            None => self.declare(slot, preferred, op, args),
        }
    }

    /// The `%name` of the Boolean type.
    pub fn bool_type(&mut self, slot: &Slot) -> String {
        self.ty(slot, "bool", Op::TypeBool, &[])
    }

    /// The `%name` of the 32-bit unsigned type.
    pub fn uint_type(&mut self, slot: &Slot) -> String {
        self.ty(slot, "uint", Op::TypeInt, &["32", "0"])
    }

    /// The `%name` of a vector of the type `%scalar`, or `%scalar` itself for one component.
    pub fn vector_type(&mut self, slot: &Slot, scalar: &str, components: u32) -> String {
        if components == 1 {
            return scalar.to_owned();
        }
        let preferred = format!("v{components}{}", &scalar[1..]);
        self.ty(slot, &preferred, Op::TypeVector, &[scalar, &components.to_string()])
    }

    /// The `%name` of a pointer to the type `%pointee`.
    pub fn pointer_type(&mut self, slot: &Slot, class: &str, pointee: &str) -> String {
        let preferred = format!("_ptr_{class}_{}", &pointee[1..]);
        self.ty(slot, &preferred, Op::TypePointer, &[class, pointee])
    }

    /// The `%name` of an integer constant of the type `%ty`.
    pub fn integer(&mut self, slot: &Slot, ty: &str, value: u64) -> String {
        let module = self.module;
        let type_name = &ty[1..];
        let preferred = format!("{type_name}_{value}");
        if let Some(def) = module.def_named(&preferred)
            && def.type_id().is_some_and(|id| module.name(id) == type_name)
            && def.result().and_then(|id| module.int(id)) == Some(value)
        {
            return format!("%{preferred}");
        }
        self.declare(slot, &preferred, Op::Constant, &[ty, &value.to_string()])
    }

    /// The `%name` of the constant `true`.
    pub fn true_constant(&mut self, slot: &Slot) -> String {
        if self.module.def_named("true").is_some_and(|def| def.op() == Op::ConstantTrue) {
            return "%true".into();
        }
        let bool_type = self.bool_type(slot);
        self.declare(slot, "true", Op::ConstantTrue, &[&bool_type])
    }
}
