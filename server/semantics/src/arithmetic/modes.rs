//! The decorations and execution modes that change what an operation gives.

use spvasm_grammar::{Decoration, ExecutionMode, ExecutionModel, FPFastMathMode, MemoryModel};

use super::format::{FloatFormat, Rounding};
use super::real::Environment;
use super::scalar_type::ScalarType;
use crate::decorations::Decorated;
use crate::entry::EntryPoint;
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

/// The widths of IEEE 754's formats for which an execution mode is declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FloatWidths {
    /// For binary16.
    pub f16: bool,
    /// For binary32.
    pub f32: bool,
    /// For binary64.
    pub f64: bool,
}

impl FloatWidths {
    /// Whether the mode applies to a format.
    #[inline]
    pub fn contains(self, format: FloatFormat) -> bool {
        match format {
            FloatFormat::F16 => self.f16,
            FloatFormat::F32 => self.f32,
            FloatFormat::F64 => self.f64,
            _ => false,
        }
    }

    fn insert(&mut self, width: Option<u32>) {
        self.f16 |= width == Some(16);
        self.f32 |= width == Some(32);
        self.f64 |= width == Some(64);
    }
}

/// What applies to one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes {
    /// The declared rounding. Without one, a float result is rounded to the nearest, and a
    /// conversion to an integer toward zero.
    pub rounding: Option<Rounding>,
    /// `DenormFlushToZero`. Without it, denormals are preserved.
    pub flush_denormals: FloatWidths,
    /// `SaturatedConversion` or `SaturatedToLargestFloat8NormalConversionEXT`.
    pub saturate: bool,
    /// `NoSignedWrap`.
    pub no_signed_wrap: bool,
    /// `NoUnsignedWrap`.
    pub no_unsigned_wrap: bool,
    /// `NotNaN`, where the module says so. What Vulkan assumes by default does not count.
    pub not_nan: bool,
    /// `NotInf`, likewise.
    pub not_inf: bool,
    /// `ArithmeticPoisonKHR`, which turns undefined behaviour into undefined values.
    pub poison: bool,
    /// Whether OpenCL's rules hold.
    pub kernel: bool,
    /// `RelaxedPrecision`. This and the following modes change no result here, but only how far a
    /// device may [differ](super::Operation::precision).
    pub relaxed_precision: bool,
    /// `NoContraction`.
    pub no_contraction: bool,
    /// `DenormPreserve`.
    pub preserve_denormals: FloatWidths,
    /// `SignedZeroInfNanPreserve`.
    pub preserve_specials: FloatWidths,
}

impl Modes {
    /// The modes of an instruction, when an entry point runs it.
    pub fn of(module: Module<'_>, inst: &Inst, entry: Option<EntryPoint<'_>>) -> Modes {
        let mut modes = Modes::default();
        match entry {
            Some(entry) => modes.read_execution_modes(inst, entry),
            None => modes.kernel = module.features().memory == Some(MemoryModel::OpenCL),
        }
        if let Some(result) = inst.result() {
            for decorated in module.decorations(result) {
                modes.read_decoration(decorated);
            }
        }
        modes
    }

    fn read_execution_modes(&mut self, inst: &Inst, entry: EntryPoint<'_>) {
        let module = entry.module;
        self.kernel = entry.model == ExecutionModel::Kernel;
        let rounded_width = ieee_width(module.result_type(inst));
        for (arg, mode) in entry.modes() {
            let mut parameters = arg.following();
            let first = parameters.next();
            let second = parameters.next();
            let width = first.and_then(Arg::word);
            match mode {
                ExecutionMode::ArithmeticPoisonKHR => self.poison = true,
                ExecutionMode::DenormFlushToZero => self.flush_denormals.insert(width),
                ExecutionMode::DenormPreserve => self.preserve_denormals.insert(width),
                ExecutionMode::SignedZeroInfNanPreserve => self.preserve_specials.insert(width),
                ExecutionMode::FPFastMathDefault => {
                    let target = first.and_then(Arg::id);
                    if target.is_some_and(|target| involves(module, inst, target))
                        && let Some(flags) = second.and_then(|flags| module.number(flags))
                    {
                        self.assume(FPFastMathMode(flags as u32));
                    }
                }
                _ if width == rounded_width => {
                    self.rounding = default_rounding(mode).or(self.rounding);
                }
                _ => {}
            }
        }
    }

    fn read_decoration(&mut self, decorated: Decorated<'_>) {
        match decorated.decoration {
            Decoration::FPRoundingMode => self.rounding = decorated.get().and_then(Rounding::of),
            Decoration::SaturatedConversion
            | Decoration::SaturatedToLargestFloat8NormalConversionEXT => self.saturate = true,
            Decoration::NoSignedWrap => self.no_signed_wrap = true,
            Decoration::NoUnsignedWrap => self.no_unsigned_wrap = true,
            Decoration::RelaxedPrecision => self.relaxed_precision = true,
            Decoration::NoContraction => self.no_contraction = true,
            Decoration::FPFastMathMode => {
                // The decoration replaces the entry point's default.
                self.not_nan = false;
                self.not_inf = false;
                self.assume(decorated.get().unwrap_or_default());
            }
            _ => {}
        }
    }

    fn assume(&mut self, flags: FPFastMathMode) {
        self.not_nan |= flags.has(FPFastMathMode::NotNaN | FPFastMathMode::Fast);
        self.not_inf |= flags.has(FPFastMathMode::NotInf | FPFastMathMode::Fast);
    }

    /// How the floats of a format behave under these modes.
    #[inline]
    pub(super) fn environment(&self, format: FloatFormat) -> Environment {
        Environment {
            format,
            rounding: self.rounding.unwrap_or_default(),
            flushes_denormals: self.flush_denormals.contains(format),
        }
    }
}

fn default_rounding(mode: ExecutionMode) -> Option<Rounding> {
    match mode {
        ExecutionMode::RoundingModeRTE => Some(Rounding::NearestEven),
        ExecutionMode::RoundingModeRTZ => Some(Rounding::TowardZero),
        ExecutionMode::RoundingModeRTPINTEL => Some(Rounding::TowardPositive),
        ExecutionMode::RoundingModeRTNINTEL => Some(Rounding::TowardNegative),
        _ => None,
    }
}

/// The width of a type's components, if they are floats in IEEE 754's encoding.
fn ieee_width(ty: Option<Ty<'_>>) -> Option<u32> {
    let format = ScalarType::of(ty?.scalar()?)?.format()?;
    if format.encoding().is_none() { Some(format.width()) } else { None }
}

/// Whether the result or an operand is made of a scalar type.
fn involves(module: Module<'_>, inst: &Inst, scalar: Id) -> bool {
    let mut scalars = inst.operands().filter_map(|arg| module.type_at(arg)?.scalar());
    scalars.any(|found| found.id() == scalar)
}
