//! Fragment shaders, vertex shaders and OpenCL kernels.

mod frames;
mod kernels;
mod lavapipe;
mod opencl;
mod vertices;

use super::Case;

const SIMULATOR: [&str; 2] = ["--device", "sim"];

impl Case {
    fn fragment(source: &str) -> Case {
        Case::compiled("vulkan1.3", "frag", source)
    }

    /// Asserts that it has this many expectations, which hold on lavapipe and on the simulator.
    #[track_caller]
    fn meets_on_both(&self, expectations: usize) {
        for device in ["cpu", "sim"] {
            let report = self.json(&["--device", device]);
            assert_eq!(report["expectations"].as_array().unwrap().len(), expectations);
        }
    }

    /// The 32-bit words of a file.
    fn words(&self, name: &str) -> Vec<u32> {
        let bytes = self.read(name);
        bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    fn floats(&self, name: &str) -> Vec<f32> {
        self.words(name).into_iter().map(f32::from_bits).collect()
    }
}

/// The index of the first value that is further from the reference's than the tolerance, which is
/// relative for values above 1.
fn first_difference(values: &[f32], reference: &[f32], tolerance: f32) -> Option<usize> {
    assert_eq!(values.len(), reference.len());
    let is_close = |(value, reference): (&f32, &f32)| {
        value.to_bits() == reference.to_bits()
            || (value - reference).abs() <= tolerance * reference.abs().max(1.0)
    };
    values.iter().zip(reference).position(|pair| !is_close(pair))
}
