//! A module's ids and instructions.

use spvasm_grammar::{ExtSet, Grammar, Op, closest};
use spvasm_tree::{Import, TextRange, TextSize, comments};

use crate::db::ModuleData;
use crate::index::{List, is_listed};
use crate::{
    Arg, Chunk, Db, Function, Id, IgnoredVersion, Inst, Key, ModuleId, Snapshot, Target, Ty,
};

/// A view of one module. Salsa records what is read through it, except where a method says otherwise.
///
/// An answer of `None` about an id means that the id is poisoned: undefined, defined twice, or defined by an
/// instruction with a syntax error. That has its own finding, so a rule stays silent.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub(crate) db: &'a Snapshot,
    pub(crate) data: &'a ModuleData,
}

impl<'a> Module<'a> {
    /// The view of a module.
    pub fn new(db: &'a dyn Db, id: ModuleId) -> Module<'a> {
        let db = db.snapshot();
        Module { db, data: &db.shared.modules[id.index(db)] }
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
    #[inline]
    pub fn definitions(self, id: Id) -> &'a [Inst] {
        self.data.index.definitions(self.db, id)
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

    /// The type that an id declares.
    #[inline]
    pub fn ty(self, id: Id) -> Option<Ty<'a>> {
        Ty::new(self, self.def(id)?)
    }

    /// The type of the value that an id names.
    #[inline]
    pub fn type_of(self, id: Id) -> Option<Ty<'a>> {
        self.result_type(self.def(id)?)
    }

    /// The type that an operand names, or that of the value that it names.
    pub fn type_at(self, arg: Arg<'_>) -> Option<Ty<'a>> {
        arg.id().and_then(|id| self.type_of(id).or_else(|| self.ty(id)))
    }

    /// An instruction's result type.
    #[inline]
    pub fn result_type(self, inst: &Inst) -> Option<Ty<'a>> {
        self.ty(inst.type_id()?)
    }

    /// The instructions that are about an id, in order: its names, decorations, group decorations and forward pointer
    /// declaration, and for a function its entry points and execution modes.
    #[inline]
    pub fn notes(self, id: Id) -> &'a [Inst] {
        self.data.index.notes(self.db, id)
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

    /// The instructions with an opcode, in order. Only these are listed: mode setting, extensions and imports, types,
    /// `OpFunction`, graphs, `OpSource`, `OpDecorationGroup`, and variables outside the `Function` storage class.
    pub fn all(self, op: Op) -> &'a [Inst] {
        debug_assert!(
            self.grammar().instruction(op).is_some_and(|row| is_listed(op, row.class, row.name)),
            "{op}"
        );
        self.data.index.list(self.db, List::Opcode(op))
    }

    /// The variables outside the `Function` storage class, typed and then untyped.
    pub fn global_variables(self) -> impl Iterator<Item = &'a Inst> {
        self.all(Op::Variable).iter().chain(self.all(Op::UntypedVariableKHR))
    }

    /// The first type with the same opcode and operands as `ty`, if that is another. Structs and arrays have none.
    pub fn earlier_twin(self, ty: &Inst) -> Option<&'a Inst> {
        fn shape(inst: &Inst) -> impl Iterator<Item = (Option<Id>, Option<u32>, Option<&str>)> {
            inst.args_from(0).map(|arg| (arg.id(), arg.word(), arg.string()))
        }
        let mut alike =
            self.data.index.list(self.db, List::shape(ty)).iter().take_while(|&other| other != ty);
        alike.find(|other| other.op() == ty.op() && other.is_whole() && shape(other).eq(shape(ty)))
    }

    /// The set of an extended instruction, if the grammar has it.
    pub fn ext_set(self, inst: &Inst) -> Option<&'static ExtSet> {
        self.grammar().sets().get(usize::from(inst.header().set?))
    }

    /// The name that an extended instruction's set was imported by.
    pub fn import_name(self, inst: &Inst) -> Option<&'a str> {
        let set = inst.operands().nth(2).filter(|_| inst.is_extended())?;
        self.def_of(set).filter(|def| def.op() == Op::ExtInstImport)?.arg(0)?.string()
    }

    /// Whether it is an instruction of a `NonSemantic.` set.
    pub fn is_non_semantic(self, inst: &Inst) -> bool {
        self.import_name(inst).is_some_and(|name| name.starts_with("NonSemantic."))
    }

    /// Whether it is an instruction of one of the three sets of debug information.
    pub fn is_debug_info(self, inst: &Inst) -> bool {
        self.ext_set(inst).is_some_and(|set| set.name.contains("DebugInfo"))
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
        let earlier = self.walk(chunk, 0).flat_map(move |chunk| chunk.code(self.db).iter().rev());
        code[..code.partition_point(|inst| inst.key() < key)].iter().rev().chain(earlier)
    }

    /// The instructions after `key`, nearest first, beginning in the chunk that holds it.
    pub fn following(self, chunk: Chunk, key: Key) -> impl Iterator<Item = &'a Inst> {
        let code = chunk.code(self.db);
        let later = self.walk(chunk, 1).flat_map(move |chunk| chunk.code(self.db));
        code[code.partition_point(|inst| inst.key() <= key)..].iter().chain(later)
    }

    /// Like [`preceding`](Self::preceding), where the chunk is not at hand.
    pub fn above(self, key: Key) -> impl Iterator<Item = &'a Inst> {
        self.preceding(self.db.piece_of(key).chunk, key)
    }

    /// Like [`following`](Self::following), where the chunk is not at hand.
    pub fn below(self, key: Key) -> impl Iterator<Item = &'a Inst> {
        self.following(self.db.piece_of(key).chunk, key)
    }

    /// The chunks to one side. Each is read only when it is reached, so that salsa records no more than was used.
    fn walk(self, mut chunk: Chunk, side: usize) -> impl Iterator<Item = Chunk> {
        std::iter::from_fn(move || chunk.neighbours(self.db)[side].inspect(|&next| chunk = next))
    }
}

/// What salsa does not track: for the editor, never for a query.
impl<'a> Module<'a> {
    /// The id with a name (without `%`), if it was ever written.
    pub fn id_named(self, name: &str) -> Option<Id> {
        self.data.names.find(name)
    }

    /// The ids, defined or not, whose names hold a text.
    pub fn ids_containing(self, fragment: &str) -> impl Iterator<Item = Id> + use<'a> {
        self.data.names.containing(fragment)
    }

    /// What the id with a name imports, for [`Binder::bind`](spvasm_tree::Binder::bind).
    pub fn import(self, name: &str) -> Import {
        self.data.imports.get(name).copied().unwrap_or(Import::Missing)
    }

    /// How often an id is used, names and decorations aside.
    pub fn use_count(self, id: Id) -> u32 {
        self.data.uses[id.0 as usize]
    }

    /// The definitions whose ids nothing uses, names and decorations aside, roughly in order.
    pub fn unused(self) -> impl Iterator<Item = &'a Inst> {
        let unused = self.data.uses.iter().zip(0..).filter(|&(&count, _)| count == 0);
        unused.filter_map(move |(_, id)| self.def(Id(id)))
    }

    /// The bytes of the file that it covers.
    pub fn range(self) -> TextRange {
        let entries = &self.db.shared.entries[self.data.entries.clone()];
        let end = entries.last().map_or(0, |last| last.start.bytes + last.extent.bytes);
        TextRange::new(entries[0].start.bytes.into(), end.into())
    }

    /// Its part of [`Snapshot::remarks`].
    pub fn remarks(self) -> impl Iterator<Item = (TextRange, &'a str)> {
        self.db.remarks_of(&self.db.shared.entries[self.data.entries.clone()])
    }

    /// Where its first instruction starts, or where it ends if it has none.
    pub fn header_end(self) -> TextSize {
        let first = &self.db.shared.entries[self.data.entries.start];
        (first.start.bytes + first.outline.code_start.unwrap_or(first.extent.bytes)).into()
    }

    /// The first comment that is meant to state its version, where no comment does state it.
    pub fn ignored_version(self) -> Option<IgnoredVersion> {
        let header_end = self.header_end();
        let mut ignored = None;
        for (range, comment) in self.remarks() {
            let Some(version) = comments::intended_version(comment) else { continue };
            let is_misspelt = comments::stated_version(comment).is_none();
            let is_late = range.start() >= header_end;
            if !is_misspelt && !is_late {
                return None;
            }
            ignored.get_or_insert(IgnoredVersion { range, version, is_misspelt, is_late });
        }
        ignored
    }

    /// The defined name that an undefined id at `key` is most likely a misspelling of.
    ///
    /// To keep a keystroke cheap it looks near the use, at the start of the module, and before the first function.
    pub fn similar_name(self, id: Id, key: Key) -> Option<&'a str> {
        const REACH: usize = 768;
        let around = |key: Key| self.above(key).take(REACH).chain(self.below(key).take(REACH / 3));
        let globals = self
            .functions()
            .first()
            .into_iter()
            .flat_map(|first| around(first.header(self.db).key()));
        let names = around(key)
            .chain(globals)
            .chain(self.code().take(REACH))
            .filter_map(|inst| Some(self.name(inst.result()?)));
        // A number is never a slip for another number.
        closest(
            Some(self.name(id)).filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit()))?,
            names,
        )
    }
}
