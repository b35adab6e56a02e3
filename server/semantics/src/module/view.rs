//! The view of one module, through which everything about it is asked.

use spvasm_grammar::{ExtSet, Grammar, Op};
use spvasm_tree::{Import, TextRange};

use crate::db::inputs::{Chunk, EDGE, Function, ModuleId, count_before};
use crate::db::stamps::{Stamp, ViewNumber};
use crate::db::state::{Entry, ModuleData};
use crate::db::{Db, Snapshot};
use crate::index::{List, is_listed};
use crate::inst::{Arg, Inst, Key};
use crate::names::Id;
use crate::target::Target;

/// A view of one module. Salsa records what is read through it, except where a method says
/// otherwise.
///
/// An answer of `None` about an id means that the id is poisoned: undefined, defined twice, or
/// defined by an instruction with a syntax error. That has its own finding, so a rule stays silent.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub(crate) db: &'a Snapshot,
    pub(crate) data: &'a ModuleData,
    number: ViewNumber,
}

impl Snapshot {
    /// The file's modules. There is at least one.
    pub fn modules(&self) -> impl ExactSizeIterator<Item = Module<'_>> {
        self.shared.modules.iter().map(|data| Module::new(self, data.id))
    }
}

/// The way to walk through a module.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Up,
    Down,
}

impl<'a> Module<'a> {
    /// The view of a module.
    pub fn new(db: &'a dyn Db, id: ModuleId) -> Module<'a> {
        let db = db.snapshot();
        Module { db, data: &db.shared.modules[id.index(db)], number: db.recent_reads.new_view() }
    }

    /// Takes instructions from the index, so that salsa knows of it.
    #[inline]
    fn read(self, (code, stamp): (&'a [Inst], Stamp)) -> &'a [Inst] {
        self.db.recent_reads.read(self.db, self.number, stamp);
        code
    }

    /// The instructions of a list, in order.
    pub(crate) fn list(self, list: List) -> &'a [Inst] {
        self.read(self.data.index.lists.get(list))
    }

    /// The database.
    #[inline]
    pub fn db(self) -> &'a Snapshot {
        self.db
    }

    /// Its key for queries.
    pub fn id(self) -> ModuleId {
        self.data.id
    }

    /// The grammar.
    #[inline]
    pub fn grammar(self) -> &'static Grammar {
        self.db.grammar()
    }

    /// What it is checked against.
    pub fn target(self) -> &'a Target {
        self.id().target(self.db)
    }

    /// An id's name, without `%`.
    pub fn name(self, id: Id) -> &'a str {
        self.data.names.name(id)
    }

    /// An id as it is written, with `%`.
    pub fn spell(self, id: Id) -> String {
        format!("%{}", self.name(id))
    }

    /// Every instruction that defines an id, in order.
    pub fn definitions(self, id: Id) -> &'a [Inst] {
        self.read(self.data.index.definitions.get(id))
    }

    /// The instruction that defines an id.
    #[inline]
    pub fn def(self, id: Id) -> Option<&'a Inst> {
        match self.definitions(id) {
            [only] if only.is_whole() => Some(only),
            _ => None,
        }
    }

    /// The instruction that defines an operand's id.
    #[inline]
    pub fn def_of(self, arg: Arg<'_>) -> Option<&'a Inst> {
        self.def(arg.id()?)
    }

    /// The instructions that are about an id, in order: its names, decorations, group decorations
    /// and forward pointer declaration, and for a function its entry points and execution modes.
    pub fn notes(self, id: Id) -> &'a [Inst] {
        self.read(self.data.index.notes.get(id))
    }

    /// The name that `OpName` gives an id.
    pub fn debug_name(self, id: Id) -> Option<&'a str> {
        self.notes(id).iter().find(|note| note.op() == Op::Name)?.arg(1)?.string()
    }

    /// The name that `OpMemberName` gives a member.
    pub fn member_name(self, id: Id, member: u32) -> Option<&'a str> {
        let names = |note: &&Inst| {
            note.op() == Op::MemberName && note.arg(1).and_then(Arg::word) == Some(member)
        };
        self.notes(id).iter().find(names)?.arg(2)?.string()
    }

    /// The instructions with an opcode, in order. Only these are listed: mode setting, extensions
    /// and imports, types, `OpFunction`, graphs, `OpSource`, decoration groups and their uses, and
    /// variables outside the `Function` storage class.
    pub fn all(self, op: Op) -> &'a [Inst] {
        debug_assert!(self.grammar().instruction(op).is_some_and(is_listed), "{op}");
        self.list(List::Opcode(op))
    }

    /// The variables outside the `Function` storage class, typed and then untyped.
    pub fn global_variables(self) -> impl Iterator<Item = &'a Inst> {
        self.all(Op::Variable).iter().chain(self.all(Op::UntypedVariableKHR))
    }

    /// The variables in the `Function` storage class, in order.
    pub fn local_variables(self) -> &'a [Inst] {
        self.list(List::LocalVariables)
    }

    /// The first type with the same opcode and operands as `ty`, if that is another. Structs and
    /// arrays have none.
    pub fn earlier_twin(self, ty: &Inst) -> Option<&'a Inst> {
        fn shape(inst: &Inst) -> impl Iterator<Item = (Option<Id>, Option<u32>, Option<&str>)> {
            inst.args_from(0).map(|arg| (arg.id(), arg.word(), arg.string()))
        }
        let alike = self.list(List::shape(ty));
        let mut earlier = alike.iter().take_while(|&other| other != ty);
        earlier
            .find(|other| other.op() == ty.op() && other.is_whole() && shape(other).eq(shape(ty)))
    }

    /// The set of an extended instruction, if the grammar has it.
    pub fn ext_set(self, inst: &Inst) -> Option<&'static ExtSet> {
        self.grammar().sets().get(usize::from(inst.header().set?))
    }

    /// The name that an extended instruction's set was imported by.
    pub fn import_name(self, inst: &Inst) -> Option<&'a str> {
        if !inst.is_extended() {
            return None;
        }
        let import = self.def_of(inst.operands().nth(2)?)?;
        if import.op() == Op::ExtInstImport { import.arg(0)?.string() } else { None }
    }

    /// Whether it is an instruction of a `NonSemantic.` set.
    pub fn is_non_semantic(self, inst: &Inst) -> bool {
        self.import_name(inst).is_some_and(|name| name.starts_with("NonSemantic."))
    }

    /// Whether it is an instruction of one of the three sets of debug information.
    pub fn is_debug_info(self, inst: &Inst) -> bool {
        let Some(set) = self.ext_set(inst) else { return false };
        matches!(set.name, "DebugInfo" | "OpenCL.DebugInfo.100" | "NonSemantic.Shader.DebugInfo.")
    }

    /// The functions in order.
    pub fn functions(self) -> &'a [Function] {
        self.id().functions(self.db)
    }

    /// The function that holds an instruction.
    pub fn function_at(self, key: Key) -> Option<Function> {
        let functions = self.functions();
        let at = functions.partition_point(|function| function.keys(self.db).end <= key);
        functions.get(at).copied().filter(|function| function.keys(self.db).contains(&key))
    }

    /// The chunks in order.
    pub fn chunks(self) -> &'a [Chunk] {
        self.id().chunks(self.db)
    }

    /// Every instruction. A query that reads them runs again after every edit.
    pub fn code(self) -> impl DoubleEndedIterator<Item = &'a Inst> {
        self.chunks().iter().flat_map(move |chunk| chunk.code(self.db))
    }

    /// The instructions before `key`, nearest first, beginning in the chunk that holds it.
    pub fn preceding(self, chunk: Chunk, key: Key) -> impl Iterator<Item = &'a Inst> {
        let code = chunk.code(self.db);
        let here = &code[..count_before(code, key)];
        let earlier = self.walk(chunk, Direction::Up);
        here.iter().rev().chain(earlier.flat_map(move |chunk| self.backwards(chunk)))
    }

    /// The instructions after `key`, nearest first, beginning in the chunk that holds it.
    pub fn following(self, chunk: Chunk, key: Key) -> impl Iterator<Item = &'a Inst> {
        let code = chunk.code(self.db);
        let here = &code[count_before(code, Key(key.0.saturating_add(1)))..];
        let later = self.walk(chunk, Direction::Down);
        here.iter().chain(later.flat_map(move |chunk| self.forwards(chunk)))
    }

    /// A chunk's instructions. Only going past its head makes a query depend on them all.
    fn forwards(self, chunk: Chunk) -> impl Iterator<Item = &'a Inst> {
        let rest = std::iter::once_with(move || chunk.code(self.db).iter().skip(EDGE));
        chunk.head(self.db).iter().chain(rest.flatten())
    }

    /// A chunk's instructions from its end. Only going past its tail makes a query depend on them
    /// all.
    fn backwards(self, chunk: Chunk) -> impl Iterator<Item = &'a Inst> {
        let rest = std::iter::once_with(move || chunk.code(self.db).iter().rev().skip(EDGE));
        chunk.tail(self.db).iter().rev().chain(rest.flatten())
    }

    /// Like [`preceding`](Self::preceding), where the chunk is not at hand.
    pub fn above(self, key: Key) -> impl Iterator<Item = &'a Inst> {
        self.preceding(self.chunk_of(key), key)
    }

    /// Like [`following`](Self::following), where the chunk is not at hand.
    pub fn below(self, key: Key) -> impl Iterator<Item = &'a Inst> {
        self.following(self.chunk_of(key), key)
    }

    /// The chunks to one side. Each is read only when it is reached, so that salsa records no more
    /// than was used.
    pub(crate) fn walk(
        self,
        mut chunk: Chunk,
        direction: Direction,
    ) -> impl Iterator<Item = Chunk> {
        std::iter::from_fn(move || {
            let [above, below] = *chunk.neighbours(self.db);
            chunk = match direction {
                Direction::Up => above?,
                Direction::Down => below?,
            };
            Some(chunk)
        })
    }

    pub(crate) fn chunk_of(self, key: Key) -> Chunk {
        let shared = &self.db.shared;
        shared.entries[shared.entry_of(key)].chunk
    }
}

/// What salsa does not track: for the editor, never for a query.
impl<'a> Module<'a> {
    /// The id with a name (without `%`), if an instruction mentions it.
    pub fn id_named(self, name: &str) -> Option<Id> {
        self.data.names.find(name).filter(|&id| self.is_mentioned(id))
    }

    /// The ids, defined or not, whose names hold a text.
    pub fn ids_containing(self, fragment: &str) -> impl Iterator<Item = Id> + use<'a> {
        self.data.names.containing(fragment).filter(move |&id| self.is_mentioned(id))
    }

    /// A name keeps its number after its last mention is deleted, which no answer may show.
    fn is_mentioned(self, id: Id) -> bool {
        self.use_count(id) > 0 || !self.definitions(id).is_empty() || !self.notes(id).is_empty()
    }

    /// What the id with a name imports, for [`Binder::bind`](spvasm_tree::Binder::bind).
    pub fn import(self, name: &str) -> Import {
        self.data.imports.get(name)
    }

    /// The number of its instructions.
    pub fn instruction_count(self) -> usize {
        self.data.instruction_count
    }

    /// How often an id is used, names and decorations aside.
    pub fn use_count(self, id: Id) -> u32 {
        self.data.uses[id.index()]
    }

    /// The definitions whose ids nothing uses, names and decorations aside, roughly in order.
    pub fn unused(self) -> impl Iterator<Item = &'a Inst> {
        let ids = (0..self.data.uses.len() as u32).map(Id);
        ids.filter(move |&id| self.use_count(id) == 0).filter_map(move |id| self.def(id))
    }

    /// The bytes of the file that it covers.
    pub fn range(self) -> TextRange {
        let shared = &self.db.shared;
        let entries = &self.data.entries;
        TextRange::new(shared.start_of(entries.start), shared.start_of(entries.end))
    }

    pub(crate) fn entries(self) -> &'a [Entry] {
        self.db.shared.entries_of(self.data)
    }
}
