//! The last run of each of the documents that ran most recently. The client pages through their
//! buffers.

use std::collections::VecDeque;
use std::sync::Arc;

use lsp_types::Url;
use spvasm_run::Report;

/// Above either limit, the oldest runs are dropped. The newest always stays.
const MOST_BYTES: usize = 256 << 20;
const MOST_RUNS: usize = 64;

#[derive(Default)]
pub struct KeptRuns {
    last_id: u64,
    /// The oldest first.
    runs: VecDeque<KeptRun>,
}

struct KeptRun {
    id: u64,
    uri: Url,
    report: Arc<Report>,
}

impl KeptRuns {
    /// Keeps a run in place of the document's last one, and gives it an id.
    pub fn keep(&mut self, uri: Url, report: Arc<Report>) -> u64 {
        self.last_id += 1;
        self.runs.retain(|run| run.uri != uri);
        self.runs.push_back(KeptRun { id: self.last_id, uri, report });
        while self.runs.len() > 1 && (self.runs.len() > MOST_RUNS || self.bytes() > MOST_BYTES) {
            self.runs.pop_front();
        }
        self.last_id
    }

    pub fn get(&self, id: u64) -> Option<Arc<Report>> {
        let run = self.runs.iter().find(|run| run.id == id)?;
        Some(run.report.clone())
    }

    fn bytes(&self) -> usize {
        let buffers = self.runs.iter().flat_map(|run| run.report.buffers());
        buffers.map(|buffer| buffer.bytes.len()).sum()
    }
}
