//! Types, as views of the instructions that declare them.

use spvasm_grammar::{AccessQualifier, Dim, FPEncoding, ImageFormat, Op, StorageClass};
use spvasm_tree::literal::NumberType;

use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;

/// A declared type. It prints in short form, such as `vec4<f32>`. Two are equal if they have the
/// same id.
///
/// A part of a type must be declared before it, or be a pointer; otherwise it is poisoned. So a
/// walk that does not follow pointers always ends.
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
    /// The type that an instruction declares. A vector or matrix of something poisoned is poisoned
    /// too.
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
        if is_sound && inst.result().is_some() { Some(ty) } else { None }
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
        let part = self.module.ty(arg.id()?)?;
        if part.inst.key() < self.inst.key() || part.is_pointer() { Some(part) } else { None }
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

    /// A vector's component, a matrix's column, or the element of an array, cooperative matrix or
    /// tensor.
    #[inline]
    pub fn element(self) -> Option<Ty<'a>> {
        if self.has_element() { self.part(self.inst.arg(0)?) } else { None }
    }

    /// The scalar that a scalar, vector, matrix or cooperative matrix is made of.
    #[inline]
    pub fn scalar(self) -> Option<Ty<'a>> {
        let mut ty = self;
        while ty.is_vector() || ty.op() == Op::TypeMatrix || ty.is_cooperative_matrix() {
            ty = ty.element()?;
        }
        if ty.is_scalar() { Some(ty) } else { None }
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
        } else if self.is_vector() {
            self.count()?.try_into().ok()
        } else {
            None
        }
    }

    /// The number of components, columns, elements or members, unless it is unknown until
    /// specialization or run time.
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
        let count = if self.is_struct() { usize::MAX } else { 0 };
        self.inst.args_from(0).take(count).map(move |arg| self.part(arg))
    }

    /// One member of a struct.
    pub fn member(self, index: u64) -> Option<Ty<'a>> {
        if !self.is_struct() {
            return None;
        }
        let index = u32::try_from(index).ok()?;
        self.part(self.inst.arg(index as usize)?)
    }

    /// What an index into a composite gives, bounds aside.
    pub fn child(self, index: u64) -> Option<Ty<'a>> {
        if self.is_struct() { self.member(index) } else { self.element() }
    }

    /// The instruction that converts a number, or a vector of them, to another such type of as many
    /// components.
    pub fn conversion_to(self, to: Ty<'a>) -> Option<Op> {
        if self.lanes()? != to.lanes()? {
            return None;
        }
        let from = self.scalar()?;
        let to = to.scalar()?;
        Some(match (from.op(), to.op()) {
            (Op::TypeFloat, Op::TypeInt) if to.is_signed() => Op::ConvertFToS,
            (Op::TypeFloat, Op::TypeInt) => Op::ConvertFToU,
            (Op::TypeInt, Op::TypeFloat) if from.is_signed() => Op::ConvertSToF,
            (Op::TypeInt, Op::TypeFloat) => Op::ConvertUToF,
            (Op::TypeFloat, Op::TypeFloat) => Op::FConvert,
            (Op::TypeInt, Op::TypeInt) if from.width() == to.width() => Op::Bitcast,
            // `OpUConvert` cannot give a signed type.
            (Op::TypeInt, Op::TypeInt) if from.is_signed() || to.is_signed() => Op::SConvert,
            (Op::TypeInt, Op::TypeInt) => Op::UConvert,
            _ => return None,
        })
    }

    /// Whether a specialization constant gives its number of components or elements.
    pub fn is_specialized(self) -> bool {
        if !self.is_vector() && !self.is_array() {
            return false;
        }
        let count = self.inst.arg(1).and_then(|count| self.module.def_of(count));
        count.is_some_and(Inst::is_spec_constant)
    }

    /// The value of an argument that is a constant's id, unless specialization can change it.
    pub fn fixed(self, at: usize) -> Option<u64> {
        self.module.int(self.inst.arg(at)?.id()?)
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
        if self.is_pointer() { self.inst.arg(0)?.get() } else { None }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self) -> Option<Ty<'a>> {
        if self.op() != Op::TypePointer {
            return None;
        }
        self.module.ty(self.inst.arg(1)?.id()?)
    }

    /// The operands of an image type, or of a sampled image's image type.
    pub fn image(self) -> Option<Image<'a>> {
        let ty =
            if self.op() == Op::TypeSampledImage { self.part(self.inst.arg(0)?)? } else { self };
        if ty.op() != Op::TypeImage {
            return None;
        }
        let [sampled_type, dim, depth, arrayed, multisampled, sampled, format] = ty.inst.args()?;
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
}

impl<'a> Module<'a> {
    /// The type that an id declares.
    #[inline]
    pub fn ty(self, id: Id) -> Option<Ty<'a>> {
        Ty::new(self, self.def(id)?)
    }

    /// The type of the value that an id names.
    #[inline]
    pub fn type_of(self, id: Id) -> Option<Ty<'a>> {
        self.result_type(self.def(id)?)
    }

    /// The type that an operand names, or that of the value that it names.
    pub fn type_at(self, arg: Arg<'_>) -> Option<Ty<'a>> {
        arg.id().and_then(|id| self.type_of(id).or_else(|| self.ty(id)))
    }

    /// An instruction's result type.
    #[inline]
    pub fn result_type(self, inst: &Inst) -> Option<Ty<'a>> {
        self.ty(inst.type_id()?)
    }

    /// What a variable holds: its pointee, or the data type of an untyped variable.
    pub fn variable_type(self, variable: &Inst) -> Option<Ty<'a>> {
        match variable.op() {
            Op::UntypedVariableKHR => self.ty(variable.arg(1)?.id()?),
            _ => self.result_type(variable)?.pointee(),
        }
    }
}
