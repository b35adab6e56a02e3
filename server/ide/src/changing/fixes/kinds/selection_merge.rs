//! Inserts a missing `OpSelectionMerge`.

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

/// How many blocks are offered where several could be the merge block.
const MOST_CHOICES: usize = 3;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let branch = site.inst;
    let function = module.function_at(branch.key())?;
    let cfg = function.cfg(module.db());
    let header = cfg.block_at(branch.key())?;
    if cfg.blocks[header as usize].merge.is_some() {
        return None;
    }
    let candidates = site.cache.merge_blocks(function).candidates(header);
    let is_safe = candidates.len() == 1;
    let slot = site.writer.before(branch);
    let mut fixes = Vec::new();
    for &block in candidates.iter().rev().take(MOST_CHOICES) {
        let label = module.spell(cfg.blocks[block as usize].label.result()?);
        let code = format!("OpSelectionMerge {label} None");
        site.writer.insert(&slot, &code);
        site.writer.claim(format!("the merge block {label}"));
        fixes.push(site.fix(format!("Insert `{code}`"), is_safe));
    }
    Some(fixes)
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{mended, offered};
    use crate::testing::shader;

    #[test]
    fn the_block_where_the_branches_meet_is_the_merge() {
        let nested = "OpSelectionMerge %end None
            OpBranchConditional %true %a %b
            %a = OpLabel
            OpSelectionMerge %inner None
            OpBranchConditional %true %c %inner
            %c = OpLabel
            OpBranch %inner
            %inner = OpLabel
            OpBranch %end
            %b = OpLabel
            OpBranch %end
            %end = OpLabel";
        let switch = "OpSelectionMerge %end None
            OpSwitch %uint_1 %end 1 %a 2 %b 3 %c
            %a = OpLabel
            OpBranch %b
            %b = OpLabel
            OpBranch %end
            %c = OpLabel
            OpReturn
            %end = OpLabel";
        for body in [nested, switch] {
            let right = shader("", body);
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
        let titles: Vec<_> = offered(&text).into_iter().map(|fix| fix.title).collect();
        assert_eq!(
            titles,
            ["Insert `OpSelectionMerge %b None`?", "Insert `OpSelectionMerge %a None`?"]
        );
    }
}
