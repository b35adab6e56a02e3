//! The message of each kind of fault.

use spvasm_grammar::counted;
use spvasm_job::{self as job, Related};
use spvasm_semantics::Inst;

use super::names::{Names, listed};
use crate::agent::Agent;
use crate::fault::{Absence, Fault, FaultKind, Lack, Race, Sink, StrayTexel, code};
use crate::launch::Launch;
use crate::program::{AccessKind, PAST_END, Reach, Site};
use crate::undefined::{Cause, StrayIndex, Why};

/// A fault in the making.
struct Description<'a> {
    names: Names<'a>,
    launch: &'a Launch,
    site: Site,
    /// Such as "invocation 1,0,0".
    who: String,
    inst: &'a Inst,
    related: Vec<Related>,
    help: Option<String>,
}

pub fn describe(names: Names, launch: &Launch, fault: &Fault) -> job::Fault {
    let mut description = Description {
        names,
        launch,
        site: fault.site,
        who: names.invocation(launch, fault.agent),
        inst: names.inst(fault.site),
        related: Vec::new(),
        help: None,
    };
    let message = description.message(&fault.kind);
    let code = fault.kind.code();
    job::Fault {
        code,
        is_warning: code == code::SAME_VALUE_RACE,
        span: names.span(description.inst),
        message,
        related: description.related,
        help: description.help,
        invocation: launch.invocation(fault.agent),
        count: fault.count,
    }
}

fn verb(writes: bool) -> &'static str {
    if writes { "writes" } else { "reads" }
}

fn verb_of(access: &AccessKind) -> &'static str {
    match (access.atomic, access.writes) {
        (Some(_), true) => "updates atomically",
        (Some(_), false) => "reads atomically",
        (None, writes) => verb(writes),
    }
}

impl<'a> Description<'a> {
    fn relate(&mut self, inst: Option<&Inst>, message: impl Into<String>) {
        if let Some(inst) = inst {
            self.related.push(Related { span: self.names.span(inst), message: message.into() });
        }
    }

    fn relate_site(&mut self, site: Option<Site>, message: impl Into<String>) {
        self.relate(site.map(|site| self.names.inst(site)), message);
    }

    fn relate_declaration(&mut self, address: u64) {
        self.relate(self.names.declaration(address), "declared here");
    }

    /// Relates what computes the pointer, and the variable that it leads into.
    fn relate_address(&mut self, address: u64) {
        let module = self.names.module;
        let is_pointer = |def: &&Inst| module.result_type(def).is_some_and(|ty| ty.is_pointer());
        let pointer = self.inst.uses().filter_map(|(_, id)| module.def(id)).find(is_pointer);
        if pointer != self.names.declaration(address) {
            self.relate(pointer, "the address is computed here");
        }
        self.relate_declaration(address);
    }

    fn other(&self, agent: Agent) -> String {
        self.names.invocation(self.launch, agent)
    }

    fn message(&mut self, kind: &FaultKind) -> String {
        let who = self.who.clone();
        let name = self.inst.name();
        match *kind {
            FaultKind::Outside { address, size, writes } => self.outside(address, size, writes),
            FaultKind::Component { index, length } => {
                let definition =
                    self.inst.uses().last().and_then(|(_, id)| self.names.module.def(id));
                self.relate(definition, "the index is computed here");
                format!("{who} takes component {index} of a vector that has {length}")
            }
            FaultKind::Texel { texel, writes } => self.stray_texel(texel, writes),
            FaultKind::Misaligned { address, alignment } => {
                self.relate_address(address);
                let place = match self.names.allocation(address) {
                    Some((allocation, offset)) => {
                        format!("byte {offset} of `{}`", self.names.whole(allocation))
                    }
                    None => format!("{address:#x}"),
                };
                format!("{who} accesses {place}, but the address must be a multiple of {alignment}")
            }
            FaultKind::Race(race) => self.race(race),
            FaultKind::Undefined { ref cause, sink } => self.undefined(cause, sink),
            FaultKind::Behaviour { reason, ref operands } => {
                let operands = self.names.operands(self.site, operands);
                format!("in {who}, `{name}`{operands} has undefined behaviour: {reason}")
            }
            FaultKind::Wrap { reason, ref operands } => {
                let operands = self.names.operands(self.site, operands);
                format!("in {who}, `{name}`{operands} wraps: {reason}")
            }
            FaultKind::DivergentBarrier { absent, absence } => {
                self.divergent_barrier(absent, absence)
            }
            FaultKind::DivergentDerivative { absent, left_at } => {
                let absent = self.other(absent);
                self.relate_site(left_at, format!("{absent} goes another way here"));
                self.help = Some(
                    "take the derivative before the branch, or give the level of detail explicitly"
                        .into(),
                );
                format!("{who} takes a derivative, but {absent}, which is in its quad, is not here")
            }
            FaultKind::NonUniform { other } => {
                self.help = Some(
                    "decorate the pointer or the image that this instruction uses \
                    with `NonUniform`"
                        .into(),
                );
                format!(
                    "{who} uses another descriptor of an array than {} does, without `NonUniform`",
                    self.other(other)
                )
            }
            FaultKind::EndlessLoop { index, turns, was_seen_to_repeat } => {
                let endless = &self.names.program.loops[index];
                self.inst = &endless.header;
                self.relate(endless.exit.as_ref(), "the loop is left here");
                if was_seen_to_repeat {
                    format!(
                        "{who} never leaves this loop: it comes back to a state that it has been in"
                    )
                } else {
                    self.help = Some("if the loop does end, raise the timeout".into());
                    format!("{who} was still in this loop at the time limit, after {turns} turns")
                }
            }
            FaultKind::Unreachable => format!("{who} reaches `OpUnreachable`"),
        }
    }

    fn outside(&mut self, address: u64, size: u64, writes: bool) -> String {
        self.relate_address(address);
        let start = format!("{} {}", self.who, verb(writes));
        let Some((allocation, offset)) = self.names.allocation(address) else {
            return match address {
                0..0x1_0000 => format!("{start} through a null pointer"),
                _ => format!("{start} the address {address:#x}, which is in no buffer or variable"),
            };
        };
        let name = self.names.whole(allocation);
        if self.names.texture(allocation).is_some() {
            return format!("{start} a texel outside `{name}`");
        }
        if address & PAST_END != 0 {
            return format!("{start} just past the end of an array in `{name}`, at byte {offset}");
        }
        let size = counted(size as usize, "byte");
        let room = counted(allocation.size as usize, "byte");
        format!("{start} {size} at byte {offset} of `{name}`, which has {room}")
    }

    fn stray_texel(&mut self, texel: StrayTexel, writes: bool) -> String {
        let address = self.names.program.addresses.allocations[texel.image as usize].base;
        self.relate_declaration(address);
        let start = format!("{} {}", self.who, verb(writes));
        let allocation = self.names.allocation(address).map(|(allocation, _)| allocation);
        let Some((allocation, texture)) =
            allocation.and_then(|it| Some((it, self.names.texture(it)?)))
        else {
            return format!("{start} a texel outside its image");
        };
        let name = self.names.whole(allocation);
        let image = &texture.image;
        if texel.level >= image.levels {
            let levels = counted(image.levels as usize, "level");
            return format!("{start} level {} of `{name}`, which has {levels}", texel.level as i32);
        }
        if texel.sample >= image.samples {
            let samples = counted(image.samples as usize, "sample");
            return format!(
                "{start} sample {} of `{name}`, which has {samples}",
                texel.sample as i32
            );
        }
        let axes = texture.coordinates().min(3);
        let size = listed(&image.level_size(texel.level)[..axes]).replace(',', " x ");
        format!(
            "{start} texel {} of `{name}`, whose size is {size}",
            listed(&texel.coordinates[..axes])
        )
    }

    fn race(&mut self, race: Race) -> String {
        let accesses = &self.names.program.accesses;
        let later = &accesses[race.later.0 as usize];
        let earlier = &accesses[race.conflict.access.0 as usize];
        let place = self.names.place(race.address, race.size);
        let other = self.other(race.conflict.agent);
        self.relate_site(Some(earlier.site), format!("{other} {} it here", verb(earlier.writes)));

        let is_in_workgroup = race.conflict.distance < Reach::Device;
        let (lack, help) = match race.conflict.lack {
            Lack::Synchronization if is_in_workgroup => (
                "with no barrier between them",
                "put a control barrier between the two, whose semantics name this storage class",
            ),
            Lack::Synchronization => (
                "with no release and acquire between them",
                "a control barrier does not reach other workgroups; use a second dispatch, or \
                 atomics that release and acquire",
            ),
            Lack::AtomicScope => (
                "with a scope that does not hold them both",
                "widen the memory scope of the atomics",
            ),
            Lack::NonPrivate => (
                "and no barrier orders an access that is private",
                "under the Vulkan memory model, both accesses need `NonPrivatePointer` or \
                 `NonPrivateTexel`",
            ),
            Lack::Visibility => (
                "without making the write available and visible",
                "give the write `MakePointerAvailable` and the read `MakePointerVisible`, with a \
                 scope that holds both",
            ),
        };
        let who = &self.who;
        if race.is_same_value {
            return format!("{who} writes the same value to {place} as {other} does, {lack}");
        }
        self.help = Some(help.into());
        let also = if verb_of(later) == verb_of(earlier) { "also " } else { "" };
        format!("{who} {} {place}, which {other} {also}{} {lack}", verb_of(later), verb_of(earlier))
    }

    fn undefined(&mut self, cause: &Cause, sink: Sink) -> String {
        let names = self.names;
        let who = self.who.clone();
        let source = names.inst(cause.site);
        if let (Why::Index(Some(stray)), Sink::Address { writes }) = (&cause.why, sink) {
            return self.stray_index(source, *stray, writes);
        }
        let label = match &cause.why {
            Why::Unwritten(_) => "it is read here".into(),
            Why::Undef => "it arises here".into(),
            Why::Result { reason, .. } => format!("the result is undefined: {reason}"),
            Why::Index(_) => "the index is applied here".into(),
        };
        self.relate(Some(source), label);
        if let Why::Unwritten(Some(address)) = cause.why {
            self.relate_declaration(address);
        }
        let action = match sink {
            Sink::Buffer { address, size } => {
                format!("writes an undefined value to {}", names.place(address, size))
            }
            Sink::Output { offset, size } => {
                format!(
                    "leaves an undefined value in {}",
                    names.place(names.private_address(offset), size)
                )
            }
            Sink::Branch => "branches on an undefined value".into(),
            Sink::Address { writes } => format!("{} through an undefined address", verb(writes)),
            Sink::Operand => "has an undefined index or size".into(),
        };
        format!("{who} {action}: it comes from {}", names.cause(cause))
    }

    fn stray_index(&mut self, chain: &Inst, stray: StrayIndex, writes: bool) -> String {
        self.relate(Some(chain), format!("the index is {}", stray.index));
        self.relate_declaration(stray.array);
        let array = self.names.array(stray.array, stray.stride);
        let length = counted(stray.length as usize, "element");
        format!(
            "{} {} element {} of {array}, which has {length}",
            self.who,
            verb(writes),
            stray.index
        )
    }

    fn divergent_barrier(&mut self, absent: Agent, absence: Absence) -> String {
        let absent = self.other(absent);
        let ending = match absence {
            Absence::Branched(site) => {
                self.relate_site(site, format!("{absent} goes another way here"));
                "has gone another way"
            }
            Absence::Returned(site) => {
                self.relate_site(Some(site), format!("{absent} ends here"));
                "has ended"
            }
            Absence::OtherBarrier(site) => {
                self.relate_site(Some(site), format!("{absent} waits here"));
                "waits elsewhere"
            }
            Absence::OtherCall(site) => {
                self.relate_site(Some(site), format!("{absent} comes from this call"));
                "reaches it through another call"
            }
            Absence::OtherTurn(index) => {
                self.relate(Some(&self.names.program.loops[index].header), "the loop");
                "reaches it in another turn of a loop"
            }
        };
        self.help = Some(
            "every invocation must execute it together, so move it out of control \
            flow that depends on the invocation"
                .into(),
        );
        format!("{} waits at this `{}` for {absent}, which {ending}", self.who, self.inst.name())
    }
}
