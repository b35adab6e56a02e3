//! The results of `spvasm test`, and their text for people.

use std::fmt::{Error, Write};
use std::time::Duration;

use spvasm_run::Fault;
use spvasm_script::Problem;

use crate::project::Status;

/// The expectations of one file.
#[derive(Default)]
pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
    pub time: Duration,
    /// What its modules printed.
    pub printed: Vec<String>,
    /// What the user should know, though it fails no case.
    pub notes: Vec<String>,
}

/// An expectation or, where a module did not run, the whole module.
pub struct Case {
    pub name: String,
    pub line: u32,
    pub outcome: Outcome,
}

pub enum Outcome {
    Passed,
    Failed(String),
    NotRun(Problem),
    /// It needs more than spvasm can run, which is no fault of its own.
    Skipped(String),
}

impl Case {
    pub fn not_run(line: u32, problem: Problem) -> Case {
        Case { name: "run".into(), line, outcome: Outcome::NotRun(problem) }
    }

    pub fn passed(&self) -> bool {
        matches!(self.outcome, Outcome::Passed)
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self.outcome, Outcome::Skipped(_))
    }

    pub fn status(&self) -> Status {
        match &self.outcome {
            Outcome::Passed | Outcome::Skipped(_) => Status::Success,
            Outcome::NotRun(problem) if problem.usage => Status::Usage,
            Outcome::NotRun(_) | Outcome::Failed(_) => Status::Fault,
        }
    }
}

impl Suite {
    /// Takes a fault of the simulator as a failed case, or a warning as a note.
    pub fn add_fault(&mut self, line: u32, fault: &Fault) {
        let Fault { code, message, .. } = fault;
        if fault.is_warning {
            self.notes.push(format!("warning[{code}]: {}:{line}: {message}", self.name));
        } else {
            let outcome = Outcome::Failed(message.clone());
            self.cases.push(Case { name: format!("fault[{code}]"), line, outcome });
        }
    }

    /// A line for the file, and below it each case that did not pass.
    pub fn describe(&self) -> Result<String, Error> {
        let file = &self.name;
        let seconds = self.time.as_secs_f64();
        if self.cases.iter().all(Case::passed) {
            return Ok(format!("ok     {file} ({seconds:.2} s)\n"));
        }
        if let [Case { line, outcome: Outcome::Skipped(why), .. }] = &self.cases[..] {
            return Ok(format!("not run {file}:{line}: {why}\n"));
        }
        let mut out = format!("FAILED {file} ({seconds:.2} s)\n");
        for Case { name, line, outcome } in &self.cases {
            match outcome {
                Outcome::Passed | Outcome::Skipped(_) => {}
                Outcome::Failed(why) => {
                    writeln!(out, "  {file}:{line}: {name}")?;
                    writeln!(out, "    {}", why.replace('\n', "\n    "))?;
                }
                Outcome::NotRun(why) => writeln!(out, "  {file}:{line}: {why}")?,
            }
        }
        for line in &self.printed {
            writeln!(out, "  printed: {line}")?;
        }
        Ok(out)
    }
}
