//! Gives ids their numbers, which decide their pages, and so which chunks an edit checks again.

use super::draft::Draft;
use crate::index::PAGE;
use crate::names::{Id, Names};
use crate::parallel;

/// A draft, with the module's numbers of its names as far as they are known.
struct Numbering<'d, 't> {
    draft: &'d mut Draft<'t>,
    numbers: Vec<Option<Id>>,
}

impl Numbering<'_, '_> {
    /// Numbers some of the draft's definitions, by their indexes.
    fn define(&mut self, names: &mut Names, definitions: impl IntoIterator<Item = usize>) {
        for index in definitions {
            let Some(&own) = self.draft.definitions.get(index) else { continue };
            self.numbers[own.index()] = Some(names.intern(self.draft.names.name(own)));
        }
    }

    /// Fills in the missing numbers that `number` gives.
    fn fill(&mut self, mut number: impl FnMut(&str) -> Option<Id>) {
        for (known, own) in self.numbers.iter_mut().zip(0..) {
            if known.is_none() {
                *known = number(self.draft.names.name(Id(own)));
            }
        }
    }
}

/// Gives every id of the drafts its number.
///
/// Ids are numbered in order of definition, which is what keeps a chunk's ids on few pages.
pub(super) fn number_ids(names: &mut Names, drafts: &mut [Draft<'_>]) {
    names.reserve(drafts.iter().map(|draft| draft.definitions.len()).sum());
    let mut all = Vec::with_capacity(drafts.len());
    for draft in drafts {
        all.push(Numbering { numbers: vec![None; draft.names.len()], draft });
    }
    // The gaps between pages would only waste room in a module of one chunk.
    if names.len() == 0 && all.len() > 1 {
        lay_out_pages(names, &mut all);
    } else {
        for numbering in &mut all {
            numbering.define(names, 0..numbering.draft.definitions.len());
        }
    }
    parallel::map(all.iter_mut().collect(), |numbering| numbering.fill(|name| names.find(name)));
    // What is left has no definition.
    for numbering in &mut all {
        numbering.fill(|name| Some(names.intern(name)));
    }
    parallel::map(all, |Numbering { draft, numbers }| {
        let numbers: Vec<Id> = numbers.into_iter().flatten().collect();
        draft.renumber(&numbers);
    });
}

/// Numbers the definitions of a whole module, so that an edit changes pages that few others read.
fn lay_out_pages(names: &mut Names, all: &mut [Numbering<'_, '_>]) {
    let mut is_before_functions = true;
    for at in 0..all.len() {
        let mut rest = 0..all[at].draft.definitions.len();
        // A chunk that shares no page with its neighbour is not checked again with it.
        if rest.len() > PAGE / 2 {
            names.align(PAGE);
        }
        if is_before_functions && let Some(&first_function) = all[at].draft.functions.first() {
            all[at].define(names, 0..first_function);
            number_functions(names, all);
            rest.start = first_function;
            is_before_functions = false;
        }
        all[at].define(names, rest);
    }
    // The names that are typed later begin a page of their own too.
    names.align(PAGE);
}

/// Gives the ids of functions pages of their own.
///
/// Everything reads the page of the last constants, and a caller reads its callees' pages. With no
/// local id on those, an edit within a function checks neither again.
fn number_functions(names: &mut Names, all: &mut [Numbering<'_, '_>]) {
    names.align(PAGE);
    for numbering in all {
        numbering.define(names, numbering.draft.functions.clone());
    }
    names.align(PAGE);
}
