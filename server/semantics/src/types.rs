//! Types, as views of the instructions that declare them.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{AccessQualifier, Decoration, Dim, FPEncoding, ImageFormat, Op, StorageClass};

use crate::{Arg, Id, Inst, Module, NumberType};

/// A declared type. It prints in short form, such as `vec4<f32>`. Two are equal if they have the same id.
///
/// A part of a type must be declared before it, or be a pointer; otherwise it is poisoned. So a walk that does not
/// follow pointers always ends.
#[derive(Clone, Copy)]
pub struct Ty<'a> {
    /// Its module.
    pub module: Module<'a>,
    /// Its declaration.
    pub inst: &'a Inst,
}

impl PartialEq for Ty<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.inst == other.inst
    }
}

impl Eq for Ty<'_> {}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names are the specification's")]
pub struct Image<'a> {
    pub ty: Ty<'a>,
    pub sampled_type: Ty<'a>,
    pub dim: Dim,
    pub depth: u32,
    pub arrayed: u32,
    pub multisampled: u32,
    pub sampled: u32,
    pub format: ImageFormat,
    pub access: Option<AccessQualifier>,
}

impl<'a> Ty<'a> {
    /// The type that an instruction declares. A vector or matrix of something poisoned is poisoned too.
    #[inline]
    pub fn new(module: Module<'a>, inst: &'a Inst) -> Option<Ty<'a>> {
        let ty = Ty { module, inst };
        let is_sound = match inst.op() {
            Op::TypeInt | Op::TypeFloat | Op::TypeBool | Op::TypePointer => true,
            Op::TypeVector => module.def_of(inst.arg(0)?).is_some(),
            Op::TypeMatrix => module.def_of(inst.arg(0)?).is_some_and(|column| {
                column.op() != Op::TypeVector || Ty::new(module, column).is_some()
            }),
            _ => inst.is_type(),
        };
        (is_sound && inst.result().is_some()).then_some(ty)
    }

    /// Its id.
    #[inline]
    pub fn id(self) -> Id {
        self.inst.result().expect("a type has a result")
    }

    /// Its opcode.
    #[inline]
    pub fn op(self) -> Op {
        self.inst.op()
    }

    fn part(self, arg: Arg<'_>) -> Option<Ty<'a>> {
        self.module
            .ty(arg.id()?)
            .filter(|part| part.inst.key() < self.inst.key() || part.is_pointer())
    }

    /// Whether it is `OpTypeVoid`.
    pub fn is_void(self) -> bool {
        self.op() == Op::TypeVoid
    }

    /// Whether it is a Boolean scalar.
    pub fn is_bool(self) -> bool {
        self.op() == Op::TypeBool
    }

    /// Whether it is an integer scalar.
    pub fn is_int(self) -> bool {
        self.op() == Op::TypeInt
    }

    /// Whether it is a floating-point scalar, of any encoding.
    pub fn is_float(self) -> bool {
        self.op() == Op::TypeFloat
    }

    /// Whether it is a Boolean, integer or floating-point scalar.
    pub fn is_scalar(self) -> bool {
        matches!(self.op(), Op::TypeBool | Op::TypeInt | Op::TypeFloat)
    }

    /// Whether it is `OpTypeVector` or `OpTypeVectorIdEXT`, which is also the cooperative vector.
    pub fn is_vector(self) -> bool {
        matches!(self.op(), Op::TypeVector | Op::TypeVectorIdEXT)
    }

    /// Whether it is an array, sized or not.
    pub fn is_array(self) -> bool {
        matches!(self.op(), Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// Whether it is a struct.
    pub fn is_struct(self) -> bool {
        self.op() == Op::TypeStruct
    }

    /// Whether it is a pointer, typed or not.
    pub fn is_pointer(self) -> bool {
        matches!(self.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
    }

    /// Whether it is a cooperative matrix of either extension.
    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// Whether it has one type of element: see [`element`](Self::element).
    pub fn has_element(self) -> bool {
        let other =
            matches!(self.op(), Op::TypeMatrix | Op::TypeTensorARM | Op::TypeNodePayloadArrayAMDX);
        other || self.is_vector() || self.is_array() || self.is_cooperative_matrix()
    }

    /// A vector's component, a matrix's column, or the element of an array, cooperative matrix or tensor.
    #[inline]
    pub fn element(self) -> Option<Ty<'a>> {
        self.part(self.inst.arg(0).filter(|_| self.has_element())?)
    }

    /// The scalar that a scalar, vector, matrix or cooperative matrix is made of.
    #[inline]
    pub fn scalar(self) -> Option<Ty<'a>> {
        let mut ty = self;
        while ty.is_vector() || ty.op() == Op::TypeMatrix || ty.is_cooperative_matrix() {
            ty = ty.element()?;
        }
        ty.is_scalar().then_some(ty)
    }

    /// The bits of its [`scalar`](Self::scalar), if that is a number.
    #[inline]
    pub fn width(self) -> Option<u32> {
        self.scalar()?.inst.arg(0)?.word()
    }

    /// Whether its [`scalar`](Self::scalar) is an integer with a signedness of 1.
    pub fn is_signed(self) -> bool {
        self.scalar().is_some_and(|scalar| {
            scalar.is_int() && scalar.inst.arg(1).and_then(Arg::word) != Some(0)
        })
    }

    /// The encoding of its [`scalar`](Self::scalar), if that is a float but not IEEE 754's.
    pub fn encoding(self) -> Option<FPEncoding> {
        self.scalar()?.inst.arg(1)?.get()
    }

    /// 1 for a scalar, and the components of a vector, unless a specialization constant gives them.
    #[inline]
    pub fn lanes(self) -> Option<u32> {
        if self.is_scalar() {
            Some(1)
        } else {
            self.count().filter(|_| self.is_vector())?.try_into().ok()
        }
    }

    /// The number of components, columns, elements or members, unless it is unknown until specialization or run time.
    pub fn count(self) -> Option<u64> {
        match self.op() {
            Op::TypeVector | Op::TypeMatrix => self.inst.arg(1)?.word().map(u64::from),
            Op::TypeArray | Op::TypeVectorIdEXT => self.module.int(self.inst.arg(1)?.id()?),
            Op::TypeStruct => Some(self.inst.args_from(0).len() as u64),
            _ => None,
        }
    }

    /// A struct's members in order, each `None` if poisoned. Other types have none.
    pub fn members(
        self,
    ) -> impl DoubleEndedIterator<Item = Option<Ty<'a>>> + ExactSizeIterator + Clone {
        self.inst
            .args_from(if self.is_struct() { 0 } else { self.inst.raw().len() })
            .map(move |arg| self.part(arg))
    }

    /// One member of a struct.
    pub fn member(self, index: u64) -> Option<Ty<'a>> {
        self.part(self.inst.arg(u32::try_from(index).ok()? as usize).filter(|_| self.is_struct())?)
    }

    /// What an index into a composite gives, bounds aside.
    pub fn child(self, index: u64) -> Option<Ty<'a>> {
        if self.is_struct() { self.member(index) } else { self.element() }
    }

    /// The instruction that converts a number, or a vector of them, to another such type of as many components.
    pub fn conversion_to(self, to: Ty<'a>) -> Option<Op> {
        let from =
            self.scalar().filter(|_| self.lanes().is_some() && self.lanes() == to.lanes())?;
        let to = to.scalar()?;
        let by_sign = |ty: Ty<'a>, signed, unsigned| if ty.is_signed() { signed } else { unsigned };
        Some(match (from.op(), to.op()) {
            (Op::TypeFloat, Op::TypeInt) => by_sign(to, Op::ConvertFToS, Op::ConvertFToU),
            (Op::TypeInt, Op::TypeFloat) => by_sign(from, Op::ConvertSToF, Op::ConvertUToF),
            (Op::TypeFloat, Op::TypeFloat) => Op::FConvert,
            (Op::TypeInt, Op::TypeInt) if from.width() == to.width() => Op::Bitcast,
            // `OpUConvert` cannot give a signed type.
            (Op::TypeInt, Op::TypeInt) => {
                by_sign(to, Op::SConvert, by_sign(from, Op::SConvert, Op::UConvert))
            }
            _ => return None,
        })
    }

    /// Whether a specialization constant gives its number of components or elements.
    pub fn is_specialized(self) -> bool {
        let count = self.inst.arg(1).filter(|_| self.is_vector() || self.is_array());
        count.and_then(|count| self.module.def_of(count)).is_some_and(Inst::is_spec_constant)
    }

    /// The value of an argument that is a constant's id, unless specialization can change it.
    pub fn fixed(self, at: usize) -> Option<u64> {
        self.module.int(self.inst.arg(at)?.id()?)
    }

    /// `Block` or `BufferBlock`, if it is a struct with one of those.
    pub fn block_kind(self) -> Option<Decoration> {
        let own = self
            .is_struct()
            .then(|| self.module.decorations(self.id()))?
            .filter(|found| found.member.is_none());
        own.map(|found| found.decoration)
            .find(|&kind| matches!(kind, Decoration::Block | Decoration::BufferBlock))
    }

    /// Whether it has a [`block_kind`](Self::block_kind).
    pub fn is_block(self) -> bool {
        self.block_kind().is_some()
    }

    /// The element of an array, or else itself: what one descriptor, or one vertex, holds.
    pub fn unarrayed(self) -> Option<Ty<'a>> {
        if self.is_array() { self.element() } else { Some(self) }
    }

    /// The type under all its arrays.
    pub fn without_arrays(self) -> Option<Ty<'a>> {
        let mut ty = self;
        while ty.is_array() {
            ty = ty.element()?;
        }
        Some(ty)
    }

    /// A pointer's storage class.
    #[inline]
    pub fn storage(self) -> Option<StorageClass> {
        self.inst.arg(0).filter(|_| self.is_pointer())?.get()
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self) -> Option<Ty<'a>> {
        self.module.ty(self.inst.arg(1).filter(|_| self.op() == Op::TypePointer)?.id()?)
    }

    /// The operands of an image type, or of a sampled image's image type.
    pub fn image(self) -> Option<Image<'a>> {
        let ty =
            if self.op() == Op::TypeSampledImage { self.part(self.inst.arg(0)?)? } else { self };
        let [sampled_type, dim, depth, arrayed, multisampled, sampled, format] =
            ty.inst.args().filter(|_| ty.op() == Op::TypeImage)?;
        Some(Image {
            ty,
            sampled_type: ty.part(sampled_type)?,
            dim: dim.get()?,
            depth: depth.word()?,
            arrayed: arrayed.word()?,
            multisampled: multisampled.word()?,
            sampled: sampled.word()?,
            format: format.get()?,
            access: ty.inst.arg(7).and_then(Arg::get),
        })
    }

    /// How a literal of an integer or floating-point scalar is read.
    pub fn number_type(self) -> Option<NumberType> {
        let width = self.inst.arg(0)?.word()?;
        let second = self.inst.arg(1).and_then(Arg::word);
        match self.op() {
            Op::TypeInt => Some(NumberType::Int { width, signed: second != Some(0) }),
            Op::TypeFloat => Some(NumberType::Float { width, encoding: second }),
            _ => None,
        }
    }

    /// Its members or its element, the poisoned ones aside. A pointer has no parts.
    pub fn parts(self) -> impl Iterator<Item = Ty<'a>> {
        self.members().flatten().chain(self.element())
    }

    /// The first type that passes `test`, among itself and all its [`parts`](Self::parts) at any depth.
    pub fn find(self, mut test: impl FnMut(Ty<'a>) -> bool) -> Option<Ty<'a>> {
        let mut pending = smallvec::SmallVec::<[Ty<'a>; 8]>::from_slice(&[self]);
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if test(ty) {
                return Some(ty);
            }
            pending.extend(ty.parts().filter(|part| !part.is_struct() || seen.insert(part.id())));
        }
        None
    }

    /// Walks two types side by side, and gives each pair of unequal parts that `are_alike` refuses.
    ///
    /// It goes on into the members or the elements of a pair that is accepted.
    pub fn differences(
        self,
        other: Ty<'a>,
        are_alike: impl Fn(Ty<'a>, Ty<'a>) -> bool,
    ) -> impl Iterator<Item = (Ty<'a>, Ty<'a>)> {
        let mut pending = vec![(self, other)];
        let mut seen = FxHashSet::default();
        let parts = |ty: Ty<'a>| ty.members().chain([ty.element()]);
        std::iter::from_fn(move || {
            loop {
                let (one, other) = pending.pop()?;
                if one != other && seen.insert((one.id(), other.id())) {
                    if !are_alike(one, other) {
                        return Some((one, other));
                    }
                    pending.extend(
                        parts(one).zip(parts(other)).filter_map(|(one, other)| one.zip(other)),
                    );
                }
            }
        })
    }

    /// Computes something of a type from that of its [`parts`](Self::parts), once for each type and without recursion.
    ///
    /// When `compute` is called, `memo` holds the value of each part.
    pub fn fold<T: Clone>(
        self,
        memo: &mut FxHashMap<Id, T>,
        mut compute: impl FnMut(Ty<'a>, &FxHashMap<Id, T>) -> T,
    ) -> T {
        let mut pending = smallvec::SmallVec::<[(Ty<'a>, bool); 8]>::from_slice(&[(self, false)]);
        while let Some((ty, parts_are_done)) = pending.pop() {
            if parts_are_done {
                memo.insert(ty.id(), compute(ty, memo));
            } else if !memo.contains_key(&ty.id()) {
                pending.push((ty, true));
                pending.extend(ty.parts().map(|part| (part, false)));
            }
        }
        memo[&self.id()].clone()
    }
}

impl<'a> Module<'a> {
    /// What a variable holds: its pointee, or the data type of an untyped variable.
    pub fn variable_type(self, variable: &Inst) -> Option<Ty<'a>> {
        match variable.op() {
            Op::UntypedVariableKHR => self.ty(variable.arg(1)?.id()?),
            _ => self.result_type(variable)?.pointee(),
        }
    }
}
