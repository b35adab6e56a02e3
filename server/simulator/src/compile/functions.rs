//! Functions, and the instructions of control flow.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, FunctionParameterAttribute, Op};
use spvasm_semantics::{Arg, Cfg, EntryPoint, Id, Inst, Scalar};

use super::blocks::BlockOrder;
use super::compiler::{Compiler, Declared, checked_move};
use super::memory::MemoryOperands;
use super::variables::{imported_name, private_copy};
use super::{imports, table};
use crate::program::{Action, Arrival, Case, Edge, Function, Loop, Move, Site, Switch, Value};
use crate::refusal::{Refusal, Required, Result, require};

/// The instructions that this file compiles.
#[cfg(test)]
pub const CONTROL_FLOW: &[Op] = &[
    Op::Label,
    Op::Phi,
    Op::Branch,
    Op::BranchConditional,
    Op::Switch,
    Op::FunctionCall,
    Op::Return,
    Op::ReturnValue,
    Op::Kill,
    Op::TerminateInvocation,
    Op::Unreachable,
];

/// Gives each function that an entry point reaches its index, and registers for its parameters.
pub fn declare<'a>(compiler: &mut Compiler<'a>, entry: EntryPoint<'a>) -> Result<()> {
    let module = compiler.module;
    let calls = module.call_graph();
    if let Some(call) = calls.recursive_calls(entry.function).first() {
        return Err(Refusal::new("cannot run a function that calls itself").at(call.place));
    }
    let reached = calls.reached([entry.function]);
    for &function in module.functions() {
        let header = function.header(module.db());
        let id = header.result().required()?;
        let is_new = reached.contains(&id) && !compiler.function_indexes.contains_key(&id);
        if !is_new || function.cfg(module.db()).blocks.is_empty() {
            continue;
        }
        let declared = signature(compiler, function).map_err(|refusal| refusal.at(header))?;
        compiler.function_indexes.insert(id, compiler.declared.len() as u32);
        compiler.declared.push(Declared { function, entry });
        compiler.program.functions.push(declared);
    }
    Ok(())
}

fn signature(compiler: &mut Compiler, function: spvasm_semantics::Function) -> Result<Function> {
    let module = compiler.module;
    let header = function.header(module.db());
    let mut parameters = Vec::new();
    for parameter in parameters_of(compiler, function) {
        parameters.push(compiler.value_of(parameter.result().required()?)?);
    }
    let scalars = compiler.types.scalars_of(module.result_type(header).required()?)?;
    let result = compiler.temporary(scalars)?;
    Ok(Function { start: Site(0), parameters, result })
}

pub fn parameters_of<'a>(
    compiler: &Compiler<'a>,
    function: spvasm_semantics::Function,
) -> Vec<&'a Inst> {
    let head = function.code(compiler.module.db()).take_while(|inst| inst.op() != Op::Label);
    head.filter(|inst| inst.op() == Op::FunctionParameter).collect()
}

pub fn define_all(compiler: &mut Compiler) -> Result<()> {
    for index in 0..compiler.declared.len() {
        compiler.entry = Some(compiler.declared[index].entry);
        compiler.function = Some(index as u32);
        compiler.program.functions[index].start = compiler.next_site();
        define(compiler, compiler.declared[index].function)?;
    }
    compiler.function = None;
    compiler.innermost_loop = None;
    Ok(())
}

/// A function as it is compiled.
struct Body<'a> {
    cfg: &'a Cfg,
    order: BlockOrder,
    /// The index of its first block among the program's.
    first_block: usize,
    /// The index among the program's loops for each header, by its position.
    loops: FxHashMap<usize, u32>,
    /// What the `OpPhi`s take on the edge between two blocks.
    phis: FxHashMap<(u32, u32), Vec<Move>>,
    /// Where the edges leave the value for each `OpPhi`. All the `OpPhi`s of a block read their
    /// operands before any is written.
    incoming: FxHashMap<Id, Value>,
}

fn define(compiler: &mut Compiler, function: spvasm_semantics::Function) -> Result<()> {
    let db = compiler.module.db();
    let cfg = function.cfg(db);
    let mut code: Vec<Vec<&Inst>> = vec![Vec::new(); cfg.blocks.len()];
    for inst in function.code(db) {
        if let Some(block) = cfg.block_at(inst.key())
            && inst.op() != Op::FunctionEnd
        {
            code[block as usize].push(inst);
        }
    }
    for parameter in parameters_of(compiler, function) {
        compiler.inst = parameter;
        compiler.innermost_loop = None;
        compiler.emit(Action::Parameter);
    }
    let mut body = Body {
        cfg,
        order: BlockOrder::new(cfg, !compiler.program.is_kernel),
        first_block: compiler.program.blocks.len(),
        loops: FxHashMap::default(),
        phis: FxHashMap::default(),
        incoming: FxHashMap::default(),
    };
    let innermost_loops = add_loops(compiler, &mut body);
    for block in body.order.blocks.clone() {
        for &phi in code[block as usize].iter().filter(|inst| inst.op() == Op::Phi) {
            add_phi(compiler, &mut body, block, phi).map_err(|refusal| refusal.at(phi))?;
        }
    }

    for (&block, innermost_loop) in body.order.blocks.iter().zip(innermost_loops) {
        compiler.innermost_loop = innermost_loop;
        let start = compiler.next_site();
        compiler.program.blocks.push(start);
        if let Some(&index) = body.loops.get(&body.order.position(block)) {
            compiler.program.loops[index as usize].start = start;
        }
        for &inst in &code[block as usize] {
            compiler.inst = inst;
            lower(compiler, &body, block).map_err(|refusal| refusal.at(inst))?;
        }
    }
    Ok(())
}

/// Lists the function's loops, and gives the innermost one at each position.
fn add_loops(compiler: &mut Compiler, body: &mut Body) -> Vec<Option<u32>> {
    let mut innermost = Vec::new();
    let mut open: Vec<(usize, u32)> = Vec::new();
    for (position, &block) in body.order.blocks.iter().enumerate() {
        while open.last().is_some_and(|&(end, _)| end < position) {
            open.pop();
        }
        if let Some(end) = body.order.loop_end(position) {
            let index = compiler.program.loops.len() as u32;
            let header = &body.cfg.blocks[block as usize];
            compiler.program.loops.push(Loop {
                start: Site(0),
                header: header.merge.clone().unwrap_or_else(|| header.label.clone()),
                exit: exit_of(body, position, end),
                parent: open.last().map(|&(_, parent)| parent),
            });
            body.loops.insert(position, index);
            open.push((end, index));
        }
        innermost.push(open.last().map(|&(_, index)| index));
    }
    innermost
}

/// The first conditional branch that decides whether a loop is left.
fn exit_of(body: &Body, header: usize, end: usize) -> Option<Inst> {
    let cfg = body.cfg;
    let is_outside = |&target: &u32| !(header..=end).contains(&body.order.position(target));
    let leaves = |&block: &u32| {
        let targets = cfg.successors.from(block);
        targets.is_empty() || targets.iter().any(is_outside)
    };
    let leaving = body.order.blocks[header..=end].iter().copied().find(leaves)?;
    let mut dominators =
        std::iter::successors(Some(leaving), |&block| cfg.dominators.parent(block));
    let deciding = dominators.find(|&block| cfg.successors.from(block).len() > 1)?;
    cfg.blocks[deciding as usize].terminator.clone()
}

fn add_phi(compiler: &mut Compiler, body: &mut Body, block: u32, phi: &Inst) -> Result<()> {
    let result = phi.result().required()?;
    let len = compiler.value_of(result)?.len;
    let incoming = compiler.temporary(len)?;
    body.incoming.insert(result, incoming);
    let ids: Vec<Id> = phi.args_from(0).filter_map(Arg::id).collect();
    for pair in ids.chunks_exact(2) {
        let parent = body.cfg.block(pair[1]).required()?;
        let taken = checked_move(incoming, compiler.value_of(pair[0])?)?;
        body.phis.entry((parent, block)).or_default().push(taken);
    }
    Ok(())
}

fn lower(compiler: &mut Compiler, body: &Body, block: u32) -> Result<()> {
    let action = match compiler.inst.op() {
        Op::Label => Action::Label,
        Op::Phi => {
            let result = compiler.result()?;
            return compiler.copy(result, body.incoming[&compiler.result_id()?]);
        }
        Op::Branch => Action::Branch(Box::new(edge(body, block, compiler.id(0)?)?)),
        Op::BranchConditional => Action::BranchIf {
            condition: compiler.register(0)?,
            if_true: Box::new(edge(body, block, compiler.id(1)?)?),
            if_false: Box::new(edge(body, block, compiler.id(2)?)?),
        },
        Op::Switch => Action::Switch(Box::new(switch(compiler, body, block)?)),
        Op::FunctionCall => return call(compiler),
        Op::Return => Action::Return(None),
        Op::ReturnValue => {
            let result = compiler.program.functions[compiler.function.required()? as usize].result;
            Action::Return(Some(checked_move(result, compiler.operand(0)?)?))
        }
        Op::Kill | Op::TerminateInvocation => Action::Kill,
        Op::Unreachable => Action::Unreachable,
        _ => return table::lower(compiler, compiler.inst),
    };
    compiler.emit(action);
    Ok(())
}

fn edge(body: &Body, from: u32, label: Id) -> Result<Edge> {
    let to = body.cfg.block(label).required()?;
    let source = body.order.position(from);
    let target = body.order.position(to);
    let arrival = match body.loops.get(&target) {
        Some(&index) if target <= source => Arrival::Repeat(index),
        Some(&index) => Arrival::Enter(index),
        None => Arrival::Plain,
    };
    Ok(Edge {
        block: (body.first_block + target) as u32,
        rank: body.order.rank(source, target),
        arrival,
        phis: body.phis.get(&(from, to)).cloned().unwrap_or_default(),
    })
}

fn switch(compiler: &mut Compiler, body: &Body, block: u32) -> Result<Switch> {
    let selector = compiler.typed(0)?;
    let default = compiler.id(1)?;
    let mut edges = vec![edge(body, block, default)?];
    let mut edge_of_label = FxHashMap::from_iter([(default, 0)]);
    let mut cases = Vec::new();
    for at in (2..compiler.operand_count()).step_by(2) {
        let literal = compiler.module.literal(compiler.inst.arg(at).required()?);
        let literal = literal.and_then(|it| it.ok()).and_then(Scalar::unsigned).required()?;
        let label = compiler.id(at + 1)?;
        let index = *edge_of_label.entry(label).or_insert(edges.len());
        if index == edges.len() {
            edges.push(edge(body, block, label)?);
        }
        cases.push(Case { literal: literal & selector.scalar.mask(), edge: index });
    }
    cases.sort_by_key(|case| case.literal);
    Ok(Switch { selector: selector.register(), cases, edges })
}

fn call(compiler: &mut Compiler) -> Result<()> {
    let callee = compiler.id(0)?;
    let Some(&function) = compiler.function_indexes.get(&callee) else {
        return imports::call(compiler, imported_name(compiler.module, callee).required()?);
    };
    let parameters = compiler.program.functions[function as usize].parameters.clone();
    require(parameters.len() + 1 == compiler.operand_count())?;
    let mut arguments = Vec::new();
    let declared = parameters_of(compiler, compiler.declared[function as usize].function);
    for ((parameter, declared), at) in parameters.into_iter().zip(declared).zip(1..) {
        let value = argument(compiler, declared.result().required()?, at)?;
        arguments.push(checked_move(parameter, value)?);
    }
    compiler.emit(Action::Call { function, arguments });
    let returned = compiler.program.functions[function as usize].result;
    let result = compiler.result()?;
    compiler.copy(result, returned)
}

/// What a call passes to a parameter. A `ByVal` one gets a pointer to a copy.
fn argument(compiler: &mut Compiler, parameter: Id, at: usize) -> Result<Value> {
    let is_by_value = compiler.module.decorations(parameter).any(|it| {
        it.decoration == Decoration::FuncParamAttr
            && it.get() == Some(FunctionParameterAttribute::ByVal)
    });
    if !is_by_value {
        return compiler.operand(at);
    }
    let pointer = compiler.id(at)?;
    let layout = compiler.pointee_layout(pointer, None)?;
    let leaves = compiler.types.leaves(&layout)?;
    let value = compiler.temporary(leaves.len() as u32)?;
    let access = compiler.access(pointer, leaves, MemoryOperands::default())?;
    compiler.emit_load(access, value)?;
    private_copy(compiler, parameter, &layout, value)
}
