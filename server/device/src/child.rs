//! The parent's side: starts a worker, holds it to a time limit, and always reaps it.

use std::env;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use spvasm_job::{Backend, Control, Error, Job, Outcome};

use crate::info::DeviceInfo;
use crate::wire::{self, REPLY_MARK, Request};

/// The argument that makes this program a worker; see [`crate::serve`].
pub const WORKER: &str = "device-worker";

/// How many of the driver's printed lines are kept from each stream.
const MAX_MESSAGES: usize = 1000;

/// The backend that runs a job's words on a Vulkan device. It neither traces nor prints: for that,
/// the words must be instrumented.
pub struct Vulkan;

impl Backend for Vulkan {
    fn run(&self, job: &Job, control: Control) -> Result<Outcome, Error> {
        run(job, control)
    }
}

/// Runs a job in a child process.
pub fn run(job: &Job, control: Control) -> Result<Outcome, Error> {
    let Reply { answer, blobs, messages } = ask(Some(job), control)?;
    Ok(Outcome { contents: blobs, messages, ..answer })
}

/// Lists the devices, from a child process.
pub fn devices(control: Control) -> Result<Vec<DeviceInfo>, Error> {
    Ok(ask(None, control)?.answer)
}

struct Reply<T> {
    answer: T,
    blobs: Vec<Vec<u8>>,
    messages: Vec<String>,
}

/// Asks the system's Vulkan and, if it has no device, the one that `quickstart` installs.
fn ask<T: DeserializeOwned + Send>(job: Option<&Job>, control: Control) -> Result<Reply<T>, Error> {
    match (ask_worker(job, None, control), prefix()) {
        (Err(Error::NoLoader | Error::NoDevice), Some(prefix)) => {
            ask_worker(job, Some(&prefix), control)
        }
        (reply, _) => reply,
    }
}

/// The conda prefix that holds a loader and lavapipe.
fn prefix() -> Option<PathBuf> {
    let named =
        |variable| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    let data = || named("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")));
    let prefix = named("SPVASM_VULKAN_PREFIX").or_else(|| Some(data()?.join("spvasm/vulkan")))?;
    prefix.is_dir().then_some(prefix)
}

/// The loader and the folder of driver manifests in a conda prefix.
fn layout_of(prefix: &Path) -> (PathBuf, PathBuf) {
    let (loader, drivers) = match env::consts::OS {
        "windows" => ("Library/bin/vulkan-1.dll", "Library/share/vulkan/icd.d"),
        "macos" => ("lib/libvulkan.1.dylib", "share/vulkan/icd.d"),
        _ => ("lib/libvulkan.so.1", "share/vulkan/icd.d"),
    };
    (prefix.join(loader), prefix.join(drivers))
}

fn ask_worker<T: DeserializeOwned + Send>(
    job: Option<&Job>,
    prefix: Option<&Path>,
    control: Control,
) -> Result<Reply<T>, Error> {
    let cannot_start = |error: io::Error| Error::Spawn(error.to_string());
    let mut command = Command::new(env::current_exe().map_err(cannot_start)?);
    command.arg(WORKER).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (loader, drivers) = prefix.map(layout_of).unzip();
    command.envs(drivers.map(|drivers| ("VK_DRIVER_FILES", drivers)));
    let mut child = command.spawn().map_err(cannot_start)?;
    // `input` stays open until this function returns: the worker ends itself when it closes.
    let mut input = child.stdin.take().expect("it is piped");
    let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
    let mut errors = BufReader::new(child.stderr.take().expect("it is piped"));
    let blobs: Vec<_> = job.iter().flat_map(|job| &job.resources).map(|it| &it.bytes[..]).collect();
    let request = Request { loader, job };

    std::thread::scope(|scope| {
        let (done, finished) = mpsc::channel();
        scope.spawn(|| wire::send(&mut input, &request, &blobs));
        let complaints = scope.spawn(|| lines_before_reply(&mut errors));
        scope.spawn(move || {
            let printed = lines_before_reply(&mut output);
            let _ = done.send((printed, wire::receive::<Result<T, Error>>(&mut output)));
        });
        let waited = wait(&finished, control);
        let _ = child.kill();
        let status =
            child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let (mut messages, received) = waited?;
        messages.extend(complaints.join().unwrap_or_default());
        match received {
            Ok((answer, blobs)) => Ok(Reply { answer: answer?, blobs, messages }),
            Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(Error::Driver {
                action: "hand back the results".into(),
                result: error.to_string(),
            }),
            Err(_) => Err(Error::Crashed(
                messages.last().map_or(status.clone(), |last| format!("{status}: {last}")),
            )),
        }
    })
}

fn wait<T>(finished: &mpsc::Receiver<T>, control: Control) -> Result<T, Error> {
    let start = Instant::now();
    loop {
        match finished.recv_timeout(Duration::from_millis(20)) {
            Ok(reply) => return Ok(reply),
            Err(RecvTimeoutError::Disconnected) => return Err(Error::Crashed("no reply".into())),
            Err(_) if (control.cancelled)() => return Err(Error::Cancelled),
            Err(_) if start.elapsed() >= control.timeout => {
                return Err(Error::Timeout(control.timeout.as_secs_f64()));
            }
            Err(_) => {}
        }
    }
}

/// Reads up to the reply, or to the end of a stream that has none.
fn lines_before_reply(stream: &mut impl BufRead) -> Vec<String> {
    let lines = stream
        .split(b'\n')
        .map_while(Result::ok)
        .map(|line| String::from_utf8_lossy(&line).trim_end().to_owned());
    let mut kept = Vec::new();
    for line in lines.take_while(|line| line != REPLY_MARK) {
        if !line.is_empty() && kept.len() < MAX_MESSAGES {
            kept.push(line);
        }
    }
    kept
}
