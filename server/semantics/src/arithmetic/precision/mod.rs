//! How far a Vulkan device's result may lie from ours, by "Precision and Operation of SPIR-V
//! Instructions" in Vulkan's SPIR-V environment.

mod allowed;
mod formulas;
mod interval;
mod table;

use std::iter::repeat_n;

pub use self::allowed::Precision;
use super::format::FloatFormat;
use super::inputs::Operands;
use super::operation::Operation;
use super::operator::Operator;
use super::scalar_type::ScalarType;

impl Operation {
    /// The error that Vulkan allows in each component of the results, for these operands.
    pub fn precision(&self, operands: &[&[u64]]) -> Vec<Precision> {
        let mut results = vec![0; self.result_components()];
        let undefined = self.apply(operands, &mut results);
        if undefined.is_some() || self.signature.modes.relaxed_precision {
            return vec![Precision::Unspecified; results.len()];
        }
        let operands = Operands { signature: &self.signature, values: operands };
        let components = self.result_types().zip(results).enumerate();
        components.map(|(index, (ty, bits))| component(self, &operands, index, ty, bits)).collect()
    }

    /// Whether a device may give `theirs` for these operands, where [`apply`](Self::apply) gives
    /// `ours`.
    pub fn agrees(&self, operands: &[&[u64]], ours: &[u64], theirs: &[u64]) -> bool {
        let precisions = self.precision(operands).into_iter().zip(self.result_types());
        let mut components = precisions.zip(ours.iter().zip(theirs));
        components.all(|((precision, ty), (&ours, &theirs))| precision.allows(ty, ours, theirs))
    }

    fn result_types(&self) -> impl Iterator<Item = ScalarType> {
        self.signature
            .results
            .into_iter()
            .flat_map(|shape| repeat_n(shape.scalar, shape.components()))
    }
}

/// The precision of one component, of which ours has these bits.
fn component(
    operation: &Operation,
    it: &Operands<'_>,
    index: usize,
    ty: ScalarType,
    bits: u64,
) -> Precision {
    let operator = operation.operator();
    let modes = it.signature.modes;
    if table::preserves_bits(operator) {
        return Precision::Exact;
    }

    // A device may flush a denormal operand, and assume that none is infinite or NaN.
    let keeps_specials = |format: FloatFormat| {
        modes.preserve_specials.contains(format) && table::respects_specials(operator)
    };
    let keeps_denormals = |format: FloatFormat| {
        modes.preserve_denormals.contains(format) && matches!(operator, Operator::Core(_))
    };
    let is_denormal =
        |format: FloatFormat, value: f64| value != 0.0 && value.abs() < format.smallest_normal();
    for (format, value) in float_operands(operation, it, index) {
        let is_ignored = !value.is_finite() && !keeps_specials(format);
        if is_ignored || is_denormal(format, value) && !keeps_denormals(format) {
            return Precision::Unspecified;
        }
    }

    let Some(format) = ty.format() else { return table::of_integer(operator, it, index) };
    let ours = format.to_f64(bits);
    let precision = table::of_float(operator, it, index, format, ours);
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
fn float_operands(
    operation: &Operation,
    it: &Operands<'_>,
    index: usize,
) -> Vec<(FloatFormat, f64)> {
    let mut floats = Vec::new();
    for (shape, values) in it.signature.operands.iter().zip(it.values) {
        let Some(format) = shape.scalar.format() else { continue };
        let values = match values.get(index..=index) {
            Some(own) if operation.is_componentwise() => own,
            _ => values,
        };
        floats.extend(values.iter().map(|&bits| (format, format.to_f64(bits))));
    }
    floats
}
