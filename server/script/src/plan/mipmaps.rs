//! Makes an image's smaller mip levels from the larger ones.

use spvasm_job::{Image, Texel};

/// Appends a level to the bytes of the levels before it.
///
/// A texel of floats is the mean of those that it covers. One of integers is the first of them.
pub(super) fn append_level(image: &Image, level: u32, bytes: &mut Vec<u8>) {
    let format = image.format();
    let larger = image.level_size(level - 1).map(|side| side as usize);
    let smaller = image.level_size(level).map(|side| side as usize);
    let start = image.level_offset(level - 1);
    let mut covered = Vec::new();
    for target in positions(smaller.map(|side| 0..side)) {
        covered.clear();
        let ranges = [0, 1, 2].map(|axis| {
            let edge = |index: usize| index * larger[axis] / smaller[axis];
            edge(target[axis])..edge(target[axis] + 1)
        });
        for [x, y, z] in positions(ranges) {
            let offset = start + ((z * larger[1] + y) * larger[0] + x) * format.bytes();
            covered.push(format.decode(format.load(&bytes[offset..])));
        }
        let texel = if format.is_integer() { covered[0] } else { mean(&covered) };
        bytes.extend(&format.encode(texel).to_le_bytes()[..format.bytes()]);
    }
}

/// The positions in a box, in the order in which texels are stored.
fn positions([xs, ys, zs]: [std::ops::Range<usize>; 3]) -> impl Iterator<Item = [usize; 3]> {
    let rows = zs.flat_map(move |z| ys.clone().map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| xs.clone().map(move |x| [x, y, z]))
}

fn mean(texels: &[Texel]) -> Texel {
    std::array::from_fn(|channel| {
        let values = texels.iter().map(|texel| f64::from(f32::from_bits(texel[channel] as u32)));
        let mean = values.sum::<f64>() / texels.len() as f64;
        (mean as f32).to_bits().into()
    })
}
