//! The threads that are listed, and their call stacks.

use std::ops::Range;

use spvasm_semantics::Inst;
use spvasm_semantics::debug_info::SourcePosition;
use spvasm_simulator::stepping::{Activity, Invocation};

use crate::code::View;
use crate::debuggee::Debuggee;
use crate::motion::{Reason, Stop};
use crate::values::Context;

/// Of a larger workgroup, only one subgroup is listed.
const MOST_LISTED: usize = 64;

/// One call that is under way.
#[derive(Clone)]
pub struct Frame {
    /// Its function, or what the invocation is doing if it is in none.
    pub name: String,
    /// Its bytes in the module's text.
    pub span: Option<Range<usize>>,
    /// Its place in the source, if that is in view.
    pub source: Option<SourcePlace>,
    pub(crate) context: Context,
}

/// A position in a source file.
#[derive(Clone)]
pub struct SourcePlace {
    /// The file's name, as the module gives it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, or 0 if it is unknown.
    pub column: u32,
}

impl SourcePlace {
    fn new(position: SourcePosition) -> SourcePlace {
        SourcePlace { file: position.file.into(), line: position.line, column: position.column }
    }
}

impl Frame {
    /// Whose frame it is.
    pub fn invocation(&self) -> Invocation {
        self.context.invocation
    }

    /// One that sees only global variables.
    pub fn outside(name: impl Into<String>, invocation: Invocation) -> Frame {
        let context = Context { invocation, inst: None, inlined_frame: 0 };
        Frame { name: name.into(), span: None, source: None, context }
    }
}

impl Debuggee<'_> {
    /// The invocations that are worth listing: the focus, the parties of a stop, and its
    /// neighbours.
    pub fn threads(&self, focus: Invocation, stop: Option<&Stop>) -> Vec<Invocation> {
        let Some(stop) = stop else { return vec![focus] };
        let mut threads = vec![focus, stop.invocation];
        if let Reason::Fault(caught) = &stop.reason {
            threads.extend(caught.other);
        }
        let mut neighbours = self.replay.workgroup_of(stop.invocation);
        if neighbours.len() > MOST_LISTED {
            neighbours = self.replay.subgroup_of(stop.invocation);
        }
        threads.extend(neighbours.into_iter().filter(|&other| self.replay.has(other)));
        let mut listed = Vec::new();
        for thread in threads {
            if !listed.contains(&thread) {
                listed.push(thread);
            }
        }
        listed
    }

    /// An invocation's frames at a stop, from the innermost. There is at least one.
    pub fn frames(&self, stop: &Stop, view: View, invocation: Invocation) -> Vec<Frame> {
        let sites = self.replay.stack(invocation);
        let mut stack: Vec<&Inst> = sites.iter().map(|&site| self.replay.inst(site)).collect();
        let is_stopped_thread = invocation == stop.invocation;
        let mut frames = Vec::new();
        let mut blamed = None;
        match &stop.reason {
            Reason::Fault(caught) if is_stopped_thread => {
                // An output is found to be undefined only after its function has returned.
                if stack.is_empty() {
                    stack.push(&caught.inst);
                }
                blamed = Some(&caught.inst);
            }
            Reason::Fault(caught) if caught.other == Some(invocation) => {
                if let Some(earlier) = caught.earlier {
                    let inst = self.replay.inst(earlier.site);
                    let access = if earlier.writes { "write" } else { "read" };
                    let mut frame = self.frames_at(inst, view, invocation).swap_remove(0);
                    frame.name = format!("earlier {access} in {}", frame.name);
                    frame.context.inst = None;
                    frames.push(frame);
                }
            }
            Reason::Expectation(failure) if is_stopped_thread => {
                let span = failure.span.clone();
                return vec![Frame { span, ..Frame::outside("expect", invocation) }];
            }
            _ => {}
        }
        for inst in stack {
            frames.extend(self.frames_at(inst, view, invocation));
        }
        if is_stopped_thread && view == View::Source && stop.hidden_frames < frames.len() {
            frames.drain(..stop.hidden_frames);
        }
        // A loop is blamed at its header, wherever in it the invocation is.
        if let (Some(blamed), Some(top)) = (blamed, frames.first_mut()) {
            let at_blamed = self.frames_at(blamed, view, invocation).swap_remove(0);
            *top = Frame { context: top.context.clone(), ..at_blamed };
        }
        if frames.is_empty() {
            frames.push(Frame::outside(self.idleness(invocation), invocation));
        }
        frames
    }

    /// The place in the source that an instruction was compiled from.
    pub fn source_place(&self, inst: &Inst) -> Option<SourcePlace> {
        self.info.position(inst.key()).map(SourcePlace::new)
    }

    fn idleness(&self, invocation: Invocation) -> &'static str {
        match self.replay.activity(invocation) {
            Activity::Absent => "not in this dispatch",
            Activity::Finished => "finished",
            Activity::NotStarted => "not started",
            Activity::Active | Activity::Inactive | Activity::AtBarrier => "outside its function",
        }
    }

    /// The frame of an instruction and, in the source, those of the calls that were inlined there.
    fn frames_at(&self, inst: &Inst, view: View, invocation: Invocation) -> Vec<Frame> {
        let module = self.module;
        let function = module.function_at(inst.key());
        let id = function.and_then(|function| function.header(module.db()).result());
        let in_assembly = Frame {
            name: id.map_or(inst.name().into(), |id| module.spell(id)),
            span: Some(self.code.span(inst)),
            source: None,
            context: Context { invocation, inst: Some(inst.clone()), inlined_frame: 0 },
        };
        if view == View::Assembly {
            return vec![in_assembly];
        }
        let mut frames = Vec::new();
        for (inlined_frame, stated) in self.info.frames(inst.key()).into_iter().enumerate() {
            let mut frame = in_assembly.clone();
            frame.context.inlined_frame = inlined_frame;
            if let Some(name) = stated.function.filter(|name| !name.is_empty()) {
                frame.name = name.into();
            }
            frame.source = stated.position.map(SourcePlace::new);
            frames.push(frame);
        }
        frames
    }
}
