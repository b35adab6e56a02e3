//! The messages between the parent and the worker: a line of JSON, then the bytes of each resource.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Drivers and layers print to standard output too, so a reply follows this line.
pub const REPLY_MARK: &str = "spvasm-device-reply";
/// The worker prints this line once the driver has compiled the module.
pub const COMPILED_MARK: &str = "spvasm-device-compiled";

/// What the worker is to do: run the job, or list the devices if there is none.
#[derive(Serialize, Deserialize)]
pub struct Request<J> {
    /// The loader to open instead of the system's.
    pub loader: Option<PathBuf>,
    pub job: Option<J>,
    pub watch: Option<Watch>,
}

/// The buffers to hand back as they are, if the dispatches have not ended at the time limit.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Watch {
    /// They are this many of the job's last resources.
    pub count: usize,
    pub timeout: Duration,
}

/// A message's JSON, and the byte strings that follow it.
pub struct Message<T> {
    pub head: T,
    pub blobs: Vec<Vec<u8>>,
}

pub fn send(to: &mut impl Write, head: &impl Serialize, blobs: &[&[u8]]) -> io::Result<()> {
    let sizes: Vec<_> = blobs.iter().map(|blob| blob.len()).collect();
    writeln!(to, "{}", serde_json::to_string(&(head, sizes))?)?;
    for blob in blobs {
        to.write_all(blob)?;
    }
    to.flush()
}

pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<Message<T>> {
    let mut line = String::new();
    from.read_line(&mut line)?;
    let (head, sizes): (T, Vec<usize>) = serde_json::from_str(&line)?;
    let mut blobs = Vec::new();
    for size in sizes {
        let mut blob = Vec::new();
        blob.try_reserve_exact(size)?;
        if from.take(size as u64).read_to_end(&mut blob)? != size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        blobs.push(blob);
    }
    Ok(Message { head, blobs })
}
