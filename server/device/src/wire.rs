//! The messages between the parent and the worker: a line of JSON, then the bytes of each resource.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Drivers and layers print to standard output too, so a reply follows this line.
pub const REPLY_MARK: &str = "spvasm-device-reply";

/// What the worker is to do: run the job, or list the devices if there is none.
#[derive(Serialize, Deserialize)]
pub struct Request<J> {
    /// The loader to open instead of the system's.
    pub loader: Option<PathBuf>,
    pub job: Option<J>,
}

pub fn send(to: &mut impl Write, head: &impl Serialize, blobs: &[&[u8]]) -> io::Result<()> {
    let sizes: Vec<_> = blobs.iter().map(|blob| blob.len()).collect();
    writeln!(to, "{}", serde_json::to_string(&(head, sizes))?)?;
    blobs.iter().try_for_each(|blob| to.write_all(blob))?;
    to.flush()
}

pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<(T, Vec<Vec<u8>>)> {
    let mut line = String::new();
    from.read_line(&mut line)?;
    let (head, sizes): (T, Vec<usize>) = serde_json::from_str(&line)?;
    let blobs = sizes.into_iter().map(|size| {
        let mut blob = Vec::new();
        blob.try_reserve_exact(size)?;
        let read = from.take(size as u64).read_to_end(&mut blob)?;
        if read == size { Ok(blob) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    });
    Ok((head, blobs.collect::<io::Result<_>>()?))
}
