//! Finds the texels round a coordinate, and combines them.

use spvasm_job::{Border, Compare, Dim, Filter, Numeric, Sampler, Texel, Wrap};

use super::{Lookup, ReadTexel, Texture, cube};

/// The corners of the square that a gather reads, in the order of its result.
const GATHERED: [[i32; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl Texture {
    /// What a sampling instruction gives. A depth comparison's result is the first channel.
    ///
    /// There is no result if a texel lies outside the image and the sampler has [`Wrap::None`].
    pub fn sample(
        &self,
        sampler: &Sampler,
        lookup: &Lookup,
        read: &mut impl ReadTexel,
    ) -> Option<Texel> {
        let detail = self.detail(sampler, lookup);
        let mut sampling = Sampling::new(self, sampler, lookup, read);
        let level = detail.level as u32;
        let finer = sampling.filtered(level, detail.filter)?;
        let share = detail.level.fract();
        if share == 0.0 || self.format.is_integer() {
            return Some(finer);
        }
        let coarser = sampling.filtered(level + 1, detail.filter)?;
        let mut blend = Blend::default();
        blend.add(finer, 1.0 - share);
        blend.add(coarser, share);
        Some(blend.texel())
    }

    /// What `OpImageGather` gives for a component, or `OpImageDrefGather` for component 0.
    ///
    /// `offsets` are the `ConstOffsets` or `Offsets`.
    pub fn gather(
        &self,
        sampler: &Sampler,
        lookup: &Lookup,
        component: usize,
        offsets: Option<[[i32; 2]; 4]>,
        read: &mut impl ReadTexel,
    ) -> Option<Texel> {
        let mut sampling = Sampling::new(self, sampler, lookup, read);
        let square = sampling.footprint(0, 0.5);
        let mut gathered = [0; 4];
        for (result, [across, down]) in gathered.iter_mut().zip(offsets.unwrap_or(GATHERED)) {
            let [column, row, _] = square.first;
            let position = [column + i64::from(across), row + i64::from(down), 0];
            *result = *sampling.texel(position, 0)?.get(component)?;
        }
        Some(gathered)
    }
}

/// One lookup in one texture.
struct Sampling<'a, R> {
    texture: &'a Texture,
    sampler: &'a Sampler,
    lookup: &'a Lookup,
    read: &'a mut R,
    /// The coordinate within the layer.
    position: [f32; 3],
    /// The layer, which for a cube counts faces.
    layer: i64,
}

/// The first of the texels round a coordinate, and how far the coordinate lies towards the next.
#[derive(Default)]
struct Footprint {
    first: [i64; 3],
    fractions: [f32; 3],
}

impl<'a, R: ReadTexel> Sampling<'a, R> {
    fn new(
        texture: &'a Texture,
        sampler: &'a Sampler,
        lookup: &'a Lookup,
        read: &'a mut R,
    ) -> Self {
        let image = &texture.image;
        let [s, t, r, cube_layer] = lookup.coordinate;
        let nearest_layer = |layer: f32, count: u32| {
            if image.arrayed {
                (layer.round_ties_even() as i64).clamp(0, i64::from(count) - 1)
            } else {
                0
            }
        };
        let mut position = [s, t, r];
        let layer = match image.dim {
            Dim::Cube => {
                let face = cube::face(position);
                position = cube::position(face, position);
                let cube = nearest_layer(cube_layer, image.size[2] / cube::FACES);
                cube * i64::from(cube::FACES) + face as i64
            }
            Dim::D3 => 0,
            dim => nearest_layer(lookup.coordinate[dim.axes()], image.size[dim.axes()]),
        };
        Sampling { texture, sampler, lookup, read, position, layer }
    }

    /// `shift` is 0 for the texel that holds the coordinate, and 0.5 for those whose centres
    /// surround it.
    fn footprint(&self, level: u32, shift: f32) -> Footprint {
        let size = self.texture.levels[level as usize].size;
        let mut footprint = Footprint::default();
        for (axis, &side) in size[..self.texture.image.dim.axes()].iter().enumerate() {
            let scale = if self.sampler.normalized { side as f32 } else { 1.0 };
            let texels = self.position[axis] * scale - shift;
            let first = texels.floor();
            // The narrower type keeps an infinite coordinate from overflowing later.
            footprint.first[axis] = i64::from(first as i32) + i64::from(self.lookup.offset[axis]);
            footprint.fractions[axis] = if texels.is_finite() { texels - first } else { 0.0 };
        }
        footprint
    }

    fn filtered(&mut self, level: u32, filter: Filter) -> Option<Texel> {
        if filter == Filter::Nearest || self.texture.format.is_integer() {
            let mut position = self.footprint(level, 0.0).first;
            if self.texture.image.dim == Dim::Cube {
                let side = self.side(level, 0);
                position = position.map(|index| index.clamp(0, side - 1));
            }
            return self.texel(position, level);
        }
        let footprint = self.footprint(level, 0.5);
        let axes = self.texture.image.dim.axes();
        let mut blend = Blend::default();
        for corner in 0..1 << axes {
            let mut position = footprint.first;
            let mut weight = 1.0;
            for (axis, &fraction) in footprint.fractions[..axes].iter().enumerate() {
                if corner >> axis & 1 == 1 {
                    position[axis] += 1;
                    weight *= fraction;
                } else {
                    weight *= 1.0 - fraction;
                }
            }
            if weight != 0.0 {
                blend.add(self.texel(position, level)?, weight);
            }
        }
        Some(blend.texel())
    }

    fn side(&self, level: u32, axis: usize) -> i64 {
        self.texture.levels[level as usize].size[axis].into()
    }

    /// The texel at a position that may lie outside the layer.
    fn texel(&mut self, mut position: [i64; 3], level: u32) -> Option<Texel> {
        let dim = self.texture.image.dim;
        if dim == Dim::Cube {
            return self.cube_texel(position[0], position[1], level);
        }
        let mut is_border = false;
        for (axis, index) in position[..dim.axes()].iter_mut().enumerate() {
            let side = self.side(level, axis);
            if (0..side).contains(index) {
                continue;
            }
            match self.sampler.wrap[axis] {
                Wrap::Clamp => *index = (*index).clamp(0, side - 1),
                Wrap::Repeat => *index = index.rem_euclid(side),
                Wrap::Mirror => {
                    let in_pair = index.rem_euclid(2 * side);
                    *index = in_pair.min(2 * side - 1 - in_pair);
                }
                Wrap::Border => is_border = true,
                Wrap::None => return None,
            }
        }
        if is_border {
            return Some(self.compared(self.border()));
        }
        if dim != Dim::D3 {
            position[dim.axes()] = self.layer;
        }
        self.stored(position, level)
    }

    /// Beyond an edge lies the next face. Beyond a corner lies the mean of the three texels there.
    fn cube_texel(&mut self, column: i64, row: i64, level: u32) -> Option<Texel> {
        let side = self.side(level, 0);
        let inner_column = column.clamp(0, side - 1);
        let inner_row = row.clamp(0, side - 1);
        if column == inner_column && row == inner_row {
            return self.stored([column, row, self.layer], level);
        }
        if column == inner_column || row == inner_row {
            let face = self.layer % i64::from(cube::FACES);
            let column = column.clamp(-1, side);
            let row = row.clamp(-1, side);
            let mut position = cube::beyond_edge(face as usize, column, row, side);
            position[2] += self.layer - face;
            return self.stored(position, level);
        }
        let own = self.cube_texel(inner_column, inner_row, level)?;
        let beside = self.cube_texel(column, inner_row, level)?;
        let below = self.cube_texel(inner_column, row, level)?;
        if self.texture.format.is_integer() {
            return Some(own);
        }
        Some(std::array::from_fn(|channel| {
            let three = [own, beside, below].map(|texel| f64::from(float(texel[channel])));
            let mean = three.iter().sum::<f64>() / 3.0;
            (mean as f32).to_bits().into()
        }))
    }

    fn stored(&mut self, position: [i64; 3], level: u32) -> Option<Texel> {
        let offset = self.texture.texel_offset(position, level, 0)?;
        let texel = self.texture.format.decode((self.read)(offset));
        Some(self.compared(texel))
    }

    /// The border has only the channels of the format, like any other texel.
    fn border(&self) -> Texel {
        let format = self.texture.format;
        let one = format.one();
        let colour = match self.sampler.border {
            Border::Transparent => [0; 4],
            Border::Black => [0, 0, 0, one],
            Border::White => [one; 4],
        };
        format.decode(format.encode(colour))
    }

    /// With a reference, a depth is replaced by 1 if the comparison holds, and by 0 if not.
    fn compared(&self, mut texel: Texel) -> Texel {
        let Some(mut reference) = self.lookup.reference else {
            return texel;
        };
        if self.texture.format.numeric == Numeric::Unorm {
            reference = reference.clamp(0.0, 1.0);
        }
        let depth = float(texel[0]);
        let holds = match self.sampler.compare.unwrap_or_default() {
            Compare::Never => false,
            Compare::Less => reference < depth,
            Compare::Equal => reference == depth,
            Compare::LessOrEqual => reference <= depth,
            Compare::Greater => reference > depth,
            Compare::NotEqual => reference != depth,
            Compare::GreaterOrEqual => reference >= depth,
            Compare::Always => true,
        };
        texel[0] = f32::from(holds).to_bits().into();
        texel
    }
}

fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// A weighted sum of texels of floats.
#[derive(Default)]
struct Blend {
    sums: [f64; 4],
    weight: f64,
}

impl Blend {
    fn add(&mut self, texel: Texel, weight: f32) {
        for (sum, bits) in self.sums.iter_mut().zip(texel) {
            *sum += f64::from(float(bits)) * f64::from(weight);
        }
        self.weight += f64::from(weight);
    }

    /// Dividing by the weights, which add up to nearly 1, lets equal texels blend to their value.
    fn texel(&self) -> Texel {
        self.sums.map(|sum| ((sum / self.weight) as f32).to_bits().into())
    }
}
