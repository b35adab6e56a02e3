//! The bytes that a script's buffers begin with.

use std::path::Path;

use spvasm_script::data::{Files, Number};

use crate::script::{Buffer, Initializer, Stop};
use crate::setup::MAX_BYTES;
use crate::types::{DataType, bits_of};

/// The `index`th number of a series.
fn nth(start: Number, step: Number, index: usize) -> Number {
    match (start, step) {
        (Number::Int(start), Number::Int(step)) => Number::Int(start + step * index as i128),
        _ => Number::Float(start.to_f64() + step.to_f64() * index as f64),
    }
}

/// `count` elements, whose first scalars have these bits.
fn encode(ty: DataType, count: usize, scalars: impl Iterator<Item = u64>) -> Vec<u8> {
    let mut bytes = vec![0; count * ty.size()];
    for (offset, bits) in ty.offsets_from(0).zip(scalars).take(count * ty.scalars()) {
        ty.scalar.write(&mut bytes, offset, bits);
    }
    bytes
}

impl Buffer {
    fn read(&self, files: &Files, path: &Path) -> Result<Vec<u8>, Stop> {
        files.read(path, MAX_BYTES).map_err(|error| Stop::unreadable(&self.span, path, &error))
    }

    /// The bits of the numbers in a text file.
    fn numbers_in(&self, files: &Files, path: &Path) -> Result<Vec<u64>, Stop> {
        let bytes = self.read(files, path)?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches('\u{feff}').lines();
        let words = lines.filter_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
        let bits = words.map(|word| bits_of(self.ty.scalar, Number::parse(word)?));
        let in_file = |why| Stop::failed(&self.span, format!("in `{}`: {why}", path.display()));
        bits.collect::<Result<_, String>>().map_err(in_file)
    }

    /// The number of elements: enough for `SIZE` and for the scalars that are given. It must fit in
    /// `room` bytes.
    fn count(&self, scalars: usize, room: usize) -> Result<usize, Stop> {
        let count = self.size.unwrap_or(0).max(scalars.div_ceil(self.ty.scalars()));
        if count.saturating_mul(self.ty.size()) > room {
            let most = MAX_BYTES >> 20;
            return Err(Stop::failed(
                &self.span,
                format!("a script's buffers can hold {most} MiB in all"),
            ));
        }
        Ok(count)
    }

    /// Its first contents, in at most `room` bytes.
    pub(crate) fn initial_bytes(&self, files: &Files, room: usize) -> Result<Vec<u8>, Stop> {
        let ty = self.ty;
        match &self.initializer {
            Initializer::Data(bits) => {
                Ok(encode(ty, self.count(bits.len(), room)?, bits.iter().copied()))
            }
            Initializer::Fill(bits) => {
                Ok(encode(ty, self.count(0, room)?, std::iter::repeat(*bits)))
            }
            Initializer::Series { start, step } => {
                let series =
                    (0..).map_while(|index| bits_of(ty.scalar, nth(*start, *step, index)).ok());
                Ok(encode(ty, self.count(0, room)?, series))
            }
            Initializer::TextFile(path) => {
                let bits = self.numbers_in(files, path)?;
                Ok(encode(ty, self.count(bits.len(), room)?, bits.into_iter()))
            }
            Initializer::BinaryFile(path) => {
                let mut bytes = self.read(files, path)?;
                let count = self.count(bytes.len().div_ceil(ty.size()) * ty.scalars(), room)?;
                bytes.resize(count * ty.size(), 0);
                Ok(bytes)
            }
        }
    }
}
