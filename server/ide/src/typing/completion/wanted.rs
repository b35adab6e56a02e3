//! What an id operand should name, and which types suit it.

use spvasm_grammar::{Kind, Op, Operand};
use spvasm_semantics::{Inst, Module, Ty};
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

/// One id operand of an instruction that may be half typed.
pub(super) struct Wanted<'a> {
    module: Module<'a>,
    inst: &'a Inst,
    /// Its index among the arguments; `None` for the result type.
    position: Option<usize>,
    kind: Kind,
    pub sort: Sort,
}

fn sort(module: Module<'_>, inst: &Inst, at: usize, operand: Operand) -> Sort {
    use Op as O;
    match (inst.op(), at) {
        _ if operand.name == "Set" && inst.is_extended() => Sort::Import,
        (O::Branch | O::SelectionMerge, _)
        | (O::LoopMerge, 0 | 1)
        | (O::BranchConditional | O::Switch, 1..) => Sort::Label,
        (O::Phi, _) if at % 2 == 1 => Sort::Label,
        (O::FunctionCall | O::ExecutionMode | O::ExecutionModeId, 0) | (O::EntryPoint, 1) => {
            Sort::Function
        }
        (O::EntryPoint, _) => Sort::GlobalVariable,
        (O::Line | O::Source, _) => Sort::String,
        (O::Name | O::Decorate | O::DecorateId | O::DecorateString, 0)
        | (O::GroupDecorate | O::GroupMemberDecorate, _) => Sort::Any,
        (
            O::MemberName | O::MemberDecorate | O::MemberDecorateString | O::MemberDecorateIdEXT,
            0,
        ) => Sort::Type,
        (
            O::Function | O::TypeForwardPointer | O::TypeStruct | O::TypeFunction | O::TypePointer,
            _,
        ) => Sort::Type,
        _ if operand.name == "Invoke" => Sort::Function,
        _ if module.is_debug_info(inst) || module.is_non_semantic(inst) => Sort::Any,
        _ if !inst.is_extended()
            && operand.name.ends_with("Type")
            && !operand.name.contains("Component") =>
        {
            Sort::Type
        }
        _ if inst.is_type() && at == 0 => Sort::Type,
        (O::ExecutionModeId | O::DecorateId, _) if operand.name.contains("Type") => Sort::Type,
        _ if inst.is_type()
            || inst.is_constant()
            || matches!(inst.op(), O::ExecutionModeId | O::DecorateId) =>
        {
            Sort::Constant
        }
        _ => Sort::Value,
    }
}

impl<'a> Wanted<'a> {
    pub fn new(
        module: Module<'a>,
        inst: &'a Inst,
        position: Option<usize>,
        operand: Operand,
    ) -> Self {
        let sort = match (operand.kind, position) {
            (Kind::IdResultType, _) => Sort::Type,
            (Kind::IdScope | Kind::IdMemorySemantics, _) => Sort::Constant,
            (_, position) => sort(module, inst, position.unwrap_or(0), operand),
        };
        Wanted { module, inst, position, kind: operand.kind, sort }
    }

    /// Whether a definition is of the right sort.
    pub fn admits(&self, def: &Inst) -> bool {
        match self.sort {
            Sort::Type => def.is_type(),
            Sort::Constant => def.is_constant(),
            Sort::Value => {
                def.op() != Op::Function
                    && self.module.result_type(def).is_some_and(|ty| !ty.is_void())
            }
            Sort::GlobalVariable => {
                def.is_variable() && self.module.function_at(def.key()).is_none()
            }
            Sort::Function => def.op() == Op::Function,
            Sort::Label => def.op() == Op::Label,
            Sort::Import => def.op() == Op::ExtInstImport,
            Sort::String => def.op() == Op::String,
            Sort::Any => true,
        }
    }

    /// Whether the operand may name what comes later, or does not dominate it.
    pub fn reaches_anywhere(&self) -> bool {
        matches!(self.sort, Sort::Label | Sort::Function | Sort::GlobalVariable | Sort::Any)
            || self.inst.op() == Op::Phi && self.position.is_some()
            || spvasm_validate::Section::of(self.inst) < spvasm_validate::Section::Declarations
    }

    fn type_of_arg(&self, at: usize) -> Option<Ty<'a>> {
        self.module.type_of(self.inst.arg(at)?.id()?)
    }

    /// Whether a definition's type suits the operand, where that is known.
    pub fn suits(&self, def: &'a Inst) -> Option<bool> {
        let module = self.module;
        let inst = self.inst;
        if self.sort == Sort::GlobalVariable {
            let is_listed = inst
                .args_from(3)
                .zip(3..)
                .any(|(arg, at)| arg.id() == def.result() && Some(at) != self.position);
            return Some(!is_listed);
        }
        let ty = if def.is_type() { Ty::new(module, def) } else { module.result_type(def) }?;
        let by_signature = || {
            fits(module, inst, self.position, ty)
                .filter(|_| self.position.is_none() || !def.is_type())
        };
        self.irregular(ty).or_else(by_signature)
    }

    /// The instructions whose rules are code rather than signatures, as far as their operands' types are plain.
    fn irregular(&self, ty: Ty<'a>) -> Option<bool> {
        use Op as O;
        let module = self.module;
        let inst = self.inst;
        let result = module.result_type(inst);
        let is_chain = inst.name().ends_with("AccessChain");
        let Some(at) = self.position else {
            return match inst.op() {
                O::Load => Some(
                    ty.op() != O::TypeFunction
                        && !ty.is_void()
                        && !ty.is_pointer()
                        && self
                            .type_of_arg(0)
                            .and_then(Ty::pointee)
                            .is_none_or(|pointee| pointee == ty),
                ),
                O::Constant | O::SpecConstant => Some(ty.is_int() || ty.is_float()),
                O::ConstantTrue | O::ConstantFalse | O::SpecConstantTrue | O::SpecConstantFalse => {
                    Some(ty.is_bool())
                }
                O::ConstantComposite | O::SpecConstantComposite | O::CompositeConstruct => {
                    Some(ty.is_struct() || ty.has_element())
                }
                O::Variable => Some(ty.storage().is_some_and(|class| {
                    (class == spvasm_grammar::StorageClass::Function)
                        == module.function_at(inst.key()).is_some()
                })),
                _ => is_chain.then_some(ty.is_pointer()),
            };
        };
        Some(match (inst.op(), at) {
            _ if matches!(self.kind, Kind::IdScope | Kind::IdMemorySemantics) => {
                ty.is_int() && ty.width() == Some(32)
            }
            (O::Load, 0) => {
                ty.is_pointer()
                    && ty.pointee().zip(result).is_none_or(|(pointee, result)| pointee == result)
            }
            (O::Store, 0) | (O::CopyMemory | O::CopyMemorySized, 0 | 1) => ty.is_pointer(),
            (O::Store, 1) => ty == self.type_of_arg(0)?.pointee()?,
            (O::Variable, 1) => ty == result?.pointee()?,
            (O::Phi | O::CopyObject, _)
            | (O::FunctionCall, 0)
            | (O::Select, 1 | 2)
            | (O::CompositeInsert, 1) => ty == result?,
            (O::BranchConditional, 0) => ty.is_bool(),
            (O::Switch, 0) | (O::TypeArray, 1) => ty.is_int(),
            (O::ReturnValue, 0) => {
                ty == module.result_type(module.function_at(inst.key())?.header(module.db()))?
            }
            (O::Function, 1) => {
                ty.op() == O::TypeFunction && ty.inst.arg(0)?.id() == inst.type_id()
            }
            (O::FunctionCall, _) => {
                let signature = module.def_of(module.def_of(inst.arg(0)?)?.arg(1)?)?;
                signature.arg(at).and_then(|parameter| parameter.id()) == Some(ty.id())
            }
            (O::CompositeExtract, 0) => {
                (ty.is_struct() || ty.has_element())
                    && ty.find(|part| result.is_none_or(|result| part == result)).is_some()
            }
            (O::ConstantComposite | O::SpecConstantComposite | O::CompositeConstruct, _) => {
                ty == result?.child(at as u64)?
                    || inst.op() == O::CompositeConstruct
                        && result?.is_vector()
                        && ty.is_vector()
                        && ty.element() == result?.element()
            }
            (O::MemberName | O::MemberDecorate | O::MemberDecorateString, 0) => ty.is_struct(),
            (O::TypeVector, 0) => ty.is_scalar(),
            (O::TypeMatrix, 0) => ty.is_vector(),
            (O::TypeSampledImage, 0) => ty.op() == O::TypeImage,
            (_, 0) if is_chain => {
                let holds =
                    |(base, part): (Ty<'a>, Ty<'a>)| base.find(|inner| inner == part).is_some();
                ty.is_pointer()
                    && result.is_none_or(|result| {
                        result.storage() == ty.storage()
                            && ty.pointee().zip(result.pointee()).is_none_or(holds)
                    })
            }
            _ if is_chain => ty.is_int(),
            _ => return None,
        })
    }
}
