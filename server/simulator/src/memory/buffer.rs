//! Memory that every workgroup can reach.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::claims::Claims;
use super::shadow::Shadow;

/// The bytes of a buffer or an image. Relaxed atomics let threads share them at the cost of plain
/// loads and stores.
pub struct Buffer {
    len: usize,
    words: Vec<AtomicU32>,
    /// One on which no access can race has none.
    pub shadow: Option<Shadow>,
    /// It has them while several threads run a dispatch.
    pub claims: Option<Claims>,
}

impl Clone for Buffer {
    fn clone(&self) -> Buffer {
        let words = self.words().into_iter().map(AtomicU32::new).collect();
        Buffer { len: self.len, words, shadow: self.shadow.clone(), claims: None }
    }
}

impl Buffer {
    pub fn new(bytes: &[u8]) -> Buffer {
        let word_of = |chunk: &[u8]| {
            let mut word = [0; 4];
            word[..chunk.len()].copy_from_slice(chunk);
            AtomicU32::new(u32::from_le_bytes(word))
        };
        let words = bytes.chunks(4).map(word_of).collect();
        Buffer { len: bytes.len(), words, shadow: None, claims: None }
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.shadow = None;
        self.bytes()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> =
            self.words.iter().flat_map(|word| word.load(Relaxed).to_le_bytes()).collect();
        bytes.truncate(self.len);
        bytes
    }

    /// A copy of its contents, for [`Buffer::restore`].
    pub fn words(&self) -> Vec<u32> {
        self.words.iter().map(|word| word.load(Relaxed)).collect()
    }

    pub fn restore(&mut self, words: Vec<u32>) {
        self.words = words.into_iter().map(AtomicU32::new).collect();
    }

    /// The words that hold some bytes.
    pub fn words_of(&mut self, bytes: Range<usize>) -> impl Iterator<Item = &mut u32> {
        self.words[bytes.start / 4..bytes.end.div_ceil(4)].iter_mut().map(AtomicU32::get_mut)
    }

    /// The packed records of the accesses to some bytes, if it keeps any.
    pub fn records_of(&mut self, bytes: Range<usize>) -> &mut [AtomicU64] {
        match &mut self.shadow {
            Some(shadow) => shadow.records_of(bytes),
            None => &mut [],
        }
    }

    /// Reads up to 8 bytes.
    #[inline]
    pub fn read(&self, offset: usize, size: usize) -> u64 {
        let word = |index: usize| u64::from(self.words[index].load(Relaxed));
        match (offset % 4, size) {
            (0, 4) => word(offset / 4),
            (0, 8) => word(offset / 4) | word(offset / 4 + 1) << 32,
            _ => {
                let mut bits = 0;
                for at in (offset..offset + size).rev() {
                    bits = bits << 8 | word(at / 4) >> (at % 4 * 8) & 0xff;
                }
                bits
            }
        }
    }

    /// Writes up to 8 bytes.
    #[inline]
    pub fn write(&self, offset: usize, size: usize, bits: u64) {
        match (offset % 4, size) {
            (0, 4) => self.words[offset / 4].store(bits as u32, Relaxed),
            (0, 8) => {
                self.words[offset / 4].store(bits as u32, Relaxed);
                self.words[offset / 4 + 1].store((bits >> 32) as u32, Relaxed);
            }
            _ => {
                for (at, byte) in (offset..offset + size).zip(bits.to_le_bytes()) {
                    let shift = at % 4 * 8;
                    self.update(at, |word| word & !(0xff << shift) | u32::from(byte) << shift);
                }
            }
        }
    }

    /// Changes the word that holds a byte, as one step for every thread, and gives its old value.
    #[inline]
    pub fn update(&self, offset: usize, change: impl Fn(u32) -> u32) -> u32 {
        self.words[offset / 4].update(Relaxed, Relaxed, change)
    }

    /// Reads a texel of up to 16 bytes.
    pub fn read_texel(&self, offset: usize, size: usize) -> u128 {
        let low = self.read(offset, size.min(8));
        let high = if size > 8 { self.read(offset + 8, size - 8) } else { 0 };
        u128::from(high) << 64 | u128::from(low)
    }

    pub fn write_texel(&self, offset: usize, size: usize, texel: u128) {
        self.write(offset, size.min(8), texel as u64);
        if size > 8 {
            self.write(offset + 8, size - 8, (texel >> 64) as u64);
        }
    }
}
