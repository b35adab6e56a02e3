//! The operands and the result of the instruction that is being compiled.
//!
//! Operands are counted as [`Inst::args`](spvasm_semantics::Inst::args) counts them.

use spvasm_grammar::{Decoration, Number, Op};
use spvasm_semantics::{Arg, Id, Ty};

use super::compiler::{Compiler, Provenance};
use crate::program::{Register, Typed, Value};
use crate::refusal::{Required, Result, require};

impl<'a> Compiler<'a> {
    /// The opcode. For `OpSpecConstantOp`, it is that of the operation.
    pub fn op(&self) -> Op {
        match self.inst.row() {
            Some(row) if self.inst.op() == Op::SpecConstantOp => row.op(),
            _ => self.inst.op(),
        }
    }

    pub fn operand_count(&self) -> usize {
        self.inst.args_from(0).len()
    }

    pub fn id(&self, at: usize) -> Result<Id> {
        self.inst.arg(at).and_then(Arg::id).required()
    }

    pub fn word(&self, at: usize) -> Result<u32> {
        self.inst.arg(at).and_then(Arg::word).required()
    }

    pub fn enumerant<T: Number>(&self, at: usize) -> Result<T> {
        Ok(T::from(self.word(at)?))
    }

    /// The bits of an operand that is a constant.
    pub fn constant(&mut self, at: usize) -> Option<u64> {
        self.types.constant(self.inst.arg(at)?.id()?)
    }

    pub fn operand_type(&self, at: usize) -> Result<Ty<'a>> {
        self.module.type_of(self.id(at)?).required()
    }

    pub fn operand(&mut self, at: usize) -> Result<Value> {
        self.value_of(self.id(at)?)
    }

    /// An operand that is a scalar, a pointer or a handle.
    pub fn register(&mut self, at: usize) -> Result<Register> {
        single(self.operand(at)?)
    }

    pub fn typed(&mut self, at: usize) -> Result<Typed> {
        self.typed_of(self.id(at)?)
    }

    pub fn typed_of(&mut self, id: Id) -> Result<Typed> {
        let scalar = self.types.scalar(self.module.type_of(id).required()?)?;
        Ok(Typed { value: self.value_of(id)?, scalar })
    }

    pub fn result_id(&self) -> Result<Id> {
        self.inst.result().required()
    }

    pub fn result_type(&self) -> Result<Ty<'a>> {
        self.module.result_type(self.inst).required()
    }

    pub fn result(&mut self) -> Result<Value> {
        self.value_of(self.result_id()?)
    }

    pub fn result_register(&mut self) -> Result<Register> {
        single(self.result()?)
    }

    pub fn typed_result(&mut self) -> Result<Typed> {
        self.typed_of(self.result_id()?)
    }

    pub fn provenance(&self, id: Id) -> Provenance {
        self.provenances.get(&id).cloned().unwrap_or_default()
    }

    /// Says where the result leads.
    pub fn set_provenance(&mut self, mut provenance: Provenance) -> Result<()> {
        let result = self.result_id()?;
        if self.module.has_decoration(result, Decoration::NonUniform) {
            provenance.must_be_uniform = false;
        }
        self.provenances.insert(result, provenance);
        Ok(())
    }

    /// The result leads into the same variable as an operand, but reads it as its own type.
    pub fn inherit_root(&mut self, at: usize) -> Result<()> {
        self.set_provenance(Provenance { pointee: None, ..self.provenance(self.id(at)?) })
    }
}

fn single(value: Value) -> Result<Register> {
    require(value.len == 1)?;
    Ok(value.first)
}
