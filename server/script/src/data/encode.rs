//! Turns a written value into bytes.

use std::path::Path;

use spvasm_grammar::counted;

use super::files::{Contents, Files};
use super::sequence::{Random, Range};
use super::{Layout, List, ListKind, Member, Number, Scalar, Shape};
use crate::problem::{Result, choices};
use crate::syntax::{Name, Place, Value, ValueKind};
use crate::{MAX_BYTES, MAX_RESOURCES, Problem, Span};

/// A value as bytes.
#[derive(Debug)]
pub struct Encoded {
    /// Empty if the value was only checked.
    pub bytes: Vec<u8>,
    /// The layout that the bytes have. Its runtime array has a length, unless that is in a file that was not read.
    pub layout: Layout,
    /// The offsets that are to hold device addresses.
    pub pointers: Vec<(usize, Pointee)>,
    /// What is odd about it but not wrong.
    pub notes: Vec<String>,
}

/// What an address is to point to.
#[derive(Debug)]
pub enum Pointee {
    /// A new buffer, with the index of its type if the pointer has one.
    New(Value, Option<usize>),
    Bound(Place),
}

/// How many numbers a value offers.
#[derive(Clone, Copy)]
enum Amount {
    Scalars(usize),
    /// As many as this many elements of the array hold.
    Elements(usize),
    Any,
}

pub struct Encoder<'a> {
    /// Without files a value is only checked, which takes no time or memory in proportion to its counts.
    files: Option<&'a Files>,
    /// How many bytes it may take.
    room: usize,
    bytes: Vec<u8>,
    /// The length of the runtime array, once a value has decided it.
    tail: Option<usize>,
    skipped_file: bool,
    pointers: Vec<(usize, Pointee)>,
    notes: Vec<String>,
}

impl<'a> Encoder<'a> {
    pub fn new(files: Option<&'a Files>, room: usize) -> Self {
        Encoder {
            files,
            room,
            bytes: Vec::new(),
            tail: None,
            skipped_file: false,
            pointers: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// A whole buffer. What the value leaves out is zero.
    pub fn buffer(mut self, value: &Value, layout: &Layout) -> Result<Encoded> {
        let (value, layout) = match &value.kind {
            ValueKind::Packed(scalar, inner) => {
                (&**inner, &Layout::packed(ListKind::Array, (*scalar).into(), None))
            }
            _ => (value, layout),
        };
        self.grow(0, layout, &value.span)?;
        self.put(value, layout, 0)?;
        if layout.tail().is_some() && self.tail.is_none() && !self.skipped_file {
            let message = format!(
                "this leaves the length of the runtime array open; write `{}`",
                layout.example(64)
            );
            return Err(Problem::at(&value.span, message));
        }
        let layout = self.tail.map_or_else(|| layout.clone(), |len| layout.with_tail(len));
        self.grow(0, &layout, &value.span)?;
        Ok(Encoded { bytes: self.bytes, layout, pointers: self.pointers, notes: self.notes })
    }

    /// Writes a value over `bytes`, so that what it leaves out stays as it is.
    pub fn over(mut self, bytes: Vec<u8>, value: &Value, layout: &Layout) -> Result<Vec<u8>> {
        self.bytes = bytes;
        self.grow(0, layout, &value.span)?;
        self.put(value, layout, 0)?;
        match (self.notes.pop(), self.pointers.is_empty()) {
            (Some(note), _) => Err(Problem::at(&value.span, note)),
            (None, false) => Err(Problem::at(
                &value.span,
                "an address cannot be expected; name what it points to instead",
            )),
            (None, true) => Ok(self.bytes),
        }
    }

    fn grow(&mut self, at: usize, layout: &Layout, span: &Span) -> Result<()> {
        let size = at.saturating_add(layout.size);
        if size.max(layout.scalars) > self.room {
            let message = format!(
                "{} is too large: a run's buffers can hold {} MiB in all",
                layout.unwrapped().0,
                MAX_BYTES >> 20
            );
            return Err(Problem::at(span, message));
        }
        if self.files.is_some() && size > self.bytes.len() {
            let more = size - self.bytes.len();
            self.bytes
                .try_reserve_exact(more)
                .map_err(|_| Problem::at(span, format!("there is no memory for {size} bytes")))?;
            self.bytes.resize(size, 0);
        }
        Ok(())
    }

    fn put(&mut self, value: &Value, layout: &Layout, at: usize) -> Result<()> {
        let span = &value.span;
        let number =
            |name: &Name| Number::parse(&name.text).map_err(|why| Problem::at(&name.span, why));
        let bits =
            |scalar: Scalar, number| scalar.bits(number).map_err(|why| Problem::at(span, why));
        match (&value.kind, &layout.shape) {
            (ValueKind::File(path), _) => self.file(path, span, layout, at),
            (ValueKind::Record(given), Shape::Struct(_, members))
                if !is_meant_for_inner(given, members) =>
            {
                self.record(given, layout, members, at)
            }
            (_, Shape::Struct(_, members)) if members.len() == 1 => {
                self.put(value, &members[0].layout, at + members[0].offset)
            }
            (ValueKind::Atom(_), Shape::Scalar(_) | Shape::Pointer(_)) => {
                self.flat(layout, at, Amount::Any, span, |_, scalar| atom(value, scalar))
            }
            (ValueKind::NewBuffer(inner), _) if holds_address(layout) => {
                let pointee =
                    if let Shape::Pointer(pointee) = layout.shape { pointee } else { None };
                self.pointer(at, Pointee::New((**inner).clone(), pointee), span)
            }
            (ValueKind::AddressOf(place), _) if holds_address(layout) => {
                self.pointer(at, Pointee::Bound(place.clone()), span)
            }
            (ValueKind::List(items), _) if items.iter().all(is_atom) => {
                self.flat(layout, at, Amount::Scalars(items.len()), span, |n, scalar| {
                    atom(&items[n], scalar)
                })
            }
            (ValueKind::List(items), Shape::List(list)) => {
                self.close(layout, at, Amount::Elements(items.len()), span)?;
                items
                    .iter()
                    .enumerate()
                    .try_for_each(|(i, item)| self.put(item, &list.element, at + i * list.stride))
            }
            (ValueKind::List(items), Shape::Struct(_, members)) if items.len() == members.len() => {
                items
                    .iter()
                    .zip(members.iter())
                    .try_for_each(|(item, it)| self.put(item, &it.layout, at + it.offset))
            }
            (ValueKind::Fill(item, count), _) if is_atom(item) => {
                let mut last = None;
                self.flat(
                    layout,
                    at,
                    count.map_or(Amount::Any, Amount::Elements),
                    span,
                    |_, scalar| match last {
                        Some((same, bits)) if same == scalar => Ok(bits),
                        _ => Ok(last.insert((scalar, atom(item, scalar)?)).1),
                    },
                )
            }
            (ValueKind::Fill(item, count), Shape::List(_)) => {
                let Shape::List(list) = self
                    .close(layout, at, count.map_or(Amount::Any, Amount::Elements), span)?
                    .shape
                else {
                    unreachable!("a list stays a list")
                };
                self.repeat(item, &list, at)
            }
            (ValueKind::Range(start, end, step), _) => {
                let step = step.as_ref().map_or(Ok(Number::Int(1)), number)?;
                let range = Range::new(number(start)?, number(end)?, step)
                    .map_err(|why| Problem::at(span, why))?;
                self.flat(layout, at, Amount::Scalars(range.count), span, |n, scalar| {
                    bits(scalar, range.nth(n))
                })
            }
            (ValueKind::Random(low, high, count, seed), _) => {
                let random = Random { low: number(low)?, high: number(high)?, seed: *seed };
                if !(f64::MIN_POSITIVE..f64::INFINITY)
                    .contains(&(random.high.to_f64() - random.low.to_f64()))
                {
                    return Err(Problem::at(
                        span,
                        "`random(LOW, HIGH, COUNT, SEED)` needs a LOW that is below its HIGH",
                    ));
                }
                let amount = count.map_or(Amount::Any, Amount::Elements);
                self.flat(layout, at, amount, span, |n, scalar| bits(scalar, random.nth(n, scalar)))
            }
            (ValueKind::Packed(scalar, _), _) => {
                Err(Problem::at(span, format!("`{scalar}(...)` can only stand for a whole buffer")))
            }
            _ => Err(Problem::at(
                span,
                format!(
                    "this does not have the shape of {layout}; write it as `{}`",
                    layout.example(64)
                ),
            )),
        }
    }

    fn record(
        &mut self,
        given: &[(Name, Value)],
        layout: &Layout,
        members: &[Member],
        at: usize,
    ) -> Result<()> {
        given.iter().try_for_each(|(name, value)| {
            let member = Member::find(members, &name.text)
                .ok_or_else(|| no_member(layout, &name.text, &name.span))?;
            self.put(value, &member.layout, at + member.offset)
        })
    }

    /// `fill` with a composite, which goes down to the level that it fits: `fill([1, 0, 0, 1])` paints an image.
    fn repeat(&mut self, item: &Value, list: &List, at: usize) -> Result<()> {
        let is_smaller = match &item.kind {
            ValueKind::List(numbers) => {
                numbers.iter().all(is_atom) && numbers.len() < list.element.scalars
            }
            _ => false,
        };
        let len =
            if self.files.is_some() { list.len.unwrap_or(0) } else { list.len.unwrap_or(0).min(1) };
        (0..len).try_for_each(|i| match &list.element.shape {
            Shape::List(inner) if is_smaller && inner.kind == ListKind::Array => {
                self.repeat(item, inner, at + i * list.stride)
            }
            _ => self.put(item, &list.element, at + i * list.stride),
        })
    }

    fn pointer(&mut self, at: usize, pointee: Pointee, span: &Span) -> Result<()> {
        if self.pointers.len() >= MAX_RESOURCES {
            return Err(Problem::at(
                span,
                format!("a run can have {MAX_RESOURCES} buffers and images"),
            ));
        }
        self.pointers.push((at, pointee));
        Ok(())
    }

    /// Fills the scalars of a layout in their order.
    fn flat(
        &mut self,
        layout: &Layout,
        at: usize,
        amount: Amount,
        span: &Span,
        mut bits: impl FnMut(usize, Scalar) -> Result<u64>,
    ) -> Result<()> {
        /// How many numbers a check looks at, beside the last.
        const SAMPLE: usize = 256;
        let layout = self.close(layout, at, amount, span)?;
        if self.files.is_none() {
            let sample = (0..layout.scalars.min(SAMPLE)).chain(layout.scalars.checked_sub(1));
            return sample
                .filter_map(|n| Some((n, layout.nth_scalar(n)?.1)))
                .try_for_each(|(n, it)| bits(n, it).map(drop));
        }
        let mut n = 0;
        layout.each_scalar(at, &mut |scalar, at| {
            scalar.write(&mut self.bytes, at, bits(n, scalar)?);
            n += 1;
            Ok(())
        })
    }

    /// Holds an amount against a layout, gives its runtime array the length that follows, and makes room.
    fn close(&mut self, layout: &Layout, at: usize, amount: Amount, span: &Span) -> Result<Layout> {
        let wrong = |message: String| Err(Problem::at(span, message));
        let len = match (layout.tail(), amount, &layout.shape) {
            (Some(_), Amount::Any, _) => {
                return wrong(format!("{layout} has no fixed length, so this needs a count"));
            }
            (Some(_), Amount::Elements(count), _) => count,
            (Some((list, _)), Amount::Scalars(count), _) => {
                let each = list.element.scalars.max(1);
                match count.checked_sub(layout.scalars) {
                    Some(rest) if rest % each == 0 => rest / each,
                    _ if layout.scalars == 0 => {
                        return wrong(format!(
                            "{} do not make whole elements of {layout}, which have {each} each",
                            counted(count, "number")
                        ));
                    }
                    _ => {
                        return wrong(format!(
                            "this has {}, but {layout} needs {} and then {each} for each element",
                            counted(count, "number"),
                            layout.scalars
                        ));
                    }
                }
            }
            (None, Amount::Scalars(count), _) if count != layout.scalars => {
                return wrong(format!(
                    "this has {}, but {layout} has {}",
                    counted(count, "number"),
                    layout.scalars
                ));
            }
            (None, Amount::Elements(count), Shape::List(list)) if list.len != Some(count) => {
                return wrong(format!(
                    "this has {}, but {layout} has {}",
                    counted(count, "element"),
                    list.len.unwrap_or(0)
                ));
            }
            (
                None,
                Amount::Elements(_),
                Shape::Struct(..) | Shape::Scalar(_) | Shape::Pointer(_),
            ) => {
                return wrong(format!("{layout} is not an array, so leave the count out"));
            }
            (None, ..) => return Ok(layout.clone()),
        };
        self.tail = Some(len);
        let closed = layout.with_tail(len);
        self.grow(at, &closed, span)?;
        Ok(closed)
    }

    fn file(&mut self, path: &Path, span: &Span, layout: &Layout, at: usize) -> Result<()> {
        let Some(files) = self.files else {
            self.skipped_file = true;
            return Ok(());
        };
        let bits =
            |scalar: Scalar, number| scalar.bits(number).map_err(|why| Problem::at(span, why));
        let put = match files.load(path, span, self.room)? {
            Contents::Raw(bytes) => self.raw(bytes, path, span, layout, at),
            Contents::Json(value) => self.put(&value, layout, at),
            Contents::Npy(array) => {
                self.flat(layout, at, Amount::Scalars(array.len()), span, |n, it| {
                    bits(it, array.nth(n))
                })
            }
            Contents::Png(picture) => {
                let channels =
                    picture.channels_for(layout).map_err(|why| Problem::at(span, why))?;
                let amount = Amount::Scalars(picture.pixels() * channels);
                self.flat(layout, at, amount, span, |n, it| {
                    bits(it, picture.sample(n / channels, n % channels, it))
                })
            }
        };
        put.map_err(|problem| Problem {
            message: format!("in `{}`, {}", path.display(), problem.message),
            ..problem
        })
    }

    /// Raw bytes are bound as they are, since Vulkan lets a buffer be larger or smaller than its block.
    fn raw(
        &mut self,
        bytes: Vec<u8>,
        path: &Path,
        span: &Span,
        layout: &Layout,
        at: usize,
    ) -> Result<()> {
        let closed = layout.fitted(bytes.len());
        let is_whole_buffer = at == 0 && self.bytes.len() <= layout.size;
        let said = format!(
            "`{}` has {}, but {}",
            path.display(),
            counted(bytes.len(), "byte"),
            closed.unwrapped().0
        );
        if bytes.len() > closed.size && !is_whole_buffer && layout.tail().is_none() {
            return Err(Problem::at(
                span,
                format!(
                    "there are {}, but {layout} has room for {}",
                    counted(bytes.len(), "byte"),
                    layout.size
                ),
            ));
        }
        if bytes.len() != closed.size {
            self.notes.push(format!("{said} takes {}", closed.size));
        }
        if let Some((list, offset)) = layout.tail() {
            self.tail = Some(bytes.len().saturating_sub(offset) / list.stride.max(1));
        }
        if is_whole_buffer && bytes.len() >= self.bytes.len() {
            self.bytes = bytes;
            return Ok(());
        }
        self.grow(
            at,
            &Layout::packed(ListKind::Array, Scalar::Uint(1).into(), Some(bytes.len())),
            span,
        )?;
        self.bytes[at..][..bytes.len()].copy_from_slice(&bytes);
        Ok(())
    }
}

fn is_atom(value: &Value) -> bool {
    matches!(value.kind, ValueKind::Atom(_))
}

fn atom(value: &Value, scalar: Scalar) -> Result<u64> {
    let ValueKind::Atom(text) = &value.kind else { unreachable!("the caller has looked") };
    scalar.parse(text).map_err(|why| Problem::at(&value.span, why))
}

/// Whether a record passes through a wrapper to the struct inside it.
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

pub fn no_member(layout: &Layout, name: &str, span: &Span) -> Problem {
    let names = match &layout.shape {
        Shape::Struct(_, members) => members.iter().map(|it| &*it.name).collect(),
        _ => Vec::new(),
    };
    Problem::at(span, format!("{layout} has no member `{name}`{}", choices(name, &names)))
}

impl Encoded {
    /// What is known of a buffer that has no value yet.
    pub fn unknown(layout: &Layout) -> Encoded {
        Encoded {
            bytes: Vec::new(),
            layout: layout.clone(),
            pointers: Vec::new(),
            notes: Vec::new(),
        }
    }
}
