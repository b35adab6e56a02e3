//! Access chains. Constant indexes that are within bounds become one offset.

use std::sync::Arc;

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::layout::{Layout, Parts};
use spvasm_semantics::{Id, Ty};

use super::compiler::{Compiler, Provenance};
use super::row::Row;
use super::variables::is_descriptor_array;
use crate::program::{Action, Bound, Chain, Index, Register, Typed};
use crate::refusal::{Required, Result};

pub const ROWS: &[Row] = &[
    Row(&[Op::AccessChain, Op::InBoundsAccessChain], |it| chain(it, Form::Typed, false)),
    Row(&[Op::PtrAccessChain, Op::InBoundsPtrAccessChain], |it| chain(it, Form::Typed, true)),
    Row(&[Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR], |it| {
        chain(it, Form::Untyped, false)
    }),
    Row(&[Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR], |it| {
        chain(it, Form::Untyped, true)
    }),
    Row(&[Op::ArrayLength], |it| array_length(it, Form::Typed)),
    Row(&[Op::UntypedArrayLengthKHR], |it| array_length(it, Form::Untyped)),
];

/// An untyped instruction names the type that it reads the memory as, before the pointer.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Typed,
    Untyped,
}

/// The base pointer of an instruction.
struct Base<'a> {
    id: Id,
    /// The operand after it.
    next: usize,
    ty: Ty<'a>,
}

fn base<'a>(compiler: &Compiler<'a>, form: Form) -> Result<Base<'a>> {
    let (at, ty) = match form {
        Form::Typed => (0, compiler.operand_type(0)?.pointee()),
        Form::Untyped => (1, compiler.module.ty(compiler.id(0)?)),
    };
    Ok(Base { id: compiler.id(at)?, next: at + 1, ty: ty.required()? })
}

/// A chain as it is put together.
struct Path {
    indexes: Vec<Index>,
    offset: u64,
}

impl Path {
    fn push(&mut self, index: Typed, stride: u64, bound: Bound) {
        let offset = std::mem::take(&mut self.offset);
        self.indexes.push(Index { offset, index, stride, bound });
    }
}

fn chain(compiler: &mut Compiler, form: Form, has_element: bool) -> Result<()> {
    let base = base(compiler, form)?;
    let class = compiler.storage_of(base.id)?;
    let mut provenance = compiler.provenance(base.id);
    let mut path = Path { indexes: Vec::new(), offset: 0 };
    let mut operands = base.next..compiler.operand_count();

    let known = if form == Form::Typed { provenance.pointee.clone() } else { None };
    let mut layout = match known {
        Some(layout) => layout,
        None => compiler.types.layout(base.ty)?,
    };
    if has_element {
        add_element(compiler, &mut path, base.id, &layout, operands.next().required()?)?;
    }
    if is_descriptor_array(compiler, base.ty, class)
        && let Some(at) = operands.next()
    {
        let page_size = compiler.program.addresses.page_size();
        path.push(compiler.typed(at)?, page_size, Bound::Descriptors);
        provenance.must_be_uniform = compiler.constant(at).is_none();
        layout = layout.part(0).required()?.1.clone();
    }
    for at in operands {
        layout = add_index(compiler, &mut path, &layout, class, at)?;
    }

    let result = compiler.result_register()?;
    let base = compiler.value_of(base.id)?.first;
    let chain = Chain { result, base, indexes: path.indexes, offset: path.offset };
    compiler.emit(Action::Chain(Box::new(chain)));
    compiler.set_provenance(Provenance { pointee: Some(layout), ..provenance })
}

/// The bytes from one element that a pointer can point at to the next.
pub fn element_stride(compiler: &mut Compiler, pointer: Id, pointee: &Layout) -> Result<u64> {
    let ty = compiler.module.type_of(pointer).required()?;
    Ok(compiler.types.layouts.stated_stride(ty).unwrap_or(pointee.size))
}

fn add_element(
    compiler: &mut Compiler,
    path: &mut Path,
    base: Id,
    pointee: &Layout,
    at: usize,
) -> Result<()> {
    if compiler.constant(at) == Some(0) {
        return Ok(());
    }
    let stride = element_stride(compiler, base, pointee)?;
    let is_typed = compiler.module.type_of(base).and_then(Ty::pointee).is_some();
    let is_bounded = is_typed && !compiler.is_physical(compiler.storage_of(base)?);
    let bound = if is_bounded { Bound::EnclosingArray } else { Bound::None };
    path.push(compiler.typed(at)?, stride, bound);
    Ok(())
}

/// Goes into a composite, and gives the layout of the part.
fn add_index(
    compiler: &mut Compiler,
    path: &mut Path,
    layout: &Layout,
    class: StorageClass,
    at: usize,
) -> Result<Arc<Layout>> {
    let index = compiler.typed(at)?;
    let constant = compiler.constant(at);
    let Parts::Elements(elements) = &layout.parts else {
        let (offset, member) = constant.and_then(|member| layout.part(member)).required()?;
        path.offset = path.offset.wrapping_add(offset);
        return Ok(member.clone());
    };
    let signed = constant.map(|bits| index.scalar.sign_extend(bits));
    let bound = match elements.count {
        _ if compiler.is_physical(class) => Bound::None,
        Some(length) => Bound::Length(length),
        None => Bound::Allocation,
    };
    match (signed, bound) {
        (Some(known), Bound::Length(length)) if known < 0 || known as u64 >= length => {
            path.push(index, elements.stride, bound);
        }
        (Some(known), Bound::None | Bound::Length(_)) => {
            path.offset = path.offset.wrapping_add(elements.stride.wrapping_mul(known as u64));
        }
        _ => path.push(index, elements.stride, bound),
    }
    Ok(elements.layout.clone())
}

/// The address that lies `index * stride` bytes after a pointer.
pub fn offset_address(
    compiler: &mut Compiler,
    pointer: Id,
    index: Typed,
    stride: u64,
) -> Result<Register> {
    let result = compiler.temporary(1)?.first;
    let base = compiler.value_of(pointer)?.first;
    let indexes = vec![Index { offset: 0, index, stride, bound: Bound::None }];
    compiler.emit(Action::Chain(Box::new(Chain { result, base, indexes, offset: 0 })));
    Ok(result)
}

fn array_length(compiler: &mut Compiler, form: Form) -> Result<()> {
    let base = base(compiler, form)?;
    let layout = compiler.types.layout(base.ty)?;
    let (offset, array) = layout.part(compiler.word(base.next)?.into()).required()?;
    let stride = array.runtime_stride.required()?.max(1);
    let result = compiler.result_register()?;
    let pointer = compiler.value_of(base.id)?.first;
    compiler.emit(Action::ArrayLength { result, pointer, offset, stride });
    Ok(())
}
