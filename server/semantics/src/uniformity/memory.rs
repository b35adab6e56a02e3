//! What a load depends on: the writes that reach it, or the kind of memory that it reads.

use spvasm_grammar::{Decoration, Op, StorageClass};

use super::built_ins::Owner;
use super::calls::Output;
use super::operations::Flow;
use super::tracer::{Input, Node, Tracer};
use crate::db::Db;
use crate::db::inputs::ModuleId;
use crate::decorations::Decorated;
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;
use crate::variables::accesses::{Home, Kind};
use crate::variables::span::Span;
use crate::variables::versions::{Linked, Version, versions};
use crate::variables::{Derivation, writers};

impl<'a> Tracer<'a> {
    /// Depends on a part of what an instruction reads through one of its operands.
    pub(super) fn depend_on_memory(
        &mut self,
        inst: &Inst,
        pointer: Arg<'_>,
        span: Span,
        block: u32,
    ) -> Option<()> {
        let class = self.module.type_of(pointer.id()?)?.storage()?;
        if !matches!(class, StorageClass::Function | StorageClass::Private) {
            self.depend_on_part(pointer, Span::ALL, block)?;
            return self.depend_on_shared(pointer.id()?, class, span);
        }
        let mut accesses = versions(self.module.db, self.function)?.accesses_at(inst.key());
        let read = accesses.find(|linked| linked.access.pointer() == Some(pointer))?;
        let part = read.access.part;
        if part.is_exact {
            return self.depend_on_version(
                read.variable,
                read.before,
                span.placed_in(part.span),
                block,
            );
        }
        self.depend_on_part(pointer, Span::ALL, block)?;
        self.depend_on_version(read.variable, read.before, part.span, block)
    }

    /// Depends on a version of a variable that a block uses.
    pub(super) fn depend_on_version(
        &mut self,
        variable: u32,
        version: Version,
        span: Span,
        used_in: u32,
    ) -> Option<()> {
        let versions = versions(self.module.db, self.function)?;
        let followed = &versions.variables[variable as usize];
        if followed.escapes {
            return None;
        }
        if followed.variable.home == Home::Private {
            // A call since this version may have changed it.
            let writers = writers(self.module, followed.variable.id);
            let is_own = writers.is_none_or(|it| it.functions == [self.function]);
            self.is_unknown |= version != Version::Initial && !is_own;
        }
        self.depend_on(Node::Contents(variable, version, span));
        self.depend_on_exits(versions.block_of(version), used_in);
        Some(())
    }

    pub(super) fn expand_contents(
        &mut self,
        variable: u32,
        version: Version,
        span: Span,
    ) -> Option<()> {
        let versions = versions(self.module.db, self.function)?;
        match version {
            Version::Initial => {
                let variable = versions.variables[variable as usize].variable;
                let input = match variable.home {
                    Home::Parameter => Input::Pointee(self.position_of(variable.id)?, span),
                    Home::Private => Input::Private(variable.id, span),
                    _ => return Some(()),
                };
                self.depend_on(Node::Input(input));
            }
            Version::Merged(index) => {
                let merge = &versions.merges[index as usize];
                self.depend_on(Node::Join(merge.block));
                for &input in &merge.inputs {
                    self.depend_on_version(variable, input, span, merge.block)?;
                }
            }
            Version::Written(index) => {
                self.expand_write(&versions.accesses[index as usize], span)?
            }
        }
        Some(())
    }

    fn expand_write(&mut self, write: &'a Linked, span: Span) -> Option<()> {
        let Linked { access, block, .. } = write;
        let part = access.part;
        if !part.is_exact || !part.span.covers(span) {
            self.depend_on_version(write.variable, write.before, span, *block)?;
        }
        let Some(mut written) = span.seen_from(part.span) else { return Some(()) };
        if !part.is_exact {
            written = Span::ALL;
            self.depend_on_part(access.pointer()?, Span::ALL, *block)?;
        }
        let inst = &access.inst;
        match access.kind {
            Kind::Passed(position) => {
                self.depend_on_output(inst, Output::Pointee(position.into(), written), *block)
            }
            _ if inst.op() == Op::Store => self.depend_on_part(inst.arg(1)?, written, *block),
            _ if inst.op() == Op::CopyMemory => {
                self.depend_on_memory(inst, inst.arg(1)?, written, *block)
            }
            _ => None,
        }
    }

    /// Depends on memory that is not the invocation's own, at an address that is uniform.
    pub(super) fn depend_on_shared(
        &mut self,
        pointer: Id,
        class: StorageClass,
        span: Span,
    ) -> Option<()> {
        let derivation = Derivation::of(self.module, pointer)?;
        let root = derivation.root;
        let id = root.result()?;
        let is_built_in = self.module.has_decoration(id, Decoration::BuiltIn);
        let flow = match class {
            StorageClass::Output => Flow::Unknown,
            _ if class == StorageClass::Input || is_built_in => {
                self.owner_of_input(&derivation, span)?.flow(self.group)
            }
            StorageClass::UniformConstant | StorageClass::PushConstant => Flow::Uniform,
            StorageClass::Uniform | StorageClass::StorageBuffer
                if is_read_only(self.module.db, self.module.id(), id)? =>
            {
                Flow::Uniform
            }
            _ => Flow::Unknown,
        };
        match flow {
            Flow::Uniform => {}
            Flow::Differs(predicate) => self.differ(root, predicate),
            _ => self.give_up(),
        }
        Some(())
    }

    fn owner_of_input(&mut self, derivation: &Derivation<'a>, span: Span) -> Option<Owner> {
        let module = self.module;
        let whole = module.variable_type(derivation.root)?;
        let part = derivation.part(module, &mut self.sizes, whole);
        let span = if part.is_exact { span.placed_in(part.span) } else { part.span };
        let own = module.decorations(derivation.root.result()?);
        if let Some(owner) = self.owner_by(own, span) {
            return Some(owner);
        }
        let block = whole.without_arrays()?;
        let member = self.member_read(derivation, whole);
        let of_members = module.decorations(block.id());
        let of_member = of_members.filter(|it| member.is_none() || it.member == member);
        Some(match self.owner_by(of_member, Span::ALL) {
            Some(_) if member.is_none() => Owner::Unknown,
            Some(owner) => owner,
            None => Owner::Stage,
        })
    }

    /// The member of an input block, or of an array of them, that a pointer is in.
    fn member_read(&self, derivation: &Derivation<'a>, whole: Ty<'a>) -> Option<u32> {
        let (indexes, _) = derivation.indexes(self.module);
        let index = *indexes.get(usize::from(whole.is_array()))?;
        self.module.number(index)?.try_into().ok()
    }

    /// What a built-in or an interpolation decoration says. A built-in may also be `Flat`.
    fn owner_by(
        &self,
        decorations: impl Iterator<Item = Decorated<'a>>,
        span: Span,
    ) -> Option<Owner> {
        let mut owner = None;
        for found in decorations {
            match found.decoration {
                Decoration::BuiltIn => return Some(self.owner_of_part(found.get()?, span)),
                Decoration::Flat
                | Decoration::PerPrimitiveEXT
                | Decoration::PerVertexKHR
                | Decoration::Patch => owner = Some(Owner::Primitive),
                _ => {}
            }
        }
        owner
    }
}

/// Whether no invocation can write a buffer. It is a query since a block can have many members.
#[salsa::tracked(returns(copy))]
fn is_read_only(db: &dyn Db, module: ModuleId, id: Id) -> Option<bool> {
    let module = Module::new(db, module);
    let variable = module.def(id)?;
    let block = module.variable_type(variable)?.without_arrays()?;
    let is_uniform_buffer = variable.variable_class()? == StorageClass::Uniform
        && block.block_kind() == Some(Decoration::Block);
    let decorations = module.decorations(block.id());
    let read_only_members = decorations.filter(|it| it.decoration == Decoration::NonWritable);
    Some(
        is_uniform_buffer
            || module.has_decoration(id, Decoration::NonWritable)
            || read_only_members.count() >= block.members().len().max(1),
    )
}
