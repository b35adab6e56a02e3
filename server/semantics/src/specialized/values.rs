//! The values of constants. Composites share their parts, so a huge null array costs nothing.

/// The value of a constant, or of a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// It is undefined, or is not made of numbers, or the module is invalid.
    Unknown,
    /// Every scalar in it is zero.
    Null,
    /// A scalar's bits, zero-extended.
    Scalar(u64),
    /// An index into [`Composites`].
    Composite(usize),
}

impl Value {
    /// Its bits, if it is of a scalar type.
    pub fn bits(self) -> Option<u64> {
        match self {
            Value::Null => Some(0),
            Value::Scalar(bits) => Some(bits),
            Value::Unknown | Value::Composite(_) => None,
        }
    }
}

pub(super) enum Composite {
    List(Vec<Value>),
    Replicated(Value),
    /// A copy of `base`, with one part replaced.
    Changed {
        base: Value,
        index: usize,
        part: Value,
    },
}

#[derive(Default)]
pub(super) struct Composites(Vec<Composite>);

impl Composites {
    pub fn add(&mut self, composite: Composite) -> Value {
        self.0.push(composite);
        Value::Composite(self.0.len() - 1)
    }

    /// A member, element, column or component.
    pub fn part(&self, mut whole: Value, wanted: usize) -> Value {
        loop {
            let composite = match whole {
                Value::Composite(at) => &self.0[at],
                Value::Null => return Value::Null,
                Value::Unknown | Value::Scalar(_) => return Value::Unknown,
            };
            match *composite {
                Composite::List(ref parts) => {
                    return parts.get(wanted).copied().unwrap_or(Value::Unknown);
                }
                Composite::Replicated(part) => return part,
                Composite::Changed { index, part, .. } if index == wanted => return part,
                Composite::Changed { base, .. } => whole = base,
            }
        }
    }

    /// A component of a vector. A scalar stands for every component.
    pub fn component(&self, value: Value, index: usize) -> Value {
        match value {
            Value::Scalar(_) => value,
            _ => self.part(value, index),
        }
    }

    /// What `OpCompositeExtract` gives.
    pub fn extract(&self, whole: Value, indexes: impl IntoIterator<Item = u32>) -> Value {
        indexes.into_iter().fold(whole, |value, index| self.part(value, index as usize))
    }

    /// What `OpCompositeInsert` gives.
    pub fn insert(&mut self, whole: Value, indexes: &[u32], object: Value) -> Value {
        let mut path = Vec::new();
        let mut base = whole;
        for &index in indexes {
            path.push((base, index as usize));
            base = self.part(base, index as usize);
        }
        let mut part = object;
        for (base, index) in path.into_iter().rev() {
            part = self.add(Composite::Changed { base, index, part });
        }
        part
    }
}
