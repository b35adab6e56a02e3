//! Takes values apart into the words of a record.

use spvasm_grammar::Op;
use spvasm_semantics::Ty;

use super::writer::Writer;
use crate::data::{Layout, List, ListKind, Member, Scalar, Shape};
use crate::reflect::{member_name, scalar};

/// A composite with more scalars than a 4x4 matrix is not recorded.
const MAX_SCALARS: usize = 16;
const MAX_DEPTH: usize = 4;

/// How a value of this type lies in a record, if it is recorded at all.
pub fn layout(ty: Ty) -> Option<Layout> {
    nested(ty, 0)
}

fn nested(ty: Ty, depth: usize) -> Option<Layout> {
    if let Some(scalar) = scalar(ty) {
        return Some(scalar.into());
    }
    let len =
        ty.count().filter(|&len| (1..=MAX_SCALARS as u64).contains(&len) && depth < MAX_DEPTH)?
            as usize;
    let kind = match ty.op() {
        Op::TypeVector if len <= 4 => ListKind::Vector,
        Op::TypeMatrix => ListKind::Matrix,
        Op::TypeArray => ListKind::Array,
        Op::TypeStruct => return structure(ty, depth),
        _ => return None,
    };
    let element = nested(ty.element()?, depth + 1)?;
    let stride = element.size.next_multiple_of(4);
    Some(Layout::from(Shape::List(List { kind, element: element.into(), stride, len: Some(len) })))
        .filter(|it| it.scalars <= MAX_SCALARS)
}

fn structure(ty: Ty, depth: usize) -> Option<Layout> {
    let mut members = Vec::new();
    let mut offset = 0;
    let mut scalars = 0;
    for member in ty.members() {
        let layout = nested(member?, depth + 1).filter(|it| scalars + it.scalars <= MAX_SCALARS)?;
        let size = layout.size.next_multiple_of(4);
        scalars += layout.scalars;
        members.push(Member { name: member_name(ty, members.len()), offset, layout });
        offset += size;
    }
    Some(Shape::Struct(ty.module.spell(ty.id()).into(), members.into()).into())
}

/// Writes the code that makes `u32`s of a value whose type has a [`layout`], and adds their ids to `words`.
pub fn to_words(writer: &mut Writer, value: &str, ty: Ty, words: &mut Vec<String>) {
    let count = ty.count().unwrap_or(1) as usize;
    let lane = ty.scalar().filter(|_| ty.is_scalar() || ty.is_vector()).and_then(scalar);
    let Some(lane) = lane.filter(|lane| lane.size() < 8 || ty.is_scalar()) else {
        for (index, part) in (0..count).filter_map(|index| Some((index, ty.child(index as u64)?))) {
            let extracted = writer.value(format_args!(
                "OpCompositeExtract {} {value} {index}",
                ty.module.spell(part.id())
            ));
            to_words(writer, &extracted, part, words);
        }
        return;
    };
    // A narrow vector is converted whole: with only the storage capabilities, conversions are all that it allows.
    let count = count * lane.size().div_ceil(4);
    let uints = writer.uints(count);
    let converted = match lane {
        Scalar::Uint(4) => value.into(),
        Scalar::Bool => {
            let [one, zero] = [1, 0].map(|bit| match writer.constant(bit) {
                bit if count == 1 => bit,
                bit => writer
                    .shared(format!("OpConstantComposite {uints} {}", vec![bit; count].join(" "))),
            });
            writer.value(format_args!("OpSelect {uints} {value} {one} {zero}"))
        }
        _ if lane.size() >= 4 => writer.value(format_args!("OpBitcast {uints} {value}")),
        _ if lane.is_float() => {
            let float = writer.shared("OpTypeFloat 32");
            let floats = writer.vector(&float, count);
            let wide = writer.value(format_args!("OpFConvert {floats} {value}"));
            writer.value(format_args!("OpBitcast {uints} {wide}"))
        }
        _ => writer.value(format_args!("OpUConvert {uints} {value}")),
    };
    split(writer, converted, count, words);
}

/// Adds each lane of a vector of `u32`s, or a single one.
pub fn split(writer: &mut Writer, uints: String, lanes: usize, words: &mut Vec<String>) {
    let uint = writer.uint();
    match lanes {
        1 => words.push(uints),
        _ => words
            .extend((0..lanes).map(|lane| {
                writer.value(format_args!("OpCompositeExtract {uint} {uints} {lane}"))
            })),
    }
}
