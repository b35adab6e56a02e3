//! Printable patterns of types, such as "an integer with the width and lanes of the result".
//!
//! They are built by constant functions. One that borrows another, like `pointer_to(&U32)`, must
//! stand in a `const` or a `static`.

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::Ty;

/// A type that the instruction has elsewhere.
#[derive(Clone, Copy)]
pub(crate) struct Ref {
    /// The argument whose type it starts from, or else the result.
    pub arg: Option<usize>,
    pub step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Itself,
    Scalar,
    Element,
    Pointee,
    Member(u64),
}

/// The result type.
pub(crate) const RESULT: Ref = Ref { arg: None, step: Step::Itself };

/// The type of an argument.
pub(crate) const fn arg(at: usize) -> Ref {
    Ref { arg: Some(at), step: Step::Itself }
}

impl Ref {
    /// The scalar that it is made of.
    pub const fn scalar(self) -> Ref {
        Ref { step: Step::Scalar, ..self }
    }

    /// Its component, column or element.
    pub const fn element(self) -> Ref {
        Ref { step: Step::Element, ..self }
    }

    /// What it points to. Anything matches the pointee of an untyped pointer.
    pub const fn pointee(self) -> Ref {
        Ref { step: Step::Pointee, ..self }
    }

    pub const fn member(self, index: u64) -> Ref {
        Ref { step: Step::Member(index), ..self }
    }
}

/// A number, fixed or taken from another type.
#[derive(Clone, Copy)]
pub(crate) enum Amount {
    Any,
    In(&'static [u32]),
    Like(Ref),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Bool,
    Int,
    Unsigned,
    Float,
    /// A float with no `FPEncoding`.
    Ieee,
    /// An integer or a float.
    Number,
    /// A number or a Boolean.
    Any,
}

/// Scalars, and what is made of one kind of them.
#[derive(Clone, Copy)]
pub(crate) struct Numeric {
    pub class: Class,
    pub width: Amount,
    /// A scalar has 1. `Like` a cooperative matrix asks for a cooperative matrix.
    pub lanes: Amount,
    /// The type whose scalar it must be made of.
    pub component: Option<Ref>,
    /// Whether a scalar matches.
    pub scalar: bool,
    /// Whether a vector matches.
    pub vector: bool,
    /// Whether a cooperative matrix matches.
    pub cooperative: bool,
    /// Whether lanes that specialization decides match any number.
    pub specialized: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Not checked here: a literal, or an id that another rule checks.
    Skip,
    /// Any value.
    Any,
    Numeric(Numeric),
    Same(Ref),
    Alike(Ref),
    Opaque(Op),
    /// No storage classes means any. An untyped pointer matches any pointee.
    Pointer(&'static [StorageClass], &'static Pattern),
    Array(&'static Pattern, Amount),
    Matrix(&'static Pattern, Amount),
    Struct(&'static [Pattern]),
    AnyOf(&'static [Pattern]),
    Custom(&'static str, fn(Ty<'_>) -> bool),
}

/// What an operand or a result must be.
#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    pub shape: Shape,
    /// Whether the operand must come from a constant instruction, specialization constants
    /// included.
    pub constant: bool,
    /// Whether, as the last of a signature, it holds for all further arguments.
    pub repeated: bool,
}

const fn of(shape: Shape) -> Pattern {
    Pattern { shape, constant: false, repeated: false }
}

const fn scalar(class: Class) -> Pattern {
    let width = Amount::Any;
    let lanes = Amount::Any;
    of(Shape::Numeric(Numeric {
        class,
        width,
        lanes,
        component: None,
        scalar: true,
        vector: false,
        cooperative: false,
        specialized: false,
    }))
}

pub(crate) const SKIP: Pattern = of(Shape::Skip);
pub(crate) const ANY: Pattern = of(Shape::Any);
pub(crate) const VOID: Pattern = opaque(Op::TypeVoid);
pub(crate) const BOOL: Pattern = scalar(Class::Bool);
pub(crate) const INT: Pattern = scalar(Class::Int);
pub(crate) const UINT: Pattern = scalar(Class::Unsigned);
pub(crate) const FLOAT: Pattern = scalar(Class::Float);
pub(crate) const IEEE: Pattern = scalar(Class::Ieee);
pub(crate) const NUMBER: Pattern = scalar(Class::Number);
pub(crate) const SCALAR: Pattern = scalar(Class::Any);
/// A 32-bit integer of either signedness.
pub(crate) const INT32: Pattern = INT.bits(&[32]);
pub(crate) const U32: Pattern = UINT.bits(&[32]);
pub(crate) const F32: Pattern = FLOAT.bits(&[32]);
/// Scalars or vectors.
pub(crate) const BOOLS: Pattern = BOOL.or_vector();
pub(crate) const INTS: Pattern = INT.or_vector();
pub(crate) const UINTS: Pattern = UINT.or_vector();
pub(crate) const FLOATS: Pattern = FLOAT.or_vector();
pub(crate) const NUMBERS: Pattern = NUMBER.or_vector();
pub(crate) const POINTER: Pattern = pointer_to(&ANY);

/// Exactly another type of the instruction.
pub(crate) const fn same(other: Ref) -> Pattern {
    of(Shape::Same(other))
}

/// Like [`same`], but a long vector or a cooperative matrix may be another of its kind, since only
/// specialization may tell whether their sizes agree.
pub(crate) const fn alike(other: Ref) -> Pattern {
    of(Shape::Alike(other))
}

/// Any type declared by an opcode.
pub(crate) const fn opaque(op: Op) -> Pattern {
    of(Shape::Opaque(op))
}

pub(crate) const fn pointer_to(pointee: &'static Pattern) -> Pattern {
    pointer_in(&[], pointee)
}

pub(crate) const fn pointer_in(
    classes: &'static [StorageClass],
    pointee: &'static Pattern,
) -> Pattern {
    of(Shape::Pointer(classes, pointee))
}

/// `OpTypeArray` of one of some lengths, or of any if there are none.
pub(crate) const fn array(element: &'static Pattern, lengths: &'static [u32]) -> Pattern {
    of(Shape::Array(element, if lengths.is_empty() { Amount::Any } else { Amount::In(lengths) }))
}

/// `OpTypeMatrix` of one of some numbers of columns, or of any if there are none.
pub(crate) const fn matrix(column: &'static Pattern, columns: &'static [u32]) -> Pattern {
    of(Shape::Matrix(column, if columns.is_empty() { Amount::Any } else { Amount::In(columns) }))
}

pub(crate) const fn structure(members: &'static [Pattern]) -> Pattern {
    of(Shape::Struct(members))
}

pub(crate) const fn any_of(choices: &'static [Pattern]) -> Pattern {
    of(Shape::AnyOf(choices))
}

/// What `test` accepts; `phrase` follows "needs".
pub(crate) const fn custom(phrase: &'static str, test: fn(Ty<'_>) -> bool) -> Pattern {
    of(Shape::Custom(phrase, test))
}

/// These narrow or widen a pattern of scalars. They panic on any other pattern.
impl Pattern {
    const fn numeric(self) -> Numeric {
        match self.shape {
            Shape::Numeric(numeric) => numeric,
            _ => panic!("only a pattern of scalars has widths and lanes"),
        }
    }

    const fn with(self, numeric: Numeric) -> Pattern {
        Pattern { shape: Shape::Numeric(numeric), ..self }
    }

    /// Of one of these widths.
    pub const fn bits(self, widths: &'static [u32]) -> Pattern {
        self.with(Numeric { width: Amount::In(widths), ..self.numeric() })
    }

    /// As wide as another type's scalar.
    pub const fn width_of(self, other: Ref) -> Pattern {
        self.with(Numeric { width: Amount::Like(other), ..self.numeric() })
    }

    /// Made of exactly another type's scalar.
    pub const fn component_of(self, other: Ref) -> Pattern {
        self.with(Numeric { component: Some(other), ..self.numeric() })
    }

    /// A scalar or a vector.
    pub const fn or_vector(self) -> Pattern {
        self.with(Numeric { vector: true, ..self.numeric() })
    }

    /// A vector only.
    pub const fn vector(self) -> Pattern {
        self.with(Numeric { vector: true, scalar: false, ..self.numeric() })
    }

    /// A cooperative matrix too.
    pub const fn or_cooperative(self) -> Pattern {
        self.with(Numeric { cooperative: true, ..self.numeric() })
    }

    /// Any number of lanes agrees with one that specialization decides.
    pub const fn or_specialized(self) -> Pattern {
        self.with(Numeric { specialized: true, ..self.numeric() })
    }

    /// With one of these numbers of components; 1 stands for a scalar.
    pub const fn lanes(self, counts: &'static [u32]) -> Pattern {
        self.with(Numeric { lanes: Amount::In(counts), vector: true, ..self.numeric() })
    }

    /// With as many components as another type.
    pub const fn lanes_of(self, other: Ref) -> Pattern {
        let lanes = Amount::Like(other);
        self.with(Numeric { lanes, vector: true, cooperative: true, ..self.numeric() })
    }

    /// With the width and the lanes of another type.
    pub const fn like(self, other: Ref) -> Pattern {
        self.width_of(other).lanes_of(other)
    }
}

impl Pattern {
    /// From a constant instruction.
    pub const fn constant(self) -> Pattern {
        Pattern { constant: true, ..self }
    }

    /// For this and all further arguments.
    pub const fn repeated(self) -> Pattern {
        Pattern { repeated: true, ..self }
    }
}
