//! Takes values apart into the words of a record, and reads their scalars back.
//!
//! A scalar takes one word, or two if it has 64 bits. A float narrower than 32 bits is widened.

use spvasm_script::data::{Number, Scalar};
use spvasm_script::reflect::scalar;
use spvasm_semantics::Ty;

use super::code::Code;

/// A scalar in an entry of a record.
#[derive(Clone, Copy, Debug)]
pub struct Recorded {
    /// The index of its first word, counted after the entry's site.
    word: usize,
    pub scalar: Scalar,
}

impl Recorded {
    /// Its bits, given the words after the entry's site.
    pub fn read(self, words: &[u32]) -> u64 {
        let low = words[self.word];
        match self.scalar.size() {
            8 => u64::from(words[self.word + 1]) << 32 | u64::from(low),
            4 => low.into(),
            _ if self.scalar.is_float() => {
                // It was widened exactly, so it fits.
                self.scalar.bits(Number::Float(f32::from_bits(low).into())).unwrap_or(0)
            }
            _ => low.into(),
        }
    }
}

/// The ids of the words of one entry.
#[derive(Default)]
pub struct Words {
    pub ids: Vec<String>,
}

impl Words {
    /// Writes the code that makes words of a value that a trace can show, and says where its
    /// scalars are.
    pub fn add(&mut self, code: &mut Code, value: &str, ty: Ty) -> Vec<Recorded> {
        let count = ty.count().unwrap_or(1);
        if let Some(component) = converted_whole(ty) {
            return self.add_components(code, value, component, count as usize);
        }
        let mut recorded = Vec::new();
        for index in 0..count {
            let Some(part_type) = ty.child(index) else { continue };
            let type_name = ty.module.spell(part_type.id());
            let part = code.value(format_args!("OpCompositeExtract {type_name} {value} {index}"));
            recorded.extend(self.add(code, &part, part_type));
        }
        recorded
    }

    /// Adds a scalar, or a vector of `count` components.
    pub fn add_components(
        &mut self,
        code: &mut Code,
        value: &str,
        scalar: Scalar,
        count: usize,
    ) -> Vec<Recorded> {
        let first = self.ids.len();
        let words_each = scalar.size().div_ceil(4);
        let word_count = count * words_each;
        let converted = to_uints(code, value, scalar, word_count);
        if word_count == 1 {
            self.ids.push(converted);
        } else {
            let uint = code.uint();
            for index in 0..word_count {
                let word =
                    code.value(format_args!("OpCompositeExtract {uint} {converted} {index}"));
                self.ids.push(word);
            }
        }
        (0..count).map(|index| Recorded { word: first + index * words_each, scalar }).collect()
    }
}

/// The component of a type that is converted without taking it apart. A narrow vector must be: with
/// only the storage capabilities, conversions are all that it allows.
fn converted_whole(ty: Ty) -> Option<Scalar> {
    if ty.is_scalar() {
        return scalar(ty);
    }
    if !ty.is_vector() {
        return None;
    }
    scalar(ty.scalar()?).filter(|component| component.size() < 8)
}

/// Converts a scalar or a vector to `count` `u32`s.
fn to_uints(code: &mut Code, value: &str, scalar: Scalar, count: usize) -> String {
    let uints = code.uints(count);
    match scalar {
        Scalar::Uint(4) => value.into(),
        Scalar::Bool => {
            let ones = code.constants(&vec![1; count]);
            let zeros = code.constants(&vec![0; count]);
            code.value(format_args!("OpSelect {uints} {value} {ones} {zeros}"))
        }
        _ if scalar.size() >= 4 => code.value(format_args!("OpBitcast {uints} {value}")),
        _ if scalar.is_float() => {
            let float = code.float();
            let floats = code.vector(&float, count);
            let wide = code.value(format_args!("OpFConvert {floats} {value}"));
            code.value(format_args!("OpBitcast {uints} {wide}"))
        }
        _ => code.value(format_args!("OpUConvert {uints} {value}")),
    }
}
