//! The child process's side.

use std::io::{self, Write};
use std::thread;

use serde::Serialize;
use spvasm_job::{Error, Job};

use crate::vulkan;
use crate::wire::{self, Message, REPLY_MARK, Request};

/// Answers one request from standard input, and ends the process.
pub fn serve() -> ! {
    let received = wire::receive::<Request<Job>>(&mut io::stdin().lock());
    let Message { head: request, blobs } = match received {
        Ok(message) => message,
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
            fail(Error::OutOfMemory("copy the inputs".into()))
        }
        Err(_) => exit(2),
    };
    if let Err(error) = thread::Builder::new().spawn(exit_with_parent) {
        fail(Error::Spawn(error.to_string()));
    }
    let loader = request.loader.as_deref();
    let Some(mut job) = request.job else { reply(&vulkan::devices(loader), &[]) };
    for (resource, bytes) in job.resources.iter_mut().zip(blobs) {
        resource.bytes = bytes;
    }
    match vulkan::run(loader, &mut job, request.watch) {
        Ok(outcome) => {
            let contents: Vec<_> = job.resources.iter().map(|it| &it.bytes[..]).collect();
            reply(&Ok(outcome), &contents)
        }
        Err(error) => fail(error),
    }
}

/// The parent holds standard input open, so its end means that the parent is gone, however it died.
fn exit_with_parent() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    exit(1)
}

fn fail(error: Error) -> ! {
    reply(&Err::<(), _>(error), &[])
}

fn reply(answer: &Result<impl Serialize, Error>, blobs: &[&[u8]]) -> ! {
    // SAFETY: a null stream flushes all of C's streams, which may hold a layer's messages.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    let mut out = io::stdout().lock();
    let sent = writeln!(out, "\n{REPLY_MARK}").and_then(|()| wire::send(&mut out, answer, blobs));
    exit(sent.is_err().into())
}

/// Skips the exit handlers, because a driver's wait for a shader that may never end. The system
/// frees what the process held on the device.
fn exit(status: i32) -> ! {
    // SAFETY: it has no precondition.
    unsafe { libc::_exit(status) }
}
