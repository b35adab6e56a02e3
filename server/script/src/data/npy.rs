//! NumPy's `.npy` format, for arrays of plain numbers.

use std::io;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};

use super::layout::{Layout, Shape};
use super::scalar::{Number, Scalar};

/// An array's numbers, which are read in row-major order however the file holds them.
pub struct Array {
    data: Vec<u8>,
    scalar: Scalar,
    is_big_endian: bool,
    order: Order,
    shape: Vec<usize>,
}

impl Array {
    pub fn parse(mut file: Vec<u8>) -> Result<Array, String> {
        let mut data = &file[..];
        let header = NpyHeader::from_reader(&mut data)
            .or(Err("it is not a `.npy` file, or its header is damaged"))?;
        let not_plain = "its elements are not plain integers or floats";
        let DType::Plain(element) = header.dtype() else { return Err(not_plain.into()) };
        let scalar = scalar_of(&element).ok_or(not_plain)?;
        let shape: Vec<usize> = header.shape().iter().map(|&side| side as usize).collect();
        let size = shape.iter().try_fold(scalar.size(), |size, &side| size.checked_mul(side));
        if size != Some(data.len()) {
            return Err(format!(
                "its {} bytes of data do not match its shape {shape:?}",
                data.len()
            ));
        }
        let header_size = file.len() - data.len();
        file.drain(..header_size);
        let is_big_endian = element.endianness() == Endianness::Big;
        Ok(Array { data: file, scalar, is_big_endian, order: header.order(), shape })
    }

    /// The length of each axis, from the outermost.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The type of its numbers.
    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    pub fn len(&self) -> usize {
        self.data.len() / self.scalar.size()
    }

    pub fn nth(&self, n: usize) -> Number {
        let size = self.scalar.size();
        let mut bits = self.scalar.read(&self.data, self.position(n) * size);
        if self.is_big_endian {
            bits = bits.swap_bytes() >> (64 - 8 * size);
        }
        self.scalar.number(bits)
    }

    /// Where the file has the element that is `n`th in row-major order.
    fn position(&self, n: usize) -> usize {
        if self.order == Order::C {
            return n;
        }
        let mut position = 0;
        let mut rest = n;
        for side in self.shape.iter().rev() {
            position = position * side + rest % side;
            rest /= side;
        }
        position
    }
}

fn scalar_of(element: &TypeStr) -> Option<Scalar> {
    match (element.type_char(), element.num_bytes()?) {
        (TypeChar::Bool, 1) => Some(Scalar::Uint(1)),
        (TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => Some(Scalar::Uint(size as u8)),
        (TypeChar::Int, size @ (1 | 2 | 4 | 8)) => Some(Scalar::Int(size as u8)),
        (TypeChar::Float, size @ (2 | 4 | 8)) => Some(Scalar::Float(size as u8)),
        _ => None,
    }
}

/// The type that a file holds a scalar as, and NumPy's letter for its kind. The floats that NumPy
/// lacks become `f32`.
fn stored_as(scalar: Scalar) -> (Scalar, char) {
    match scalar {
        Scalar::Int(_) => (scalar, 'i'),
        Scalar::Float(_) => (scalar, 'f'),
        _ if scalar.is_float() => (Scalar::Float(4), 'f'),
        _ => (Scalar::Uint(scalar.size() as u8), 'u'),
    }
}

fn header(element: &str, shape: &[u64]) -> io::Result<Vec<u8>> {
    let dtype = DType::Plain(element.parse().map_err(io::Error::other)?);
    let mut header = Vec::new();
    let options = WriteOptions::new_header_only().dtype(dtype).shape(shape);
    options.writer(&mut header).write_header_only()?;
    Ok(header)
}

/// Writes nested lists of one type.
pub fn write(bytes: &[u8], whole: &Layout) -> Result<Vec<u8>, String> {
    let mut element = whole.unwrapped().0;
    let mut shape = Vec::new();
    while let Shape::List(list) = &element.shape {
        shape.push(list.len.unwrap_or(0) as u64);
        element = list.element.unwrapped().0;
    }
    let Some(scalar) = element.scalar() else {
        return Err(format!(
            "`.npy` cannot hold the struct {element}; save one member, or use `.json`"
        ));
    };
    let (stored, kind) = stored_as(scalar);
    let size = stored.size();
    let mut file = header(&format!("<{kind}{size}"), &shape).map_err(|error| error.to_string())?;
    whole.each_scalar(0, &mut |_, at| {
        let mut bits = scalar.read(bytes, at);
        if stored != scalar {
            bits = stored.bits(scalar.number(bits))?;
        }
        file.extend(&bits.to_le_bytes()[..size]);
        Ok::<_, String>(())
    })?;
    Ok(file)
}

#[test]
fn reads_big_endian_column_major_arrays() {
    let header = b"{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
    let data = [1i16, 4, 2, 5, 3, -6].map(i16::to_be_bytes).concat();
    let file = [&b"\x93NUMPY"[..], &[1, 0, header.len() as u8, 0], header, &data].concat();
    let array = Array::parse(file.clone()).unwrap();
    assert_eq!(
        (0..array.len()).map(|n| array.nth(n)).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, -6].map(Number::Int)
    );
    assert!((0..file.len()).all(|cut| Array::parse(file[..cut].to_vec()).is_err()));
}
