//! One `RUN`, as the statements of a run and back.

use std::ops::Range;

use spvasm_grammar::counted;
use spvasm_job::Slot;
use spvasm_run::Report;
use spvasm_script::data::Scalar;
use spvasm_script::{
    Directive, Dispatch, Interface, Name, Place, Role, Root, Span, Statement, Value, ValueKind,
};

use crate::script::{Binding, Pipeline, Stage, Stop};

/// What a `RUN` is made from.
pub(crate) struct Run<'a> {
    pub span: &'a Span,
    pub pipeline: &'a Pipeline,
    pub stage: &'a Stage,
    pub groups: [u32; 3],
    pub times: u32,
}

fn value(kind: ValueKind) -> Value {
    Value { kind, span: 0..0 }
}

fn input(root: Root, kind: ValueKind) -> Directive {
    Directive::Input(Place { root, span: 0..0, steps: Vec::new() }, value(kind))
}

impl Binding {
    /// The bytes that it binds of a buffer of `size` bytes.
    fn range(&self, size: usize) -> Result<Range<usize>, Stop> {
        let end = self.length.map_or(size, |length| self.offset + length);
        if self.offset >= end || end > size {
            let size = counted(size, "byte");
            let message =
                format!("the buffer has {size}, so bytes {} to {end} cannot be bound", self.offset);
            return Err(Stop::failed(&self.span, message));
        }
        Ok(self.offset..end)
    }

    fn is_at(&self, place: Option<(u32, u32)>) -> bool {
        place == Some((self.slot.set, self.slot.binding))
    }
}

impl Run<'_> {
    /// The input for each buffer that the entry point uses. What it does not use need not fit, as
    /// in Vulkan.
    fn buffers(&self, interface: &Interface, contents: &[Vec<u8>]) -> Result<Vec<Directive>, Stop> {
        let entry = interface.entries.iter().find(|entry| entry.name == self.stage.entry);
        let mut inputs = Vec::new();
        for &variable in entry.map_or(&[][..], |entry| &entry.uses) {
            let variable = &interface.variables[variable];
            let unbound = || {
                let what = format!("`{}`, the {}", variable.name, variable.describe());
                Stop::failed(self.span, format!("`{}` binds nothing to {what}", self.pipeline.name))
            };
            if let Role::Push(_) = variable.role {
                let buffer = self.pipeline.push.ok_or_else(unbound)?;
                inputs.push(input(Root::Push, ValueKind::Bytes(contents[buffer].clone())));
                continue;
            }
            let bound: Vec<&Binding> =
                self.pipeline.bindings.iter().filter(|it| it.is_at(variable.binding)).collect();
            if bound.is_empty() {
                return Err(unbound());
            }
            let count = variable.array.map_or(Some(1), |length| length);
            for binding in
                bound.into_iter().filter(|it| count.is_none_or(|count| it.slot.element < count))
            {
                if !matches!(
                    (&variable.role, binding.is_uniform),
                    (Role::Uniform(_), true) | (Role::Storage(_), false)
                ) {
                    let message = format!("`{}` is a {}", variable.name, variable.describe());
                    return Err(Stop::failed(&binding.span, message));
                }
                let whole = &contents[binding.buffer];
                let bytes = value(ValueKind::Bytes(whole[binding.range(whole.len())?].to_vec()));
                let Slot { set, binding, element } = binding.slot;
                let packed = ValueKind::Packed(Scalar::Uint(1), Box::new(bytes));
                inputs.push(input(Root::Slot(set, binding, Some(element)), packed));
            }
        }
        Ok(inputs)
    }

    /// The input for each constant. Vulkan hands over its bits, whatever type the script wrote them
    /// in.
    fn constants(&self, interface: &Interface) -> Vec<Directive> {
        let mut inputs = Vec::new();
        for given in &self.stage.constants {
            let Some(declared) = interface.constants.iter().find(|it| it.id == given.id) else {
                continue;
            };
            let text = match declared.scalar {
                Scalar::Bool => (given.bits != 0).to_string(),
                scalar => scalar.show(scalar.read(&given.bits.to_le_bytes(), 0)),
            };
            inputs.push(input(Root::Spec(given.id), ValueKind::Atom(text)));
        }
        inputs
    }

    /// The statements that a `.spvasm` file would have for this run.
    pub(crate) fn statements(
        &self,
        interface: &Interface,
        contents: &[Vec<u8>],
    ) -> Result<Vec<Statement>, Stop> {
        let mut directives = self.buffers(interface, contents)?;
        directives.extend(self.constants(interface));
        directives.extend(self.pipeline.subgroup_size.map(Directive::Subgroup));
        let entry = Name { text: self.stage.entry.clone(), span: 0..0 };
        let dispatch = Dispatch { entry, groups: Some(self.groups), push: None, times: self.times };
        directives.push(Directive::Dispatch(dispatch));
        Ok(directives
            .into_iter()
            .map(|directive| Statement { directive, span: 0..0, flag: None })
            .collect())
    }

    /// Takes what the run wrote. A buffer that is bound twice gets the bytes that changed through
    /// either binding.
    pub(crate) fn write_back(&self, report: &Report, contents: &mut [Vec<u8>]) {
        let shared = self.pipeline.shared_buffer().map(|_| contents.to_vec());
        for written in report.buffers().filter(|buffer| buffer.written) {
            let binding = self.pipeline.bindings.iter().find(|it| Some(it.slot) == written.slot);
            let Some(binding) = binding else { continue };
            let bytes = &mut contents[binding.buffer][binding.offset..];
            let before = shared.as_ref().map(|all| &all[binding.buffer][binding.offset..]);
            for (at, (byte, &after)) in bytes.iter_mut().zip(written.bytes).enumerate() {
                if before.is_none_or(|before| before[at] != after) {
                    *byte = after;
                }
            }
        }
    }
}

impl Pipeline {
    /// A buffer that is bound more than once, and that the shader can write.
    pub(crate) fn shared_buffer(&self) -> Option<usize> {
        let is_shared = |binding: &&Binding| {
            let count = self.bindings.iter().filter(|other| other.buffer == binding.buffer).count();
            !binding.is_uniform && (count > 1 || self.push == Some(binding.buffer))
        };
        self.bindings.iter().find(is_shared).map(|binding| binding.buffer)
    }
}
