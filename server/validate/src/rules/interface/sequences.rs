//! What a stage must do once, or before something else.

use rustc_hash::FxHashSet;

use super::mesh_indexes::check_indexes;
use super::milestones::{Body, Event, bodies};
use super::modes::INTERLOCKS;
use super::tally::{Counts, Tally};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(sequences)];

type Sequence = for<'a> fn(&Cx<'a>, EntryPoint<'a>, &[Body<'a>]) -> Checked;

/// The rules that apply to an entry point. Most have none, and their code is never read.
fn rules_for(cx: &Cx<'_>, entry: EntryPoint<'_>) -> Vec<Sequence> {
    let mut rules = Vec::<Sequence>::new();
    match entry.model {
        ExecutionModel::MeshEXT => rules.extend([mesh_outputs as Sequence, check_indexes]),
        ExecutionModel::TaskEXT => rules.push(mesh_tasks),
        ExecutionModel::Fragment if may_read_stale_helper(cx) => rules.push(stale_helper),
        _ => {}
    }
    for (_, mode) in entry.modes() {
        match mode {
            ExecutionMode::DepthReplacing => rules.push(depth),
            _ if INTERLOCKS.contains(&mode) => rules.push(interlock),
            _ => {}
        }
    }
    rules
}

fn sequences(cx: &Cx<'_>) -> Checked {
    let mut seen = FxHashSet::default();
    for entry in cx.entry_points() {
        let is_new = seen.insert((entry.function, entry.model));
        if !is_new {
            continue;
        }
        let rules = rules_for(cx, entry);
        if rules.is_empty() {
            continue;
        }
        let Ok(bodies) = bodies(cx, entry) else { continue };
        for rule in rules {
            rule(cx, entry, &bodies).keep_going();
        }
    }
    Ok(())
}

fn first<'a>(tally: &Tally<'a>, event: Event) -> Option<&'a Inst> {
    tally.at(event).next().map(|(inst, _)| inst)
}

fn mesh_outputs<'a>(cx: &Cx<'a>, _: EntryPoint<'a>, bodies: &[Body<'a>]) -> Checked {
    let tally = Tally::of(cx, bodies, &[Event::SetMeshOutputs])?;
    let setting = first(&tally, Event::SetMeshOutputs);
    if let Some((write, counts)) = tally.at(Event::WriteOutput).find(|(_, counts)| counts.never) {
        let when = if counts.sometimes() { "can write" } else { "writes" };
        cx.warning(
            code::MESH_ORDER,
            write,
            format!("this {when} an output before `OpSetMeshOutputsEXT`"),
        )
        .section("SPV_EXT_mesh_shader")
        .vuid(standalone!("MeshEXT-07106"))
        .maybe_related(setting, "the counts are set here")
        .emit();
    }
    let (again, _) =
        tally.at(Event::SetMeshOutputs).find(|(_, counts)| counts.always()).or_missing()?;
    cx.warning(
        code::MESH_ORDER,
        again,
        "an invocation sets the counts at most once, and has done so here",
    )
    .section("SPV_EXT_mesh_shader")
    .vuid("VUID-RuntimeSpirv-MeshEXT-07118")
    .maybe_related(setting.filter(|&setting| setting != again), "they are also set here")
    .emit_and_stop()
}

/// `OpEmitMeshTasksEXT` ends the invocation, so one that returns has not passed it.
fn mesh_tasks<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, bodies: &[Body<'a>]) -> Checked {
    let tally = Tally::of(cx, bodies, &[])?;
    let &(early, _) = tally.returns.first().or_missing()?;
    let message = format!(
        "\"{}\" returns here, but a task shader must end with `OpEmitMeshTasksEXT`",
        entry.name
    );
    cx.warning(code::MESH_ORDER, early, message)
        .section("SPV_EXT_mesh_shader")
        .vuid("VUID-RuntimeSpirv-TaskEXT-07117")
        .related(entry.inst, "the entry point")
        .help("emit 0 by 0 by 0 workgroups to draw nothing")
        .emit_and_stop()
}

fn depth<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, bodies: &[Body<'a>]) -> Checked {
    let is_initialized = |def: &Inst| {
        let builtin = def.result().and_then(|id| cx.decoration(id, Decoration::BuiltIn)?.get());
        builtin == Some(BuiltIn::FragDepth) && def.arg(1).is_some()
    };
    if entry.interface().filter_map(|arg| cx.def_of(arg)).any(is_initialized) {
        return Ok(());
    }
    // The depth of a demoted invocation is not used.
    let tally = Tally::of(cx, bodies, &[Event::WriteDepth, Event::Demote])?;
    let &(early, _) = tally.returns.iter().find(|(_, counts)| counts.never).or_missing()?;
    let write = first(&tally, Event::WriteDepth);
    let fault = if write.is_some() { "can return without writing" } else { "never writes" };
    let message = format!("\"{}\" has `DepthReplacing`, but {fault} `FragDepth`", entry.name);
    cx.warning(
        code::UNWRITTEN_DEPTH,
        entry.mode(ExecutionMode::DepthReplacing).or_missing()?,
        message,
    )
    .section("SPIR-V, Execution Mode")
    .related(early, "it returns here")
    .maybe_related(write, "some paths write it here")
    .emit_and_stop()
}

fn may_read_stale_helper(cx: &Cx<'_>) -> bool {
    let is_helper = |inst: &Inst| matches!(inst.find(), Some((_, BuiltIn::HelperInvocation)));
    cx.has(Capability::DemoteToHelperInvocation)
        && cx.decorating(Decoration::BuiltIn).iter().any(is_helper)
}

fn stale_helper<'a>(cx: &Cx<'a>, _: EntryPoint<'a>, bodies: &[Body<'a>]) -> Checked {
    let tally = Tally::of(cx, bodies, &[Event::Demote])?;
    let (load, _) =
        tally.at(Event::LoadHelper).find(|(_, counts)| counts.sometimes()).or_missing()?;
    let message =
        "`HelperInvocation` is undefined after a demotion, unless it or this load is `Volatile`";
    cx.warning(code::VOLATILE_BUILTIN, load.required(0)?, message)
        .section("SPIR-V, OpDemoteToHelperInvocation")
        .maybe_related(first(&tally, Event::Demote), "the demotion")
        .defined(load.required(0)?)
        .emit_and_stop()
}

/// Only what holds on every path is reported, since compilers may guard both ends by one condition.
fn interlock<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, bodies: &[Body<'a>]) -> Checked {
    let begun = Tally::of(cx, bodies, &[Event::BeginInterlock])?;
    let ended = Tally::of(cx, bodies, &[Event::EndInterlock])?;
    let warn = |inst: &Inst, fault: &str| {
        let message = format!("{fault}, but an invocation begins it and then ends it exactly once");
        cx.warning(code::INTERLOCK_ORDER, inst, message)
            .section("SPV_EXT_fragment_shader_interlock")
            .maybe_related(
                first(&begun, Event::BeginInterlock).filter(|&begin| begin != inst),
                "it begins here",
            )
            .related(entry.inst, "the entry point")
            .emit_and_stop()
    };
    if let Some((again, _)) = begun.at(Event::BeginInterlock).find(|(_, counts)| counts.always()) {
        return warn(again, "this begins the interlock again");
    }
    if let Some((early, _)) =
        begun.at(Event::EndInterlock).find(|&(_, counts)| counts == Counts::NEVER)
    {
        return warn(early, "this ends an interlock that has not begun");
    }
    if let Some((again, _)) = ended.at(Event::EndInterlock).find(|(_, counts)| counts.always()) {
        return warn(again, "this ends the interlock again");
    }
    for (&(exit, begins), &(_, ends)) in begun.returns.iter().zip(&ended.returns) {
        if begins.always() && ends.never {
            return warn(exit, "this can return inside the interlock");
        }
    }
    Ok(())
}
