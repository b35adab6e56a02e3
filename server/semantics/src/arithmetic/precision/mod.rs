//! How far a Vulkan device's result may lie from ours, by "Precision and Operation of SPIR-V
//! Instructions" in Vulkan's SPIR-V environment.

mod formulas;
mod interval;
mod table;

use std::fmt;
use std::iter::repeat_n;

use self::interval::ulp;
use super::inputs::Operands;
use super::{FloatFormat, Operation, Operator, ScalarType};

/// The error that is allowed in one component of a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// None. The two zeros count as one value, and so do all NaNs.
    Exact,
    /// Either neighbour of the exact result.
    CorrectlyRounded,
    /// This many units in the last place. For a double, they are units of single precision.
    Ulps(f64),
    /// This absolute error.
    Absolute(f64),
    /// This absolute error, which the errors of a formula's steps add up to for these operands.
    Inherited(f64),
    /// Each packed field of this many bits may be rounded either way.
    RoundedFields(u32),
    /// Any result.
    Unspecified,
}

impl Precision {
    /// Whether a device may give `theirs` where we give `ours`.
    pub fn allows(self, ty: ScalarType, ours: u64, theirs: u64) -> bool {
        let format = ty.format().unwrap_or(FloatFormat::F64);
        let expected = format.to_f64(ours);
        let found = format.to_f64(theirs);
        if ours == theirs || ty.is_float() && expected.is_nan() && found.is_nan() {
            return true;
        }
        let error = match self {
            Precision::Unspecified => return true,
            Precision::Exact => return ty.ulps(ours, theirs) == 0,
            Precision::CorrectlyRounded => return ty.ulps(ours, theirs) <= 1 && !found.is_nan(),
            Precision::RoundedFields(width) => return fields_are_close(ours, theirs, width),
            // Our own result is rounded too.
            Precision::Ulps(count) => (count + 0.5) * ulp(format, expected),
            Precision::Absolute(error) => error + 0.5 * ulp(format, expected),
            Precision::Inherited(error) => error,
        };
        if found.is_infinite() {
            return expected * found.signum() + error > format.largest();
        }
        (found - expected).abs() <= error
    }
}

fn fields_are_close(ours: u64, theirs: u64, width: u32) -> bool {
    let field = ScalarType::Int { width, signed: true };
    (0..64).step_by(width as usize).all(|shift| {
        let difference = (ours >> shift).wrapping_sub(theirs >> shift);
        field.sign_extend(difference).unsigned_abs() <= 1
    })
}

impl fmt::Display for Precision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Precision::Exact => out.write_str("no error"),
            Precision::CorrectlyRounded => out.write_str("rounding in either direction"),
            Precision::Ulps(count) => {
                write!(out, "an error of {} ULP", (count * 10.0).round() / 10.0)
            }
            Precision::Absolute(error) | Precision::Inherited(error) => {
                write!(out, "an error of {error:.1e}")
            }
            Precision::RoundedFields(_) => out.write_str("rounding each field in either direction"),
            Precision::Unspecified => out.write_str("any result"),
        }
    }
}

impl Operation {
    /// The error that Vulkan allows in each component of the results, for these operands.
    pub fn precision(&self, operands: &[&[u64]]) -> Vec<Precision> {
        let mut results = vec![0; self.result_components()];
        let undefined = self.apply(operands, &mut results);
        if undefined.is_some() || self.modes.relaxed_precision {
            return vec![Precision::Unspecified; results.len()];
        }
        let operands = Operands { operation: self, values: operands };
        let components = self.result_types().zip(results).enumerate();
        components.map(|(index, (ty, bits))| component(&operands, index, ty, bits)).collect()
    }

    /// Whether a device may give `theirs` for these operands, where [`apply`](Self::apply) gives
    /// `ours`.
    pub fn agrees(&self, operands: &[&[u64]], ours: &[u64], theirs: &[u64]) -> bool {
        let precisions = self.precision(operands).into_iter().zip(self.result_types());
        let mut components = precisions.zip(ours.iter().zip(theirs));
        components.all(|((precision, ty), (&ours, &theirs))| precision.allows(ty, ours, theirs))
    }

    fn result_types(&self) -> impl Iterator<Item = ScalarType> {
        self.results.into_iter().flat_map(|shape| repeat_n(shape.scalar, shape.components()))
    }
}

/// The precision of one component, of which ours has these bits.
fn component(it: &Operands<'_>, index: usize, ty: ScalarType, bits: u64) -> Precision {
    let operation = it.operation;
    let modes = operation.modes;
    if table::preserves_bits(operation.operator()) {
        return Precision::Exact;
    }

    // A device may flush a denormal operand, and assume that none is infinite or NaN.
    let keeps_specials = |format: FloatFormat| {
        modes.preserve_specials.contains(format) && table::respects_specials(operation.operator())
    };
    let keeps_denormals = |format: FloatFormat| {
        modes.preserve_denormals.contains(format)
            && matches!(operation.operator(), Operator::Core(_))
    };
    let is_denormal =
        |format: FloatFormat, value: f64| value != 0.0 && value.abs() < format.smallest_normal();
    for (format, value) in float_operands(it, index) {
        let is_ignored = !value.is_finite() && !keeps_specials(format);
        if is_ignored || is_denormal(format, value) && !keeps_denormals(format) {
            return Precision::Unspecified;
        }
    }

    let Some(format) = ty.format() else { return table::of_integer(it, index) };
    let ours = format.to_f64(bits);
    let precision = table::of_float(it, index, format, ours);
    if !ours.is_finite() && !keeps_specials(format) {
        return Precision::Unspecified;
    }
    let is_tiny = ours != 0.0 && ours.abs() <= format.smallest_normal();
    if !is_tiny || keeps_denormals(format) {
        return precision;
    }
    match precision {
        Precision::Absolute(_) | Precision::Inherited(_) | Precision::Unspecified => precision,
        _ => Precision::Absolute(format.smallest_normal()),
    }
}

/// The floats that one component of the results depends on.
fn float_operands(it: &Operands<'_>, index: usize) -> Vec<(FloatFormat, f64)> {
    let mut floats = Vec::new();
    for (shape, values) in it.operation.operands.iter().zip(it.values) {
        let Some(format) = shape.scalar.format() else { continue };
        let values = match values.get(index..=index) {
            Some(own) if it.operation.is_componentwise() => own,
            _ => values,
        };
        floats.extend(values.iter().map(|&bits| (format, format.to_f64(bits))));
    }
    floats
}
