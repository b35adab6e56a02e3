//! Lengths and directions of vectors.

use super::matrices::{dot, sum};
use crate::arithmetic::inputs::{Composite, Operands};
use crate::arithmetic::operator::Operator;
use crate::arithmetic::real::Real;
use crate::arithmetic::row::Form::{self, *};
use crate::arithmetic::row::{Row, glsl, opencl, row};
use crate::arithmetic::undefined::Undefined;

const fn gcn(name: &'static str, form: Form) -> Row {
    row(Operator::Extended { set: "SPV_AMD_gcn_shader", name }, form)
}

pub(super) static ROWS: &[Row] = &[
    glsl("Length", Whole(length)),
    glsl("Distance", Whole(distance)),
    glsl("Normalize", Whole(normalize)),
    glsl("Cross", Whole(cross)),
    glsl("FaceForward", Whole(face_forward)),
    glsl("Reflect", Whole(reflect)),
    glsl("Refract", Whole(refract)),
    opencl("length", Whole(careful_length)),
    opencl("distance", Whole(careful_distance)),
    opencl("normalize", Whole(careful_normalize)),
    opencl("cross", Whole(cross)),
    opencl("fast_length", Whole(length)),
    opencl("fast_distance", Whole(distance)),
    opencl("fast_normalize", Whole(careful_normalize)).wholly_undefined_if(squares_overflow),
    gcn("CubeFaceIndexAMD", Whole(cube_face_index)),
    gcn("CubeFaceCoordAMD", Whole(cube_face_coordinate)),
];

/// The length, with each step rounded, so that squares overflow as they do on a device.
fn norm(count: usize, component: impl Fn(usize) -> Real) -> Real {
    if count == 1 {
        let only = component(0);
        return only.constant(only.value.abs());
    }
    sum(count, |index| component(index) * component(index)).sqrt()
}

fn length(it: &Operands<'_>, _: usize) -> u64 {
    let vector = it.get(0);
    norm(vector.count(), |index| vector.real(index)).bits()
}

fn distance(it: &Operands<'_>, _: usize) -> u64 {
    let from = it.get(0);
    let to = it.get(1);
    norm(from.count(), |index| from.real(index) - to.real(index)).bits()
}

fn normalize(it: &Operands<'_>, index: usize) -> u64 {
    let vector = it.get(0);
    (vector.real(index) / norm(vector.count(), |index| vector.real(index))).bits()
}

/// The length, without overflow or underflow on the way, as OpenCL requires.
fn careful_norm(count: usize, component: impl Fn(usize) -> f64) -> f64 {
    (0..count).map(component).fold(0.0, libm::hypot)
}

fn careful_length(it: &Operands<'_>, _: usize) -> u64 {
    let vector = it.get(0);
    let length = careful_norm(vector.count(), |index| vector.real(index).value);
    it.result_environment().round(length).bits()
}

fn careful_distance(it: &Operands<'_>, _: usize) -> u64 {
    let from = it.get(0);
    let to = it.get(1);
    let distance = careful_norm(from.count(), |at| from.real(at).value - to.real(at).value);
    it.result_environment().round(distance).bits()
}

fn careful_normalize(it: &Operands<'_>, index: usize) -> u64 {
    let vector = it.get(0);
    let components = (0..vector.count()).map(|index| vector.real(index).value);
    let largest = components.clone().map(f64::abs).fold(0.0, f64::max);
    // Infinite components become 1, and outweigh all others.
    let scaled = |index: usize| {
        let value = vector.real(index).value;
        if value.is_infinite() { value.signum() } else { value / largest }
    };
    let result = if components.clone().any(f64::is_nan) {
        f64::NAN
    } else if largest == 0.0 {
        vector.real(index).value
    } else {
        scaled(index) / careful_norm(vector.count(), scaled)
    };
    it.result_environment().round(result).bits()
}

fn squares_overflow(it: &Operands<'_>) -> Option<Undefined> {
    let squares = dot(it.get(0), it.get(0));
    Undefined::value_if(squares.value.is_infinite(), "the sum of the squares overflows")
}

/// OpenCL's vectors may have a fourth component, which is 0.
fn cross(it: &Operands<'_>, index: usize) -> u64 {
    if index >= 3 {
        return 0;
    }
    let x = it.get(0);
    let y = it.get(1);
    let next = (index + 1) % 3;
    let last = (index + 2) % 3;
    (x.real(next) * y.real(last) - y.real(next) * x.real(last)).bits()
}

fn face_forward(it: &Operands<'_>, index: usize) -> u64 {
    let normal = it.get(0).real(index);
    let incident = it.get(1);
    let reference = it.get(2);
    if dot(reference, incident).value < 0.0 { normal.bits() } else { (-normal).bits() }
}

fn reflect(it: &Operands<'_>, index: usize) -> u64 {
    let incident = it.get(0);
    let normal = it.get(1);
    let two = incident.environment.round(2.0);
    (incident.real(index) - two * dot(normal, incident) * normal.real(index)).bits()
}

fn refract(it: &Operands<'_>, index: usize) -> u64 {
    let incident = it.get(0);
    let normal = it.get(1);
    // It may have another width than the vectors.
    let eta = incident.environment.round(it.get(2).real(0).value);
    let one = eta.constant(1.0);
    let cosine = dot(normal, incident);
    let k = one - eta * eta * (one - cosine * cosine);
    if k.value < 0.0 {
        return 0;
    }
    (eta * incident.real(index) - (eta * cosine + k.sqrt()) * normal.real(index)).bits()
}

/// Where a direction meets a cube map, by Vulkan's table of face selection.
struct CubePoint {
    face: u8,
    /// The coordinates on the face, from `-major` to `major`.
    across: [f64; 2],
    major: f64,
}

impl CubePoint {
    fn of(direction: Composite<'_>) -> CubePoint {
        let [x, y, z] = [0, 1, 2].map(|index| direction.real(index).value);
        let major = x.abs().max(y.abs()).max(z.abs());
        let (face, across) = if z.abs() == major {
            if z < 0.0 { (5, [-x, -y]) } else { (4, [x, -y]) }
        } else if y.abs() == major {
            if y < 0.0 { (3, [x, -z]) } else { (2, [x, z]) }
        } else if x < 0.0 {
            (1, [z, -y])
        } else {
            (0, [-z, -y])
        };
        CubePoint { face, across, major }
    }
}

fn cube_face_index(it: &Operands<'_>, _: usize) -> u64 {
    it.result_environment().round(CubePoint::of(it.get(0)).face.into()).bits()
}

fn cube_face_coordinate(it: &Operands<'_>, index: usize) -> u64 {
    let point = CubePoint::of(it.get(0));
    it.result_environment().round(0.5 * point.across[index % 2] / point.major + 0.5).bits()
}
