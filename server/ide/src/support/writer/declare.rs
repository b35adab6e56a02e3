//! Declares the types and constants that a change needs.

use spvasm_grammar::Op;
use spvasm_semantics::Inst;

use super::names::{
    Described, LONGEST_NAME, Part, defined, describe_constant, describe_type, is_spelt, number_type,
};
use super::{Slot, Writer};

impl Writer<'_> {
    /// Whether the module mentions a name anywhere.
    pub fn is_taken(&self, name: &str) -> bool {
        let module = self.module;
        let is_live = |id| {
            module.use_count(id) > 0
                || !module.definitions(id).is_empty()
                || !module.notes(id).is_empty()
        };
        module.id_named(name).is_some_and(is_live)
    }

    /// Reserves a name for a new id, and gives it with `%`: the wish itself, or else that with a number.
    pub fn fresh(&mut self, wish: &str) -> String {
        // Many ids can have one wish, so the search starts past those that this change has given out.
        // A number after a scalar type would read as a constant.
        let joint = if number_type(self.module, wish).is_some() { "_id" } else { "_" };
        let numbered = (self.introduced.len().saturating_sub(16).max(2)..)
            .map(|number| format!("{wish}{joint}{number}"));
        let is_free = |name: &String| !self.is_taken(name) && !self.introduced.contains(name);
        let name = [wish.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.introduced.insert(name.clone());
        format!("%{name}")
    }

    /// Writes `%name = code` unless this change has, and gives `%name`. A description that is only used so far is kept.
    fn declare(&mut self, slot: &Slot, wish: &str, code: String) -> String {
        if let Some(name) = self.declared.get(&code) {
            return name.clone();
        }
        let is_open =
            self.module.id_named(wish).is_none_or(|id| self.module.definitions(id).is_empty());
        let name = if is_open && self.introduced.insert(wish.to_owned()) {
            format!("%{wish}")
        } else {
            self.fresh(wish)
        };
        self.insert(slot, &format!("{name} = {code}"));
        self.introduced.insert(code.clone());
        self.declared.insert(code, name.clone());
        name
    }

    fn existing(&self, op: Op, args: &[&str]) -> Option<String> {
        let found = self.module.all(op).iter().find(|inst| is_spelt(self.module, inst, args))?;
        Some(self.module.spell(found.result()?))
    }

    /// The `%name` of a type, which is declared at `slot` if the module lacks it.
    pub fn ty(&mut self, slot: &Slot, wish: &str, op: Op, args: &[&str]) -> String {
        self.existing(op, args).unwrap_or_else(|| self.new_type(slot, wish, op, args))
    }

    fn new_type(&mut self, slot: &Slot, wish: &str, op: Op, args: &[&str]) -> String {
        self.declare(slot, wish, format!("{op} {}", args.join(" ")).trim_end().to_owned())
    }

    /// The `%name` of a pointer type.
    pub fn pointer(&mut self, slot: &Slot, class: &str, pointee: &str) -> String {
        self.ty(
            slot,
            &format!("_ptr_{class}_{}", &pointee[1..]),
            Op::TypePointer,
            &[class, pointee],
        )
    }

    /// The `%name` of a small integer constant of the type `%ty`.
    pub fn integer(&mut self, slot: &Slot, ty: &str, value: u64) -> String {
        let module = self.module;
        let wish = format!("{}_{value}", &ty[1..]);
        let is_it = |def: &Inst| {
            def.type_id().is_some_and(|id| module.name(id) == &ty[1..])
                && def.result().and_then(|id| module.int(id)) == Some(value)
        };
        match defined(module, &wish).is_some_and(is_it) {
            true => format!("%{wish}"),
            false => self.declare(slot, &wish, format!("OpConstant {ty} {value}")),
        }
    }

    /// The `%name` of the constant `true`.
    pub fn truth(&mut self, slot: &Slot) -> String {
        if defined(self.module, "true").is_some_and(|def| def.op() == Op::ConstantTrue) {
            return "%true".into();
        }
        let boolean = self.ty(slot, "bool", Op::TypeBool, &[]);
        self.declare(slot, "true", format!("OpConstantTrue {boolean}"))
    }

    /// Declares the type that a name describes, with its missing parts, and gives its `%name`.
    ///
    /// That is another name if the module has the type already, and may not have it twice.
    pub fn described_type(&mut self, slot: &Slot, name: &str) -> Option<String> {
        if let Some(def) = defined(self.module, name) {
            return def.is_type().then(|| format!("%{name}"));
        }
        let described =
            describe_type(self.module, Some(name).filter(|name| name.len() <= LONGEST_NAME)?)?;
        let Described::Type(op, parts, capability) = described else { return None };
        let spell = |part: &Part<'_>| match *part {
            Part::Word(word) => Some(word.to_owned()),
            Part::Type(name) => self.described_type(slot, name),
            Part::Constant(name) => self.described_constant(slot, name),
        };
        let args = parts.iter().map(spell).collect::<Option<Vec<_>>>()?;
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        // Another array of the same elements may have another stride.
        let existing = self
            .existing(op, &args)
            .filter(|_| !matches!(op, Op::TypeArray | Op::TypeRuntimeArray));
        existing.or_else(|| {
            capability.into_iter().for_each(|capability| self.require(capability));
            Some(self.new_type(slot, name, op, &args))
        })
    }

    /// Declares the constant that a name describes, with its type if that is missing, and gives its `%name`.
    pub fn described_constant(&mut self, slot: &Slot, name: &str) -> Option<String> {
        if let Some(def) = defined(self.module, name) {
            return def.is_constant().then(|| format!("%{name}"));
        }
        let described =
            describe_constant(self.module, Some(name).filter(|name| name.len() <= LONGEST_NAME)?)?;
        let Described::Constant(ty, op, literal) = described else { return None };
        let ty = self.described_type(slot, ty)?;
        Some(self.declare(slot, name, format!("{op} {ty} {literal}").trim_end().to_owned()))
    }

    /// The place for a declaration that an instruction uses.
    pub fn slot_for(&mut self, user: &Inst) -> Slot {
        let is_global = self
            .module
            .functions()
            .first()
            .is_none_or(|first| user.key() < first.header(self.module.db()).key());
        let section = spvasm_validate::Section::Declarations;
        if is_global && spvasm_validate::Section::of(user) >= section {
            self.before(user)
        } else {
            self.end_of(section)
        }
    }
}
