//! A run's outcome as a message, for a client that has no view of results.

use lsp_types::MessageType;
use spvasm_run::Report;

use crate::lsp::server::Server;

/// How many values of a buffer, and how many failures, buffers or printed lines, a message has.
const MOST_VALUES: usize = 8;
const MOST_LINES: usize = 8;

/// Shows the user how a run went, or why it did not happen.
pub fn show(server: &Server, outcome: Result<&Report, &String>) {
    if server.session().abilities.shows_runs {
        return;
    }
    match outcome {
        Ok(report) if report.has_passed() => server.tell(MessageType::INFO, describe(report)),
        Ok(report) => server.tell(MessageType::ERROR, describe(report)),
        Err(why) => server.tell(MessageType::ERROR, why.clone()),
    }
}

fn describe(report: &Report) -> String {
    let mut lines = vec![report.summary()];
    lines.extend(report.stopped.iter().map(ToString::to_string));
    let failures = report.verdicts.iter().filter_map(|verdict| verdict.failure.clone());
    lines.extend(failures.take(MOST_LINES));
    for buffer in report.buffers().filter(|buffer| buffer.written).take(MOST_LINES) {
        let (layout, offset) = buffer.layout.unwrapped();
        if buffer.is_picture {
            lines.push(format!("{}: {layout}", buffer.name));
        } else {
            let values = layout.show(buffer.bytes, offset, MOST_VALUES);
            lines.push(format!("{}: {layout} = {values}", buffer.name));
        }
    }
    lines.extend(report.printed.iter().take(MOST_LINES).cloned());
    if report.printed.len() > MOST_LINES {
        lines.push(format!("... {} more", report.printed.len() - MOST_LINES));
    }
    lines.join("\n")
}
