//! The format of a record: the storage buffer that probes write to.
//!
//! A record is rows of four words. The first word of the first row counts the rows that follow and
//! are in use. An entry takes whole rows: the index of its site, then the site's words.
//!
//! In the record of one turn, each site has one entry, in the order of the sites. Its first word
//! counts the site's executions.

pub const ROW_WORDS: usize = 4;
const ROW_BYTES: usize = 4 * ROW_WORDS;

/// The size at which a record is cut.
pub const MEBIBYTES: usize = 4;
/// The same in rows.
pub const CAPACITY: usize = (MEBIBYTES << 20) / ROW_BYTES;

/// An entry with this many words takes no further value.
pub const FULL_ENTRY: usize = 128;
/// The rows after the capacity, where the entries that do not fit are written.
const SPARE_ROWS: usize = 2 * FULL_ENTRY / ROW_WORDS;

/// The bytes of a record before a run.
pub fn empty() -> Vec<u8> {
    vec![0; (1 + CAPACITY + SPARE_ROWS) * ROW_BYTES]
}

/// The bytes of the record of one turn before a run.
pub fn empty_of(rows: usize) -> Vec<u8> {
    vec![0; (2 + rows) * ROW_BYTES]
}

/// The rows of an entry with this many words after its site.
pub fn rows(words: usize) -> usize {
    (1 + words).div_ceil(ROW_WORDS)
}

/// A record after a run.
pub struct Record {
    words: Vec<u32>,
}

/// What one execution of a site wrote.
pub struct Entry<'a> {
    pub site: usize,
    pub words: &'a [u32],
}

impl Record {
    pub fn new(bytes: &[u8]) -> Record {
        let (words, _) = bytes.as_chunks();
        Record { words: words.iter().map(|&word| u32::from_le_bytes(word)).collect() }
    }

    fn used_rows(&self) -> usize {
        self.words[0] as usize
    }

    /// Whether entries were lost.
    pub fn is_cut(&self) -> bool {
        self.used_rows() > CAPACITY
    }

    /// The entry of one turn that begins at a row, with the number of its site's executions.
    pub fn counted_entry(&self, row: usize, words: usize) -> Option<(usize, &[u32])> {
        let entry = self.words.get((1 + row) * ROW_WORDS..)?.get(..1 + words)?;
        Some((entry[0] as usize, &entry[1..]))
    }

    /// The whole entries. `words_of` gives the number of words of a site.
    pub fn entries(&self, words_of: impl Fn(usize) -> Option<usize>) -> Vec<Entry<'_>> {
        let mut rest = &self.words[ROW_WORDS..][..self.used_rows().min(CAPACITY) * ROW_WORDS];
        let mut entries = Vec::new();
        while let Some(&site) = rest.first()
            && let Some(count) = words_of(site as usize)
            && let Some((entry, after)) = rest.split_at_checked(rows(count) * ROW_WORDS)
        {
            entries.push(Entry { site: site as usize, words: &entry[1..] });
            rest = after;
        }
        entries
    }
}
