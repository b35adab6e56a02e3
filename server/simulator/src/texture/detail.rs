//! The level of detail, and the mip levels that it selects.

use spvasm_job::{Dim, Filter, Sampler};

use super::{Level, Lookup, Texture, cube};

/// The simulator's `maxSamplerLodBias`.
const MAX_BIAS: f32 = 16.0;

/// What a level of detail selects.
pub struct Detail {
    /// The level of detail with its bias, before it is clamped.
    pub unclamped: f32,
    /// The mip level. With a fraction, it lies between two levels.
    pub level: f32,
    /// The filter within a level.
    pub filter: Filter,
}

impl Texture {
    /// The result of `OpImageQueryLod`: the mip level that is read, and the level of detail.
    pub fn query_lod(&self, sampler: &Sampler, lookup: &Lookup) -> [f32; 2] {
        let detail = self.detail(sampler, lookup);
        [detail.level, detail.unclamped]
    }

    pub(super) fn detail(&self, sampler: &Sampler, lookup: &Lookup) -> Detail {
        let base = match lookup.level {
            Level::Explicit(level) => level,
            Level::Gradients { dx, dy } => {
                let across = self.squared_scale(lookup, dx);
                let down = self.squared_scale(lookup, dy);
                0.5 * libm::log2f(across.max(down))
            }
        };
        let unclamped = base + (sampler.lod_bias + lookup.bias).clamp(-MAX_BIAS, MAX_BIAS);
        let clamped = unclamped.max(sampler.min_lod).max(lookup.min_lod).min(sampler.max_lod);
        let between = clamped.max(0.0).min((self.image.levels - 1) as f32);
        let level = match sampler.mipmap {
            Filter::Nearest => (between + 0.5).ceil() - 1.0,
            Filter::Linear => between,
        };
        let filter = if clamped > 0.0 { sampler.minify } else { sampler.magnify };
        Detail { unclamped, level, filter }
    }

    /// The square of how many texels of the first level a change of the coordinate spans.
    fn squared_scale(&self, lookup: &Lookup, mut change: [f32; 3]) -> f32 {
        if self.image.dim == Dim::Cube {
            let [x, y, z, _] = lookup.coordinate;
            change = cube::derivative([x, y, z], change);
        }
        let mut sum = 0.0;
        for (along, &side) in change.iter().zip(&self.image.size[..self.image.dim.axes()]) {
            let texels = along * side as f32;
            sum += texels * texels;
        }
        sum
    }
}
