//! What a chunk's code does with the variables that are followed.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Op, StorageClass};

use super::places::{Derivation, Part, derives_pointer};
use super::span::Sizes;
use crate::db::Db;
use crate::db::inputs::{Chunk, Function};
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

const FIXED_CONSTANTS: [Op; 5] =
    [Op::Constant, Op::ConstantComposite, Op::ConstantFalse, Op::ConstantNull, Op::ConstantTrue];

/// Where a followed variable lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    Function,
    /// It is a caller's, and a pointer parameter points to it.
    Parameter,
    Private,
    Output,
    Workgroup,
}

impl Home {
    pub fn of_variable(class: StorageClass) -> Option<Home> {
        match class {
            StorageClass::Function => Some(Home::Function),
            StorageClass::Private => Some(Home::Private),
            StorageClass::Output => Some(Home::Output),
            StorageClass::Workgroup => Some(Home::Workgroup),
            _ => None,
        }
    }
}

/// A variable or a pointer parameter that is followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variable {
    pub id: Id,
    pub home: Home,
    pub initializer: Option<Id>,
    pub scalars: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Read,
    Write,
    /// A write whose object is a constant.
    WriteConstant,
    /// A call gets the pointer for the parameter at this position.
    Passed(u8),
    /// The pointer goes where it is not followed, so anything may happen to the variable.
    Escape,
}

/// One use of a pointer into a followed variable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Access {
    pub inst: Inst,
    pub variable: Id,
    pub part: Part,
    pub kind: Kind,
}

impl Access {
    /// The operand with the pointer. An escape has none in particular.
    pub fn pointer(&self) -> Option<Arg<'_>> {
        match self.kind {
            Kind::Read if self.inst.op() == Op::CopyMemory => self.inst.arg(1),
            Kind::Read | Kind::Write | Kind::WriteConstant => self.inst.arg(0),
            Kind::Passed(position) => self.inst.arg(usize::from(position) + 1),
            Kind::Escape => None,
        }
    }
}

/// The accesses of the part of one function that lies in a chunk.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Summary {
    /// In the order of their first accesses.
    pub variables: Vec<Variable>,
    pub accesses: Vec<Access>,
}

struct Gatherer<'a> {
    module: Module<'a>,
    sizes: Sizes,
    /// What each root that was met points to, if it is followed.
    roots: FxHashMap<Id, Option<Ty<'a>>>,
    summary: Summary,
}

/// Whether no operand of an instruction can be a pointer that matters here.
fn takes_no_pointer(module: Module<'_>, inst: &Inst) -> bool {
    match inst.op() {
        Op::Select => false,
        Op::Label | Op::Branch | Op::BranchConditional | Op::Switch => true,
        Op::SelectionMerge | Op::LoopMerge | Op::LifetimeStart | Op::LifetimeStop => true,
        Op::CompositeExtract | Op::VectorShuffle | Op::Line => true,
        _ if inst.is_extended() => module.is_debug_info(inst) || module.is_non_semantic(inst),
        _ => {
            let class = inst.row().map_or("", |row| row.class);
            matches!(class, "Arithmetic" | "Bit" | "Relational_and_Logical")
        }
    }
}

/// Whether an instruction needs the ray query in its first argument to be initialized.
pub(super) fn uses_ray_query(inst: &Inst) -> bool {
    inst.name().starts_with("OpRayQuery") && inst.op() != Op::RayQueryInitializeKHR
}

/// Whether it is an atomic that leaves an undefined value in the workgroup's memory undefined.
pub(super) fn counts_in_workgroup(module: Module<'_>, inst: &Inst) -> bool {
    let counts = matches!(
        inst.op(),
        Op::AtomicLoad
            | Op::AtomicIAdd
            | Op::AtomicISub
            | Op::AtomicIIncrement
            | Op::AtomicIDecrement
            | Op::AtomicFAddEXT
            | Op::AtomicXor
    );
    let class = || module.type_at(inst.arg(0)?)?.storage();
    counts && class() == Some(StorageClass::Workgroup)
}

impl<'a> Gatherer<'a> {
    fn visit(&mut self, inst: &'a Inst) {
        match inst.op() {
            _ if !inst.is_whole() => self.let_escape(inst),
            Op::Load => self.add(inst.arg(0), Kind::Read),
            Op::Store => self.store(inst),
            Op::CopyMemory => {
                self.add(inst.arg(1), Kind::Read);
                self.add(inst.arg(0), Kind::Write);
            }
            Op::FunctionCall => {
                for (position, argument) in inst.args_from(1).enumerate() {
                    let kind = u8::try_from(position).map_or(Kind::Escape, Kind::Passed);
                    self.add(Some(argument), kind);
                }
            }
            _ if takes_no_pointer(self.module, inst) => {}
            Op::RayQueryInitializeKHR => self.add(inst.arg(0), Kind::Write),
            _ if uses_ray_query(inst) || counts_in_workgroup(self.module, inst) => {
                self.add(inst.arg(0), Kind::Read);
            }
            _ if derives_pointer(self.module, inst) => {
                let base = inst.arg(0).and_then(|base| Derivation::of(self.module, base.id()?));
                if base.is_some_and(|base| base.is_longest()) {
                    self.let_escape(inst);
                }
            }
            _ => self.let_escape(inst),
        }
    }

    fn store(&mut self, inst: &'a Inst) {
        let object = inst.arg(1).and_then(|object| self.module.def_of(object));
        let is_constant = object.is_some_and(|def| FIXED_CONSTANTS.contains(&def.op()));
        if is_constant {
            self.add(inst.arg(0), Kind::WriteConstant);
        } else {
            self.add(inst.arg(0), Kind::Write);
            self.add(inst.arg(1), Kind::Escape);
        }
    }

    fn let_escape(&mut self, inst: &'a Inst) {
        for arg in inst.args_from(0) {
            self.add(Some(arg), Kind::Escape);
        }
    }

    /// Records an access, if the operand points into a followed variable.
    fn add(&mut self, pointer: Option<Arg<'a>>, kind: Kind) {
        let Some(pointer) = pointer else { return };
        let Some(derivation) = pointer.id().and_then(|id| Derivation::of(self.module, id)) else {
            return;
        };
        let Some((variable, whole)) = self.followed(derivation.root) else { return };
        let part = derivation.part(self.module, &mut self.sizes, whole);
        self.summary.accesses.push(Access { inst: pointer.inst().clone(), variable, part, kind });
    }

    /// The id of a root and what it points to, if it is followed.
    fn followed(&mut self, root: &'a Inst) -> Option<(Id, Ty<'a>)> {
        if !matches!(root.op(), Op::Variable | Op::FunctionParameter) {
            return None;
        }
        let id = root.result()?;
        if !self.roots.contains_key(&id) {
            let whole = self.declare(root, id);
            self.roots.insert(id, whole);
        }
        Some((id, self.roots[&id]?))
    }

    fn declare(&mut self, root: &'a Inst, id: Id) -> Option<Ty<'a>> {
        let pointer = self.module.result_type(root)?;
        let home = match (root.op(), Home::of_variable(pointer.storage()?)?) {
            (Op::Variable, home) => home,
            (_, Home::Function | Home::Private) => Home::Parameter,
            _ => return None,
        };
        let whole = pointer.pointee()?;
        let initializer = root.arg(1).and_then(Arg::id);
        let scalars = self.sizes.scalars(whole);
        self.summary.variables.push(Variable { id, home, initializer, scalars });
        Some(whole)
    }
}

/// One for each of the chunk's functions. An edit that touches no access leaves them equal.
#[salsa::tracked(returns(deref))]
fn accesses(db: &dyn Db, chunk: Chunk) -> Vec<(Function, Summary)> {
    let mut gatherer = Gatherer {
        module: Module::new(db, chunk.module(db)),
        sizes: Sizes::default(),
        roots: FxHashMap::default(),
        summary: Summary::default(),
    };
    let mut all = Vec::new();
    for part in chunk.parts(db) {
        gatherer.roots.clear();
        for inst in part.among(chunk.code(db)) {
            gatherer.visit(inst);
        }
        let mut summary = std::mem::take(&mut gatherer.summary);
        summary.accesses.shrink_to_fit();
        summary.variables.shrink_to_fit();
        all.push((part.function, summary));
    }
    all
}

/// The summaries of a function's chunks, in order.
pub(crate) fn summaries(db: &dyn Db, function: Function) -> impl Iterator<Item = &Summary> {
    let of_chunks = function.chunks(db).iter().flat_map(move |&chunk| accesses(db, chunk));
    of_chunks.filter(move |(owner, _)| *owner == function).map(|(_, summary)| summary)
}
