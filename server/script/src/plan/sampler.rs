//! The values of samplers: `{ filter: linear, wrap: repeat, compare: less }`.

use spvasm_job::{Border, Compare, Filter, Sampler, Wrap};

use super::members::{Members, Words, pick, word, words};
use crate::interface::SamplerType;
use crate::problem::{Problem, Result};
use crate::syntax::statement::{Value, ValueKind};

const FILTERS: Words<Filter> = &[("nearest", Filter::Nearest), ("linear", Filter::Linear)];
const WRAPS: Words<Wrap> = &[
    ("clamp", Wrap::Clamp),
    ("repeat", Wrap::Repeat),
    ("mirror", Wrap::Mirror),
    ("border", Wrap::Border),
];
/// OpenCL's `CLK_ADDRESS_NONE`, which Vulkan lacks.
const NO_WRAP: (&str, Wrap) = ("none", Wrap::None);
/// Each colour, and whether it is made of integers.
const BORDERS: Words<(Border, bool)> = &[
    ("transparent", (Border::Transparent, false)),
    ("black", (Border::Black, false)),
    ("white", (Border::White, false)),
    ("int_transparent", (Border::Transparent, true)),
    ("int_black", (Border::Black, true)),
    ("int_white", (Border::White, true)),
];
const COMPARISONS: Words<Compare> = &[
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("less_or_equal", Compare::LessOrEqual),
    ("greater", Compare::Greater),
    ("not_equal", Compare::NotEqual),
    ("greater_or_equal", Compare::GreaterOrEqual),
    ("always", Compare::Always),
];
const BOOLEANS: Words<bool> = &[("true", true), ("false", false)];

impl SamplerType {
    /// The members of its value, with the words that each takes.
    pub fn members(self) -> Vec<(&'static str, Vec<String>)> {
        let mut members = vec![
            ("filter", words(FILTERS)),
            ("wrap", words(&self.wraps())),
            ("normalized", words(BOOLEANS)),
        ];
        if !self.is_kernels {
            members.extend([
                ("magnify", words(FILTERS)),
                ("minify", words(FILTERS)),
                ("mipmap", words(FILTERS)),
                ("border", words(BORDERS)),
                ("compare", words(COMPARISONS)),
                ("lod_bias", Vec::new()),
                ("min_lod", Vec::new()),
                ("max_lod", Vec::new()),
            ]);
        }
        members
    }

    fn wraps(self) -> Vec<(&'static str, Wrap)> {
        let mut wraps = WRAPS.to_vec();
        if self.is_kernels {
            wraps.push(NO_WRAP);
        }
        wraps
    }

    /// A sampler that is not combined with an image.
    pub(super) fn alone(self, value: Option<&Value>) -> Result<Sampler> {
        let Some(value) = value else {
            return self.read(&Members::default());
        };
        let ValueKind::Record(given) = &value.kind else {
            let message = "a sampler is written as `{ filter: linear, wrap: repeat }`";
            return Err(Problem::at(&value.span, message));
        };
        self.read(&Members::new(given, &self.members())?)
    }

    /// The sampler that a record's members describe.
    pub(super) fn read(self, given: &Members) -> Result<Sampler> {
        let mut sampler = Sampler::default();
        let filter = given.choice("filter", FILTERS)?.unwrap_or(Filter::Nearest);
        sampler.magnify = given.choice("magnify", FILTERS)?.unwrap_or(filter);
        sampler.minify = given.choice("minify", FILTERS)?.unwrap_or(filter);
        sampler.mipmap = given.choice("mipmap", FILTERS)?.unwrap_or(Filter::Nearest);
        if let Some(value) = given.get("wrap") {
            sampler.wrap = self.wrap_of_each_axis(value)?;
        }
        if let Some((border, is_integer)) = given.choice("border", BORDERS)? {
            sampler.border = border;
            sampler.integer_border = is_integer;
        }
        sampler.compare = given.choice("compare", COMPARISONS)?;
        if self.compares {
            sampler.compare.get_or_insert_default();
        }
        sampler.lod_bias = number(given, "lod_bias")?.unwrap_or(0.0);
        sampler.min_lod = number(given, "min_lod")?.unwrap_or(0.0);
        sampler.max_lod = number(given, "max_lod")?.unwrap_or(Sampler::NO_MAX_LOD);
        if sampler.min_lod > sampler.max_lod
            && let Some(value) = given.get("max_lod").or(given.get("min_lod"))
        {
            return Err(Problem::at(&value.span, "`min_lod` cannot be above `max_lod`"));
        }
        if let Some(value) = given.get("normalized") {
            sampler.normalized = pick("normalized", value, BOOLEANS)?;
            if !sampler.normalized {
                check_unnormalized(&sampler).map_err(|why| Problem::at(&value.span, why))?;
            }
        }
        Ok(sampler)
    }

    /// One word for all axes, or a list with a word for each.
    fn wrap_of_each_axis(self, value: &Value) -> Result<[Wrap; 3]> {
        let wraps = self.wraps();
        let ValueKind::List(items) = &value.kind else {
            return Ok([pick("wrap", value, &wraps)?; 3]);
        };
        if items.len() > 3 {
            return Err(Problem::at(&value.span, "an image has at most three axes to wrap"));
        }
        let mut each = [Wrap::Clamp; 3];
        for (wrap, item) in each.iter_mut().zip(items) {
            *wrap = pick("wrap", item, &wraps)?;
        }
        Ok(each)
    }
}

fn number(given: &Members, name: &str) -> Result<Option<f32>> {
    let Some(value) = given.get(name) else {
        return Ok(None);
    };
    match word(value).and_then(|text| text.parse::<f32>().ok()) {
        Some(number) if number.is_finite() => Ok(Some(number)),
        _ => Err(Problem::at(&value.span, format!("`{name}` is a finite number"))),
    }
}

/// What both Vulkan and OpenCL ask of a sampler whose coordinates count texels.
fn check_unnormalized(sampler: &Sampler) -> Result<(), &'static str> {
    if sampler.wrap.iter().any(|wrap| matches!(wrap, Wrap::Repeat | Wrap::Mirror)) {
        return Err("only normalized coordinates can `repeat` or `mirror`");
    }
    if sampler.compare.is_some() {
        return Err("a depth comparison needs normalized coordinates");
    }
    if sampler.magnify != sampler.minify || sampler.mipmap == Filter::Linear {
        return Err("coordinates that are not normalized take one `filter`, and no `mipmap`");
    }
    Ok(())
}
