//! Who calls a function, and whom it calls.

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Module, Snapshot, TextRange, TextSize};

use super::references;
use crate::reading::symbols::{self, Symbol};
use crate::support::mention::id_at;
use crate::support::walk;

/// The most calls that are listed.
const LIMIT: usize = 10_000;

/// The other function, and the callee's id in each call.
pub type Calls = (Symbol, Vec<TextRange>);

/// One call, as seen from one of its two functions.
struct Call<'a> {
    /// The `OpFunction` of the other one.
    other: &'a Inst,
    /// The operand that names the callee.
    callee: Arg<'a>,
}

/// The `OpFunction` whose id is at an offset, or else that of the function around the offset.
fn header_at(module: Module<'_>, offset: TextSize) -> Option<&Inst> {
    let db = module.db();
    if let Some(mention) = id_at(db, offset)
        && let Some(def) = module.definitions(mention.id).first()
        && def.op() == Op::Function
    {
        return Some(def);
    }
    let (inst, ..) = db.inst_before(offset)?;
    Some(module.function_at(inst.key())?.header(db))
}

fn callee(inst: &Inst) -> Option<Arg<'_>> {
    if inst.op() == Op::FunctionCall { inst.arg(0) } else { None }
}

/// Groups calls by the other function, in the order of the first call.
fn grouped<'a>(module: Module<'a>, mut calls: Vec<Call<'a>>) -> Vec<Calls> {
    calls.retain(|call| call.other.result().is_some());
    calls.truncate(LIMIT);
    let ranges = walk::ranges(module.db(), calls.iter().map(|call| call.callee.into()));
    let mut others = Vec::new();
    let mut sites = Vec::<Vec<TextRange>>::new();
    let mut indexes = FxHashMap::default();
    for (call, range) in calls.iter().zip(ranges) {
        let index = *indexes.entry(call.other.key()).or_insert(others.len());
        if index == others.len() {
            others.push((module, call.other));
            sites.push(Vec::new());
        }
        sites[index].push(range);
    }
    symbols::of_instructions(module.db(), &others).into_iter().zip(sites).collect()
}

/// The function at an offset.
pub fn prepare(snapshot: &Snapshot, offset: TextSize) -> Option<Symbol> {
    let module = snapshot.piece_at(offset).module();
    symbols::of_instructions(snapshot, &[(module, header_at(module, offset)?)]).pop()
}

/// The callers of the function at an offset.
pub fn incoming(snapshot: &Snapshot, offset: TextSize) -> Option<Vec<Calls>> {
    let module = snapshot.piece_at(offset).module();
    let header = header_at(module, offset)?;
    let mut calls = Vec::new();
    for arg in references::operands(module, header.result()?, header.key(), LIMIT) {
        if callee(arg.inst()) == Some(arg)
            && let Some(caller) = module.function_at(arg.inst().key())
        {
            calls.push(Call { other: caller.header(snapshot), callee: arg });
        }
    }
    Some(grouped(module, calls))
}

/// The functions that the function at an offset calls.
pub fn outgoing(snapshot: &Snapshot, offset: TextSize) -> Option<Vec<Calls>> {
    let module = snapshot.piece_at(offset).module();
    let function = module.function_at(header_at(module, offset)?.key())?;
    let mut calls = Vec::new();
    for arg in function.code(snapshot).filter_map(callee) {
        if let Some(id) = arg.id()
            && let Some(def) = module.definitions(id).first()
            && def.op() == Op::Function
        {
            calls.push(Call { other: def, callee: arg });
        }
    }
    Some(grouped(module, calls))
}

#[test]
fn calls_are_grouped_by_function() {
    let fixture = crate::testing::Fixture::new(
        "%leaf = OpFunction %t None %fn OpFunctionEnd
        %mid = OpFunction %t None %fn
        %a = OpFunctionCall %t %leaf
        %b = OpFunctionCall %t %gone
        OpFunctionEnd
        %top = OpFunction %t None %fn
        %c = OpFunctionCall %t %mid$0 %d = OpFunctionCall %t %mid
        OpFunctionEnd",
    );
    let counts = |calls: Option<Vec<Calls>>| {
        calls.unwrap().into_iter().map(|(it, sites)| (it.name, sites.len())).collect::<Vec<_>>()
    };
    assert_eq!(prepare(&fixture, fixture.offset).unwrap().name, "%mid");
    assert_eq!(prepare(&fixture, fixture.offset + TextSize::new(2)).unwrap().name, "%top");
    assert_eq!(counts(incoming(&fixture, fixture.offset)), [("%top".into(), 2)]);
    assert_eq!(counts(outgoing(&fixture, fixture.offset)), [("%leaf".into(), 1)]);
}
