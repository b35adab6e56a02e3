//! Inserts a missing `OpSelectionMerge`.

use rustc_hash::FxHashSet;
use spvasm_semantics::Cfg;
use spvasm_validate::code;

use super::Site;

/// How many blocks are offered where several could be the merge.
const CHOICES: usize = 3;

/// The blocks that can be a header's merge, and whether its branches meet again in them.
///
/// The header must be a candidate's immediate dominator, and no other construct may have claimed it. Nor may one
/// candidate lead to another, as a case that falls through does: that would enter the construct after leaving it.
fn candidates(cfg: &Cfg, header: u32) -> Vec<(u32, bool)> {
    let blocks = 0..cfg.blocks.len() as u32;
    let tree = &cfg.dominators;
    let claimed: FxHashSet<u32> = blocks
        .clone()
        .flat_map(|block| [cfg.merge_of(block), cfg.continue_of(block)])
        .flatten()
        .collect();
    let children: Vec<u32> =
        blocks.filter(|&block| block != header && tree.parent(block) == Some(header)).collect();
    // The children are dominated by the header alone, so each other block under it has one child above it.
    let mut branch_of = vec![None; cfg.blocks.len()];
    children.iter().for_each(|&child| branch_of[child as usize] = Some(child));
    for &block in tree.order() {
        branch_of[block as usize] = branch_of[block as usize]
            .or(tree.parent(block).and_then(|parent| branch_of[parent as usize]));
    }
    let feeders = |child: u32| {
        cfg.predecessors
            .from(child)
            .iter()
            .filter_map(|&from| branch_of[from as usize])
            .filter(move |&from| from != child)
    };
    let leading_on: FxHashSet<u32> = children
        .iter()
        .filter(|child| !claimed.contains(child))
        .flat_map(|&child| feeders(child))
        .collect();
    let open =
        children.iter().filter(|child| !claimed.contains(child) && !leading_on.contains(child));
    open.map(|&child| (child, feeders(child).next().is_some())).collect()
}

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let branch = Some(site.inst).filter(|_| site.diagnostic.code == code::MISSING_MERGE)?;
    let cfg = module.function_at(branch.key())?.cfg(module.db());
    let header =
        cfg.block_at(branch.key()).filter(|&header| cfg.blocks[header as usize].merge.is_none())?;
    let mut found = candidates(cfg, header);
    if found.iter().any(|&(_, is_join)| is_join) {
        found.retain(|&(_, is_join)| is_join);
    }
    let slot = site.writer.before(branch);
    for &(block, _) in found.iter().rev().take(CHOICES) {
        let label = site.module.spell(cfg.blocks[block as usize].label.result()?);
        site.writer.insert(&slot, &format!("OpSelectionMerge {label} None"));
        site.writer.claim(format!("merge {label}"));
        site.offer(format!("Insert `OpSelectionMerge {label} None`"), found.len() == 1);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{mended, offered};
    use crate::testing::shader;

    #[test]
    fn the_block_where_the_branches_meet_is_the_merge() {
        let bodies = [
            "OpSelectionMerge %end None\nOpBranchConditional %true %a %b\n%a = OpLabel
             OpSelectionMerge %inner None\nOpBranchConditional %true %c %inner\n%c = OpLabel\nOpBranch %inner
             %inner = OpLabel\nOpBranch %end\n%b = OpLabel\nOpBranch %end\n%end = OpLabel",
            "OpSelectionMerge %end None\nOpSwitch %uint_1 %end 1 %a 2 %b 3 %c\n%a = OpLabel\nOpBranch %b
             %b = OpLabel\nOpBranch %end\n%c = OpLabel\nOpReturn\n%end = OpLabel",
        ];
        for right in bodies.map(|body| shader("", body)) {
            let wrong: String = right
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("OpSelectionMerge"))
                .collect();
            assert_eq!(mended(&wrong), right);
        }
    }

    #[test]
    fn branches_that_never_meet_leave_a_choice() {
        let text =
            shader("", "$0OpBranchConditional %true %a %b\n%a = OpLabel\nOpReturn\n%b = OpLabel");
        let titles: Vec<_> = offered(&text).into_iter().map(|fix| fix.0).collect();
        assert_eq!(
            titles,
            ["Insert `OpSelectionMerge %b None`?", "Insert `OpSelectionMerge %a None`?"]
        );
    }
}
