//! The inputs of one `RUN`, for a debugger.

use spvasm_job::Control;
use spvasm_script::{Directive, Span, Statement, ValueKind};

use crate::dispatch::Run;
use crate::runner::Runner;
use crate::script::{Action, Command, Script, Source, Stop};
use crate::setup::Setup;

/// A `RUN` of a shader that stands in its script.
pub struct RunInputs {
    /// The shader's text in the script.
    pub shader: Span,
    /// What the commands before it have left in the buffers, and its dispatch.
    pub statements: Vec<Statement>,
}

/// Runs a script up to the first `RUN` whose command or whose shader overlaps some bytes.
pub fn inputs_of_run(
    text: &str,
    bytes: Span,
    setup: &Setup,
    control: Control,
) -> Result<RunInputs, Stop> {
    let script = Script::parse(text)?;
    let mut runner = Runner::new(&script, setup, control);
    runner.set_up(text)?;
    let found = search(&script, &mut runner, &script.commands, &bytes)?;
    found.ok_or_else(|| Stop::failed(&bytes, "no `RUN` of the script runs a shader here"))
}

/// A run takes a buffer as plain bytes, but a reader wants the type that the module declares.
fn use_declared_type(statement: &mut Statement) {
    if let Directive::Input(_, value) = &mut statement.directive
        && let ValueKind::Packed(_, bytes) = &value.kind
    {
        *value = (**bytes).clone();
    }
}

fn search(
    script: &Script,
    runner: &mut Runner,
    commands: &[Command],
    bytes: &Span,
) -> Result<Option<RunInputs>, Stop> {
    let is_asked = |span: &Span| span.start <= bytes.end && bytes.start <= span.end;
    for command in commands {
        match &command.action {
            Action::Run { pipeline, groups } => {
                let pipeline = &script.pipelines[*pipeline];
                let span = &command.span;
                if let Some(stage) = &pipeline.stage
                    && let Source::Inline(shader) = &script.shaders[stage.shader].source
                    && (is_asked(span) || is_asked(shader))
                {
                    let run = Run { span, pipeline, stage, groups: *groups, times: 1 };
                    let mut statements = runner.statements(&run)?;
                    statements.iter_mut().for_each(use_declared_type);
                    return Ok(Some(RunInputs { shader: shader.clone(), statements }));
                }
                runner.execute(std::slice::from_ref(command))?;
            }
            Action::Repeat { times: times @ 1.., body } => {
                if let Some(found) = search(script, runner, body, bytes)? {
                    return Ok(Some(found));
                }
                runner.repeat(times - 1, body)?;
            }
            _ => runner.execute(std::slice::from_ref(command))?,
        }
    }
    Ok(None)
}
