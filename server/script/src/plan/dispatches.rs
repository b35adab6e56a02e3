//! Makes the job's dispatches.

use std::iter::repeat_n;

use spvasm_job::{Dispatch, Stage};

use super::push::Pushes;
use super::resources::Pending;
use super::state::{Plan, Settings, setting};
use super::steps::Step;
use crate::limits::MAX_DISPATCHES;
use crate::problem::{Problem, Result};
use crate::syntax::statement::Directive;

impl Plan {
    pub(super) fn add_dispatches<'a>(
        &mut self,
        steps: &[Step<'a>],
        settings: Settings<'a>,
        pending: &mut Pending,
    ) {
        let subgroup = setting(settings, |directive| match directive {
            Directive::Subgroup(size) => Some(*size),
            _ => None,
        });
        self.job.subgroup_size = subgroup.map(|(size, _)| size);
        let mut pushes = Pushes::default();
        for step in steps {
            let push = self.push_for(step, settings, &mut pushes, pending);
            let bytes = push.map(|index| pushes.bytes(index)).unwrap_or_default();
            let added = self.add_step(step, bytes, settings, pending);
            if self.keep(added, None).is_none() {
                return;
            }
            self.pushed.resize(self.job.dispatches.len(), push);
        }
    }

    fn add_step(
        &mut self,
        step: &Step,
        push: Vec<u8>,
        settings: Settings,
        pending: &mut Pending,
    ) -> Result<()> {
        let entry = &self.interface.entries[step.entry];
        if entry.workgroup_size.contains(&0) {
            return Err(Problem::new(format!(
                "`{}` has a workgroup of {:?}; no side can be 0",
                entry.name, entry.workgroup_size
            )));
        }
        let mut dispatch = Dispatch {
            entry: entry.name.clone(),
            stage: Stage::Compute,
            groups: groups(step, settings),
            workgroup_size: entry.workgroup_size,
            workgroup_memory: entry.workgroup_memory,
            push,
            addresses: Vec::new(),
        };
        self.add_stage(step.entry, &mut dispatch, settings, pending);
        let times = step.dispatch.map_or(1, |own| own.times as usize);
        if self.job.dispatches.len() + times > MAX_DISPATCHES {
            let message = format!("a run can have {MAX_DISPATCHES} dispatches");
            return Err(Problem::at(&step.span, message));
        }
        self.job.dispatches.extend(repeat_n(dispatch, times));
        Ok(())
    }
}

/// A flag outranks the `dispatch` statement, and that outranks a `groups` statement.
fn groups(step: &Step, settings: Settings) -> [u32; 3] {
    let shared = setting(settings, |directive| match directive {
        Directive::Groups(groups) => Some(*groups),
        _ => None,
    });
    let own = step.dispatch.and_then(|dispatch| dispatch.groups);
    match (shared, own) {
        (Some((groups, statement)), _) if statement.flag.is_some() => groups,
        (_, Some(groups)) | (Some((groups, _)), None) => groups,
        (None, None) => [1; 3],
    }
}
