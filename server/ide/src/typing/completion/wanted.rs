//! What an id operand should name, and which types suit it.

use spvasm_grammar::{Kind, Op, Operand, StorageClass};
use spvasm_semantics::{Inst, Module, Section, Ty};
use spvasm_validate::fits;

/// The kinds of thing that an id can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Type,
    Constant,
    Value,
    GlobalVariable,
    Function,
    Label,
    Import,
    String,
    Any,
}

/// The sort of an argument, where its opcode and position decide that.
fn sort_by_position(op: Op, position: usize) -> Option<Sort> {
    let sort = match (op, position) {
        (Op::Branch | Op::SelectionMerge, _) => Sort::Label,
        (Op::LoopMerge, 0 | 1) => Sort::Label,
        (Op::BranchConditional | Op::Switch, 1..) => Sort::Label,
        (Op::Phi, _) if position % 2 == 1 => Sort::Label,
        (Op::FunctionCall | Op::ExecutionMode | Op::ExecutionModeId, 0) => Sort::Function,
        (Op::EntryPoint, 1) => Sort::Function,
        (Op::EntryPoint, _) => Sort::GlobalVariable,
        (Op::Line | Op::Source, _) => Sort::String,
        (Op::Name | Op::Decorate | Op::DecorateId | Op::DecorateString, 0) => Sort::Any,
        (Op::GroupDecorate | Op::GroupMemberDecorate, _) => Sort::Any,
        (Op::MemberName | Op::MemberDecorate, 0) => Sort::Type,
        (Op::MemberDecorateString | Op::MemberDecorateIdEXT, 0) => Sort::Type,
        (Op::Function | Op::TypeStruct | Op::TypeFunction, _) => Sort::Type,
        (Op::TypePointer | Op::TypeForwardPointer, _) => Sort::Type,
        _ => return None,
    };
    Some(sort)
}

fn sort_of_argument(module: Module<'_>, inst: &Inst, position: usize, name: &str) -> Sort {
    if name == "Set" && inst.is_extended() {
        return Sort::Import;
    }
    if let Some(sort) = sort_by_position(inst.op(), position) {
        return sort;
    }
    if name == "Invoke" {
        return Sort::Function;
    }
    if module.is_debug_info(inst) || module.is_non_semantic(inst) {
        return Sort::Any;
    }
    let is_parameter = matches!(inst.op(), Op::ExecutionModeId | Op::DecorateId);
    let is_named_type =
        !inst.is_extended() && name.ends_with("Type") && !name.contains("Component");
    let is_element_type = inst.is_type() && position == 0;
    if is_named_type || is_element_type || (is_parameter && name.contains("Type")) {
        Sort::Type
    } else if inst.is_type() || inst.is_constant() || is_parameter {
        Sort::Constant
    } else {
        Sort::Value
    }
}

/// Whether a type is a runtime array, or a struct that ends in one. No value has such a type.
fn is_unsized(ty: Ty<'_>) -> bool {
    let last_part = if ty.is_struct() { ty.members().last().flatten() } else { Some(ty) };
    last_part.is_some_and(|part| part.op() == Op::TypeRuntimeArray)
}

fn is_composite(ty: Ty<'_>) -> bool {
    ty.is_struct() || ty.has_element()
}

/// One id operand of an instruction that may be half typed.
pub(super) struct Wanted<'a> {
    module: Module<'a>,
    inst: &'a Inst,
    /// Its index among the arguments; `None` for the result type.
    position: Option<usize>,
    kind: Kind,
    pub sort: Sort,
}

impl<'a> Wanted<'a> {
    pub fn new(
        module: Module<'a>,
        inst: &'a Inst,
        position: Option<usize>,
        operand: Operand,
    ) -> Self {
        let sort = match operand.kind {
            Kind::IdResultType => Sort::Type,
            Kind::IdScope | Kind::IdMemorySemantics => Sort::Constant,
            _ => sort_of_argument(module, inst, position.unwrap_or(0), operand.name),
        };
        Wanted { module, inst, position, kind: operand.kind, sort }
    }

    /// Whether a definition is of the right sort.
    pub fn admits(&self, def: &Inst) -> bool {
        let module = self.module;
        match self.sort {
            Sort::Type if self.position.is_none() => {
                def.is_type() && !Ty::new(module, def).is_some_and(is_unsized)
            }
            Sort::Type => def.is_type(),
            Sort::Constant => def.is_constant(),
            Sort::Value => {
                def.op() != Op::Function && module.result_type(def).is_some_and(|ty| !ty.is_void())
            }
            Sort::GlobalVariable => def.is_variable() && module.function_at(def.key()).is_none(),
            Sort::Function => def.op() == Op::Function,
            Sort::Label => def.op() == Op::Label,
            Sort::Import => def.op() == Op::ExtInstImport,
            Sort::String => def.op() == Op::String,
            Sort::Any => true,
        }
    }

    /// Whether the operand may name what comes later, or does not dominate it.
    pub fn may_name_any_place(&self) -> bool {
        let is_phi_input = self.inst.op() == Op::Phi && self.position.is_some();
        matches!(self.sort, Sort::Label | Sort::Function | Sort::GlobalVariable | Sort::Any)
            || is_phi_input
            || Section::of(self.inst) < Section::Declarations
    }

    /// Whether a definition's type suits the operand, where that is known.
    pub fn suits(&self, def: &'a Inst) -> Option<bool> {
        if self.sort == Sort::GlobalVariable {
            return Some(!self.is_in_interface(def));
        }
        let module = self.module;
        let ty = if def.is_type() { Ty::new(module, def)? } else { module.result_type(def)? };
        // These two know the instructions whose rules are code, and not signatures.
        let by_opcode = match self.position {
            None => self.suits_as_result(ty),
            Some(position) => self.suits_as_argument(ty, position),
        };
        // A signature speaks of the types of values, and not of types as arguments.
        if by_opcode.is_some() || (self.position.is_some() && def.is_type()) {
            return by_opcode;
        }
        fits(module, self.inst, self.position, ty)
    }

    /// Whether the `OpEntryPoint` being typed lists a variable elsewhere than at the cursor.
    fn is_in_interface(&self, variable: &Inst) -> bool {
        let mut others = self.inst.args_from(3).filter(|arg| arg.position() != self.position);
        others.any(|arg| arg.id() == variable.result())
    }

    fn is_access_chain(&self) -> bool {
        self.inst.name().ends_with("AccessChain")
    }

    /// What the first argument points to.
    fn pointee(&self) -> Option<Ty<'a>> {
        self.module.type_of(self.inst.arg(0)?.id()?)?.pointee()
    }

    fn suits_as_result(&self, ty: Ty<'a>) -> Option<bool> {
        let suits = match self.inst.op() {
            Op::Load => {
                let is_data = ty.op() != Op::TypeFunction && !ty.is_void() && !ty.is_pointer();
                is_data && self.pointee().is_none_or(|pointee| pointee == ty)
            }
            Op::Constant | Op::SpecConstant => ty.is_int() || ty.is_float(),
            Op::ConstantTrue | Op::ConstantFalse => ty.is_bool(),
            Op::SpecConstantTrue | Op::SpecConstantFalse => ty.is_bool(),
            Op::ConstantComposite | Op::SpecConstantComposite | Op::CompositeConstruct => {
                is_composite(ty)
            }
            Op::Variable => {
                let is_local = self.module.function_at(self.inst.key()).is_some();
                ty.storage().is_some_and(|class| (class == StorageClass::Function) == is_local)
            }
            _ if self.is_access_chain() => ty.is_pointer(),
            _ => return None,
        };
        Some(suits)
    }

    fn suits_as_argument(&self, ty: Ty<'a>, position: usize) -> Option<bool> {
        if matches!(self.kind, Kind::IdScope | Kind::IdMemorySemantics) {
            return Some(ty.is_int() && ty.width() == Some(32));
        }
        let result = self.module.result_type(self.inst);
        let suits = match (self.inst.op(), position) {
            (Op::Load, 0) => match (ty.pointee(), result) {
                (Some(pointee), Some(result)) => pointee == result,
                _ => ty.is_pointer(),
            },
            (Op::Store, 0) | (Op::CopyMemory | Op::CopyMemorySized, 0 | 1) => ty.is_pointer(),
            (Op::Store, 1) => ty == self.pointee()?,
            (Op::Variable, 1) => ty == result?.pointee()?,
            (Op::Phi | Op::CopyObject, _) | (Op::FunctionCall, 0) => ty == result?,
            (Op::Select, 1 | 2) | (Op::CompositeInsert, 1) => ty == result?,
            (Op::BranchConditional, 0) => ty.is_bool(),
            (Op::Switch, 0) | (Op::TypeArray, 1) => ty.is_int(),
            (Op::ReturnValue, 0) => ty == self.return_type()?,
            (Op::Function, 1) => {
                ty.op() == Op::TypeFunction && ty.inst.arg(0)?.id() == self.inst.type_id()
            }
            (Op::FunctionCall, _) => {
                let callee = self.module.def_of(self.inst.arg(0)?)?;
                let signature = self.module.def_of(callee.arg(1)?)?;
                signature.arg(position).and_then(|parameter| parameter.id()) == Some(ty.id())
            }
            (Op::CompositeExtract, 0) => {
                is_composite(ty) && result.is_none_or(|result| holds(ty, result))
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, _) => {
                ty == result?.child(position as u64)?
            }
            (Op::CompositeConstruct, _) => {
                let whole = result?;
                let is_subvector =
                    whole.is_vector() && ty.is_vector() && ty.element() == whole.element();
                ty == whole.child(position as u64)? || is_subvector
            }
            (Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString, 0) => ty.is_struct(),
            (Op::TypeVector, 0) => ty.is_scalar(),
            (Op::TypeMatrix, 0) => ty.is_vector(),
            (Op::TypeSampledImage, 0) => ty.op() == Op::TypeImage,
            (_, 0) if self.is_access_chain() => {
                ty.is_pointer() && result.is_none_or(|result| leads_to(ty, result))
            }
            _ if self.is_access_chain() => ty.is_int(),
            _ => return None,
        };
        Some(suits)
    }

    fn return_type(&self) -> Option<Ty<'a>> {
        let function = self.module.function_at(self.inst.key())?;
        self.module.result_type(function.header(self.module.db()))
    }
}

fn holds<'a>(whole: Ty<'a>, part: Ty<'a>) -> bool {
    whole.find(|inner| inner == part).is_some()
}

/// Whether an access chain can get from one type of pointer to another.
fn leads_to<'a>(base: Ty<'a>, result: Ty<'a>) -> bool {
    if base.storage() != result.storage() {
        return false;
    }
    match (base.pointee(), result.pointee()) {
        (Some(whole), Some(part)) => holds(whole, part),
        _ => true,
    }
}
