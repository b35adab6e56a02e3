//! The types of buffers, and where their scalars lie.

use spvasm_script::data::{Number, Scalar};

const SCALARS: &[(&str, Scalar)] = &[
    ("int8", Scalar::Int(1)),
    ("int16", Scalar::Int(2)),
    ("int32", Scalar::Int(4)),
    ("int64", Scalar::Int(8)),
    ("uint8", Scalar::Uint(1)),
    ("uint16", Scalar::Uint(2)),
    ("uint32", Scalar::Uint(4)),
    ("uint64", Scalar::Uint(8)),
    ("float16", Scalar::Float(2)),
    ("float", Scalar::Float(4)),
    ("double", Scalar::Float(8)),
];

/// What `STD140` rounds the stride of an array's elements, and of a matrix's columns, up to.
const STD140_STRIDE: usize = 16;

/// The type of a buffer's elements: a scalar, a vector or a matrix of columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct DataType {
    pub scalar: Scalar,
    pub rows: usize,
    columns: usize,
    is_array: bool,
    is_std140: bool,
}

pub(crate) fn scalar_named(name: &str) -> Option<Scalar> {
    SCALARS.iter().find(|(known, _)| *known == name).map(|(_, scalar)| *scalar)
}

/// The scalar of GLSL's vectors and matrices that begin so.
fn prefixed_scalar(prefix: &str) -> Option<Scalar> {
    match prefix.split_at_checked(1) {
        None if prefix.is_empty() => Some(Scalar::Float(4)),
        Some(("d", "")) => Some(Scalar::Float(8)),
        Some(("i", "")) => Some(Scalar::Int(4)),
        Some(("u", "")) => Some(Scalar::Uint(4)),
        Some(("i", width)) => scalar_named(&format!("int{width}")),
        Some(("u", width)) => scalar_named(&format!("uint{width}")),
        Some(("f", width)) => scalar_named(&format!("float{width}")),
        _ => None,
    }
}

fn dimension(digit: &str) -> Option<usize> {
    digit.parse().ok().filter(|count| (2..=4).contains(count))
}

/// The scalar and the number of channels of an image format whose channels are alike, such as
/// `R32G32_SFLOAT`.
fn format_named(name: &str) -> Option<(Scalar, usize)> {
    let (channels, kind) = name.split_once('_')?;
    let widths: Vec<&str> =
        channels.strip_prefix(['R', 'B'])?.split(['R', 'G', 'B', 'A']).collect();
    if widths.len() > 4 || widths.iter().any(|width| *width != widths[0]) {
        return None;
    }
    let scalar = match (kind, widths[0]) {
        ("SFLOAT", "16") => "float16".to_owned(),
        ("SFLOAT", "32") => "float".to_owned(),
        ("SFLOAT", "64") => "double".to_owned(),
        ("SINT" | "SNORM" | "SSCALED", width) => format!("int{width}"),
        ("UINT" | "UNORM" | "USCALED" | "SRGB", width) => format!("uint{width}"),
        _ => return None,
    };
    Some((scalar_named(&scalar)?, widths.len()))
}

impl DataType {
    pub(crate) const BYTE: DataType = DataType {
        scalar: Scalar::Uint(1),
        rows: 1,
        columns: 1,
        is_array: false,
        is_std140: false,
    };

    /// Reads a type as GLSL names it, such as `uint`, `i16vec3` or `dmat2x3`.
    pub(crate) fn in_vkscript(name: &str) -> Option<DataType> {
        if let Some((prefix, rows)) = name.split_once("vec") {
            let scalar = prefixed_scalar(prefix)?;
            return Some(DataType { scalar, rows: dimension(rows)?, ..DataType::BYTE });
        }
        if let Some((prefix, shape)) = name.split_once("mat") {
            let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
            let scalar = prefixed_scalar(prefix)?;
            let columns = dimension(columns)?;
            return Some(DataType { scalar, rows: dimension(rows)?, columns, ..DataType::BYTE });
        }
        let scalar = match name {
            "int" => Scalar::Int(4),
            "uint" => Scalar::Uint(4),
            _ => scalar_named(name.trim_end_matches("_t"))?,
        };
        Some(DataType { scalar, ..DataType::BYTE })
    }

    /// Reads a type such as `uint32`, `vec3<float>[]` or `mat2x3<float>`.
    pub(crate) fn named(name: &str) -> Option<DataType> {
        let element = name.strip_suffix("[]");
        let is_array = element.is_some();
        let name = element.unwrap_or(name);
        let of =
            |scalar, rows, columns| DataType { scalar, rows, columns, is_array, is_std140: false };
        let Some((shape, scalar)) = name.strip_suffix('>').and_then(|name| name.split_once('<'))
        else {
            let (scalar, rows) =
                scalar_named(name).map(|scalar| (scalar, 1)).or_else(|| format_named(name))?;
            return Some(of(scalar, rows, 1));
        };
        let scalar = scalar_named(scalar)?;
        if let Some(rows) = shape.strip_prefix("vec") {
            return Some(of(scalar, dimension(rows)?, 1));
        }
        let (columns, rows) = shape.strip_prefix("mat")?.split_once('x')?;
        Some(of(scalar, dimension(rows)?, dimension(columns)?))
    }

    pub(crate) fn in_std140(self) -> DataType {
        DataType { is_std140: true, ..self }
    }

    /// The bytes from one column or element to the next. Three rows take the room of four.
    fn stride(self) -> usize {
        let packed = self.rows.next_power_of_two() * self.scalar.size();
        if self.is_std140 && (self.is_array || self.columns > 1) {
            return packed.next_multiple_of(STD140_STRIDE);
        }
        packed
    }

    /// The bytes of an element, with its padding.
    pub(crate) fn size(self) -> usize {
        self.columns * self.stride()
    }

    /// The scalars in an element.
    pub(crate) fn scalars(self) -> usize {
        self.columns * self.rows
    }

    /// The offset of each scalar from a byte offset on, without end. An offset in padding starts an
    /// element of its own.
    pub(crate) fn offsets_from(self, start: usize) -> impl Iterator<Item = usize> {
        let width = self.scalar.size();
        let within = start % self.stride();
        let is_at_scalar = within.is_multiple_of(width) && within / width < self.rows;
        let skipped = if is_at_scalar { within / width } else { 0 };
        let base = start - skipped * width;
        (skipped..)
            .map(move |index| base + index / self.rows * self.stride() + index % self.rows * width)
    }
}

/// The bits of a number as a scalar. As in a C cast, an integer wraps and a float may become
/// infinite.
pub(crate) fn bits_of(scalar: Scalar, number: Number) -> Result<u64, String> {
    match number {
        _ if scalar.is_float() => {
            let infinity = Number::Float(f64::INFINITY.copysign(number.to_f64()));
            scalar.bits(number).or_else(|_| scalar.bits(infinity))
        }
        Number::Int(whole) => Ok(scalar.read(&(whole as u64).to_le_bytes(), 0)),
        Number::Float(_) => scalar.bits(number),
    }
}

#[test]
fn scalars_lie_where_the_layout_puts_them() {
    let offsets = |ty: DataType, start| -> Vec<usize> { ty.offsets_from(start).take(5).collect() };
    let named = |name| DataType::named(name).unwrap();
    assert_eq!(offsets(named("int16").in_std140(), 0), [0, 2, 4, 6, 8]);
    assert_eq!(offsets(named("int16[]").in_std140(), 0), [0, 16, 32, 48, 64]);
    assert_eq!(offsets(named("vec3<float>"), 0), [0, 4, 8, 16, 20]);
    assert_eq!(offsets(named("vec3<float>"), 24), [24, 32, 36, 40, 48]);
    assert_eq!(offsets(named("mat3x2<float>"), 0), [0, 4, 8, 12, 16]);
    assert_eq!(offsets(named("mat3x2<float>").in_std140(), 0), [0, 4, 16, 20, 32]);
    assert_eq!(named("mat3x2<float>").in_std140().size(), 48);
    assert_eq!(named("R16G16_SINT"), named("vec2<int16>"));
    assert_eq!(
        ["vec5<float>", "vec2<bool>", "R5G6B5_UNORM_PACK16"].map(DataType::named),
        [None; 3]
    );
}
