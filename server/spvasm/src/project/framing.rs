//! Reads messages that follow a `Content-Length` header, as both of our protocols send them.

use std::io::{self, BufRead, Read};

/// The most bytes of a message. It keeps every document under the 4 GiB that offsets can reach.
const LARGEST_MESSAGE: u64 = 1 << 30;
/// The most bytes of a header line that are kept at once.
const LONGEST_HEADER: u64 = 4096;

/// A message that was skipped for its size.
pub struct TooLarge;

/// The body of the next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Vec<u8>, TooLarge>> {
    let length = read_header(input)?;
    let mut body = Vec::new();
    if length > LARGEST_MESSAGE || body.try_reserve_exact(length as usize).is_err() {
        io::copy(&mut input.take(length), &mut io::sink()).ok()?;
        return Some(Err(TooLarge));
    }
    input.take(length).read_to_end(&mut body).ok()?;
    if (body.len() as u64) < length {
        return None;
    }
    Some(Ok(body))
}

/// Reads up to the next body, and gives its length. Anything before a `Content-Length` is skipped.
fn read_header(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok()?;
        if line.is_empty() {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if length.is_some() && line.trim().is_empty() {
            return length;
        }
    }
}
