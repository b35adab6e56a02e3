//! The answer to a run, and the buffers that the client then pages through.

use std::collections::VecDeque;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use lsp_types::{Position, Range, Url};
use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_ide::run_comments::range;
use spvasm_run::data::Table;
use spvasm_run::{Buffer, Report, Trace};
use spvasm_semantics::{Encoding, Snapshot};
use tower_lsp::jsonrpc::Result;

use crate::lsp::Server;
use crate::lsp::server::{background, failure, lock};

/// Older runs are kept while all have fewer bytes than this, and are fewer than that.
const KEPT_BYTES: usize = 256 << 20;
const KEPT_RUNS: usize = 64;
/// The most rows, points or printed lines in one answer.
const MOST_ITEMS: usize = 10_000;
/// A larger image is sent with pixels left out.
const PICTURE_SIDE: usize = 2048;

/// The last run of each of the documents that ran most recently.
#[derive(Default)]
pub struct Runs {
    count: u64,
    kept: VecDeque<(u64, Url, Arc<Report>)>,
}

impl Runs {
    fn add(&mut self, uri: Url, report: Arc<Report>) -> u64 {
        self.count += 1;
        self.kept.retain(|it| it.1 != uri);
        self.kept.push_back((self.count, uri, report));
        let bytes = |runs: &Runs| {
            runs.kept.iter().flat_map(|it| it.2.buffers()).map(|it| it.bytes.len()).sum::<usize>()
        };
        while self.kept.len() > KEPT_RUNS || self.kept.len() > 1 && bytes(self) > KEPT_BYTES {
            self.kept.pop_front();
        }
        self.count
    }
}

/// The answer to a run that did not happen.
pub fn of_failure(entry: Option<&str>, error: &str) -> Value {
    json!({
        "ok": false, "error": error, "runId": 0, "entry": entry.unwrap_or_default(), "device": "", "summary": error,
        "printed": [], "buffers": [], "images": [], "expectations": [],
    })
}

/// Keeps a run's buffers, and gives its answer. `file` is the text that ran.
pub fn keep(server: &Server, uri: Url, file: &Snapshot, report: Report) -> Value {
    let report = Arc::new(report);
    let id = lock(&server.runs).add(uri, report.clone());
    let buffer = |it: Buffer| {
        let table = it.table();
        let ty = it.layout.unwrapped().0.to_string();
        json!({
            "slot": it.key(), "name": it.name, "type": ty, "written": it.written,
            "columns": table.columns(), "rowCount": table.row_count(),
        })
    };
    let image = |it: Buffer| {
        let (png, [width, height]) = it.png(PICTURE_SIDE)?;
        let png = BASE64_STANDARD.encode(png);
        Some(
            json!({"slot": it.key(), "name": it.name, "width": width, "height": height, "png": png}),
        )
    };
    let expectations = report.verdicts.iter().map(|verdict| {
        let mut expectation = super::expectation(file, &verdict.span);
        (expectation["passed"], expectation["message"]) =
            (json!(verdict.failure.is_none()), json!(verdict.failure));
        expectation
    });
    let left_out = report
        .printed
        .len()
        .checked_sub(MOST_ITEMS + 1)
        .map(|more| format!("... {} more", more + 1));
    let printed = report.printed.iter().take(MOST_ITEMS).cloned().chain(left_out);
    let notes = report.notes.iter().map(|note| format!("note: {note}"));
    let messages = report.messages.iter().map(|message| format!("vulkan: {message}"));
    json!({
        "ok": report.failures() == 0, "runId": id, "entry": report.entry, "device": report.device,
        "timeMs": report.median_time(), "summary": report.summary(),
        "printed": Value::from_iter(printed.chain(notes).chain(messages)),
        "buffers": Value::from_iter(report.buffers().map(buffer)),
        "images": Value::from_iter(report.buffers().filter(|it| it.is_picture).filter_map(image)),
        "expectations": Value::from_iter(expectations),
        "trace": report.trace.as_ref().map(|trace| path(trace, file, server.session().encoding)),
    })
}

/// The way that an invocation took. After a cut, a block that is not in the record may still have run.
fn path(trace: &Trace, file: &Snapshot, encoding: Encoding) -> Value {
    let mut positions = file.positions(encoding);
    let dimmed = trace.blocks.iter().filter(|it| it.count == 0 && !trace.cut).map(|block| {
        let [start, end] = [range(&block.span).start(), range(&block.span).end()]
            .map(|offset| positions.at(offset));
        Range::new(Position::new(start.line, start.column), Position::new(end.line, end.column))
    });
    let blocks = trace.blocks.iter().filter(|it| it.count > 0).map(|it| &it.name);
    let edges =
        trace.edges.iter().map(|&(from, to)| [&trace.blocks[from].name, &trace.blocks[to].name]);
    json!({
        "invocation": trace.invocation, "cut": trace.cut,
        "blocks": Vec::from_iter(blocks), "edges": Vec::from_iter(edges), "dimmed": Vec::from_iter(dimmed),
    })
}

/// One buffer of one run, and a question about it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InBuffer<T> {
    run_id: u64,
    slot: String,
    #[serde(flatten)]
    question: T,
}

impl<T: Send + 'static> InBuffer<T> {
    async fn answer(self, server: &Server, answer: fn(Table, T) -> Value) -> Result<Value> {
        let report =
            lock(&server.runs).kept.iter().find(|it| it.0 == self.run_id).map(|it| it.2.clone());
        let report =
            report.ok_or_else(|| failure("the results of that run are gone; run it again"))?;
        let work = move || match report.buffers().find(|it| it.key() == self.slot) {
            Some(buffer) => Ok(answer(buffer.table(), self.question)),
            None => Err(failure(format!("that run has no buffer `{}`", self.slot))),
        };
        background(work).await
    }
}

#[derive(Deserialize)]
pub struct Page {
    start: usize,
    count: usize,
}

/// `spvasm.rows`.
pub async fn rows(server: &Server, request: InBuffer<Page>) -> Result<Value> {
    request
        .answer(
            server,
            |table, page| json!({"rows": Vec::from_iter(table.rows(page.start).take(page.count.min(MOST_ITEMS)))}),
        )
        .await
}

#[derive(Deserialize)]
pub struct Plot {
    column: usize,
    points: usize,
}

/// `spvasm.series`.
pub async fn series(server: &Server, request: InBuffer<Plot>) -> Result<Value> {
    let series = |table: Table, plot: Plot| {
        let (values, step) = table.series(plot.column, plot.points.min(MOST_ITEMS));
        json!({"values": values, "step": step})
    };
    request.answer(server, series).await
}
