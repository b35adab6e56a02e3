//! The definitions that an id operand may name, likeliest first.
//!
//! The search reads a bounded number of instructions near the cursor, the function's start and the
//! declarations. In a module too large for that, it also looks up the names that hold what is
//! typed.

use spvasm_grammar::Op;
use spvasm_semantics::{Function, Inst, Module};

use super::wanted::Sort;

/// How many instructions are read in each direction.
pub(super) const REACH: usize = 512;

/// How many of the blocks that dominate the cursor are read.
const MOST_DOMINATORS: usize = 32;

/// How many instructions of each of those are read.
const DOMINATOR_REACH: usize = 32;

const COMMON_TYPES: &[Op] = &[
    Op::TypeVoid,
    Op::TypeBool,
    Op::TypeInt,
    Op::TypeFloat,
    Op::TypeVector,
    Op::TypePointer,
    Op::TypeStruct,
];

/// The instructions that a search has read. Some come twice, and some define nothing.
pub(super) struct Nearby<'a> {
    module: Module<'a>,
    pub found: Vec<&'a Inst>,
    /// Whether a bound left some out.
    pub is_cut: bool,
}

impl<'a> Nearby<'a> {
    /// Searches for an operand of `inst`, of which `typed_name` is typed.
    pub fn search(module: Module<'a>, inst: &Inst, sort: Sort, typed_name: &str) -> Self {
        let mut nearby = Nearby { module, found: Vec::new(), is_cut: false };
        if sort == Sort::Label {
            nearby.read(module.below(inst.key()), REACH);
        }
        nearby.read(module.above(inst.key()), REACH);
        if matches!(sort, Sort::Value | Sort::Label | Sort::Any)
            && let Some(function) = module.function_at(inst.key())
        {
            nearby.read_function(function, inst);
        }
        if sort != Sort::Label {
            nearby.read_declarations(sort);
            nearby.read(module.below(inst.key()), REACH);
        }
        if nearby.is_cut && !typed_name.is_empty() {
            nearby.look_up(typed_name);
        }
        nearby
    }

    fn read(&mut self, mut code: impl Iterator<Item = &'a Inst>, reach: usize) {
        self.found.extend(code.by_ref().take(reach));
        if code.next().is_some() {
            self.is_cut = true;
        }
    }

    /// Reads the blocks that dominate an instruction, and the start of its function.
    fn read_function(&mut self, function: Function, inst: &Inst) {
        let module = self.module;
        let branches = function.branches(module.db());
        let own_block = branches.labels.block_at(inst.key());
        let dominators =
            std::iter::successors(own_block, |&block| branches.dominators.parent(block));
        for block in dominators.take(MOST_DOMINATORS) {
            let label = function.block(module.db(), block).label;
            let body = module.below(label.key()).take_while(|next| next.op() != Op::Label);
            self.read(std::iter::once(label).chain(body), DOMINATOR_REACH);
        }
        self.read(function.code(module.db()), REACH);
    }

    fn read_declarations(&mut self, sort: Sort) {
        let module = self.module;
        if let Some(first) = module.functions().first() {
            self.read(module.above(first.header(module.db()).key()), REACH);
        }
        for &op in indexed_opcodes(sort) {
            self.read(module.all(op).iter(), REACH);
        }
        // The commonest constants follow the first integer type, and strings stand near the top.
        let start = match module.all(Op::TypeInt).first() {
            Some(first_integer) if sort != Sort::String => Some(first_integer),
            _ => module.code().next(),
        };
        if let Some(start) = start {
            self.read(module.below(start.key()), REACH);
        }
    }

    fn look_up(&mut self, typed_name: &str) {
        let module = self.module;
        let exact = module.id_named(typed_name);
        for id in exact.into_iter().chain(module.ids_containing(typed_name).take(REACH)) {
            self.found.extend(module.definitions(id).first());
        }
    }
}

/// The opcodes of a sort that the module keeps a list of.
fn indexed_opcodes(sort: Sort) -> &'static [Op] {
    match sort {
        Sort::Function => &[Op::Function],
        Sort::Import => &[Op::ExtInstImport],
        Sort::GlobalVariable | Sort::Value | Sort::Any => &[Op::Variable, Op::UntypedVariableKHR],
        Sort::Type => COMMON_TYPES,
        Sort::Constant | Sort::Label | Sort::String => &[],
    }
}
