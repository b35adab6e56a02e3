//! NumPy's `.npy` format, for arrays of plain numbers.

use super::{Layout, Number, Scalar, Shape};

const MAGIC: &[u8] = b"\x93NUMPY";

/// An array's numbers, which are read in row-major order however the file holds them.
pub struct Array {
    bytes: Vec<u8>,
    start: usize,
    scalar: Scalar,
    big_endian: bool,
    column_major: bool,
    shape: Vec<usize>,
}

impl Array {
    pub fn parse(bytes: Vec<u8>) -> Result<Array, String> {
        let broken = || "it is not a `.npy` file, or its header is damaged".to_owned();
        let size = if *bytes.strip_prefix(MAGIC).and_then(<[u8]>::first).ok_or_else(broken)? == 1 {
            2
        } else {
            4
        };
        let header = 8 + usize::from(size);
        let start = header + Scalar::Uint(size).read(&bytes, 8) as usize;
        let header = String::from_utf8_lossy(bytes.get(header..start).ok_or_else(broken)?);
        let field = |name: &str| Some(header.split_once(&format!("'{name}':"))?.1.trim_start());

        let dtype = field("descr").and_then(|it| it.strip_prefix('\'')?.split('\'').next());
        let scalar = dtype.and_then(|it| it.get(1..)).and_then(|code| match code {
            "b1" => Some(Scalar::Uint(1)),
            _ => Scalar::NAMED.into_iter().find(|&it| type_code(it).as_deref() == Some(code)),
        });
        let scalar = scalar.ok_or("its elements are not plain integers or floats")?;
        let shape = field("shape")
            .and_then(|it| it.strip_prefix('(')?.split(')').next())
            .ok_or_else(broken)?;
        let shape = shape.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::parse);
        let shape: Vec<usize> = shape.collect::<Result<_, _>>().map_err(|_| broken())?;
        if shape.iter().try_fold(scalar.size(), |size, &side| size.checked_mul(side))
            != Some(bytes.len() - start)
        {
            return Err(format!(
                "its {} bytes of data do not match its shape {shape:?}",
                bytes.len() - start
            ));
        }
        let big_endian = dtype.is_some_and(|it| it.starts_with('>'));
        let column_major = field("fortran_order").is_some_and(|it| it.starts_with("True"));
        Ok(Array { bytes, start, scalar, big_endian, column_major, shape })
    }

    pub fn len(&self) -> usize {
        (self.bytes.len() - self.start) / self.scalar.size()
    }

    pub fn nth(&self, n: usize) -> Number {
        let transposed = || {
            self.shape
                .iter()
                .rev()
                .fold((0, n), |(at, rest), side| (at * side + rest % side, rest / side))
                .0
        };
        let n = if self.column_major { transposed() } else { n };
        let bits = self.scalar.read(&self.bytes, self.start + n * self.scalar.size());
        self.scalar.number(if self.big_endian {
            bits.swap_bytes() >> (64 - 8 * self.scalar.size())
        } else {
            bits
        })
    }
}

fn type_code(scalar: Scalar) -> Option<String> {
    match scalar {
        Scalar::Uint(size) => Some(format!("u{size}")),
        Scalar::Int(size) => Some(format!("i{size}")),
        Scalar::Float(size) => Some(format!("f{size}")),
        _ => None,
    }
}

/// Writes nested lists of one type. Floats that NumPy lacks become `f32`.
pub fn write(bytes: &[u8], whole: &Layout) -> Result<Vec<u8>, String> {
    let mut layout = whole.unwrapped().0;
    let mut shape = String::new();
    while let Shape::List(list) = &layout.shape {
        shape += &format!("{},", list.len.unwrap_or(0));
        layout = list.element.unwrapped().0;
    }
    let scalar = layout.scalar().ok_or(format!(
        "`.npy` cannot hold the struct {layout}; save one member, or use `.json`"
    ))?;
    let stored = match type_code(scalar) {
        Some(_) => scalar,
        None if scalar.is_float() => Scalar::Float(4),
        None => Scalar::Uint(scalar.size() as u8),
    };
    let header = format!(
        "{{'descr': '<{}', 'fortran_order': False, 'shape': ({shape}), }}",
        type_code(stored).unwrap_or_default()
    );
    let width = (header.len() + 11).next_multiple_of(64) - 11;
    let mut file = [
        MAGIC,
        &[1, 0],
        &(width as u16 + 1).to_le_bytes(),
        format!("{header:width$}\n").as_bytes(),
    ]
    .concat();
    whole.each_scalar(0, &mut |_, at| {
        let bits = scalar.read(bytes, at);
        let bits = if stored == scalar { bits } else { stored.bits(scalar.number(bits))? };
        file.extend(&bits.to_le_bytes()[..stored.size()]);
        Ok::<_, String>(())
    })?;
    Ok(file)
}

#[test]
fn reads_big_endian_column_major_arrays() {
    let header = b"{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
    let data = [1i16, 4, 2, 5, 3, -6].map(i16::to_be_bytes).concat();
    let file = [MAGIC, &[1, 0, header.len() as u8, 0], header, &data].concat();
    let array = Array::parse(file.clone()).unwrap();
    assert_eq!(
        (0..array.len()).map(|n| array.nth(n)).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, -6].map(Number::Int)
    );
    assert!((0..file.len()).all(|cut| Array::parse(file[..cut].to_vec()).is_err()));
}
