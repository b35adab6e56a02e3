//! A script's shader as a module that is loaded for running.

use spvasm_hosts::StatedTarget;
use spvasm_ide::hosts::{fitted, settings_for};
use spvasm_script::{Problem, Span};
use spvasm_semantics::{Document, Module};

use crate::script::{Shader, Source, Stop, StopKind};
use crate::setup::{MAX_BYTES, Setup};

pub(crate) struct Loaded<'a> {
    shader: &'a Shader,
    document: Document,
}

impl<'a> Loaded<'a> {
    pub(crate) fn new(shader: &'a Shader, script: &str, setup: &Setup) -> Result<Loaded<'a>, Stop> {
        let text = match &shader.source {
            Source::Inline(span) => script[span.clone()].to_owned(),
            Source::Section(span) => {
                script[span.clone()].replace("\n#", "\n;").replace("\r#", "\r;")
            }
            Source::File(path) => {
                let read = setup.options.files.read(path, MAX_BYTES);
                let bytes = read.map_err(|error| Stop::unreadable(&shader.span, path, &error))?;
                String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
            }
        };
        let stated = shader.target.map(|env| StatedTarget { env, word: "TARGET_ENV".to_owned() });
        let settings = fitted(&text, &settings_for(stated.as_ref(), &setup.settings));
        Ok(Loaded { shader, document: spvasm_run::load(&text, settings) })
    }

    pub(crate) fn module(&self, entry: &str) -> Module<'_> {
        spvasm_run::module_for(&self.document, Some(entry))
    }

    /// Where some bytes of the shader are in the script. Those of another file are at the `SHADER`
    /// command.
    pub(crate) fn place(&self, span: &Span) -> Span {
        match &self.shader.source {
            Source::Inline(body) | Source::Section(body) => {
                body.start + span.start..body.start + span.end
            }
            Source::File(_) => self.shader.span.clone(),
        }
    }

    /// The stop at a problem of the `RUN` command at `run`.
    pub(crate) fn stop(&self, problem: Problem, run: &Span) -> Stop {
        let span = problem.span.filter(|span| !span.is_empty());
        Stop {
            kind: if problem.usage { StopKind::Usage } else { StopKind::Failed },
            span: span.map_or_else(|| run.clone(), |span| self.place(&span)),
            message: problem.message,
        }
    }
}
