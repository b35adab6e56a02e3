//! What a run computed.

use std::path::Path;

use spvasm_grammar::{BuiltIn, counted};
use spvasm_job::{Dim, Fault, Kind, Slot};
use spvasm_script::data::{self, Layout, ListKind, Member, Shape, Table};
use spvasm_script::{Place, Plan, Port, Problem};

use crate::expect::Verdict;
use crate::trace::Trace;

/// What a run computed.
pub struct Report {
    /// The entry points that ran.
    pub entry: String,
    /// The device's name.
    pub device: String,
    /// The device's time for each round in milliseconds, from the shortest. A device without
    /// timestamps has none.
    pub times: Vec<f64>,
    /// The milliseconds that compiling the module took, if the backend knows them.
    pub compile_time: Option<f64>,
    /// Why a traced run did not end. It then has no buffers and no verdicts.
    pub stopped: Option<Problem>,
    /// How each expectation fared.
    pub verdicts: Vec<Verdict>,
    /// Whether flags made it another run than the one that the file's expectations describe.
    pub skips_expectations: bool,
    /// The messages of `DebugPrintf`.
    pub printed: Vec<String>,
    /// The trace, if one was asked for.
    pub trace: Option<Trace>,
    /// What the user should know, though the run succeeded.
    pub notes: Vec<String>,
    /// What the loader, the layers and the driver printed.
    pub messages: Vec<String>,
    /// What the shader did wrong, if it ran on the simulator. The list holds its warnings too.
    pub faults: Option<Vec<Fault>>,
    pub(crate) plan: Plan,
    /// The bytes of the plan's resources after the run.
    pub(crate) contents: Vec<Vec<u8>>,
    /// For each resource, whether the shader stores to it or changed it.
    pub(crate) written: Vec<bool>,
}

/// A buffer or an image after a run.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    /// What the module calls it.
    pub name: &'a str,
    /// Where it was bound, unless it was reached by its address.
    pub slot: Option<Slot>,
    /// Its place, if it is a kernel's argument or a stage's input or output.
    pub port: Option<Port>,
    /// Its type.
    pub layout: &'a Layout,
    /// Whether the shader stores to it or changed it.
    pub written: bool,
    /// Whether it is an image with rows.
    pub is_picture: bool,
    /// Its bytes after the run.
    pub bytes: &'a [u8],
    before: &'a [u8],
}

/// A struct that ends in an array, as two types over the same bytes.
pub struct Split {
    /// The other members.
    pub head: Layout,
    /// The array.
    pub tail: Layout,
    /// The array's name as a member.
    pub member: String,
}

impl Report {
    /// The buffers and images, in the order of their slots.
    pub fn buffers(&self) -> impl Iterator<Item = Buffer<'_>> {
        let count = if self.stopped.is_some() { 0 } else { self.plan.blocks.len() };
        (0..count).filter_map(|resource| self.buffer(resource))
    }

    /// A resource, unless it is a sampler.
    fn buffer(&self, resource: usize) -> Option<Buffer<'_>> {
        let block = &self.plan.blocks[resource];
        let input = &self.plan.job.resources[resource];
        Some(Buffer {
            name: &block.name,
            slot: block.slot,
            port: block.port,
            layout: block.layout.as_ref()?,
            written: self.is_written(resource),
            is_picture: match input.kind {
                Kind::Image(image, _) => !matches!(image.dim, Dim::Buffer | Dim::D1),
                _ => false,
            },
            bytes: &self.contents[resource],
            before: &input.bytes,
        })
    }

    pub(crate) fn is_written(&self, resource: usize) -> bool {
        self.written[resource] || self.plan.blocks[resource].port.is_some_and(is_main_output)
    }

    /// The bytes of a file that holds a place, in the format that the file's name asks for.
    pub fn export(&self, place: &Place, path: &Path) -> Result<Vec<u8>, Problem> {
        if let Some(problem) = &self.stopped {
            return Err(problem.clone());
        }
        let selection =
            self.plan.select(place)?.ok_or_else(|| Problem::new("a sampler has no contents"))?;
        // A whole buffer keeps any bytes that its type does not cover.
        let exported = if place.steps.is_empty() {
            data::export(path, &self.contents[selection.resource], &selection.layout)
        } else {
            let (bytes, layout) = selection.gathered(&self.contents);
            data::export(path, &bytes, &layout)
        };
        exported.map_err(Problem::new)
    }

    /// How many expectations failed.
    pub fn failures(&self) -> usize {
        self.verdicts.iter().filter(|it| it.failure.is_some()).count()
    }

    /// The faults that fail the run.
    pub fn failing_faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().flatten().filter(|fault| !fault.is_warning)
    }

    /// Whether it ran to its end without a fault, and met its expectations.
    pub fn has_passed(&self) -> bool {
        self.stopped.is_none() && self.failures() == 0 && self.failing_faults().next().is_none()
    }

    /// The middle of the rounds' times.
    pub fn median_time(&self) -> Option<f64> {
        let upper = self.times.get(self.times.len() / 2)?;
        Some((upper + self.times[(self.times.len() - 1) / 2]) / 2.0)
    }

    /// One line on what ran where, and how it fared.
    pub fn summary(&self) -> String {
        if self.stopped.is_some() {
            return format!("{} did not finish on {}", self.entry, self.device);
        }
        let mut line = format!("{} ran on {}", self.entry, self.device);
        match (&self.times[..], self.median_time()) {
            ([only], _) => line += &format!(" in {only:.3} ms"),
            ([least, ..], Some(median)) => {
                line += &format!(
                    " {} times: minimum {least:.3} ms, median {median:.3} ms",
                    self.times.len()
                )
            }
            _ => {}
        }
        let faults = self.failing_faults().count();
        if faults > 0 {
            line += &format!(", with {}", counted(faults, "fault"));
        }
        if let Some(time) = self.compile_time {
            line += &format!(", after {time:.0} ms of compiling");
        }
        let expectations = counted(self.verdicts.len(), "expectation");
        match self.failures() {
            _ if self.verdicts.is_empty() => line,
            0 => format!("{line}; {expectations} met"),
            failures => format!("{line}; {failures} of {expectations} failed"),
        }
    }
}

/// Whether an output is shown even if it is all zeros. Compilers declare the other built-ins of a
/// vertex shader whether it writes them or not.
fn is_main_output(port: Port) -> bool {
    matches!(port, Port::Output(_) | Port::BuiltIn(BuiltIn::Position | BuiltIn::FragDepth))
}

impl<'a> Buffer<'a> {
    /// Its slot or port, or else its name: each can stand in `--save`.
    pub fn key(&self) -> String {
        self.place().unwrap_or_else(|| self.name.into())
    }

    /// Its slot or its port.
    pub fn place(&self) -> Option<String> {
        self.slot.map(|slot| slot.to_string()).or(self.port.map(|port| port.to_string()))
    }

    /// Whether it holds a vertex shader's output, with an element for each vertex.
    pub fn is_vertex_output(&self) -> bool {
        matches!(self.port, Some(Port::Output(_) | Port::BuiltIn(_))) && !self.is_picture
    }

    /// Its two parts, if it is a struct that ends in an array. As a whole, it makes a poor table.
    pub fn split(&self) -> Option<Split> {
        let (layout, offset) = self.layout.unwrapped();
        let Shape::Struct(name, members) = &layout.shape else { return None };
        let mut head = members.to_vec();
        for member in &mut head {
            member.offset += offset;
        }
        let tail = head.pop()?;
        let is_array =
            matches!(&tail.layout.shape, Shape::List(list) if list.kind == ListKind::Array);
        let as_struct =
            |members: Vec<Member>| Layout::from(Shape::Struct(name.clone(), members.into()));
        let member = tail.label();
        if is_array {
            Some(Split { head: as_struct(head), tail: as_struct(vec![tail]), member })
        } else {
            None
        }
    }

    /// The same bytes under another name and type.
    pub fn viewed_as<'b>(&self, name: &'b str, layout: &'b Layout) -> Buffer<'b>
    where
        'a: 'b,
    {
        Buffer { name, layout, ..*self }
    }

    /// Its values as rows and columns.
    pub fn table(&self) -> Table<'a> {
        Table::new(self.layout, self.before, self.bytes)
    }

    /// It as a PNG of at most `side` pixels a side, with its full width and height.
    pub fn png(&self, side: usize) -> Option<(Vec<u8>, [usize; 2])> {
        data::preview(self.bytes, self.layout, side)
    }
}
