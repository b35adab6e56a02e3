//! The commands that page through the buffers of a kept run, and plot them.

use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_run::{Buffer, Report, Split};
use spvasm_script::data::Table;
use tower_lsp::jsonrpc::Result;

use crate::lsp::errors::failure;
use crate::lsp::server::Server;
use crate::lsp::threads::{background, lock};

/// The most rows or points in one answer.
const MOST_ITEMS: usize = 10_000;

/// Visits each buffer with its key. A struct that ends in an array counts as two: its other
/// members, and that array.
pub fn each_table(report: &Report, mut visit: impl FnMut(&str, Buffer)) {
    for buffer in report.buffers() {
        let key = buffer.key();
        let Some(Split { head, tail, member }) = buffer.split() else {
            visit(&key, buffer);
            continue;
        };
        visit(&key, buffer.viewed_as(buffer.name, &head));
        let name = format!("{}.{member}", buffer.name);
        visit(&format!("{key}.{member}"), buffer.viewed_as(&name, &tail));
    }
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
        let Some(report) = lock(&server.runs).get(self.run_id) else {
            return Err(failure("the results of that run are gone; run it again"));
        };
        let work = move || {
            let mut question = Some(self.question);
            let mut found = None;
            each_table(&report, |key, buffer| {
                if key == self.slot {
                    found = question.take().map(|question| answer(buffer.table(), question));
                }
            });
            found.ok_or_else(|| failure(format!("that run has no buffer `{}`", self.slot)))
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
    request.answer(server, page_of_rows).await
}

fn page_of_rows(table: Table, page: Page) -> Value {
    let rows: Vec<_> = table.rows(page.start).take(page.count.min(MOST_ITEMS)).collect();
    json!({"rows": rows})
}

#[derive(Deserialize)]
pub struct Plot {
    column: usize,
    points: usize,
}

/// `spvasm.series`.
pub async fn series(server: &Server, request: InBuffer<Plot>) -> Result<Value> {
    request.answer(server, plotted_values).await
}

fn plotted_values(table: Table, plot: Plot) -> Value {
    let (values, step) = table.series(plot.column, plot.points.min(MOST_ITEMS));
    json!({"values": values, "step": step})
}
