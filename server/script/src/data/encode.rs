//! Turns a written value into bytes.

use std::path::Path;

use spvasm_grammar::counted;

use super::amount::Amount;
use super::files::{Contents, Files};
use super::layout::{Layout, List, ListKind, Member, Shape};
use super::memory::{Memory, Target};
use super::scalar::{Number, Scalar};
use super::sequence::{Random, Range};
use super::signedness::Signedness;
use crate::descend::no_member;
use crate::limits::MAX_RESOURCES;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Name, Place, Value, ValueKind};

/// How many structs of one member, each inside the last, can be written as lists of their members.
/// Each doubles the readings of a value.
const MOST_TRIALS: usize = 4;

/// A value as bytes.
#[derive(Debug)]
pub struct Encoded {
    /// Empty if the value was only checked.
    pub bytes: Vec<u8>,
    /// The layout that the bytes have. Its runtime array has a length, unless that is in a file
    /// that was not read.
    pub layout: Layout,
    /// The offsets that are to hold device addresses.
    pub pointers: Vec<(usize, Pointee)>,
    /// What is odd about it but not wrong.
    pub notes: Vec<String>,
}

impl Encoded {
    /// What is known of a buffer that has no value yet.
    pub fn unknown(layout: &Layout) -> Encoded {
        let layout = layout.clone();
        Encoded { bytes: Vec::new(), layout, pointers: Vec::new(), notes: Vec::new() }
    }
}

/// What an address is to point to.
#[derive(Debug)]
pub enum Pointee {
    /// A new buffer, with the index of its type if the pointer has one.
    New(Value, Option<usize>),
    Bound(Place),
}

pub struct Encoder<'a> {
    files: Option<&'a Files>,
    memory: Memory,
    skipped_file: bool,
    pointers: Vec<(usize, Pointee)>,
    notes: Vec<String>,
    /// How many encoders wait for this one's trial of a reading.
    trials: usize,
    signedness: Signedness,
}

impl<'a> Encoder<'a> {
    /// An encoder for up to `room` bytes. Without files, it only checks a value.
    pub fn new(files: Option<&'a Files>, room: usize) -> Self {
        let only_checks = files.is_none();
        Encoder {
            files,
            memory: Memory { bytes: Vec::new(), runtime_length: None, room, only_checks },
            skipped_file: false,
            pointers: Vec::new(),
            notes: Vec::new(),
            trials: 0,
            signedness: Signedness::Declared,
        }
    }

    pub fn with_signedness(self, signedness: Signedness) -> Self {
        Encoder { signedness, ..self }
    }

    /// A whole buffer. What the value leaves out is zero.
    pub fn buffer(mut self, value: &Value, layout: &Layout) -> Result<Encoded> {
        if let ValueKind::Packed(scalar, inner) = &value.kind {
            let packed = Layout::packed(ListKind::Array, (*scalar).into(), None);
            return self.buffer(inner, &packed);
        }
        let target = Target { layout, offset: 0, span: &value.span };
        self.memory.grow(target)?;
        self.put(value, layout, 0)?;
        let layout = match self.memory.runtime_length {
            Some(length) => layout.with_tail(length),
            None if layout.tail().is_none() || self.skipped_file => layout.clone(),
            None => {
                let example = layout.example(64);
                return Err(target.problem(format!(
                    "this leaves the length of the runtime array open; write `{example}`"
                )));
            }
        };
        self.memory.grow(Target { layout: &layout, ..target })?;
        Ok(Encoded { bytes: self.memory.bytes, layout, pointers: self.pointers, notes: self.notes })
    }

    /// Writes a value over `bytes`, so that what it leaves out stays as it is.
    pub fn over(mut self, bytes: Vec<u8>, value: &Value, layout: &Layout) -> Result<Vec<u8>> {
        let target = Target { layout, offset: 0, span: &value.span };
        self.memory.bytes = bytes;
        self.memory.grow(target)?;
        self.put(value, layout, 0)?;
        if let Some(note) = self.notes.pop() {
            return Err(target.problem(note));
        }
        if !self.pointers.is_empty() {
            let message = "an address cannot be expected; name what it points to instead";
            return Err(target.problem(message));
        }
        Ok(self.memory.bytes)
    }

    fn put(&mut self, value: &Value, layout: &Layout, offset: usize) -> Result<()> {
        let target = Target { layout, offset, span: &value.span };
        match (&value.kind, &layout.shape) {
            (ValueKind::File(path), _) => self.file(path, target),
            (ValueKind::Bytes(bytes), _) => self.raw(bytes.clone(), "the value", target),
            (ValueKind::Record(given), Shape::Struct(_, members))
                if !is_meant_for_inner(given, members) =>
            {
                self.record(given, members, target)
            }
            (_, Shape::Struct(_, members)) if members.len() == 1 => {
                self.only_member(value, &members[0], offset)
            }
            (ValueKind::Atom(_), Shape::Scalar(_) | Shape::Pointer(_)) => {
                self.memory
                    .fill(target, Amount::Any, |_, scalar| self.signedness.atom(value, scalar))
            }
            (ValueKind::NewBuffer(inner), _) if holds_address(layout) => {
                let ty = if let Shape::Pointer(pointee) = layout.shape { pointee } else { None };
                self.pointer(Pointee::New((**inner).clone(), ty), target)
            }
            (ValueKind::AddressOf(place), _) if holds_address(layout) => {
                self.pointer(Pointee::Bound(place.clone()), target)
            }
            (ValueKind::List(items), _) => self.list(items, target),
            (ValueKind::Fill(item, count), _) => self.fill(item, Amount::of_count(*count), target),
            (ValueKind::Range(start, end, step), _) => {
                self.range(start, end, step.as_ref(), target)
            }
            (ValueKind::Random(low, high, count, seed), _) => {
                let random = Random::new(number(low)?, number(high)?, *seed);
                let random = random.map_err(|why| target.problem(why))?;
                self.numbers(target, Amount::of_count(*count), |n, scalar| random.nth(n, scalar))
            }
            (ValueKind::Packed(scalar, _), _) => {
                Err(target.problem(format!("`{scalar}(...)` can only stand for a whole buffer")))
            }
            (ValueKind::Corners(_), _) => {
                Err(target.problem("`corners(...)` is only for a whole input of a fragment shader"))
            }
            (ValueKind::Local(_), _) => {
                Err(target
                    .problem("`local(BYTES)` is only for a kernel's pointer to workgroup memory"))
            }
            _ => Err(wrong_shape(target)),
        }
    }

    /// A struct of one member is written as that member or, failing that, as the list of its
    /// members.
    fn only_member(&mut self, value: &Value, member: &Member, offset: usize) -> Result<()> {
        let offset = offset + member.offset;
        if let ValueKind::List(items) = &value.kind
            && let [item] = &items[..]
            && !is_atom(item)
            && self.trials < MOST_TRIALS
        {
            let mut trial = Encoder::new(None, self.memory.room).with_signedness(self.signedness);
            trial.trials = self.trials + 1;
            if trial.put(value, &member.layout, offset).is_err() {
                return self.put(item, &member.layout, offset);
            }
        }
        self.put(value, &member.layout, offset)
    }

    fn record(
        &mut self,
        given: &[(Name, Value)],
        members: &[Member],
        target: Target,
    ) -> Result<()> {
        for (name, value) in given {
            let Some(member) = Member::find(members, &name.text) else {
                return Err(no_member(target.layout, &name.text, &name.span));
            };
            self.put(value, &member.layout, target.offset + member.offset)?;
        }
        Ok(())
    }

    fn list(&mut self, items: &[Value], target: Target) -> Result<()> {
        if items.iter().all(is_atom) {
            let amount = Amount::Scalars(items.len());
            return self
                .memory
                .fill(target, amount, |n, scalar| self.signedness.atom(&items[n], scalar));
        }
        match &target.layout.shape {
            Shape::List(list) => {
                self.memory.fit(target, Amount::Elements(items.len()))?;
                for (index, item) in items.iter().enumerate() {
                    self.put(item, &list.element, target.offset + index * list.stride)?;
                }
            }
            Shape::Struct(_, members) if items.len() == members.len() => {
                for (item, member) in items.iter().zip(members.iter()) {
                    self.put(item, &member.layout, target.offset + member.offset)?;
                }
            }
            _ => return Err(wrong_shape(target)),
        }
        Ok(())
    }

    fn fill(&mut self, item: &Value, amount: Amount, target: Target) -> Result<()> {
        if is_atom(item) {
            // The number is parsed again only where the type changes.
            let mut parsed_as = None;
            let mut bits = 0;
            return self.memory.fill(target, amount, |_, scalar| {
                if parsed_as != Some(scalar) {
                    bits = self.signedness.atom(item, scalar)?;
                    parsed_as = Some(scalar);
                }
                Ok(bits)
            });
        }
        match self.memory.fit(target, amount)?.shape {
            Shape::List(list) => self.repeat(item, &list, target.offset),
            _ => Err(wrong_shape(target)),
        }
    }

    /// `fill` with a composite, which goes down to the level that it fits: `fill([1, 0, 0, 1])`
    /// paints an image.
    fn repeat(&mut self, item: &Value, list: &List, offset: usize) -> Result<()> {
        let is_smaller = match &item.kind {
            ValueKind::List(numbers) => {
                numbers.iter().all(is_atom) && numbers.len() < list.element.scalars
            }
            _ => false,
        };
        let mut len = list.len.unwrap_or(0);
        if self.memory.only_checks {
            len = len.min(1);
        }
        for index in 0..len {
            let offset = offset + index * list.stride;
            match &list.element.shape {
                Shape::List(inner) if is_smaller && inner.kind == ListKind::Array => {
                    self.repeat(item, inner, offset)?
                }
                _ => self.put(item, &list.element, offset)?,
            }
        }
        Ok(())
    }

    fn range(
        &mut self,
        start: &Name,
        end: &Name,
        step: Option<&Name>,
        target: Target,
    ) -> Result<()> {
        let step = step.map_or(Ok(Number::Int(1)), number)?;
        let range = Range::new(number(start)?, number(end)?, step);
        let range = range.map_err(|why| target.problem(why))?;
        self.numbers(target, Amount::Scalars(range.count), |n, _| range.nth(n))
    }

    /// Fills the scalars of a part with numbers, each of which must fit its type.
    fn numbers(
        &mut self,
        target: Target,
        amount: Amount,
        nth: impl Fn(usize, Scalar) -> Number,
    ) -> Result<()> {
        self.memory.fill(target, amount, |n, scalar| {
            let number = nth(n, scalar);
            let scalar = self.signedness.reading(scalar, number.to_f64() < 0.0);
            scalar.bits(number).map_err(|why| target.problem(why))
        })
    }

    fn pointer(&mut self, pointee: Pointee, target: Target) -> Result<()> {
        if self.pointers.len() >= MAX_RESOURCES {
            return Err(
                target.problem(format!("a run can have {MAX_RESOURCES} buffers and images"))
            );
        }
        self.pointers.push((target.offset, pointee));
        Ok(())
    }

    fn file(&mut self, path: &Path, target: Target) -> Result<()> {
        let Some(files) = self.files else {
            self.skipped_file = true;
            return Ok(());
        };
        let name = format!("`{}`", path.display());
        let contents = files.load(path, target.span, self.memory.room)?;
        self.contents(contents, &name, target).map_err(|problem| Problem {
            message: format!("in {name}, {}", problem.message),
            ..problem
        })
    }

    fn contents(&mut self, contents: Contents, name: &str, target: Target) -> Result<()> {
        match contents {
            Contents::Raw(bytes) => self.raw(bytes, name, target),
            Contents::Json(value) => self.put(&value, target.layout, target.offset),
            Contents::Npy(array) => {
                self.numbers(target, Amount::Scalars(array.len()), |n, _| array.nth(n))
            }
            Contents::Png(picture) => {
                let channels = picture.channels_for(target.layout);
                let channels = channels.map_err(|why| target.problem(why))?;
                let amount = Amount::Scalars(picture.pixels() * channels);
                self.numbers(target, amount, |n, scalar| {
                    picture.sample(n / channels, n % channels, scalar)
                })
            }
        }
    }

    fn raw(&mut self, bytes: Vec<u8>, name: &str, target: Target) -> Result<()> {
        let size = bytes.len();
        let fitted = self.memory.copy(target, bytes)?;
        if size != fitted.size {
            let given = counted(size, "byte");
            let ty = fitted.unwrapped().0;
            self.notes.push(format!("{name} has {given}, but {ty} takes {}", fitted.size));
        }
        Ok(())
    }
}

fn is_atom(value: &Value) -> bool {
    matches!(value.kind, ValueKind::Atom(_))
}

fn number(name: &Name) -> Result<Number> {
    Number::parse(&name.text).map_err(|why| Problem::at(&name.span, why))
}

/// Whether a record passes through a struct of one member to the struct inside it.
fn is_meant_for_inner(given: &[(Name, Value)], members: &[Member]) -> bool {
    let [only] = members else { return false };
    let names_it = matches!(given, [(name, _)] if name.text == only.name);
    matches!(only.layout.shape, Shape::Struct(..)) && !names_it
}

/// Shaders also keep addresses in a `u64` or in two `u32`s.
fn holds_address(layout: &Layout) -> bool {
    layout.size == 8
        && layout.scalars <= 2
        && layout.nth_scalar(0).is_some_and(|(_, scalar, _)| !scalar.is_float())
}

fn wrong_shape(target: Target) -> Problem {
    let layout = target.layout;
    let example = layout.example(64);
    target.problem(format!("this does not have the shape of {layout}; write it as `{example}`"))
}
