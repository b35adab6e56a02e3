//! The bytes that a value is encoded into.

use spvasm_grammar::counted;

use super::amount::Amount;
use super::layout::{Layout, ListKind};
use super::scalar::Scalar;
use crate::limits::MAX_BYTES;
use crate::problem::{Problem, Result, Span};

/// How many numbers a check looks at, beside the last.
const SAMPLE: usize = 256;

/// A part of a buffer, and where its value stands in the file.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub layout: &'a Layout,
    pub offset: usize,
    pub span: &'a Span,
}

impl Target<'_> {
    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem::at(self.span, message)
    }
}

/// A buffer that grows as values are put into it.
pub struct Memory {
    pub bytes: Vec<u8>,
    /// The length of the runtime array, once a value has decided it.
    pub runtime_length: Option<usize>,
    /// How many bytes it may take.
    pub room: usize,
    /// If so, it holds no bytes, and takes no time in proportion to a value's counts.
    pub only_checks: bool,
}

impl Memory {
    /// Makes room for a part.
    pub fn grow(&mut self, target: Target) -> Result<()> {
        let layout = target.layout;
        let size = target.offset.saturating_add(layout.size);
        if size.max(layout.scalars) > self.room {
            return Err(target.problem(format!(
                "{} is too large: a run's buffers can hold {} MiB in all",
                layout.unwrapped().0,
                MAX_BYTES >> 20
            )));
        }
        if !self.only_checks && size > self.bytes.len() {
            if self.bytes.try_reserve_exact(size - self.bytes.len()).is_err() {
                return Err(target.problem(format!("there is no memory for {size} bytes")));
            }
            self.bytes.resize(size, 0);
        }
        Ok(())
    }

    /// Holds an amount against a part, and makes room. Gives the part's layout, with the length
    /// that follows for its runtime array.
    pub fn fit(&mut self, target: Target, amount: Amount) -> Result<Layout> {
        let length = amount.fit(target.layout).map_err(|why| target.problem(why))?;
        let Some(length) = length else { return Ok(target.layout.clone()) };
        self.runtime_length = Some(length);
        let layout = target.layout.with_tail(length);
        self.grow(Target { layout: &layout, ..target })?;
        Ok(layout)
    }

    /// Fills the scalars of a part in their order. `bits` is given each one's index and type.
    pub fn fill(
        &mut self,
        target: Target,
        amount: Amount,
        mut bits: impl FnMut(usize, Scalar) -> Result<u64>,
    ) -> Result<()> {
        let layout = self.fit(target, amount)?;
        if self.only_checks {
            let last = layout.scalars.checked_sub(1);
            for index in (0..layout.scalars.min(SAMPLE)).chain(last) {
                if let Some((_, scalar, _)) = layout.nth_scalar(index) {
                    bits(index, scalar)?;
                }
            }
            return Ok(());
        }
        let mut index = 0;
        layout.each_scalar(target.offset, &mut |scalar, at| {
            scalar.write(&mut self.bytes, at, bits(index, scalar)?);
            index += 1;
            Ok(())
        })
    }

    /// Puts raw bytes in as they are, since Vulkan lets a buffer be larger or smaller than its
    /// block. Gives the layout that comes nearest to them.
    pub fn copy(&mut self, target: Target, bytes: Vec<u8>) -> Result<Layout> {
        let layout = target.layout;
        let fitted = layout.fitted(bytes.len());
        let is_whole_buffer = target.offset == 0 && self.bytes.len() <= layout.size;
        match layout.tail() {
            Some((list, offset)) => {
                self.runtime_length = Some(bytes.len().saturating_sub(offset) / list.stride.max(1));
            }
            None if bytes.len() > layout.size && !is_whole_buffer => {
                let given = counted(bytes.len(), "byte");
                let message =
                    format!("there are {given}, but {layout} has room for {}", layout.size);
                return Err(target.problem(message));
            }
            None => {}
        }
        let as_bytes = Layout::packed(ListKind::Array, Scalar::Uint(1).into(), Some(bytes.len()));
        if !self.only_checks && is_whole_buffer && bytes.len() >= self.bytes.len() {
            self.bytes = bytes;
        } else {
            self.grow(Target { layout: &as_bytes, ..target })?;
            if !self.only_checks {
                self.bytes[target.offset..][..bytes.len()].copy_from_slice(&bytes);
            }
        }
        Ok(fitted)
    }
}
