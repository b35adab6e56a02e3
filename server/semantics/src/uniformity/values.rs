//! What a value depends on. Each part of a composite is followed on its own.

use spvasm_grammar::{Decoration, Op};

use super::needs::Group;
use super::operations::{Flow, flow};
use super::tracer::{Input, Node, Tracer};
use crate::flow::functions::parameters;
use crate::inst::{Arg, Inst};
use crate::names::Id;
use crate::variables::span::Span;

impl<'a> Tracer<'a> {
    /// Depends on a value that a block uses.
    pub(super) fn depend_on_operand(&mut self, id: Id, span: Span, used_in: u32) {
        let Some(def) = self.module.def(id) else { return self.give_up() };
        if !self.function.keys(self.module.db).contains(&def.key()) {
            // Outside functions there are only constants, and the addresses of variables.
            return self.is_unknown |= def.op() == Op::Undef;
        }
        self.depend_on(Node::Value(id, span));
        if let Some(made_in) = self.cfg.block_at(def.key()) {
            self.depend_on_exits(made_in, used_in);
        }
    }

    pub(super) fn expand_value(&mut self, id: Id, span: Span) -> Option<()> {
        let def = self.module.def(id)?;
        let is_dynamic = matches!(self.group, Group::Subgroup | Group::Workgroup | Group::Dispatch);
        if is_dynamic && self.module.has_decoration(id, Decoration::NonUniform) {
            self.differ_as_declared(def, "is decorated `NonUniform`");
        }
        if def.op() == Op::FunctionParameter {
            let position = self.position_of(id)?;
            self.depend_on(Node::Input(Input::Parameter(position, span)));
            return Some(());
        }
        let block = self.cfg.block_at(def.key())?;
        match def.op() {
            Op::Load => self.depend_on_memory(def, def.arg(0)?, span, block),
            Op::FunctionCall => self.depend_on_result(def, span, block),
            Op::Phi => self.expand_phi(def, span, block),
            Op::CopyObject | Op::CopyLogical => self.depend_on_part(def.arg(0)?, span, block),
            Op::CompositeExtract => {
                let composite = def.arg(0)?;
                let selected = self.sizes.selected(self.module, composite);
                let part = selected.map_or(Span::ALL, |selected| span.placed_in(selected));
                self.depend_on_part(composite, part, block)
            }
            Op::CompositeInsert => self.expand_insert(def, span, block),
            Op::CompositeConstruct => self.expand_construct(def, span, block),
            Op::VectorShuffle => {
                for (source, index) in self.sizes.shuffled(self.module, def)?.into_iter().zip(0..) {
                    if let Some((vector, component)) = source
                        && span.covers(Span::one(index))
                    {
                        self.depend_on_operand(vector, Span::one(component), block);
                    }
                }
                Some(())
            }
            _ => self.expand_operation(def, span, block),
        }
    }

    pub(super) fn position_of(&self, parameter: Id) -> Option<usize> {
        parameters(self.module.db, self.function).iter().position(|&it| it == Some(parameter))
    }

    pub(super) fn depend_on_part(
        &mut self,
        operand: Arg<'_>,
        span: Span,
        block: u32,
    ) -> Option<()> {
        self.depend_on_operand(operand.id()?, span, block);
        Some(())
    }

    fn expand_phi(&mut self, phi: &Inst, span: Span, block: u32) -> Option<()> {
        self.depend_on(Node::Join(block));
        for value in phi.args_from(0).step_by(2) {
            self.depend_on_part(value, span, block)?;
        }
        Some(())
    }

    fn expand_insert(&mut self, insert: &Inst, span: Span, block: u32) -> Option<()> {
        let [object, composite] = insert.args()?;
        let replaced = self.sizes.selected(self.module, composite)?;
        if let Some(part) = span.seen_from(replaced) {
            self.depend_on_part(object, part, block)?;
        }
        if !replaced.covers(span) {
            self.depend_on_part(composite, span, block)?;
        }
        Some(())
    }

    fn expand_construct(&mut self, construct: &Inst, span: Span, block: u32) -> Option<()> {
        let constituents = self.sizes.constituents(self.module, construct);
        let is_complete = constituents.len() == construct.args_from(0).len();
        for (id, filled) in constituents {
            if let Some(part) = span.seen_from(filled) {
                self.depend_on_operand(id, part, block);
            }
        }
        if is_complete { Some(()) } else { None }
    }

    fn expand_operation(&mut self, def: &'a Inst, span: Span, block: u32) -> Option<()> {
        let flow = self.of_invocation_id(def).unwrap_or(flow(self.module, def, self.group));
        match flow {
            Flow::Uniform => {}
            Flow::Unknown => self.give_up(),
            Flow::Differs(predicate) => self.differ(def, predicate),
            Flow::SelectedBy(position) => {
                let selector = self.module.def_of(def.arg(position)?)?;
                self.is_unknown |= !selector.is_constant();
            }
            Flow::Operands | Flow::OperandsOrMore => {
                self.is_unknown |= matches!(flow, Flow::OperandsOrMore);
                for operand in def.args_from(0).filter(|arg| arg.id().is_some()) {
                    let part = if self.lines_up(def, operand) { span } else { Span::ALL };
                    self.depend_on_part(operand, part, block)?;
                }
            }
        }
        Some(())
    }

    /// Whether each component of a result depends only on the same component of an operand.
    fn lines_up(&self, def: &Inst, operand: Arg<'_>) -> bool {
        let class = def.row().map_or("", |row| row.class);
        let is_plain =
            matches!(class, "Arithmetic" | "Bit" | "Relational_and_Logical" | "Conversion")
                && !matches!(def.op(), Op::MatrixTimesVector | Op::VectorTimesMatrix);
        let lanes = self.module.result_type(def).and_then(|ty| ty.lanes());
        is_plain
            && lanes.is_some()
            && lanes == self.module.type_at(operand).and_then(|it| it.lanes())
    }
}
