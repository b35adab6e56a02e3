//! The numbers that stand for frames, variables and threads.

use spvasm_debugger::Invocation;

/// Things that the client refers to while the run stands still. A number is not used again, so an
/// outdated one is refused.
pub struct Handles<T> {
    first: usize,
    things: Vec<T>,
}

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Handles { first: 1, things: Vec::new() }
    }
}

impl<T> Handles<T> {
    pub fn add(&mut self, thing: T) -> usize {
        self.things.push(thing);
        self.first + self.things.len() - 1
    }

    pub fn get(&self, number: usize) -> Option<&T> {
        self.things.get(number.checked_sub(self.first)?)
    }

    pub fn clear(&mut self) {
        self.first += self.things.len();
        self.things.clear();
    }
}

/// An invocation's thread is its index in the dispatch, from 1.
pub fn thread_id(invocation: Invocation, extent: [u32; 3]) -> u64 {
    let [x, y, z] = invocation.map(u64::from);
    let [width, height, _] = extent.map(u64::from);
    (z * height + y).saturating_mul(width).saturating_add(x + 1)
}

pub fn thread_invocation(id: u64, extent: [u32; 3]) -> Option<Invocation> {
    let index = id.checked_sub(1)?;
    let [width, height, _] = extent.map(u64::from);
    let z = u32::try_from(index / width / height).ok()?;
    Some([(index % width) as u32, (index / width % height) as u32, z])
}
