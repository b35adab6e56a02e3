//! What a request can reach.

use std::collections::HashMap;

use anyhow::{Context, Error, Result};
use spvasm_debugger::{Debugger, Frame, Invocation, Node, Place, SourcePlace, Start};

use super::client::Client;
use super::handles::{Handles, thread_id, thread_invocation};
use super::sources::Sources;
use super::text::Text;
use super::wishes::Wishes;

/// What outlasts a run.
pub struct Session {
    pub client: Client,
    pub wishes: Wishes,
    /// Whether the client has sent its first breakpoints.
    pub is_configured: bool,
}

/// A module that is launched.
pub struct Run<'a> {
    pub debugger: Debugger<'a>,
    pub text: &'a Text,
    pub sources: Sources<'a>,
    /// How it begins, until it has.
    pub start: Option<Start>,
    pub frames: Handles<Frame>,
    pub nodes: Handles<Node>,
    /// The memory that the client has been told it can watch, by `dataId`.
    pub places: HashMap<String, Place>,
}

pub struct Server<'s, 'a> {
    pub session: &'s mut Session,
    pub run: Option<Run<'a>>,
}

impl<'a> Server<'_, 'a> {
    /// The run and the client, for a request that needs a run.
    pub fn launched(&mut self) -> Result<(&mut Run<'a>, &mut Client)> {
        let run = self.run.as_mut().context("no module is launched")?;
        Ok((run, &mut self.session.client))
    }
}

impl Run<'_> {
    pub fn thread_id(&self, invocation: Invocation) -> u64 {
        thread_id(invocation, self.debugger.debuggee().extent())
    }

    pub fn invocation(&self, thread: u64) -> Result<Invocation> {
        let debuggee = self.debugger.debuggee();
        let invocation = thread_invocation(thread, debuggee.extent());
        let known = invocation.filter(|&invocation| debuggee.require(invocation).is_ok());
        known.with_context(|| format!("there is no thread {thread}"))
    }

    /// The frame with a number or, without one, the innermost of the thread that has stopped.
    pub fn frame(&self, id: Option<usize>) -> Result<Frame> {
        let stop = self.debugger.stopped().map_err(Error::msg)?;
        match id {
            Some(id @ 1..) => self.frames.get(id).cloned().context("that frame no longer exists"),
            _ => Ok(self.debugger.frames(stop.invocation).map_err(Error::msg)?.swap_remove(0)),
        }
    }

    /// A frame's place in the source, unless it is shown in the assembly.
    pub fn shown_place<'f>(&self, frame: &'f Frame) -> Option<&'f SourcePlace> {
        frame.source.as_ref().filter(|place| self.sources.can_show(&place.file))
    }

    pub fn node(&self, reference: usize) -> Result<&Node> {
        self.debugger.stopped().map_err(Error::msg)?;
        self.nodes.get(reference).context("those variables no longer exist")
    }
}
