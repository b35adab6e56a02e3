//! Hints within the text: what a pointer points to, what a constant is, and what a literal means.

use spvasm_grammar::{Kind, Op};
use spvasm_semantics::{Arg, Inst, Module, Part, Place, Snapshot, TextRange, TextSize};

use crate::support::describe::{self, Chain, clipped};
use crate::support::walk::{self, part_range};

/// The most hints for one request: many screens' worth.
const LIMIT: usize = 5_000;

/// What a hint tells. Each has a switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HintKind {
    /// An access chain's path, after the instruction.
    AccessChain,
    /// A constant's value or names, after its id.
    Constant,
    /// An operand's name, before the literal.
    OperandName,
}

/// A hint.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint {
    /// Where it stands.
    pub offset: TextSize,
    /// What it says.
    pub label: String,
    /// What it tells.
    pub kind: HintKind,
}

fn constant(module: Module<'_>, arg: Arg<'_>) -> Option<String> {
    let id = arg.id().filter(|_| arg.kind() != Kind::IdResult)?;
    let op = arg.inst().op();
    module.def(id).filter(|def| def.is_constant() && op != Op::Name)?;
    let value = || describe::constant(module, id).filter(|_| describe::is_numeric(module, id));
    Some(format!(
        "= {}",
        clipped(&describe::enumerated(module, arg).map(|(_, names)| names).or_else(value)?, 60)
    ))
}

fn operand_name(module: Module<'_>, arg: Arg<'_>) -> Option<String> {
    let inst = arg.inst();
    matches!(arg.kind(), Kind::LiteralInteger | Kind::LiteralFloat).then_some(())?;
    let name = match (arg.role(), describe::parameter(module, arg)) {
        (_, Some((row, count))) => Some(row.name).filter(|name| count > 1 && !name.is_empty())?,
        (Some("Member"), _) if inst.op() != Op::MemberName => module
            .member_name(inst.arg(0)?.id()?, arg.word()?)
            .filter(|name| !name.is_empty())
            .unwrap_or("Member"),
        // Of a run such as a shuffle's components, only the first is named.
        (role, _) => role.filter(|_| {
            arg.position().and_then(|at| inst.arg(at.checked_sub(1)?)?.role()) != role
        })?,
    };
    let is_member = arg.role() == Some("Member") && name != "Member";
    Some(format!("{}:", if is_member { clipped(name, 40) } else { name.to_lowercase() }))
}

fn access_chain(module: Module<'_>, inst: &Inst) -> Option<String> {
    Chain::of(module, inst).filter(|_| inst.is_whole())?;
    Some(describe::path(module, inst.result()?))
}

/// The hints of the wanted kinds within a range, in order.
pub fn inlay_hints(
    snapshot: &Snapshot,
    range: TextRange,
    wanted: impl Fn(HintKind) -> bool,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    walk::each_within(snapshot, range, |module, inst, tokens| {
        let mut add = |kind, offset, label: &dyn Fn() -> Option<String>| {
            if wanted(kind) && range.contains_inclusive(offset) && hints.len() < LIMIT {
                hints.extend(label().map(|label| Hint { offset, label, kind }));
            }
        };
        for arg in inst.operands() {
            let token = part_range(tokens, Place::from(arg).part);
            add(HintKind::OperandName, token.start(), &|| operand_name(module, arg));
            add(HintKind::Constant, token.end(), &|| constant(module, arg));
        }
        add(HintKind::AccessChain, part_range(tokens, Part::Whole).end(), &|| {
            access_chain(module, inst)
        });
        hints.len() < LIMIT
    });
    hints
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    /// Checks a text in which `‹` and `›` enclose each hint of a kind.
    fn check(kind: HintKind, expected: &str) {
        let fixture = Fixture::new(&expected.split(['‹', '›']).step_by(2).collect::<String>());
        let mut text = fixture.text();
        for hint in inlay_hints(&fixture, fixture.selection, |found| found == kind).iter().rev() {
            text.insert_str(hint.offset.into(), &format!("‹{}›", hint.label));
        }
        assert_eq!(text, expected.replace("$0", ""));
    }

    #[test]
    fn access_chains_read_as_paths() {
        check(
            HintKind::AccessChain,
            r#"OpName %3 "params" OpName %4 "i" OpName %5 "" OpMemberName %P 1 "lights" OpMemberName %L 0 "color"
            %int = OpTypeInt 32 1 %v4 = OpTypeVector %int 4 %0 = OpConstant %int 0 %1 = OpConstant %int 1
            %L = OpTypeStruct %v4 %Ls = OpTypeRuntimeArray %L %P = OpTypeStruct %int %Ls
            %p = OpTypePointer Uniform %P %pL = OpTypePointer Uniform %L
            %3 = OpVariable %p Uniform %5 = OpVariable %p Uniform %bare = OpVariable %p Uniform
            %9 = OpLoad %int %4
            %a = OpAccessChain %x %3 %1 %9 %0‹params.lights[i].color›
            %b = OpInBoundsAccessChain %pL %5 %1 %1‹lights[1]›
            %c = OpAccessChain %x %b %0 %1‹lights[1].color.y› ; through another
            %d = OpPtrAccessChain %x %bare %n %0‹bare[n].0›
            %e = OpUntypedAccessChainKHR %x %L %77 %0‹%77.color›
            %f = OpAccessChain %x %f %f‹f[f][f[f]][f[f][f[f]]][f[f][f[f]][f[f][f[f]]]][f[f][f[f]][f[f][f[f]]][f[f][f[f]][f[f][f[f]]]]][f[f][f[f]][f[f][f[f]]][f[…›
            %g = OpAccessChain %x"#,
        );
    }

    #[test]
    fn numbered_constants_and_scopes_show_their_values() {
        check(
            HintKind::Constant,
            "%1 = OpTypeInt 32 0 %2 = OpConstant %1 2 %order = OpConstant %1 264 %v = OpTypeVector %1 2
            %3 = OpSpecConstantOp %1 IMul %2‹= 2› %order
            %4 = OpConstantComposite %v %2‹= 2› %3‹= 528›
            OpControlBarrier %2‹= Workgroup› %2‹= Workgroup› %order‹= AcquireRelease|WorkgroupMemory›
            OpStore %p %4‹= (2, 528)›",
        );
    }

    #[test]
    fn bare_literals_show_their_names() {
        check(
            HintKind::OperandName,
            r#"OpExecutionMode %main LocalSize ‹x size:›64 ‹y size:›1 ‹z size:›1
            OpMemberName %S ‹member:›0 "Count"
            OpDecorate %x Binding 0
            OpMemberDecorate %S ‹Count:›0 Offset 16
            %int = OpTypeInt ‹width:›32 ‹signedness:›1
            %s = OpVectorShuffle %v %a %b ‹components:›0 1 2"#,
        );
    }

    #[test]
    fn only_the_range_is_hinted() {
        check(
            HintKind::OperandName,
            "%a = OpTypeFloat 16\n$0%b = OpTypeFloat ‹width:›32\n$0%c = OpTypeFloat 64",
        );
    }
}
