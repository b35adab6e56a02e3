//! Friendly names for ids, the same as `spirv-dis` chooses: the first of a debug name, a
//! built-in's, and the type's.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use spvasm_grammar::{BuiltIn, Decoration, FPEncoding, Grammar, Kind, Op};
use spvasm_tree::is_id_byte;
use spvasm_tree::literal::{NumberType, format_number};

use crate::decode::Decoder;
use crate::decoded::Decoded;

/// A longer name gives way to the number. Nesting can double a name at each level, and each use
/// repeats it.
const LONGEST_NAME: usize = 256;

#[derive(Default)]
pub(super) struct Names {
    /// `None` for an id that goes by its number.
    by_id: FxHashMap<u32, Option<Box<str>>>,
    /// The names in use, each with the next suffix to try for another id that wants it.
    taken: FxHashMap<Box<str>, u32>,
    /// Whether some name is all digits, and so may take another id's number.
    has_numerals: bool,
}

impl Names {
    pub fn of(grammar: &'static Grammar, words: &[u32]) -> Names {
        let mut names = Names::default();
        let mut decoder = Decoder::new(grammar, words);
        while let Some(instruction) = decoder.advance() {
            names.visit(grammar, instruction);
        }
        names
    }

    /// The id's name, unless it goes by its number.
    pub fn get(&self, id: u32) -> Option<&str> {
        self.by_id.get(&id)?.as_deref()
    }

    pub fn spell(&self, id: u32) -> Cow<'_, str> {
        self.get(id).map_or_else(|| id.to_string().into(), Cow::from)
    }

    fn is_taken(&self, name: &str) -> bool {
        let number = name.parse().ok().filter(|id: &u32| id.to_string() == name);
        self.taken.contains_key(name) || number.is_some_and(|id| self.by_id.get(&id) == Some(&None))
    }

    fn give(&mut self, id: u32, wanted: impl Iterator<Item = u8>) {
        if self.by_id.contains_key(&id) {
            return;
        }
        let mut name: String =
            wanted.map(|byte| if is_id_byte(byte) { byte.into() } else { '_' }).collect();
        if name.is_empty() {
            name.push('_');
        }
        if name.len() > LONGEST_NAME {
            name = id.to_string();
        }
        if self.is_taken(&name) {
            name = self.with_free_suffix(name);
        }
        self.has_numerals |= name.bytes().all(|byte| byte.is_ascii_digit());
        self.taken.insert(name.as_str().into(), 0);
        self.by_id.insert(id, Some(name.into()));
    }

    fn with_free_suffix(&mut self, name: String) -> String {
        let mut suffix = self.taken.get(name.as_str()).copied().unwrap_or(0);
        while self.is_taken(&format!("{name}_{suffix}")) {
            suffix += 1;
        }
        let free = format!("{name}_{suffix}");
        self.taken.insert(name.into(), suffix + 1);
        free
    }

    fn visit(&mut self, grammar: &Grammar, instruction: &Decoded<'_>) {
        let is_sound = instruction.flaw.is_none();
        if let Some(id) = instruction.result() {
            let derived = if is_sound { self.derive(grammar, instruction) } else { None };
            match derived {
                Some(name) => self.give(id, name.bytes()),
                None => self.give_number(id),
            }
            return;
        }
        if !is_sound {
            return;
        }
        match (instruction.op(), instruction.words) {
            (Op::Name, &[_, id, ..]) => {
                if let Some(name) = instruction.operands.get(1) {
                    self.give(id, name.bytes());
                }
            }
            (Op::Decorate, &[_, id, decoration, value]) => {
                if Decoration(decoration) == Decoration::BuiltIn
                    && let Some(name) = built_in(BuiltIn(value))
                {
                    self.give(id, name.bytes());
                }
            }
            _ => {}
        }
    }

    /// Lets an id go by its number, with a suffix if that is another's name.
    fn give_number(&mut self, id: u32) {
        if self.has_numerals && self.is_taken(&id.to_string()) {
            self.give(id, id.to_string().bytes());
        } else {
            self.by_id.entry(id).or_insert(None);
        }
    }

    /// The name that a type or a constant gets from its definition.
    fn derive(&self, grammar: &Grammar, instruction: &Decoded<'_>) -> Option<String> {
        let class = |word| grammar.spell(Kind::StorageClass, word);
        Some(match (instruction.op(), &instruction.words[1..]) {
            (op @ (Op::TypeInt | Op::TypeFloat), [_, operands @ ..]) => {
                scalar(NumberType::declared(op, operands)?)
            }
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeVector, &[_, lane, count]) => format!("v{count}{}", self.spell(lane)),
            (Op::TypeMatrix, &[_, column, count]) => format!("mat{count}{}", self.spell(column)),
            (Op::TypeArray, &[_, element, length]) => {
                format!("_arr_{}_{}", self.spell(element), self.spell(length))
            }
            (Op::TypeRuntimeArray, &[_, element]) => format!("_runtimearr_{}", self.spell(element)),
            (Op::TypeNodePayloadArrayAMDX, &[_, element]) => {
                format!("_payloadarr_{}", self.spell(element))
            }
            (Op::TypePointer, &[_, storage, pointee]) => {
                format!("_ptr_{}_{}", class(storage), self.spell(pointee))
            }
            (Op::TypeUntypedPointerKHR, &[_, storage]) => format!("_ptr_{}", class(storage)),
            (Op::TypePipe, &[_, access]) => {
                format!("Pipe{}", grammar.spell(Kind::AccessQualifier, access))
            }
            (Op::TypeOpaque, _) => format!("Opaque_{}", instruction.operands.get(1)?.string()),
            (Op::TypeStruct, [id, ..]) => format!("_struct_{id}"),
            (
                Op::TypeEvent
                | Op::TypeDeviceEvent
                | Op::TypeReserveId
                | Op::TypeQueue
                | Op::TypePipeStorage
                | Op::TypeNamedBarrier,
                _,
            ) => instruction.instruction?.name.trim_start_matches("OpType").into(),
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, &[ty, ..]) => {
                let number_type = instruction.number_type.filter(|ty| ty.has_literals());
                let value = format_number(instruction.operands.get(2)?.bits(), number_type?);
                format!("{}_{}", self.spell(ty), value.replace('-', "n"))
            }
            _ => return None,
        })
    }
}

fn scalar(ty: NumberType) -> String {
    match ty {
        NumberType::Int { width, signed } => {
            let sign = if signed { "" } else { "u" };
            match width {
                8 => format!("{sign}char"),
                16 => format!("{sign}short"),
                32 => format!("{sign}int"),
                64 => format!("{sign}long"),
                _ => ty.to_string(),
            }
        }
        NumberType::Float { width, encoding } => match (width, encoding.map(FPEncoding)) {
            (_, Some(FPEncoding::BFloat16KHR)) => "bfloat16".into(),
            (_, Some(FPEncoding::Float8E4M3EXT)) => "fp8e4m3".into(),
            (_, Some(FPEncoding::Float8E5M2EXT)) => "fp8e5m2".into(),
            (_, Some(FPEncoding::Float6E2M3EXT)) => "fp6e2m3".into(),
            (_, Some(FPEncoding::Float6E3M2EXT)) => "fp6e3m2".into(),
            (_, Some(FPEncoding::Float4E2M1EXT)) => "fp4e2m1".into(),
            (_, Some(FPEncoding::Float8UnsignedE8M0EXT)) => "fp8e8m0".into(),
            (_, Some(FPEncoding::MXInt8EXT)) => "mxint8".into(),
            (16, _) => "half".into(),
            (32, _) => "float".into(),
            (64, _) => "double".into(),
            _ => format!("fp{width}"),
        },
    }
}

/// The first built-ins go by GLSL's names or, for kernels, their own. Later ones give no name.
fn built_in(value: BuiltIn) -> Option<String> {
    let within = |first: BuiltIn, last: BuiltIn| (first..=last).contains(&value);
    if within(BuiltIn::WorkDim, BuiltIn::SubgroupLocalInvocationId) {
        Some(value.to_string())
    } else if within(BuiltIn::SubgroupEqMask, BuiltIn::SubgroupLtMask) {
        Some(format!("{value}KHR"))
    } else if within(BuiltIn::Position, BuiltIn::InstanceIndex) || value == BuiltIn::BaseInstance {
        Some(format!("gl_{value}").replace("Id", "ID").replace("Workgroup", "WorkGroup"))
    } else {
        None
    }
}
