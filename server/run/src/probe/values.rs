//! Takes values apart into the words of a record.

use spvasm_script::data::Scalar;
use spvasm_script::reflect::scalar;
use spvasm_semantics::Ty;

use super::writer::Writer;

/// Writes the code that makes `u32`s of a value whose type has a layout, and adds their ids to `words`.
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
