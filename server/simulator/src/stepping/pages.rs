//! Saves and restores the buffers page by page, so that a checkpoint costs only what has changed.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use spvasm_job::{Job, Stage};

use crate::machine::Touch;
use crate::memory::{Buffer, Shadow};
use crate::program::{Program, Space};

/// The bytes of a buffer that one page holds.
const PAGE_SIZE: usize = 4096;

/// Some bytes of a buffer, with the records of the accesses to them.
pub struct Page {
    words: Vec<u32>,
    records: Vec<u64>,
    /// The bytes of all the pages that exist.
    total: Rc<Cell<usize>>,
}

impl Page {
    fn footprint(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.records[..])
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.footprint());
    }
}

/// The contents of every page. One that is `None` is as it was at the start.
pub type Table = Vec<Option<Rc<Page>>>;

/// Where a page lies.
struct Slot {
    buffer: usize,
    bytes: Range<usize>,
    /// The most bytes that a copy of it takes.
    footprint: usize,
    /// Whether the buffer may differ here from the table.
    is_dirty: bool,
}

/// The pages of the buffers that a run can change.
pub struct Pages {
    slots: Vec<Slot>,
    /// For each buffer that has pages, the index of its first.
    first_slots: Vec<Option<usize>>,
    /// The words of those buffers at the start.
    originals: Vec<Vec<u32>>,
    table: Table,
    dirty: Vec<usize>,
    dirty_bytes: usize,
    total: Rc<Cell<usize>>,
}

fn is_stage_output(job: &Job, resource: usize) -> bool {
    job.dispatches.iter().any(|dispatch| {
        let outputs = match &dispatch.stage {
            Stage::Fragment(frame) => &frame.outputs[..],
            Stage::Vertex(vertices) => &vertices.outputs[..],
            Stage::Compute | Stage::Kernel(_) => &[],
        };
        outputs.iter().any(|column| column.resource == resource)
    })
}

/// The most bytes of records for a page.
fn record_bytes(granule: Option<usize>) -> usize {
    granule.map_or(0, |granule| Shadow::footprint(PAGE_SIZE, granule))
}

impl Pages {
    /// The pages of a run that has not begun.
    pub fn new(program: &Program, job: &Job, buffers: &[Buffer]) -> Pages {
        let mut slots = Vec::new();
        let mut first_slots = vec![None; buffers.len()];
        let mut originals = vec![Vec::new(); buffers.len()];
        for (buffer, planned) in program.buffers.iter().enumerate() {
            if !planned.is_written && planned.granule.is_none() && !is_stage_output(job, buffer) {
                continue;
            }
            first_slots[buffer] = Some(slots.len());
            originals[buffer] = buffers[buffer].words();
            let footprint = PAGE_SIZE + record_bytes(planned.granule);
            for start in (0..planned.size).step_by(PAGE_SIZE) {
                let bytes = start..planned.size.min(start + PAGE_SIZE);
                let footprint = footprint * bytes.len().next_multiple_of(16) / PAGE_SIZE;
                slots.push(Slot { buffer, bytes, footprint, is_dirty: false });
            }
        }
        Pages {
            table: vec![None; slots.len()],
            slots,
            first_slots,
            originals,
            dirty: Vec::new(),
            dirty_bytes: 0,
            total: Rc::default(),
        }
    }

    /// Whether it must hear of the accesses to a space.
    pub fn follows(&self, space: Space) -> bool {
        matches!(space, Space::Global(buffer) if self.first_slots[buffer as usize].is_some())
    }

    /// The bytes of the pages that it and the checkpoints hold.
    pub fn saved_bytes(&self) -> usize {
        self.total.get()
    }

    /// The bytes that the next [`save`](Self::save) copies.
    pub fn unsaved_bytes(&self) -> usize {
        self.dirty_bytes + size_of_val(&self.table[..])
    }

    /// A read counts too, since it changes the records.
    pub fn note(&mut self, touch: &Touch) {
        let Space::Global(buffer) = touch.location.space else { return };
        let Some(first_slot) = self.first_slots[buffer as usize] else { return };
        let offset = touch.location.offset;
        for page in offset / PAGE_SIZE..(offset + touch.size).div_ceil(PAGE_SIZE) {
            self.mark(first_slot + page);
        }
    }

    fn mark(&mut self, index: usize) {
        let slot = &mut self.slots[index];
        if !slot.is_dirty {
            slot.is_dirty = true;
            self.dirty.push(index);
            self.dirty_bytes += slot.footprint;
        }
    }

    /// Lets go of the saved pages. That frees their memory, and is needed when the records are
    /// renewed.
    pub fn forget_saved(&mut self) {
        for index in 0..self.table.len() {
            if self.table[index].take().is_some() {
                self.mark(index);
            }
        }
    }

    /// The buffers as they are.
    pub fn save(&mut self, buffers: &mut [Buffer]) -> Table {
        for index in self.take_dirty() {
            let slot = &self.slots[index];
            let buffer = &mut buffers[slot.buffer];
            let words = buffer.words_of(slot.bytes.clone()).map(|word| *word).collect();
            let records = buffer.records_of(slot.bytes.clone());
            let records = records.iter_mut().map(|record| *record.get_mut()).collect();
            let page = Page { words, records, total: self.total.clone() };
            self.total.set(self.total.get() + page.footprint());
            self.table[index] = Some(Rc::new(page));
        }
        self.table.clone()
    }

    /// Makes the buffers what they were when a table was saved.
    pub fn restore(&mut self, buffers: &mut [Buffer], table: &Table) {
        for (index, wanted) in table.iter().enumerate() {
            if self.table[index].as_ref().map(Rc::as_ptr) != wanted.as_ref().map(Rc::as_ptr) {
                self.mark(index);
            }
        }
        for index in self.take_dirty() {
            let slot = &self.slots[index];
            let buffer = &mut buffers[slot.buffer];
            let (words, records) = match &table[index] {
                Some(page) => (&page.words[..], &page.records[..]),
                None => (&self.originals[slot.buffer][slot.bytes.start / 4..], &[][..]),
            };
            for (word, &saved) in buffer.words_of(slot.bytes.clone()).zip(words) {
                *word = saved;
            }
            for (at, record) in buffer.records_of(slot.bytes.clone()).iter_mut().enumerate() {
                *record.get_mut() = records.get(at).copied().unwrap_or(0);
            }
            self.table[index].clone_from(&table[index]);
        }
    }

    fn take_dirty(&mut self) -> Vec<usize> {
        self.dirty_bytes = 0;
        for &index in &self.dirty {
            self.slots[index].is_dirty = false;
        }
        std::mem::take(&mut self.dirty)
    }
}
