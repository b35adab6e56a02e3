//! From a direction to a cube's face, and from one face to its neighbours.

/// The number of layers in one cube.
pub const FACES: u32 = 6;

/// An axis of a direction, with the sign that it takes.
#[derive(Clone, Copy)]
struct Signed {
    axis: usize,
    sign: f32,
}

/// The axes that run across a face, down it, and out through it.
struct Axes {
    across: Signed,
    down: Signed,
    out: Signed,
}

const PLUS_X: Signed = Signed { axis: 0, sign: 1.0 };
const MINUS_X: Signed = Signed { axis: 0, sign: -1.0 };
const PLUS_Y: Signed = Signed { axis: 1, sign: 1.0 };
const MINUS_Y: Signed = Signed { axis: 1, sign: -1.0 };
const PLUS_Z: Signed = Signed { axis: 2, sign: 1.0 };
const MINUS_Z: Signed = Signed { axis: 2, sign: -1.0 };

/// The faces in the order of their layers.
const AXES: [Axes; FACES as usize] = [
    Axes { across: MINUS_Z, down: MINUS_Y, out: PLUS_X },
    Axes { across: PLUS_Z, down: MINUS_Y, out: MINUS_X },
    Axes { across: PLUS_X, down: PLUS_Z, out: PLUS_Y },
    Axes { across: PLUS_X, down: MINUS_Z, out: MINUS_Y },
    Axes { across: PLUS_X, down: MINUS_Y, out: PLUS_Z },
    Axes { across: MINUS_X, down: MINUS_Y, out: MINUS_Z },
];

impl Signed {
    fn of(self, direction: [f32; 3]) -> f32 {
        self.sign * direction[self.axis]
    }
}

/// The face that a direction points at. In a tie, z wins over y, and y over x.
pub fn face(direction: [f32; 3]) -> usize {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x && z >= y {
        2
    } else if y >= x {
        1
    } else {
        0
    };
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where a direction meets a face, from 0 to 1.
pub fn position(face: usize, direction: [f32; 3]) -> [f32; 3] {
    let axes = &AXES[face];
    let distance = axes.out.of(direction);
    let along = |axis: Signed| 0.5 * axis.of(direction) / distance + 0.5;
    [along(axes.across), along(axes.down), 0.0]
}

/// The change of [`position`] for a change of the direction.
pub fn derivative(direction: [f32; 3], change: [f32; 3]) -> [f32; 3] {
    let axes = &AXES[face(direction)];
    let distance = axes.out.of(direction);
    let along = |axis: Signed| {
        let numerator = distance * axis.of(change) - axis.of(direction) * axes.out.of(change);
        0.5 * numerator / (distance * distance)
    };
    [along(axes.across), along(axes.down), 0.0]
}

/// The column, row and face of the texel that lies just beyond one edge of a face.
pub fn beyond_edge(face: usize, column: i64, row: i64, side: i64) -> [i64; 3] {
    // The texel's centre, in half texels from the centre of the cube, as if the face went on.
    let axes = &AXES[face];
    let mut centre = [0; 3];
    centre[axes.across.axis] = axes.across.sign as i64 * (2 * column + 1 - side);
    centre[axes.down.axis] = axes.down.sign as i64 * (2 * row + 1 - side);
    // Folding it round the edge takes it half a texel back from the plane of this face.
    centre[axes.out.axis] = axes.out.sign as i64 * (side - 1);

    let crossed = if (0..side).contains(&column) { axes.down.axis } else { axes.across.axis };
    let neighbour = 2 * crossed + usize::from(centre[crossed] < 0);
    let index = |along: Signed| (along.sign as i64 * centre[along.axis] + side - 1) / 2;
    [index(AXES[neighbour].across), index(AXES[neighbour].down), neighbour as i64]
}
