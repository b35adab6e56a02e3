//! Carries out a script's commands in order.

use std::time::Instant;

use spvasm_job::{Control, Fault};
use spvasm_run::{Options, Prepared, Verdict};
use spvasm_script::{Interface, Span, Statement};

use crate::dispatch::Run;
use crate::expect::{Contents, judge, require_alike};
use crate::script::{Action, Command, Script, Stop};
use crate::setup::{MAX_BYTES, Setup};
use crate::shader::Loaded;

/// The most dispatches of a repeated `RUN` that a backend gets at once.
const BATCH: u32 = 1_000;

/// What came of a script. Spans are bytes of its text.
#[derive(Default)]
pub struct Results {
    /// One for each of the [`Script::checks`] that was reached. A repeated one keeps its first
    /// failure.
    pub verdicts: Vec<Verdict>,
    /// What the shaders did wrong on the simulator, once for each instruction. The list holds
    /// warnings too.
    pub faults: Vec<Fault>,
    /// Why the script did not run to its end.
    pub stop: Option<Stop>,
    /// The name of the device.
    pub device: String,
    /// What the shaders printed.
    pub printed: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

pub(crate) struct Runner<'a> {
    script: &'a Script,
    setup: &'a Setup,
    control: Control<'a>,
    start: Instant,
    shaders: Vec<Loaded<'a>>,
    /// What each buffer holds.
    contents: Vec<Vec<u8>>,
    checks: Vec<Span>,
    results: Results,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(script: &'a Script, setup: &'a Setup, control: Control<'a>) -> Runner<'a> {
        Runner {
            script,
            setup,
            control,
            start: Instant::now(),
            shaders: Vec::new(),
            contents: Vec::new(),
            checks: script.checks(),
            results: Results { notes: script.notes.clone(), ..Results::default() },
        }
    }

    /// The statements that a `RUN` stands for, with what the buffers hold now.
    pub(crate) fn statements(&self, run: &Run) -> Result<Vec<Statement>, Stop> {
        let module = self.shaders[run.stage.shader].module(&run.stage.entry);
        run.statements(&Interface::of(module, &[]), &self.contents)
    }

    pub(crate) fn set_up(&mut self, text: &str) -> Result<(), Stop> {
        for shader in &self.script.shaders {
            self.shaders.push(Loaded::new(shader, text, self.setup)?);
        }
        let mut room = MAX_BYTES;
        for buffer in &self.script.buffers {
            let bytes = buffer.initial_bytes(&self.setup.options.files, room)?;
            room -= bytes.len();
            self.contents.push(bytes);
        }
        Ok(())
    }

    fn contents(&self, buffer: usize) -> Contents<'_> {
        let declared = &self.script.buffers[buffer];
        Contents { name: &declared.name, ty: declared.ty, bytes: &self.contents[buffer] }
    }

    /// The control for what is left of the time limit, which is for the whole script.
    fn remaining(&self, span: &Span) -> Result<Control<'a>, Stop> {
        if (self.control.cancelled)() {
            return Err(Stop::failed(span, spvasm_job::Error::Cancelled.to_string()));
        }
        let limit = self.control.timeout;
        let Some(timeout) = limit.checked_sub(self.start.elapsed()) else {
            return Err(Stop::failed(
                span,
                spvasm_job::Error::Timeout(limit.as_secs_f64()).to_string(),
            ));
        };
        Ok(Control { timeout, ..self.control })
    }

    fn note(&mut self, note: String) {
        if !self.results.notes.contains(&note) {
            self.results.notes.push(note);
        }
    }

    fn record(&mut self, span: &Span, failure: Option<String>) {
        if self.checks.binary_search_by_key(&span.start, |check| check.start).is_err() {
            return;
        }
        let verdicts = &mut self.results.verdicts;
        match verdicts.binary_search_by_key(&span.start, |verdict| verdict.span.start) {
            Ok(earlier) if verdicts[earlier].failure.is_none() => {
                verdicts[earlier].failure = failure
            }
            Ok(_) => {}
            Err(place) => {
                verdicts.insert(place, Verdict { span: span.clone(), flag: None, failure })
            }
        }
    }

    fn dispatch(
        &mut self,
        span: &Span,
        pipeline: usize,
        groups: [u32; 3],
        times: u32,
    ) -> Result<(), Stop> {
        let pipeline = &self.script.pipelines[pipeline];
        let stage = pipeline.stage.as_ref().expect("the parser requires a shader");
        let run = Run { span, pipeline, stage, groups, times };
        let shader = &self.shaders[stage.shader];
        let module = shader.module(&stage.entry);
        let flags = self.statements(&run)?;
        let options = Options { flags, ..self.setup.options.clone() };
        let prepared = Prepared::new(module, &options);
        let prepared =
            prepared.map_err(|mut problems| shader.stop(problems.swap_remove(0), span))?;
        let mut report =
            prepared.run(self.remaining(span)?).map_err(|problem| shader.stop(problem, span))?;
        run.write_back(&report, &mut self.contents);

        for mut fault in report.faults.take().unwrap_or_default() {
            fault.span = shader.place(&fault.span);
            for related in &mut fault.related {
                related.span = shader.place(&related.span);
            }
            let is_same =
                |earlier: &&mut Fault| earlier.code == fault.code && earlier.span == fault.span;
            match self.results.faults.iter_mut().find(is_same) {
                Some(earlier) => earlier.count += fault.count,
                None => self.results.faults.push(fault),
            }
        }
        self.results.device = std::mem::take(&mut report.device);
        self.results.printed.append(&mut report.printed);
        if let Some(buffer) = pipeline.shared_buffer() {
            let name = &self.script.buffers[buffer].name;
            self.note(format!(
                "`{name}` is bound twice; a `RUN` does not see through one binding \
                what it writes through the other"
            ));
        }
        self.record(span, None);
        Ok(())
    }

    pub(crate) fn repeat(&mut self, times: u32, body: &[Command]) -> Result<(), Stop> {
        // One job for many dispatches spares the start of a device for each.
        if let [Command { span, action: Action::Run { pipeline, groups } }] = body
            && self.script.pipelines[*pipeline].shared_buffer().is_none()
        {
            for done in (0..times).step_by(BATCH as usize) {
                self.dispatch(span, *pipeline, *groups, BATCH.min(times - done))?;
            }
        } else if !body.is_empty() {
            for _ in 0..times {
                self.execute(body)?;
            }
        }
        Ok(())
    }

    pub(crate) fn execute(&mut self, commands: &[Command]) -> Result<(), Stop> {
        for Command { span, action } in commands {
            self.remaining(span)?;
            match action {
                Action::Run { pipeline, groups } => self.dispatch(span, *pipeline, *groups, 1)?,
                Action::Repeat { times, body } => self.repeat(*times, body)?,
                Action::Copy { from, to } => {
                    let alike = require_alike(self.contents(*from), self.contents(*to));
                    alike.map_err(|why| Stop::failed(span, why))?;
                    self.contents[*to] = self.contents[*from].clone();
                }
                Action::Write { buffer, ty, offset, values } => {
                    for (at, &bits) in ty.offsets_from(*offset).zip(values) {
                        ty.scalar.write(&mut self.contents[*buffer], at, bits);
                    }
                }
                Action::Expect { buffer, check } => {
                    let failure = judge(check, *buffer, |buffer| self.contents(buffer)).err();
                    self.record(span, failure);
                }
            }
        }
        Ok(())
    }
}

/// Runs the text of a script. The time limit is for all of it.
pub fn run(text: &str, setup: &Setup, control: Control) -> Results {
    let script = match Script::parse(text) {
        Ok(script) => script,
        Err(stop) => return Results { stop: Some(stop), ..Results::default() },
    };
    let mut runner = Runner::new(&script, setup, control);
    let ended = runner.set_up(text).and_then(|()| runner.execute(&script.commands));
    Results { stop: ended.err(), ..runner.results }
}
