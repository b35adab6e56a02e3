//! Which variables the code plainly reads and writes. It misses accesses through pointers that are
//! selected or passed.

use rustc_hash::FxHashSet;
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Chain, Id, Inst, Module, written};

/// A longer chain of instructions from a variable to an access is not followed.
const LONGEST_CHAIN: usize = 64;

/// The variables that are read and written, by their ids with the `%`.
pub struct Accesses {
    read: FxHashSet<String>,
    written: FxHashSet<String>,
}

impl Accesses {
    /// Those of a whole module.
    pub fn of(module: Module) -> Accesses {
        let roots = |operands: Vec<Arg>| {
            let roots: FxHashSet<Id> = operands.iter().filter_map(|&it| root(module, it)).collect();
            roots.into_iter().map(|id| module.spell(id)).collect()
        };
        Accesses {
            read: roots(module.code().filter_map(|inst| read(module, inst)).collect()),
            written: roots(module.code().filter_map(|inst| written(module, inst)).collect()),
        }
    }

    /// Whether the code stores to a variable.
    pub fn writes(&self, variable: &str) -> bool {
        self.written.contains(variable)
    }

    /// Whether the code stores to a variable, and does not read it.
    pub fn only_writes(&self, variable: &str) -> bool {
        self.writes(variable) && !self.read.contains(variable)
    }
}

fn loads_an_image(module: Module, inst: &Inst) -> bool {
    inst.op() == Op::Load && module.result_type(inst).is_some_and(|ty| ty.image().is_some())
}

/// The pointer or the image whose contents an instruction reads.
fn read<'a>(module: Module, inst: &'a Inst) -> Option<Arg<'a>> {
    match inst.op() {
        Op::AtomicStore => None,
        Op::Load if loads_an_image(module, inst) => None,
        Op::Load | Op::ImageRead | Op::CooperativeMatrixLoadKHR => inst.arg(0),
        Op::CopyMemory | Op::CopyMemorySized => inst.arg(1),
        _ if inst.row()?.class == "Atomic" => inst.arg(0),
        _ => None,
    }
}

/// The variable that a pointer or an image comes from.
fn root(module: Module, operand: Arg) -> Option<Id> {
    let mut id = operand.id()?;
    for _ in 0..LONGEST_CHAIN {
        let def = module.def(id)?;
        if loads_an_image(module, def) || matches!(def.op(), Op::CopyObject | Op::ImageTexelPointer)
        {
            id = def.arg(0)?.id()?;
        } else if let Some(chain) = Chain::of(module, def) {
            id = chain.base;
        } else {
            break;
        }
    }
    Some(id)
}
