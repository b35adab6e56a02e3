//! What users call invocations and places in memory.

use std::fmt::Write;
use std::ops::Range;

use spvasm_grammar::Op;
use spvasm_job::Job;
use spvasm_semantics::layout::{Layout, Parts};
use spvasm_semantics::{Inst, Module};

use crate::agent::Agent;
use crate::launch::Launch;
use crate::program::{Action, Allocation, PAST_END, Program, Site, Space, part_at};
use crate::texture::Texture;
use crate::undefined::{Cause, Why};

/// Names the parts of a compiled module.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub module: Module<'a>,
    pub program: &'a Program,
    pub job: &'a Job,
}

impl<'a> Names<'a> {
    pub fn inst(self, site: Site) -> &'a Inst {
        &self.program.step(site).inst
    }

    /// The bytes of the file that an instruction covers.
    pub fn span(self, inst: &Inst) -> Range<usize> {
        self.module.db().range(inst.whole_place()).into()
    }

    pub fn invocation(self, launch: &Launch, agent: Agent) -> String {
        launch.name_of(launch.invocation(agent))
    }

    /// Such as " of 7 and 0".
    pub fn operands(self, site: Site, bits: &[u64]) -> String {
        let Action::Arithmetic(arithmetic) = &self.program.step(site).action else {
            return String::new();
        };
        let shown: Vec<String> =
            arithmetic.operands.iter().zip(bits).map(|(it, &bits)| it.scalar.show(bits)).collect();
        match &shown[..] {
            [] => String::new(),
            [only] => format!(" of {only}"),
            [first @ .., last] => format!(" of {} and {last}", first.join(", ")),
        }
    }

    /// What an undefined value comes from.
    pub fn cause(self, cause: &Cause) -> String {
        let source = self.inst(cause.site);
        match &cause.why {
            Why::Unwritten(Some(address)) => {
                format!("{}, which nothing has written", self.place(*address, 1))
            }
            Why::Unwritten(None) => "memory that nothing has written".into(),
            Why::Undef if source.op() == Op::Undef => "`OpUndef`".into(),
            Why::Undef => "a component that a shuffle has no source for".into(),
            Why::Result { reason, operands } => {
                let operands = self.operands(cause.site, operands);
                format!("`{}`{operands}, where {reason}", source.name())
            }
            Why::Index(_) => "an index that is out of bounds".into(),
        }
    }

    /// The allocation that an address is in or near. For a resource that is reached by its handle
    /// or its address, it is that of a variable which is bound to it, if there is one.
    pub fn allocation(self, address: u64) -> Option<(&'a Allocation, i64)> {
        let address = address & !PAST_END;
        let addresses = &self.program.addresses;
        let allocation = addresses.allocation_at(address)?;
        let offset = address.wrapping_sub(allocation.base) as i64;
        if allocation.owner.id.is_some() {
            return Some((allocation, offset));
        }
        let mut all = addresses.allocations.iter();
        let named = all.find(|other| other.space == allocation.space && other.owner.id.is_some());
        Some((named.unwrap_or(allocation), offset))
    }

    /// The address of a byte of an invocation's own memory.
    pub fn private_address(self, offset: u64) -> u64 {
        let holds_it = |it: &&Allocation| {
            it.space == Space::Private && (it.start..it.start + it.size).contains(&offset)
        };
        let allocation = self.program.addresses.allocations.iter().find(holds_it);
        allocation.map_or(0, |it| it.base + offset - it.start)
    }

    /// The instruction that declares what an address is in.
    pub fn declaration(self, address: u64) -> Option<&'a Inst> {
        self.module.def(self.allocation(address)?.0.owner.id?)
    }

    /// A variable, without the index of its descriptor.
    pub fn variable(self, allocation: &Allocation) -> String {
        match (allocation.owner.id, allocation.space) {
            (Some(id), _) => self.module.spell(id),
            (None, Space::Global(index)) => self.job.resources[index as usize].name.clone(),
            (None, _) => "memory".into(),
        }
    }

    /// A variable, or one descriptor of an array.
    pub fn whole(self, allocation: &Allocation) -> String {
        let variable = self.variable(allocation);
        match allocation.owner.descriptor {
            Some(descriptor) => format!("{variable}[{}]", descriptor.index),
            None => variable,
        }
    }

    pub fn texture(self, allocation: &Allocation) -> Option<&'a Texture> {
        let Space::Global(index) = allocation.space else { return None };
        self.program.opaques.get(index as usize)?.texture.as_ref()
    }

    /// The array with a stride that starts at an address.
    pub fn array(self, address: u64, stride: u64) -> String {
        if stride == self.program.addresses.page_size()
            && let Some((allocation, _)) = self.allocation(address)
        {
            return format!("`{}`", self.variable(allocation));
        }
        let Some((allocation, offset)) = self.allocation(address) else {
            return "the array".into();
        };
        let mut path = self.whole(allocation);
        let mut offset = offset as u64;
        let mut layout = allocation.owner.layout.as_deref();
        while let Some(composite) = layout {
            let is_it = matches!(&composite.parts, Parts::Elements(it) if it.stride == stride);
            if is_it && offset == 0 {
                break;
            }
            let Some(part) = part_at(composite, offset) else { break };
            self.push_step(&mut path, composite, part.index);
            offset -= part.offset;
            layout = Some(part.layout);
        }
        format!("`{path}`")
    }

    /// The smallest part of a variable that holds some bytes, as a `;!` comment spells it, in
    /// backticks.
    pub fn place(self, address: u64, size: u64) -> String {
        let Some((allocation, offset)) = self.allocation(address) else {
            return format!("the address {address:#x}");
        };
        let mut path = self.whole(allocation);
        let mut offset = offset as u64;
        if let Some(texture) = self.texture(allocation) {
            return format!("{} of `{path}`", texel(texture, offset as usize));
        }
        let Some(mut layout) = allocation.owner.layout.as_deref() else {
            return format!("byte {offset} of `{path}`");
        };
        if allocation.owner.is_repeated && layout.size > 0 {
            _ = write!(path, "[{}]", offset / layout.size);
            offset %= layout.size;
        }
        while let Some(part) = part_at(layout, offset) {
            offset -= part.offset;
            if offset + size > part.layout.size && part.layout.runtime_stride.is_none() {
                break;
            }
            self.push_step(&mut path, layout, part.index);
            layout = part.layout;
        }
        format!("`{path}`")
    }

    /// A struct whose one member is an array is spelt as that array.
    fn push_step(self, path: &mut String, composite: &Layout, index: u64) {
        let Parts::Members(members) = &composite.parts else {
            _ = write!(path, "[{index}]");
            return;
        };
        if let [only] = &members[..]
            && matches!(only.layout.parts, Parts::Elements(_))
        {
            return;
        }
        _ = match self.module.member_name(composite.ty, index as u32) {
            Some(name) if !name.is_empty() => write!(path, ".{name}"),
            _ => write!(path, ".{index}"),
        };
    }
}

/// Some numbers, separated as in `--trace`.
pub fn listed<T: ToString>(numbers: &[T]) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(",")
}

fn texel(texture: &Texture, offset: usize) -> String {
    let image = &texture.image;
    let level = (0..image.levels).rfind(|&level| image.level_offset(level) <= offset).unwrap_or(0);
    let [width, height, _] = image.level_size(level).map(|side| side as usize);
    let index =
        (offset - image.level_offset(level)) / texture.texel_bytes() / image.samples as usize;
    let coordinates = [index % width, index / width % height, index / width / height];
    let texel = format!("texel {}", listed(&coordinates[..texture.coordinates().min(3)]));
    if level == 0 { texel } else { format!("{texel} in level {level}") }
}
