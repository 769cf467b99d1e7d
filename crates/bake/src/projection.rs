//! Flat pictures of a sphere about the origin, with y up.

use std::f64::consts::{PI, TAU};

use crate::{Chart, SurfacePoint};

/// One side of a cube map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// As in `px` for the one that faces +x.
    pub name: &'static str,
    /// The ways to its middle, and along its x and its y.
    axes: [[i8; 3]; 3],
}

impl Face {
    /// In the order and the orientation that OpenGL, Vulkan and KTX2 have them.
    pub const ALL: [Self; 6] = [
        Self { name: "px", axes: [[1, 0, 0], [0, 0, -1], [0, -1, 0]] },
        Self { name: "nx", axes: [[-1, 0, 0], [0, 0, 1], [0, -1, 0]] },
        Self { name: "py", axes: [[0, 1, 0], [1, 0, 0], [0, 0, 1]] },
        Self { name: "ny", axes: [[0, -1, 0], [1, 0, 0], [0, 0, -1]] },
        Self { name: "pz", axes: [[0, 0, 1], [1, 0, 0], [0, -1, 0]] },
        Self { name: "nz", axes: [[0, 0, -1], [-1, 0, 0], [0, -1, 0]] },
    ];
}

/// A picture of a sphere. Its normals have x to the east and green to the north, so that those of a cube
/// map join up too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Globe {
    /// In the graph's units.
    pub radius: f64,
    /// Without one it is equirectangular, with +y at the top and +z in the middle.
    pub face: Option<Face>,
}

impl Globe {
    /// The length of a pixel on the sphere, where it is longest, in a picture of this size.
    pub fn footprint(&self, [width, height]: [usize; 2]) -> f64 {
        let [across, down] = if self.face.is_some() { [2.0; 2] } else { [TAU, PI] };
        self.radius * (across / width as f64).max(down / height as f64)
    }
}

impl Chart for Globe {
    fn point(&self, [u, v]: [f64; 2]) -> SurfacePoint {
        // The sine and cosine of the longitude, and of the angle from the north pole.
        let ((sin, cos), (ring, height)) = match self.face {
            None => ((TAU * (u - 0.5)).sin_cos(), (PI * v).sin_cos()),
            Some(Face { axes, .. }) => {
                let [middle, right, down] = axes.map(|way| way.map(f64::from));
                let [x, y, z] = [0, 1, 2].map(|at| {
                    middle[at] + right[at] * (2.0 * u - 1.0) + down[at] * (2.0 * v - 1.0)
                });
                let (ring, length) = ((x * x + z * z).sqrt(), (x * x + y * y + z * z).sqrt());
                (
                    if ring > 0.0 { (x / ring, z / ring) } else { (0.0, 1.0) },
                    (ring / length, y / length),
                )
            }
        };
        let normal = [ring * sin, height, ring * cos];
        let (position, frame) = (
            normal.map(|part| part * self.radius),
            [[cos, 0.0, -sin], [height * sin, -ring, height * cos], normal],
        );
        let narrow = |vector: [f64; 3]| vector.map(|part| part as f32);
        SurfacePoint { position, in_space: narrow(position), frame: frame.map(narrow) }
    }
}
