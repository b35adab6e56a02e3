//! Hints within the text: what a pointer points to, what a constant is, and what a literal means.

use spvasm_grammar::{Kind, Op};
use spvasm_semantics::{Arg, Chain, Inst, Module, Part, Place, Snapshot, TextRange, TextSize};

use crate::support::describe::{self, clipped};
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
    let id = arg.id()?;
    let is_use = arg.kind() != Kind::IdResult && arg.inst().op() != Op::Name;
    if !is_use || !module.def(id)?.is_constant() {
        return None;
    }
    let text = match describe::enumerated(module, arg) {
        Some((_, names)) => names,
        None if describe::is_numeric(module, id) => describe::constant(module, id)?,
        // A name such as `%uint_7` shows its value already.
        None => return None,
    };
    Some(format!("= {}", clipped(&text, 60)))
}

fn operand_name(module: Module<'_>, arg: Arg<'_>) -> Option<String> {
    if !matches!(arg.kind(), Kind::LiteralInteger | Kind::LiteralFloat) {
        return None;
    }
    let inst = arg.inst();
    if let Some((row, parameter_count)) = describe::parameter(module, arg) {
        // The enumerant itself names its only parameter.
        if parameter_count == 1 || row.name.is_empty() {
            return None;
        }
        return Some(format!("{}:", row.name.to_lowercase()));
    }
    let role = arg.role()?;
    if role == "Member" && inst.op() != Op::MemberName {
        return match module.member_name(inst.arg(0)?.id()?, arg.word()?) {
            Some(name) if !name.is_empty() => Some(format!("{}:", clipped(name, 40))),
            _ => Some("member:".into()),
        };
    }
    // Of a run such as a shuffle's components, only the first is named.
    let previous = arg.position()?.checked_sub(1).and_then(|position| inst.arg(position));
    if previous.and_then(Arg::role) == Some(role) {
        return None;
    }
    Some(format!("{}:", role.to_lowercase()))
}

fn access_chain(module: Module<'_>, inst: &Inst) -> Option<String> {
    if !inst.is_whole() || Chain::of(module, inst).is_none() {
        return None;
    }
    Some(describe::path(module, inst.result()?))
}

/// The hints of one request.
struct Hints<F> {
    range: TextRange,
    is_wanted: F,
    found: Vec<Hint>,
}

impl<F: Fn(HintKind) -> bool> Hints<F> {
    fn has_room(&self) -> bool {
        self.found.len() < LIMIT
    }

    /// The label is computed only if the hint would be shown.
    fn add(&mut self, kind: HintKind, offset: TextSize, label: impl FnOnce() -> Option<String>) {
        if (self.is_wanted)(kind)
            && self.range.contains_inclusive(offset)
            && self.has_room()
            && let Some(label) = label()
        {
            self.found.push(Hint { offset, label, kind });
        }
    }
}

/// The hints of the wanted kinds within a range, in order.
pub fn inlay_hints(
    snapshot: &Snapshot,
    range: TextRange,
    wanted: impl Fn(HintKind) -> bool,
) -> Vec<Hint> {
    let mut hints = Hints { range, is_wanted: wanted, found: Vec::new() };
    walk::each_within(snapshot, range, |module, inst, tokens| {
        for arg in inst.operands() {
            let token = part_range(tokens, Place::from(arg).part);
            hints.add(HintKind::OperandName, token.start(), || operand_name(module, arg));
            hints.add(HintKind::Constant, token.end(), || constant(module, arg));
        }
        let end = part_range(tokens, Part::Whole).end();
        hints.add(HintKind::AccessChain, end, || access_chain(module, inst));
        hints.has_room()
    });
    hints.found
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
            r#"OpName %3 "params" OpName %4 "i" OpName %5 ""
            OpMemberName %P 1 "lights" OpMemberName %L 0 "color"
            %int = OpTypeInt 32 1 %v4 = OpTypeVector %int 4
            %0 = OpConstant %int 0 %1 = OpConstant %int 1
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
            "%1 = OpTypeInt 32 0 %2 = OpConstant %1 2 %order = OpConstant %1 264
            %v = OpTypeVector %1 2
            %3 = OpSpecConstantOp %1 IMul %2‹= 2› %order
            %4 = OpConstantComposite %v %2‹= 2› %3‹= 528›
            OpControlBarrier %2‹= Workgroup› %2‹= Workgroup› \
                %order‹= AcquireRelease|WorkgroupMemory›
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
