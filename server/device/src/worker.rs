//! The child process's side.

use std::ffi::{c_int, c_void};
use std::io::{self, Write};

use serde::Serialize;
use spvasm_job::{Error, Job};

use crate::vulkan;
use crate::wire::{self, REPLY_MARK, Request};

unsafe extern "C" {
    safe fn _exit(status: c_int) -> !;
    fn fflush(stream: *mut c_void) -> c_int;
}

/// Answers one request from standard input, and ends the process.
///
/// It leaves by `_exit`, because a driver's exit handlers wait for a shader that may never end. The system frees what
/// the process held on the device.
pub fn serve() -> ! {
    let Ok((request, blobs)) = wire::receive::<Request<Job>>(&mut io::stdin().lock()) else {
        _exit(2)
    };
    // The parent holds standard input open, so its end means that the parent is gone, however it died.
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        _exit(1)
    });
    let loader = request.loader.as_deref();
    let Some(mut job) = request.job else { reply(&vulkan::devices(loader), &[]) };
    for (resource, bytes) in job.resources.iter_mut().zip(blobs) {
        resource.bytes = bytes;
    }
    let outcome = vulkan::run(loader, &mut job);
    let contents: Vec<_> =
        job.resources.iter().filter(|_| outcome.is_ok()).map(|it| &it.bytes[..]).collect();
    reply(&outcome, &contents)
}

fn reply(answer: &Result<impl Serialize, Error>, blobs: &[&[u8]]) -> ! {
    // SAFETY: a null stream flushes all of C's streams, which may hold a layer's messages.
    unsafe { fflush(std::ptr::null_mut()) };
    let mut out = io::stdout().lock();
    let sent = writeln!(out, "\n{REPLY_MARK}").and_then(|()| wire::send(&mut out, answer, blobs));
    _exit(sent.is_err().into())
}
