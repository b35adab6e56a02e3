//! Declares types and constants, and goes between them and names in the style of `spirv-dis`, such as `_ptr_Input_v4float`.

use spvasm_grammar::{Capability, Kind, Op};
use spvasm_semantics::{Arg, Id, Inst, Module, NumberType, Ty};
use spvasm_tree::literal::parse_number;

use super::{Slot, Writer};

/// A scalar number type: the friendly name, the short name, the opcode and its operands, and the capability.
type Number = (&'static str, &'static str, Op, &'static [&'static str], Option<Capability>);

#[rustfmt::skip]
const NUMBERS: &[Number] = &[
    ("uchar", "u8", Op::TypeInt, &["8", "0"], Some(Capability::Int8)),
    ("char", "i8", Op::TypeInt, &["8", "1"], Some(Capability::Int8)),
    ("ushort", "u16", Op::TypeInt, &["16", "0"], Some(Capability::Int16)),
    ("short", "i16", Op::TypeInt, &["16", "1"], Some(Capability::Int16)),
    ("uint", "u32", Op::TypeInt, &["32", "0"], None),
    ("int", "i32", Op::TypeInt, &["32", "1"], None),
    ("ulong", "u64", Op::TypeInt, &["64", "0"], Some(Capability::Int64)),
    ("long", "i64", Op::TypeInt, &["64", "1"], Some(Capability::Int64)),
    ("half", "f16", Op::TypeFloat, &["16"], Some(Capability::Float16)),
    ("float", "f32", Op::TypeFloat, &["32"], None),
    ("double", "f64", Op::TypeFloat, &["64"], Some(Capability::Float64)),
];

/// A longer name is not read as a description, nor made up. That also bounds the recursion.
const LONGEST_NAME: usize = 96;

/// Whether an instruction's arguments are spelt so, with ids as `%name`.
fn is_spelt(module: Module<'_>, inst: &Inst, args: &[&str]) -> bool {
    let same = |(arg, text): (Arg<'_>, &&str)| match arg.id() {
        Some(id) => text.strip_prefix('%') == Some(module.name(id)),
        None => arg.word().is_some_and(|word| module.grammar().spell(arg.kind(), word) == *text),
    };
    inst.is_whole() && inst.args_from(0).len() == args.len() && inst.args_from(0).zip(args).all(same)
}

/// The name that describes a type or a constant, given the names of its parts.
pub(crate) fn friendly_name(module: Module<'_>, inst: &Inst, name_of: impl Fn(Id) -> String) -> Option<String> {
    let part = |at: usize| Some(name_of(inst.arg(at)?.id()?));
    let count = || inst.arg(1)?.word();
    let name = match inst.op() {
        Op::TypeInt | Op::TypeFloat => {
            match NUMBERS.iter().find(|row| row.2 == inst.op() && is_spelt(module, inst, row.3)) {
                Some(row) => row.0.to_owned(),
                None => Ty::new(module, inst)?.to_string().replace('<', "_").replace('>', ""),
            }
        }
        Op::TypeVector => format!("v{}{}", count()?, part(0)?),
        Op::TypeMatrix => format!("mat{}{}", count()?, part(0)?),
        Op::TypeArray => format!("_arr_{}_{}", part(0)?, part(1)?),
        Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)?),
        Op::TypePointer => format!("_ptr_{}_{}", Ty::new(module, inst)?.storage()?, part(1)?),
        Op::TypeUntypedPointerKHR => format!("_ptr_{}", Ty::new(module, inst)?.storage()?),
        Op::TypeStruct => format!("_struct_{}", module.name(inst.result()?)),
        Op::TypeFunction => format!("fn_{}", (0..4).filter_map(part).collect::<Vec<_>>().join("_")),
        Op::TypeImage => format!("image{}_{}", Ty::new(module, inst)?.image()?.dim, part(0)?),
        Op::TypeSampledImage => format!("sampled_{}", part(0)?),
        _ if inst.is_type() => inst.name().trim_start_matches("OpType").to_ascii_lowercase(),
        Op::ConstantTrue => "true".to_owned(),
        Op::ConstantFalse => "false".to_owned(),
        Op::Constant => {
            let value = module.constant(inst.result()?)?.to_string().replace('-', "n").replace(['.', '+'], "_");
            format!("{}_{value}", name_of(inst.type_id()?))
        }
        Op::ConstantNull => format!("{}_null", name_of(inst.type_id()?)),
        Op::Undef => format!("{}_undef", name_of(inst.type_id()?)),
        _ => return None,
    };
    Some(name).filter(|name| name.len() <= LONGEST_NAME)
}

/// What a name describes. Its parts are names too.
enum Described<'n> {
    Type(Op, Vec<Part<'n>>, Option<Capability>),
    /// A constant: its type, its opcode and its literal.
    Constant(&'n str, Op, String),
}

enum Part<'n> {
    Word(&'n str),
    Type(&'n str),
    Constant(&'n str),
}

/// The ways to cut a name in two at an underscore.
fn halves(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]))
}

fn defined<'a>(module: Module<'a>, name: &str) -> Option<&'a Inst> {
    module.def(module.id_named(name)?)
}

/// How the literals of a type are read, whether the module defines the name or it only describes a type.
fn number_type(module: Module<'_>, name: &str) -> Option<NumberType> {
    if let Some(def) = defined(module, name) {
        return Ty::new(module, def)?.number_type();
    }
    let (_, _, op, args, _) = NUMBERS.iter().find(|row| row.0 == name || row.1 == name)?;
    let width = args[0].parse().ok()?;
    Some(if *op == Op::TypeInt {
        NumberType::Int { width, signed: args[1] == "1" }
    } else {
        NumberType::Float { width, encoding: None }
    })
}

fn describe_number<'n>(module: Module<'_>, name: &'n str) -> Option<Described<'n>> {
    halves(name).find_map(|(ty, value)| {
        let number_type = number_type(module, ty)?;
        let literal = value.replace('n', "-").replace("e_", "e+").replace('_', ".");
        // To the assembler, a leading zero means octal.
        let digits = literal.trim_start_matches('-').as_bytes();
        let is_plain = digits.first()?.is_ascii_digit() && !matches!(digits, [b'0', b'0'..=b'9', ..]);
        (is_plain && parse_number(&literal, number_type).is_ok()).then_some(Described::Constant(
            ty,
            Op::Constant,
            literal,
        ))
    })
}

fn describe_type<'n>(module: Module<'_>, name: &'n str) -> Option<Described<'n>> {
    let sized = |prefix: &str, counts: &[&'static str]| {
        let rest = name.strip_prefix(prefix)?;
        let count = counts.iter().find(|&count| rest.starts_with(count))?;
        Some(vec![Part::Type(&rest[count.len()..]), Part::Word(count)])
    };
    let (op, parts) = match name {
        "void" => (Op::TypeVoid, Vec::new()),
        "bool" => (Op::TypeBool, Vec::new()),
        _ if let Some(row) = NUMBERS.iter().find(|row| row.0 == name || row.1 == name) => {
            return Some(Described::Type(row.2, row.3.iter().copied().map(Part::Word).collect(), row.4));
        }
        _ if let Some(parts) = sized("v", &["2", "3", "4", "8", "16"]) => (Op::TypeVector, parts),
        _ if let Some(parts) = sized("mat", &["2", "3", "4"]) => (Op::TypeMatrix, parts),
        _ if let Some(element) = name.strip_prefix("_runtimearr_") => (Op::TypeRuntimeArray, vec![Part::Type(element)]),
        _ if let Some(rest) = name.strip_prefix("_arr_") => {
            let is_length = |name: &str| {
                defined(module, name).map_or_else(|| describe_number(module, name).is_some(), Inst::is_constant)
            };
            let (element, length) = halves(rest).find(|(_, length)| is_length(length))?;
            (Op::TypeArray, vec![Part::Type(element), Part::Constant(length)])
        }
        _ => {
            let (class, pointee) = name.strip_prefix("_ptr_")?.split_once('_')?;
            module.grammar().kind(Kind::StorageClass).named(class)?;
            (Op::TypePointer, vec![Part::Word(class), Part::Type(pointee)])
        }
    };
    Some(Described::Type(op, parts, None))
}

fn describe_constant<'n>(module: Module<'_>, name: &'n str) -> Option<Described<'n>> {
    match name {
        "true" => Some(Described::Constant("bool", Op::ConstantTrue, String::new())),
        "false" => Some(Described::Constant("bool", Op::ConstantFalse, String::new())),
        _ if let Some(ty) = name.strip_suffix("_null") => {
            Some(Described::Constant(ty, Op::ConstantNull, String::new()))
        }
        _ => describe_number(module, name),
    }
}

impl Writer<'_> {
    /// Whether the module mentions a name anywhere.
    pub fn is_taken(&self, name: &str) -> bool {
        let module = self.module;
        let is_live =
            |id| module.use_count(id) > 0 || !module.definitions(id).is_empty() || !module.notes(id).is_empty();
        module.id_named(name).is_some_and(is_live)
    }

    /// Reserves a name for a new id, and gives it with `%`: the wish itself, or else that with a number.
    pub fn fresh(&mut self, wish: &str) -> String {
        // Many ids can have one wish, so the search starts past those that this change has given out.
        // A number after a scalar type would read as a constant.
        let joint = if number_type(self.module, wish).is_some() { "_id" } else { "_" };
        let numbered =
            (self.introduced.len().saturating_sub(16).max(2)..).map(|number| format!("{wish}{joint}{number}"));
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
        let is_open = self.module.id_named(wish).is_none_or(|id| self.module.definitions(id).is_empty());
        let name =
            if is_open && self.introduced.insert(wish.to_owned()) { format!("%{wish}") } else { self.fresh(wish) };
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
        self.ty(slot, &format!("_ptr_{class}_{}", &pointee[1..]), Op::TypePointer, &[class, pointee])
    }

    /// The `%name` of a small integer constant of the type `%ty`.
    pub fn integer(&mut self, slot: &Slot, ty: &str, value: u64) -> String {
        let (module, wish) = (self.module, format!("{}_{value}", &ty[1..]));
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
        let described = describe_type(self.module, Some(name).filter(|name| name.len() <= LONGEST_NAME)?)?;
        let Described::Type(op, parts, capability) = described else { return None };
        let spell = |part: &Part<'_>| match *part {
            Part::Word(word) => Some(word.to_owned()),
            Part::Type(name) => self.described_type(slot, name),
            Part::Constant(name) => self.described_constant(slot, name),
        };
        let args = parts.iter().map(spell).collect::<Option<Vec<_>>>()?;
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        // Another array of the same elements may have another stride.
        let existing = self.existing(op, &args).filter(|_| !matches!(op, Op::TypeArray | Op::TypeRuntimeArray));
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
        let described = describe_constant(self.module, Some(name).filter(|name| name.len() <= LONGEST_NAME)?)?;
        let Described::Constant(ty, op, literal) = described else { return None };
        let ty = self.described_type(slot, ty)?;
        Some(self.declare(slot, name, format!("{op} {ty} {literal}").trim_end().to_owned()))
    }

    /// The place for a declaration that an instruction uses.
    pub fn slot_for(&mut self, user: &Inst) -> Slot {
        let is_global =
            self.module.functions().first().is_none_or(|first| user.key() < first.header(self.module.db()).key());
        let section = spvasm_validate::Section::Declarations;
        if is_global && spvasm_validate::Section::of(user) >= section {
            self.before(user)
        } else {
            self.end_of(section)
        }
    }
}
