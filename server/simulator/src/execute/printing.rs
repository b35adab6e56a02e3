//! `DebugPrintf`, and OpenCL's `printf`.

use spvasm_job::printf::{self, Argument, Component, Dialect};

use super::executor::Executor;
use super::memory::Target;
use crate::machine::Message;
use crate::program::{Print, PrintArgument, PrintFormat, Register};

/// The most bytes of a text in memory that are printed.
const LONGEST_TEXT: u64 = 1 << 16;

impl Executor<'_> {
    pub fn print(&mut self, print: &Print) {
        for lane in self.effective() {
            if !self.log.can_print() {
                return;
            }
            let arguments: Vec<Argument> =
                print.arguments.iter().map(|&it| self.argument(it, lane)).collect();
            let text = match &print.format {
                PrintFormat::Literal(format) => printf::format(format, &arguments, Dialect::Debug),
                PrintFormat::InMemory(pointer) => {
                    printf::format(&self.text_at(*pointer, lane), &arguments, Dialect::OpenCl)
                }
            };
            let text = text.trim_end_matches('\n').to_owned();
            self.log.print(Message { dispatch: self.launch.index, agent: self.agent(lane), text });
        }
    }

    fn argument(&self, argument: PrintArgument, lane: usize) -> Argument {
        let numbers = match argument {
            PrintArgument::Text(pointer) => {
                return vec![Component::Text(self.text_at(pointer, lane))];
            }
            PrintArgument::Numbers(numbers) => numbers,
        };
        let component = |register: Register| {
            let bits = self.get(register, lane).bits;
            match numbers.scalar.format() {
                Some(format) => Component::Float(format.to_f64(bits)),
                None => Component::Integer { bits, width: numbers.scalar.width().max(8) },
            }
        };
        numbers.value.registers().map(component).collect()
    }

    /// The text that a pointer leads to. It ends at a zero, or with its allocation.
    fn text_at(&self, pointer: Register, lane: usize) -> String {
        let start = self.get(pointer, lane).bits;
        let mut bytes = Vec::new();
        for address in start..start.saturating_add(LONGEST_TEXT) {
            let Some(location) = self.program.addresses.locate(address, 1) else { break };
            match self.peek(Target { lane, address, location }, 1).bits {
                0 => break,
                byte => bytes.push(byte as u8),
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
