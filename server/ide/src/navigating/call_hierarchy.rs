//! Who calls a function, and whom it calls.

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Module, Snapshot, TextRange, TextSize};

use crate::navigating::references;
use crate::reading::symbols::{self, Symbol};
use crate::support::mention::id_at;
use crate::support::walk;

/// The most calls that are listed.
const LIMIT: usize = 10_000;

/// The other function, and the callee's id in each call.
pub type Calls = (Symbol, Vec<TextRange>);

/// The function whose id is at an offset, or else the one that holds the offset.
fn function_at(snapshot: &Snapshot, offset: TextSize) -> Option<(Module<'_>, &Inst)> {
    let module = snapshot.piece_at(offset).module();
    let named = id_at(snapshot, offset).and_then(|found| module.definitions(found.id).first());
    let around =
        || Some(module.function_at(snapshot.inst_before(offset)?.0.key())?.header(snapshot));
    Some((module, named.filter(|def| def.op() == Op::Function).or_else(around)?))
}

/// The function at an offset.
pub fn prepare(snapshot: &Snapshot, offset: TextSize) -> Option<Symbol> {
    symbols::of_instructions(snapshot, &[function_at(snapshot, offset)?]).pop()
}

/// Groups calls by the `OpFunction` at their other end, in the order of the first call.
fn grouped<'a>(module: Module<'a>, calls: impl Iterator<Item = (&'a Inst, Arg<'a>)>) -> Vec<Calls> {
    let calls: Vec<_> = calls.filter(|(other, _)| other.result().is_some()).take(LIMIT).collect();
    let ranges = walk::ranges(module.db(), calls.iter().map(|&(_, callee)| callee.into()));
    let mut others = Vec::new();
    let mut sites = Vec::<Vec<TextRange>>::new();
    let mut index = FxHashMap::default();
    for (&(other, _), range) in calls.iter().zip(ranges) {
        let at = *index.entry(other.key()).or_insert(others.len());
        if at == others.len() {
            others.push((module, other));
            sites.push(Vec::new());
        }
        sites[at].push(range);
    }
    symbols::of_instructions(module.db(), &others).into_iter().zip(sites).collect()
}

fn callee(inst: &Inst) -> Option<Arg<'_>> {
    inst.arg(0).filter(|_| inst.op() == Op::FunctionCall)
}

/// The callers of the function at an offset.
pub fn incoming(snapshot: &Snapshot, offset: TextSize) -> Option<Vec<Calls>> {
    let (module, header) = function_at(snapshot, offset)?;
    let mentions = references::operands(module, header.result()?, header.key(), LIMIT).into_iter();
    let calls = mentions.filter(|&arg| callee(arg.inst()) == Some(arg));
    Some(grouped(
        module,
        calls.filter_map(|arg| Some((module.function_at(arg.inst().key())?.header(snapshot), arg))),
    ))
}

/// The functions that the function at an offset calls.
pub fn outgoing(snapshot: &Snapshot, offset: TextSize) -> Option<Vec<Calls>> {
    let (module, header) = function_at(snapshot, offset)?;
    let calls = module.function_at(header.key())?.code(snapshot).filter_map(callee);
    let called =
        |arg: Arg<'_>| module.definitions(arg.id()?).first().filter(|def| def.op() == Op::Function);
    Some(grouped(module, calls.filter_map(|arg| Some((called(arg)?, arg)))))
}

#[test]
fn calls_are_grouped_by_function() {
    let fixture = crate::testing::Fixture::new(
        "%leaf = OpFunction %t None %fn OpFunctionEnd
        %mid = OpFunction %t None %fn %a = OpFunctionCall %t %leaf %b = OpFunctionCall %t %gone OpFunctionEnd
        %top = OpFunction %t None %fn %c = OpFunctionCall %t %mid$0 %d = OpFunctionCall %t %mid OpFunctionEnd",
    );
    let counts = |calls: Option<Vec<Calls>>| {
        calls.unwrap().into_iter().map(|(it, sites)| (it.name, sites.len())).collect::<Vec<_>>()
    };
    assert_eq!(prepare(&fixture, fixture.offset).unwrap().name, "%mid");
    assert_eq!(prepare(&fixture, fixture.offset + TextSize::new(2)).unwrap().name, "%top");
    assert_eq!(counts(incoming(&fixture, fixture.offset)), [("%top".into(), 2)]);
    assert_eq!(counts(outgoing(&fixture, fixture.offset)), [("%leaf".into(), 1)]);
}
