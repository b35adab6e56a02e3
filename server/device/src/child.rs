//! The parent's side: starts a worker, holds it to a time limit, and always reaps it.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde::de::DeserializeOwned;
use spvasm_job::{Control, Error, Job};

use crate::installation::{self, Installation};
use crate::memory_limit;
use crate::wire::{self, COMPILED_MARK, Message, REPLY_MARK, Request, Watch};

/// The argument that makes this program a worker; see [`serve`](crate::serve).
pub const WORKER: &str = "device-worker";

/// How many of the driver's printed lines are kept from each stream.
const MAX_MESSAGES: usize = 1000;
/// How often the time limit and cancellation are looked at.
const POLL: Duration = Duration::from_millis(20);
/// How long after the time limit a worker may take to hand back the watched buffers.
const GRACE: Duration = Duration::from_secs(5);

/// What to ask of a worker. Without a job, it lists the devices.
#[derive(Clone, Copy, Default)]
pub struct Task<'a> {
    pub job: Option<&'a Job>,
    pub watch: Option<Watch>,
    pub compiles_quickly: bool,
}

pub struct Reply<T> {
    pub answer: T,
    pub blobs: Vec<Vec<u8>>,
    /// What the loader, the layers and the driver printed.
    pub messages: Vec<String>,
}

/// What a worker wrote to standard output.
struct Output<T> {
    messages: Vec<String>,
    reply: io::Result<Message<Result<T, Error>>>,
}

/// Asks each installation of Vulkan in turn, until one has a device.
pub fn ask<T: DeserializeOwned + Send>(task: Task, control: Control) -> Result<Reply<T>, Error> {
    let mut reply = Err(Error::NoLoader);
    for installation in installation::all() {
        reply = ask_worker(task, installation, control);
        if !matches!(reply, Err(Error::NoLoader | Error::NoDevice)) {
            break;
        }
    }
    reply.map_err(memory_limit::explain)
}

fn start_worker(task: Task, installation: &Installation) -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(WORKER).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(drivers) = &installation.drivers {
        command.env("VK_DRIVER_FILES", drivers);
    }
    // lavapipe ignores Vulkan's flag against optimizing, and reads this variable instead.
    if task.compiles_quickly && env::var_os("GALLIVM_PERF").is_none() {
        command.env("GALLIVM_PERF", "nopt");
    }
    command.spawn()
}

fn cannot_start(error: io::Error) -> Error {
    Error::Spawn(error.to_string())
}

fn ask_worker<T: DeserializeOwned + Send>(
    task: Task,
    installation: Installation,
    control: Control,
) -> Result<Reply<T>, Error> {
    let mut child = start_worker(task, &installation).map_err(cannot_start)?;
    // `input` stays open until this function returns: the worker ends itself when it closes.
    let mut input = child.stdin.take().expect("it is piped");
    let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
    let mut errors = BufReader::new(child.stderr.take().expect("it is piped"));
    let resources = task.job.iter().flat_map(|job| &job.resources);
    let blobs: Vec<&[u8]> = resources.map(|resource| &resource.bytes[..]).collect();
    let request = Request { loader: installation.loader, job: task.job, watch: task.watch };
    let is_compiled = AtomicBool::new(false);
    let (done, finished) = mpsc::channel();

    let send_request = || wire::send(&mut input, &request, &blobs);
    let read_errors = || lines_before_reply(&mut errors, &is_compiled);
    let read_output = || {
        let messages = lines_before_reply(&mut output, &is_compiled);
        let _ = done.send(Output { messages, reply: wire::receive(&mut output) });
        drop(done);
    };
    thread::scope(|scope| {
        let complaints = thread::Builder::new().spawn_scoped(scope, read_errors);
        let started = thread::Builder::new()
            .spawn_scoped(scope, send_request)
            .and_then(|_| thread::Builder::new().spawn_scoped(scope, read_output))
            .and(complaints)
            .map_err(cannot_start);
        let waited = started
            .and_then(|complaints| Ok((wait(&finished, task, &is_compiled, control)?, complaints)));
        // The threads end only with the worker, so nothing returns before it is killed.
        let ending = kill(&mut child);
        let (mut output, complaints) = waited?;
        output.messages.extend(complaints.join().unwrap_or_default());
        output.into_reply(&ending)
    })
}

/// Ends a worker, and says how it ended.
fn kill(child: &mut Child) -> String {
    let _ = child.kill();
    match child.wait() {
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    }
}

impl<T> Output<T> {
    fn into_reply(self, ending: &str) -> Result<Reply<T>, Error> {
        let Output { messages, reply } = self;
        match reply {
            Ok(Message { head, blobs }) => Ok(Reply { answer: head?, blobs, messages }),
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
                Err(Error::OutOfMemory("hand back the results".into()))
            }
            Err(_) => Err(Error::Crashed(match messages.last() {
                Some(last) => format!("{ending}: {last}"),
                None => ending.into(),
            })),
        }
    }
}

fn wait<T>(
    finished: &Receiver<T>,
    task: Task,
    is_compiled: &AtomicBool,
    control: Control,
) -> Result<T, Error> {
    let start = Instant::now();
    let seconds = control.timeout.as_secs_f64();
    let grace = if task.watch.is_some() { GRACE } else { Duration::ZERO };
    loop {
        match finished.recv_timeout(POLL) {
            Ok(output) => return Ok(output),
            Err(RecvTimeoutError::Disconnected) => return Err(Error::Crashed("no reply".into())),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if (control.cancelled)() {
            return Err(Error::Cancelled);
        }
        let Some(overtime) = start.elapsed().checked_sub(control.timeout) else { continue };
        if !is_compiled.load(Ordering::Relaxed) {
            return Err(Error::CompileTimeout(seconds));
        }
        if overtime >= grace {
            return Err(Error::Timeout(seconds));
        }
    }
}

/// Reads up to the reply, or to the end of a stream that has none.
fn lines_before_reply(stream: &mut impl BufRead, is_compiled: &AtomicBool) -> Vec<String> {
    let mut kept = Vec::new();
    for line in stream.split(b'\n').map_while(Result::ok) {
        match String::from_utf8_lossy(&line).trim_end() {
            REPLY_MARK => break,
            COMPILED_MARK => is_compiled.store(true, Ordering::Relaxed),
            line if !line.is_empty() && kept.len() < MAX_MESSAGES => kept.push(line.to_owned()),
            _ => {}
        }
    }
    kept
}
