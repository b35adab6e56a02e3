//! The scalars in which the results of two runs differ.

use std::convert::Infallible;

use spvasm_script::data::Scalar;

use crate::report::Report;

/// A scalar with two values.
#[derive(Clone, Copy)]
pub struct Difference {
    pub resource: usize,
    /// Which scalar of the resource it is.
    index: usize,
    pub offset: usize,
    pub scalar: Scalar,
    pub one: u64,
    pub other: u64,
    /// For floats, the distance as a share of the greater. For integers it is infinite.
    pub size: f64,
}

/// How two runs' results differ.
#[derive(Default)]
pub struct Differences {
    pub count: usize,
    /// The largest few, from the largest. Of equal ones, the first comes first.
    pub largest: Vec<Difference>,
}

const KEPT: usize = 6;

/// Any NaN is like any other, and the two zeros are alike.
fn size_of(scalar: Scalar, one: u64, other: u64) -> f64 {
    if one == other {
        return 0.0;
    }
    if !scalar.is_float() {
        return f64::INFINITY;
    }
    let one = scalar.number(one).to_f64();
    let other = scalar.number(other).to_f64();
    if one == other || one.is_nan() && other.is_nan() {
        return 0.0;
    }
    let share = (one - other).abs() / one.abs().max(other.abs());
    if share.is_nan() { f64::MAX } else { share }
}

impl Differences {
    /// Device addresses are each backend's own, so they are left out.
    pub fn between(one: &Report, other: &Report) -> Differences {
        let mut differences = Differences::default();
        for (resource, block) in one.plan.blocks.iter().enumerate() {
            let ones = &one.contents[resource];
            let others = &other.contents[resource];
            let Some(layout) = &block.layout else { continue };
            if ones == others {
                continue;
            }
            let addresses = &one.plan.job.resources[resource].addresses;
            let mut index = 0;
            let Ok(()) = layout.each_scalar(0, &mut |scalar: Scalar, offset| {
                let one = scalar.read(ones, offset);
                let other = scalar.read(others, offset);
                let size = size_of(scalar, one, other);
                let is_address =
                    || addresses.iter().any(|it| (it.offset..it.offset + 8).contains(&offset));
                if size > 0.0 && !is_address() {
                    differences.add(Difference {
                        resource,
                        index,
                        offset,
                        scalar,
                        one,
                        other,
                        size,
                    });
                }
                index += 1;
                Ok::<(), Infallible>(())
            });
        }
        differences
    }

    fn add(&mut self, difference: Difference) {
        self.count += 1;
        let at = self.largest.partition_point(|kept| kept.size >= difference.size);
        if at < KEPT {
            self.largest.insert(at, difference);
            self.largest.truncate(KEPT);
        }
    }
}

impl Difference {
    /// Its place, such as `%y[3]`, in backticks.
    pub fn place(&self, report: &Report) -> String {
        let block = &report.plan.blocks[self.resource];
        let found = block.layout.as_ref().and_then(|layout| layout.nth_scalar(self.index));
        format!("`{}{}`", block.name, found.map(|(path, _, _)| path).unwrap_or_default())
    }
}
