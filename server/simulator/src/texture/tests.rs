use spvasm_job::{Border, Compare, Dim, Filter, Format, Image, Sampler, Wrap};

use super::{Level, Lookup, Texture, cube};

/// An `R32f` texture. Each of its texels holds its own index.
fn numbered(dim: Dim, size: [u32; 3], levels: u32) -> Texture {
    let format = Format::named("R32f").unwrap().vulkan;
    let layers = if dim == Dim::Cube { cube::FACES } else { 1 };
    let arrayed = dim != Dim::D3 && size[dim.axes()] > layers;
    Texture::new(Image { dim, arrayed, storage: false, format, size, levels, samples: 1 })
}

fn own_index(offset: usize) -> u128 {
    ((offset / 4) as f32).to_bits().into()
}

fn at(coordinate: [f32; 4]) -> Lookup {
    Lookup { coordinate, ..Lookup::default() }
}

fn linear() -> Sampler {
    Sampler {
        magnify: Filter::Linear,
        minify: Filter::Linear,
        mipmap: Filter::Linear,
        ..Sampler::default()
    }
}

fn red(texture: &Texture, sampler: Sampler, lookup: Lookup) -> Option<f32> {
    let texel = texture.sample(&sampler, &lookup, &mut own_index)?;
    Some(f32::from_bits(texel[0] as u32))
}

#[test]
fn levels_follow_each_other_and_keep_their_layers() {
    let texture = numbered(Dim::D2, [4, 2, 3], 3);
    assert_eq!(texture.size(2), Some([1, 1, 3]));
    assert_eq!(texture.size(3), None);
    assert_eq!(texture.texel_offset([1, 0, 2], 1, 0), Some(4 * (24 + 5)));
    assert_eq!(texture.texel_offset([2, 0, 0], 1, 0), None);
    assert_eq!(texture.texel_offset([-1, 0, 0], 0, 0), None);
}

#[test]
fn each_wrap_mode_finds_its_texel() {
    let texture = numbered(Dim::D1, [4, 1, 1], 1);
    let beyond = |wrap| {
        let sampler = Sampler { wrap: [wrap; 3], border: Border::White, ..Sampler::default() };
        [-0.6, 1.3].map(|s| red(&texture, sampler, at([s, 0.0, 0.0, 0.0])))
    };
    assert_eq!(beyond(Wrap::Clamp), [Some(0.0), Some(3.0)]);
    assert_eq!(beyond(Wrap::Repeat), [Some(1.0), Some(1.0)]);
    assert_eq!(beyond(Wrap::Mirror), [Some(2.0), Some(2.0)]);
    assert_eq!(beyond(Wrap::Border), [Some(1.0), Some(1.0)]);
    assert_eq!(beyond(Wrap::None), [None, None]);
}

#[test]
fn a_linear_filter_blends_along_every_axis() {
    let texture = numbered(Dim::D3, [2, 2, 2], 1);
    assert_eq!(red(&texture, linear(), at([0.5, 0.375, 0.75, 0.0])), Some(5.0));
}

#[test]
fn gradients_bias_and_clamps_select_the_level() {
    let texture = numbered(Dim::D2, [8, 8, 1], 4);
    let level = Level::Gradients { dx: [0.25, 0.0, 0.0], dy: [0.0, 0.5, 0.0] };
    let lookup = Lookup { level, bias: 0.5, ..Lookup::default() };
    assert_eq!(texture.query_lod(&linear(), &lookup), [2.5, 2.5]);
    assert_eq!(texture.query_lod(&Sampler::default(), &lookup), [2.0, 2.5]);
    assert_eq!(texture.query_lod(&Sampler { max_lod: 1.0, ..linear() }, &lookup), [1.0, 2.5]);
    assert_eq!(red(&texture, linear(), lookup), Some((80.0 + 84.0) / 2.0));
}

#[test]
fn a_layer_is_rounded_to_even_and_clamped() {
    let texture = numbered(Dim::D2, [1, 1, 4], 1);
    let layers = [-3.0, 1.5, 2.5, 9.0].map(|r| red(&texture, linear(), at([0.5, 0.5, r, 0.0])));
    assert_eq!(layers, [0.0, 2.0, 2.0, 3.0].map(Some));
}

#[test]
fn a_gather_starts_at_the_bottom_left() {
    let texture = numbered(Dim::D2, [4, 4, 1], 1);
    let lookup = Lookup { offset: [1, 0, 0], ..at([0.25, 0.25, 0.0, 0.0]) };
    let gathered = texture.gather(&Sampler::default(), &lookup, 0, None, &mut own_index).unwrap();
    assert_eq!(gathered.map(|bits| f32::from_bits(bits as u32)), [5.0, 6.0, 2.0, 1.0]);
}

#[test]
fn depths_are_compared_before_they_are_blended() {
    let texture = numbered(Dim::D2, [2, 2, 1], 1);
    let sampler = Sampler { compare: Some(Compare::Less), ..linear() };
    let mut lookup = Lookup { reference: Some(1.0), ..at([1.0, 1.0, 2.0, 0.0]) };
    texture.project(&mut lookup);
    assert_eq!(red(&texture, sampler, lookup), Some(0.75));
}

#[test]
fn a_cube_has_no_seams() {
    let texture = numbered(Dim::Cube, [2, 2, 6], 1);
    // Just either side of the edge between +x and +z, and of the corner that +y shares with them.
    for (one, other) in [
        ([1.0, 0.5, 0.9999, 0.0], [0.9999, 0.5, 1.0, 0.0]),
        ([1.0, 0.9999, 0.9999, 0.0], [0.9999, 1.0, 0.9999, 0.0]),
    ] {
        let [one, other] = [one, other].map(|to| red(&texture, linear(), at(to)).unwrap());
        assert!((one - other).abs() < 0.01, "{one} and {other}");
    }
    assert_eq!(red(&texture, Sampler::default(), at([-0.5, 0.5, -1.0, 0.0])), Some(21.0));
}

#[test]
fn odd_coordinates_do_not_overflow() {
    for texture in [numbered(Dim::Cube, [2, 2, 12], 2), numbered(Dim::D3, [2, 2, 2], 2)] {
        for odd in [0.0, f32::NAN, f32::INFINITY, f32::MIN] {
            let level = Level::Gradients { dx: [odd; 3], dy: [odd; 3] };
            let lookup = Lookup { level, bias: odd, offset: [i32::MAX; 3], ..at([odd; 4]) };
            assert!(red(&texture, linear(), lookup).is_some());
        }
    }
}
