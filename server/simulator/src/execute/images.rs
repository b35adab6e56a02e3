//! Reads, writes, samples and queries images. `texture` does the addressing and the filtering.

use smallvec::SmallVec;
use spvasm_job::{Dim, Numeric, Sampler};
use spvasm_semantics::arithmetic::ScalarType;

use super::executor::Executor;
use super::memory::Target;
use super::stages::{bits_of, neighbours};
use crate::fault::{FaultKind, Sink, StrayTexel};
use crate::program::{Axis, HANDLE_BITS, ImageAction, ImageUse, Location, Space, Typed};
use crate::texture::{Level, Lookup, Texture};
use crate::undefined::{Datum, Origin, Why};

/// What a lane's handle stands for.
#[derive(Clone, Copy)]
struct Bound<'a> {
    lane: usize,
    /// The image's index among the buffers.
    index: u32,
    texture: &'a Texture,
    sampler: Option<&'a Sampler>,
}

/// Four channels: the bits of `f32`s, or integers of 64 bits.
type Channels = [u64; 4];

impl<'a> Executor<'a> {
    pub fn image(&mut self, image: &ImageUse) {
        for lane in self.active() {
            let mut origin = Origin::DEFINED;
            for operand in image.operands.all() {
                origin = origin.or(self.origin_of(operand.value, lane));
            }
            let bound = self.bound(image, lane);
            if image.action == ImageAction::Write {
                self.require_defined(lane, origin, Sink::Operand);
                if let Some(bound) = bound
                    && origin.is_defined()
                {
                    self.write_texel(image, bound);
                }
                continue;
            }
            let mut result = [0; 4];
            if let Some(bound) = bound
                && origin.is_defined()
            {
                match self.image_result(image, bound) {
                    Ok(bits) => result = bits,
                    Err(reason) => {
                        origin = self.arise(Why::Result { reason, operands: SmallVec::new() })
                    }
                }
            }
            for (register, bits) in image.data.value.registers().zip(result) {
                self.set(register, lane, Datum { bits, origin });
            }
        }
    }

    fn bound(&mut self, image: &ImageUse, lane: usize) -> Option<Bound<'a>> {
        let handle = self.get(image.handle, lane);
        if !handle.origin.is_defined() {
            let writes = image.action == ImageAction::Write;
            self.require_defined(lane, handle.origin, Sink::Address { writes });
            return None;
        }
        let opaques = &self.program.opaques;
        let index = handle.bits as u32 & ((1 << HANDLE_BITS) - 1);
        let Some(texture) = opaques.get(index as usize).and_then(|it| it.texture.as_ref()) else {
            let reason = "its image is null";
            self.fault(lane, FaultKind::Behaviour { reason, operands: SmallVec::new() });
            return None;
        };
        let sampler =
            opaques.get((handle.bits >> HANDLE_BITS) as usize).and_then(|it| it.sampler.as_ref());
        Some(Bound { lane, index, texture, sampler })
    }

    /// The bits of an instruction's result, or why it has none.
    fn image_result(&mut self, image: &ImageUse, bound: Bound) -> Result<[u64; 4], &'static str> {
        let Bound { lane, texture, .. } = bound;
        let scalar = image.data.scalar;
        let integer = |value: u32| [u64::from(value) & scalar.mask(); 4];
        Ok(match image.action {
            ImageAction::Read => converted(texture, self.read_texel(image, bound), scalar),
            ImageAction::Sample { .. } | ImageAction::Gather => {
                let channels =
                    self.sample(image, bound).ok_or("its coordinate is outside the image")?;
                converted(texture, channels, scalar)
            }
            ImageAction::TexelPointer => {
                let allocation = &self.program.addresses.allocations[bound.index as usize];
                let offset =
                    self.texel_at(image, bound).map_or(allocation.size, |offset| offset as u64);
                [allocation.base + offset; 4]
            }
            ImageAction::QueryLod => {
                let mut lookup = self.lookup(image, bound, lane);
                lookup.level = self.implicit_level(image, bound);
                let sampler = bound.sampler.copied().unwrap_or_default();
                let [level, detail] = texture.query_lod(&sampler, &lookup);
                [bits_of(scalar, level.into()), bits_of(scalar, detail.into()), 0, 0]
            }
            ImageAction::QuerySize => {
                let [level] = self.integers(image.operands.lod, lane);
                let size = u32::try_from(level).ok().and_then(|level| texture.size(level));
                let [width, height, depth] = size.ok_or("the image has no such level")?;
                [width, height, depth, 0].map(|side| u64::from(side) & scalar.mask())
            }
            ImageAction::QueryLevels => integer(texture.image.levels),
            ImageAction::QuerySamples => integer(texture.image.samples),
            ImageAction::QueryOrder => integer(texture.channel_order().into()),
            ImageAction::QueryFormat => {
                integer(texture.channel_data_type().ok_or("OpenCL has no such format")?.into())
            }
            ImageAction::Write => [0; 4],
        })
    }

    /// The components of an operand. Those that it lacks are zero.
    fn floats<const N: usize>(&self, operand: Option<Typed>, lane: usize) -> [f32; N] {
        std::array::from_fn(|at| match operand {
            Some(operand) if (at as u32) < operand.value.len => {
                self.number(operand, at as u32, lane) as f32
            }
            _ => 0.0,
        })
    }

    fn integers<const N: usize>(&self, operand: Option<Typed>, lane: usize) -> [i64; N] {
        std::array::from_fn(|at| match operand {
            Some(operand) if (at as u32) < operand.value.len => {
                self.number(operand, at as u32, lane) as i64
            }
            _ => 0,
        })
    }

    /// The offset of the texel that integer coordinates name.
    fn texel_at(&self, image: &ImageUse, bound: Bound) -> Result<usize, StrayTexel> {
        let Bound { lane, texture, .. } = bound;
        let mut coordinates: [i64; 3] = self.integers(image.operands.coordinate, lane);
        coordinates[texture.coordinates().min(3)..].fill(0);
        let mut offset: [i64; 3] = self.integers(image.operands.offset, lane);
        if texture.image.dim == Dim::Subpass {
            offset = self.launch.invocation(self.agent(lane)).map(i64::from);
        }
        for (coordinate, offset) in coordinates.iter_mut().zip(offset) {
            *coordinate = coordinate.saturating_add(offset);
        }
        let [level] = self.integers(image.operands.lod, lane).map(|level| level as u32);
        let [sample] = self.integers(image.operands.sample, lane).map(|sample| sample as u32);
        let stray = StrayTexel { image: bound.index, coordinates, level, sample };
        texture.texel_offset(coordinates, level, sample).ok_or(stray)
    }

    fn texel_target(&self, bound: Bound, offset: usize) -> Target {
        let base = self.program.addresses.allocations[bound.index as usize].base;
        let location = Location { space: Space::Global(bound.index), offset };
        Target { lane: bound.lane, address: base + offset as u64, location }
    }

    /// Checks an access to a texel. For a write, `stored` is what it is about to write.
    fn check_texel(&mut self, image: &ImageUse, bound: Bound, offset: usize, stored: Option<u128>) {
        let size = bound.texture.texel_bytes();
        let target = self.texel_target(bound, offset);
        self.touch(bound.lane, target.location, size, stored.is_some());
        if let Some(access) = image.access
            && let Some(conflict) = self.conflict(access, target, size)
        {
            let is_unchanged =
                stored == Some(self.buffers[bound.index as usize].read_texel(offset, size));
            let race = self.race(access, target, size, conflict, is_unchanged);
            self.fault(bound.lane, FaultKind::Race(race));
        }
    }

    fn read_texel(&mut self, image: &ImageUse, bound: Bound) -> Channels {
        let stored = match self.texel_at(image, bound) {
            Ok(offset) => {
                self.check_texel(image, bound, offset, None);
                self.buffers[bound.index as usize].read_texel(offset, bound.texture.texel_bytes())
            }
            Err(texel) => {
                self.fault(bound.lane, FaultKind::Texel { texel, writes: false });
                0
            }
        };
        bound.texture.format.decode(stored)
    }

    fn write_texel(&mut self, image: &ImageUse, bound: Bound) {
        let Bound { lane, texture, .. } = bound;
        let offset = match self.texel_at(image, bound) {
            _ if self.is_helper(lane) => return,
            Ok(offset) => offset,
            // Vulkan discards such a write. OpenCL leaves its behaviour undefined.
            Err(_) if !self.program.is_kernel => return,
            Err(texel) => return self.fault(lane, FaultKind::Texel { texel, writes: true }),
        };
        let size = texture.texel_bytes();
        let data = image.data;
        let mut channels: Channels = [0; 4];
        let mut origin = Origin::DEFINED;
        for (channel, register) in
            data.value.registers().take(texture.format.widths.len()).enumerate()
        {
            let datum = self.get(register, lane);
            origin = origin.or(datum.origin);
            channels[channel] = match data.scalar.format() {
                Some(format) => (format.to_f64(datum.bits) as f32).to_bits().into(),
                None if texture.format.numeric == Numeric::Sint => {
                    data.scalar.sign_extend(datum.bits) as u64
                }
                None => datum.bits,
            };
        }
        let address = self.texel_target(bound, offset).address;
        self.require_defined(lane, origin, Sink::Buffer { address, size: size as u64 });

        let stored = texture.format.encode(channels);
        self.check_texel(image, bound, offset, Some(stored));
        let buffer = &self.buffers[bound.index as usize];
        self.log.changes += u64::from(buffer.read_texel(offset, size) != stored);
        buffer.write_texel(offset, size, stored);
    }

    /// The operands of one lane of a quad, after projection.
    fn lookup(&self, image: &ImageUse, bound: Bound, lane: usize) -> Lookup {
        let operands = &image.operands;
        let [lod] = self.floats(operands.lod, lane);
        let [bias] = self.floats(operands.bias, lane);
        let [min_lod] = self.floats(operands.min_lod, lane);
        let mut lookup = Lookup {
            coordinate: self.floats(operands.coordinate, lane),
            level: Level::Explicit(lod),
            bias,
            min_lod,
            offset: self.integers(operands.offset, lane).map(|offset| offset as i32),
            reference: operands.reference.map(|reference| self.number(reference, 0, lane) as f32),
        };
        if operands.gradient_x.is_some() {
            let dx = self.floats(operands.gradient_x, lane);
            let dy = self.floats(operands.gradient_y, lane);
            lookup.level = Level::Gradients { dx, dy };
        }
        if matches!(image.action, ImageAction::Sample { is_projective: true, .. }) {
            bound.texture.project(&mut lookup);
        }
        lookup
    }

    /// The derivatives of the coordinate.
    fn implicit_level(&mut self, image: &ImageUse, bound: Bound) -> Level {
        if !self.has_whole_quad(bound.lane) {
            return Level::default();
        }
        let [dx, dy] = [Axis::X, Axis::Y].map(|axis| {
            let lanes = neighbours(bound.lane, axis, false);
            let [first, second] = lanes.map(|lane| self.lookup(image, bound, lane).coordinate);
            [0, 1, 2].map(|at| second[at] - first[at])
        });
        Level::Gradients { dx, dy }
    }

    fn sample(&mut self, image: &ImageUse, bound: Bound) -> Option<Channels> {
        let Bound { lane, texture, .. } = bound;
        let mut lookup = self.lookup(image, bound, lane);
        if matches!(image.action, ImageAction::Sample { is_implicit: true, .. }) {
            lookup.level = self.implicit_level(image, bound);
        }
        let sampler = bound.sampler.copied().unwrap_or_default();
        let buffer = &self.buffers[bound.index as usize];
        let mut to_check: SmallVec<[usize; 16]> = SmallVec::new();
        let mut read = |offset: usize| {
            if buffer.shadow.is_some() {
                to_check.push(offset);
            }
            buffer.read_texel(offset, texture.texel_bytes())
        };
        let channels = if image.action == ImageAction::Gather {
            let [component] = self.integers(image.operands.component, lane);
            let flat: [i64; 8] = self.integers(image.operands.offsets, lane);
            let offsets = [0, 2, 4, 6].map(|at| [flat[at] as i32, flat[at + 1] as i32]);
            let offsets = image.operands.offsets.and(Some(offsets));
            texture.gather(&sampler, &lookup, component as usize % 4, offsets, &mut read)
        } else {
            texture.sample(&sampler, &lookup, &mut read)
        };
        for offset in to_check {
            self.check_texel(image, bound, offset, None);
        }
        channels
    }
}

/// The channels of a texel as the bits of a result.
fn converted(texture: &Texture, channels: Channels, scalar: ScalarType) -> [u64; 4] {
    channels.map(|channel| {
        if scalar.is_float() && scalar != ScalarType::F32 && !texture.format.is_integer() {
            bits_of(scalar, f32::from_bits(channel as u32).into())
        } else {
            channel & scalar.mask()
        }
    })
}
