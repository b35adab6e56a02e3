//! What is being built, and how registers and steps are added to it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use spvasm_grammar::{AddressingModel, Capability, MemoryModel, Op};
use spvasm_job::{Job, Kind, Stage};
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_semantics::layout::Layout;
use spvasm_semantics::{EntryPoint, Function, Id, Inst, Module};

use super::types::Types;
use crate::limits;
use crate::program::{
    AccessId, Action, AddressSpace, BufferPlan, Literal, MemoryClass, Move, Opaque, Owner, Program,
    Register, Site, Space, Step, Typed, Value, WorkgroupPlan,
};
use crate::refusal::{Refusal, Required, Result, require};
use crate::texture::Texture;

pub struct Compiler<'a> {
    pub module: Module<'a>,
    pub job: &'a Job,
    pub types: Types<'a>,
    pub program: Program,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,

    /// The entry point whose execution modes apply.
    pub entry: Option<EntryPoint<'a>>,
    /// The instruction that is being compiled.
    pub inst: &'a Inst,
    pub function: Option<u32>,
    pub innermost_loop: Option<u32>,

    /// One for each of the program's functions.
    pub declared: Vec<Declared<'a>>,
    pub function_indexes: FxHashMap<Id, u32>,
    /// What is known of where each pointer and handle leads.
    pub provenances: FxHashMap<Id, Provenance>,
    /// Where each variable starts in an invocation's memory.
    pub private_offsets: FxHashMap<Id, usize>,
    /// The buffers that each variable or parameter is bound to.
    pub buffers_of: FxHashMap<Id, Vec<usize>>,
    /// One for each of the program's accesses.
    pub shared_uses: Vec<SharedUse>,
    literals: FxHashMap<u64, Register>,
}

/// A function that the job reaches.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub function: Function,
    /// The first entry point that reaches it.
    pub entry: EntryPoint<'a>,
}

#[derive(Clone, Default)]
pub struct Provenance {
    /// The variable or the kernel's parameter that it comes from.
    pub root: Option<Id>,
    /// The layout of what it points to. That of a matrix, or of a column, depends on the member
    /// that holds it, and not on the pointer's type.
    pub pointee: Option<Arc<Layout>>,
    /// Whether a variable index chose its descriptor, and nothing since is decorated `NonUniform`.
    pub must_be_uniform: bool,
}

/// What memory an access may touch.
pub struct SharedUse {
    pub id: AccessId,
    pub root: Option<Id>,
    pub classes: &'static [MemoryClass],
    /// A power of two that divides the offset and the size of each of its scalars.
    pub granule: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(module: Module<'a>, job: &'a Job, subgroup_size: usize) -> Result<Compiler<'a>> {
        let model = module.all(Op::MemoryModel).first().required()?;
        let (_, addressing) = model.find::<AddressingModel>().required()?;
        let (_, memory_model) = model.find::<MemoryModel>().required()?;
        let address_bits = if addressing == AddressingModel::Physical32 { 32 } else { 64 };
        let matrix_holders = subgroup_size.min(smallest_workgroup(job));
        let program = Program {
            steps: Vec::new(),
            blocks: Vec::new(),
            functions: Vec::new(),
            loops: Vec::new(),
            entries: Vec::new(),
            registers: 0,
            literals: Vec::new(),
            values: FxHashMap::default(),
            addresses: AddressSpace::new(address_bits),
            buffers: Vec::new(),
            opaques: Vec::new(),
            workgroup_memory: WorkgroupPlan::default(),
            private_size: 0,
            accesses: Vec::new(),
            interpolants: FxHashMap::default(),
            subgroup_size,
            matrix_holders,
            is_kernel: !module.features().capabilities.contains(&Capability::Shader),
            barriers_always_acquire: memory_model != MemoryModel::Vulkan,
            synchronizes_by_atomics: false,
        };
        let mut compiler = Compiler {
            module,
            job,
            types: Types::new(module, job, address_bits, matrix_holders),
            program,
            addressing,
            memory_model,
            entry: None,
            inst: model,
            function: None,
            innermost_loop: None,
            declared: Vec::new(),
            function_indexes: FxHashMap::default(),
            provenances: FxHashMap::default(),
            private_offsets: FxHashMap::default(),
            buffers_of: FxHashMap::default(),
            shared_uses: Vec::new(),
            literals: FxHashMap::default(),
        };
        compiler.add_resources()?;
        Ok(compiler)
    }

    fn add_resources(&mut self) -> Result<()> {
        for (index, resource) in self.job.resources.iter().enumerate() {
            let opaque = match resource.kind {
                Kind::Storage | Kind::Uniform => Opaque::default(),
                Kind::Image(image, sampler) => {
                    Opaque { texture: Some(Texture::new(image)), sampler }
                }
                Kind::Sampler(sampler) => Opaque { texture: None, sampler: Some(sampler) },
            };
            let class =
                if opaque.texture.is_some() { MemoryClass::Image } else { MemoryClass::Buffer };
            let size = resource.bytes.len();
            self.program.opaques.push(opaque);
            self.program.buffers.push(BufferPlan { size, class, is_written: false, granule: None });
            self.allocate(Space::Global(index as u32), 0, size as u64, Owner::default())?;
        }
        Ok(())
    }

    /// Gives some bytes of a space an address.
    pub fn allocate(&mut self, space: Space, start: u64, size: u64, owner: Owner) -> Result<u64> {
        let address = self.program.addresses.add(space, start, size, owner);
        address.ok_or_else(|| Refusal::new("has no addresses left for the module's variables"))
    }

    /// Registers that nothing else uses.
    pub fn temporary(&mut self, len: u32) -> Result<Value> {
        let first = Register(self.program.registers);
        let total = u64::from(first.0) + u64::from(len);
        let most = limits::RESIDENT_BYTES / 8 / self.program.subgroup_size as u64;
        if total > most {
            return Err(Refusal::limit(most, "scalars in an invocation's values", total));
        }
        self.program.registers += len;
        Ok(Value { first, len })
    }

    pub fn typed_temporary(&mut self, scalar: ScalarType, len: u32) -> Result<Typed> {
        Ok(Typed { value: self.temporary(len)?, scalar })
    }

    /// A register that always holds these bits.
    pub fn literal(&mut self, bits: u64) -> Result<Register> {
        if let Some(&register) = self.literals.get(&bits) {
            return Ok(register);
        }
        let register = self.temporary(1)?.first;
        self.program.literals.push(Literal { register, bits });
        self.literals.insert(bits, register);
        Ok(register)
    }

    pub fn typed_literal(&mut self, scalar: ScalarType, bits: u64) -> Result<Typed> {
        Ok(Typed { value: self.literal(bits & scalar.mask())?.into(), scalar })
    }

    /// Makes a scalar id, which nothing computes, hold these bits.
    pub fn preset(&mut self, id: Id, bits: u64) -> Result<()> {
        let register = self.value_of(id)?.first;
        self.program.literals.push(Literal { register, bits });
        Ok(())
    }

    /// The registers of an id.
    pub fn value_of(&mut self, id: Id) -> Result<Value> {
        if let Some(&value) = self.program.values.get(&id) {
            return Ok(value);
        }
        let len = self.types.scalars_of(self.module.type_of(id).required()?)?;
        let value = self.temporary(len)?;
        self.program.values.insert(id, value);
        Ok(value)
    }

    /// The site that the next step gets.
    pub fn next_site(&self) -> Site {
        Site(self.program.steps.len() as u32)
    }

    /// Adds a step to the current instruction.
    pub fn emit(&mut self, action: Action) {
        let mut starts_instruction = true;
        if let Some(last) = self.program.steps.last_mut()
            && last.inst == *self.inst
        {
            last.ends_instruction = false;
            starts_instruction = false;
        }
        self.program.steps.push(Step {
            cost: cost_of(&action),
            action,
            inst: self.inst.clone(),
            starts_instruction,
            ends_instruction: true,
            function: self.function,
            innermost_loop: self.innermost_loop,
        });
    }

    pub fn copy(&mut self, to: Value, from: Value) -> Result<()> {
        self.emit(Action::Copy(smallvec![checked_move(to, from)?]));
        Ok(())
    }

    /// Fills a value with copies of a part.
    pub fn replicate(&mut self, whole: Value, part: Value) {
        let starts = (0..whole.len / part.len.max(1)).map(|index| index * part.len);
        let moves = starts.map(|start| Move { to: whole.part(start, part.len), from: part });
        self.emit(Action::Copy(moves.collect()));
    }

    /// Sets every scalar of a value to some bits.
    pub fn fill(&mut self, value: Value, bits: u64) -> Result<()> {
        let literal = self.literal(bits)?;
        self.replicate(value, literal.into());
        Ok(())
    }
}

/// A copy between two values, which must have one length.
pub fn checked_move(to: Value, from: Value) -> Result<Move> {
    require(to.len == from.len)?;
    Ok(Move { to, from })
}

fn smallest_workgroup(job: &Job) -> usize {
    let mut smallest = usize::MAX;
    for dispatch in &job.dispatches {
        if matches!(dispatch.stage, Stage::Compute | Stage::Kernel(_)) {
            let sides = dispatch.workgroup_size.map(|side| side as usize);
            smallest = smallest.min(sides.into_iter().fold(1, usize::saturating_mul));
        }
    }
    smallest.max(1)
}

fn cost_of(action: &Action) -> u32 {
    let scalars = match action {
        Action::Copy(moves) => moves.iter().map(|it| it.to.len).sum(),
        Action::Undefine(value) | Action::Select { result: value, .. } => value.len,
        Action::Load { result, .. } => result.len,
        Action::Store(store) => store.value.len,
        Action::Arithmetic(arithmetic) => arithmetic.result.len,
        Action::Forget(range) => range.len() as u32 / 16,
        Action::Call { arguments, .. } => arguments.iter().map(|it| it.to.len).sum(),
        Action::TransferMatrix(transfer) => transfer.matrix.share.value.len,
        Action::MultiplyMatrices(product) => {
            product.result.share.value.len.saturating_mul(product.a.columns)
        }
        _ => 1,
    };
    scalars.max(1)
}
