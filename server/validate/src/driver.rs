//! Checking a file: which queries run, in which order, and which of their findings are kept.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_semantics::{Chunk, Function, Key, Module, ModuleId, Snapshot};

use crate::finding::{Finding, Remedy, Severity};
use crate::parallel::Workers;
use crate::queries::{chunk_findings, flow_findings, function_findings, module_findings};
use crate::table::table;

const FIRST_BATCH: usize = 16;
/// How many earlier findings on the same token a finding is compared with.
const MOST_COMPARED: usize = 16;
/// How many related places a finding gathers from those that share its remedy.
const MOST_RELATED: usize = 3;

/// How much to check.
#[derive(Debug, Clone, Copy)]
pub struct Scope {
    /// Checking stops soon after this many errors, and no more findings are given.
    pub limit: usize,
    /// Where checking starts. Past the limit, the findings nearest to it are kept.
    pub focus: Key,
}

impl Scope {
    /// Everything.
    pub fn all() -> Scope {
        Scope { limit: usize::MAX, focus: Key::default() }
    }
}

/// The findings of a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// In the order of the file.
    pub findings: Vec<Finding>,
    /// Whether the limit left some out.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
enum Job {
    /// Its instructions, and the functions that lie within it.
    Chunk(Chunk),
    /// The instructions of a chunk against the graphs of its long functions.
    Flow(Chunk),
    LongFunction(Function),
    Module {
        module: ModuleId,
        rule: usize,
    },
}

impl Job {
    fn run(&self, db: &Snapshot) -> Vec<Finding> {
        let findings = match *self {
            Job::Chunk(chunk) => chunk_findings(db, chunk),
            Job::Flow(chunk) => flow_findings(db, chunk),
            Job::LongFunction(function) => function_findings(db, function),
            Job::Module { module, rule } => module_findings(db, module, rule),
        };
        findings.to_vec()
    }

    fn rank(&self) -> Rank {
        match self {
            Job::Chunk(_) => Rank::Chunk,
            Job::Flow(_) => Rank::Flow,
            Job::LongFunction(_) => Rank::LongFunction,
            Job::Module { .. } => Rank::Module,
        }
    }
}

/// The order of the findings on one token. The first is kept, so it must not depend on when a job
/// ran.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Chunk,
    Flow,
    LongFunction,
    Module,
}

/// The chunks from the one that holds `focus` outwards, each with its long functions.
///
/// The rules of whole modules come early, so that the other cores have chunks to check meanwhile.
fn jobs(db: &Snapshot, focus: Key) -> Vec<Job> {
    let chunks: Vec<Chunk> = db.modules().flat_map(Module::chunks).copied().collect();
    let focused = db.piece_of(focus).chunk;
    let start = chunks.iter().position(|&chunk| chunk == focused).unwrap_or(0);
    let mut jobs = Vec::new();
    let mut long_functions = FxHashSet::default();
    for chunk in Chunk::outwards(&chunks, start) {
        jobs.push(Job::Chunk(chunk));
        let mut long_parts = chunk.long_parts(db).peekable();
        if long_parts.peek().is_some() {
            jobs.push(Job::Flow(chunk));
        }
        for part in long_parts {
            if long_functions.insert(part.function) {
                jobs.push(Job::LongFunction(part.function));
            }
        }
    }
    let mut of_modules = Vec::new();
    for module in db.modules() {
        for rule in 0..table().module.len() {
            of_modules.push(Job::Module { module: module.id(), rule });
        }
    }
    let after_first_batch = FIRST_BATCH.min(jobs.len());
    jobs.splice(after_first_batch..after_first_batch, of_modules);
    jobs
}

fn count_errors(findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.severity == Severity::Error).count()
}

/// Checks a file. Only what an edit touched runs again, and a large file uses every core.
pub fn check(db: &Snapshot, scope: Scope) -> Report {
    let workers = Workers::new(db);
    let jobs = jobs(db, scope.focus);
    let mut found = Vec::<(Rank, Finding)>::new();
    let mut errors = 0;
    let mut remaining = jobs.as_slice();
    let mut batch_size = FIRST_BATCH;
    // Batches grow, so that a mistake that breaks every line costs about as much as the findings
    // that are kept.
    while !remaining.is_empty() && errors <= scope.limit {
        let (batch, later) = remaining.split_at(batch_size.min(remaining.len()));
        remaining = later;
        for (job, findings) in batch.iter().zip(workers.map(batch, Job::run)) {
            errors += count_errors(&findings);
            found.extend(findings.into_iter().map(|finding| (job.rank(), finding)));
        }
        let is_far_from_limit = found.len() < scope.limit / 8;
        batch_size *= if is_far_from_limit { 32 } else { 2 };
    }
    found.sort_by_key(|(rank, finding)| (finding.place, finding.severity, *rank));
    let mut findings = one_for_each_mistake(db, found.into_iter().map(|(_, finding)| finding));
    let is_cut = findings.len() > scope.limit || !remaining.is_empty();
    if findings.len() > scope.limit {
        findings.sort_by_key(|finding| (finding.severity, finding.place.key.distance(scope.focus)));
        findings.truncate(scope.limit);
        findings.sort_by_key(|finding| finding.place);
    }
    Report { findings, is_cut }
}

/// What makes findings in different places one mistake: a single remedy mends them all.
#[derive(PartialEq, Eq, Hash)]
struct Cause {
    remedy: Remedy,
    is_error: bool,
    vuid: Option<Cow<'static, str>>,
    module: ModuleId,
}

impl Cause {
    fn of(db: &Snapshot, finding: &Finding) -> Option<Cause> {
        Some(Cause {
            remedy: shared_remedy(finding)?.clone(),
            is_error: finding.severity == Severity::Error,
            vuid: finding.vuid.clone(),
            module: db.piece_of(finding.place.key).chunk.module(db),
        })
    }
}

fn shared_remedy(finding: &Finding) -> Option<&Remedy> {
    finding.remedy.as_ref().filter(|remedy| remedy.is_shared())
}

/// Whether a finding adds nothing to an earlier one on its token. Another VUID is another mistake.
fn repeats(finding: &Finding, earlier: &Finding) -> bool {
    match (shared_remedy(finding), shared_remedy(earlier)) {
        (Some(one), Some(other)) => one == other,
        _ => finding.vuid.is_none() || finding.vuid == earlier.vuid,
    }
}

/// Keeps one finding for each token, and one for each remedy that mends many. They come in the
/// order of their places.
fn one_for_each_mistake(db: &Snapshot, findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let mut kept = Vec::<Finding>::new();
    let mut first_with_cause = FxHashMap::<Cause, usize>::default();
    for finding in findings {
        let on_same_token = kept.iter().rev().take_while(|earlier| earlier.place == finding.place);
        if on_same_token.take(MOST_COMPARED).any(|earlier| repeats(&finding, earlier)) {
            continue;
        }
        if let Some(cause) = Cause::of(db, &finding) {
            if let Some(&first) = first_with_cause.get(&cause) {
                let related = &mut kept[first].related;
                if related.len() < MOST_RELATED {
                    related.push((finding.place, "and here".into()));
                }
                continue;
            }
            first_with_cause.insert(cause, kept.len());
        }
        kept.push(finding);
    }
    kept
}
