//! Valid Vulkan compute modules of any size, in the shapes that strain a validator.

use std::fmt::Write;
use std::ops::Range;

/// What most of a generated module consists of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Functions of about 200 lines, with selections and loops.
    Functions,
    /// The same code in one function.
    Inlined,
    /// Types, constants, names and decorations.
    Globals,
    /// Branches to one exit.
    Exits,
    /// Selections nested as deep as the limit allows, over and over.
    Nested,
    /// Switches with as many cases as the limit allows.
    Switch,
    /// Entry points that share a call graph.
    EntryPoints,
    /// Structs nested as deep as the limit allows, over and over.
    Structs,
    /// [`Shape::Functions`] on one line.
    OneLine,
}

/// The parts of a module that shapes add to.
#[derive(Default)]
pub(crate) struct Parts {
    pub entries: String,
    pub modes: String,
    pub names: String,
    pub decorations: String,
    pub types: String,
    pub functions: String,
    pub main: String,
}

/// Adds one line to a part.
macro_rules! add {
    ($part:expr, $($format:tt)+) => {
        writeln!($part, $($format)+).expect("a string takes any text")
    };
}
pub(crate) use add;

const LINES_PER_STEP: usize = 22;
const STEPS_PER_FUNCTION: usize = 10;
const DEEPEST_SELECTION: usize = 1_000;
const DEEPEST_STRUCT: usize = 250;
const MOST_CASES: usize = 16_000;

/// Code that loads, computes, chooses and loops, from `%v{n}` to `%v{n + 1}`.
fn step(code: &mut String, n: usize) {
    let next = n + 1;
    add!(code, "%p{n} = OpAccessChain %ptr %data %zero %v{n}");
    add!(code, "%x{n} = OpLoad %uint %p{n}");
    add!(code, "%f{n} = OpConvertUToF %float %x{n}");
    add!(code, "%root{n} = OpExtInst %float %glsl Sqrt %f{n}");
    add!(code, "%small{n} = OpFOrdLessThan %bool %root{n} %half");
    add!(code, "OpSelectionMerge %join{n} None");
    add!(code, "OpBranchConditional %small{n} %then{n} %else{n}");
    add!(code, "%then{n} = OpLabel");
    add!(code, "%sum{n} = OpIAdd %uint %x{n} %one");
    add!(code, "OpBranch %join{n}");
    add!(code, "%else{n} = OpLabel");
    add!(code, "OpStore %p{n} %v{n}");
    add!(code, "OpBranch %join{n}");
    add!(code, "%join{n} = OpLabel");
    add!(code, "%v{next} = OpPhi %uint %sum{n} %then{n} %x{n} %else{n}");
    add!(code, "OpBranch %loop{n}");
    add!(code, "%loop{n} = OpLabel");
    add!(code, "OpLoopMerge %done{n} %again{n} None");
    add!(code, "OpBranchConditional %small{n} %again{n} %done{n}");
    add!(code, "%again{n} = OpLabel");
    add!(code, "OpBranch %loop{n}");
    add!(code, "%done{n} = OpLabel");
}

fn steps_in(lines: usize) -> usize {
    (lines / LINES_PER_STEP).max(2)
}

/// The numbers below `count`, in runs of at most `most`.
fn runs(count: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(most).map(move |start| start..count.min(start + most))
}

impl Parts {
    fn inlined(&mut self, lines: usize) {
        add!(self.main, "%v0 = OpCopyObject %uint %one");
        for n in 0..steps_in(lines) {
            step(&mut self.main, n);
        }
    }

    fn functions(&mut self, lines: usize) {
        let steps = steps_in(lines);
        for function in 0..steps.div_ceil(STEPS_PER_FUNCTION) {
            // Each function has one more value than it has steps.
            let first = function * (STEPS_PER_FUNCTION + 1);
            let end = first + steps.min(STEPS_PER_FUNCTION);
            add!(self.functions, "%g{first} = OpFunction %uint None %unary");
            add!(self.functions, "%v{first} = OpFunctionParameter %uint");
            add!(self.functions, "%start{first} = OpLabel");
            for n in first..end {
                step(&mut self.functions, n);
            }
            add!(self.functions, "OpReturnValue %v{end}");
            add!(self.functions, "OpFunctionEnd");
            add!(self.main, "%call{first} = OpFunctionCall %uint %g{first} %one");
        }
    }

    fn globals(&mut self, lines: usize) {
        for n in 0..lines * 9 / 50 {
            add!(self.names, "OpName %Pair{n} \"Pair{n}\"");
            add!(self.decorations, "OpDecorate %spec{n} SpecId {n}");
            add!(self.types, "%spec{n} = OpSpecConstant %uint {n}");
            add!(self.types, "%Pair{n} = OpTypeStruct %uint %float");
            add!(self.types, "%pair{n} = OpSpecConstantComposite %Pair{n} %spec{n} %half");
        }
        self.functions(lines / 10);
    }

    fn exits(&mut self, lines: usize) {
        add!(self.main, "OpSelectionMerge %exit None");
        add!(self.main, "OpSwitch %zero %b0");
        add!(self.main, "%b0 = OpLabel");
        for n in 1..lines / 2 {
            add!(self.main, "OpBranchConditional %yes %exit %b{n}");
            add!(self.main, "%b{n} = OpLabel");
        }
        add!(self.main, "OpBranch %exit");
        add!(self.main, "%exit = OpLabel");
    }

    fn nested(&mut self, lines: usize) {
        for levels in runs(lines / 5, DEEPEST_SELECTION) {
            for n in levels.clone() {
                add!(self.main, "OpSelectionMerge %m{n} None");
                add!(self.main, "OpBranchConditional %yes %t{n} %m{n}");
                add!(self.main, "%t{n} = OpLabel");
            }
            for n in levels.rev() {
                add!(self.main, "OpBranch %m{n}");
                add!(self.main, "%m{n} = OpLabel");
            }
        }
    }

    fn switch(&mut self, lines: usize) {
        for cases in runs(lines / 3, MOST_CASES) {
            let merge = format!("%m{}", cases.start);
            add!(self.main, "OpSelectionMerge {merge} None");
            add!(self.main, "OpSwitch %one {merge}");
            for n in cases.clone() {
                add!(self.main, "  {n} %c{n}");
            }
            for n in cases {
                add!(self.main, "%c{n} = OpLabel");
                add!(self.main, "OpBranch {merge}");
            }
            add!(self.main, "{merge} = OpLabel");
        }
    }

    fn entry_points(&mut self, lines: usize) {
        self.functions(lines * 9 / 10);
        let calls = std::mem::take(&mut self.main);
        self.void_function("%shared", "%calls", &calls);
        for n in 0..lines / 70 {
            add!(self.entries, "OpEntryPoint GLCompute %e{n} \"e{n}\" %data");
            add!(self.modes, "OpExecutionMode %e{n} LocalSize 1 1 1");
            let call = format!("%r{n} = OpFunctionCall %void %shared\n");
            self.void_function(&format!("%e{n}"), &format!("%l{n}"), &call);
        }
    }

    fn structs(&mut self, lines: usize) {
        let count = lines / 4;
        for n in 0..count {
            let is_innermost = n.is_multiple_of(DEEPEST_STRUCT);
            let inner = if is_innermost { "uint".to_owned() } else { format!("S{}", n - 1) };
            add!(self.types, "%S{n} = OpTypeStruct %{inner} %float");
            add!(self.types, "%P{n} = OpTypePointer Function %S{n}");
            add!(self.main, "%s{n} = OpVariable %P{n} Function");
        }
        for n in 0..count {
            add!(self.main, "%w{n} = OpLoad %S{n} %s{n}");
        }
    }

    fn void_function(&mut self, id: &str, label: &str, body: &str) {
        add!(self.functions, "{id} = OpFunction %void None %fn");
        add!(self.functions, "{label} = OpLabel");
        add!(self.functions, "{body}OpReturn");
        add!(self.functions, "OpFunctionEnd");
    }

    /// The parts within the declarations that all shapes share.
    pub fn module(self) -> String {
        let Parts { entries, modes, names, decorations, types, functions, main } = self;
        format!(
            "OpCapability Shader
%glsl = OpExtInstImport \"GLSL.std.450\"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\" %data
{entries}\
OpExecutionMode %main LocalSize 1 1 1
{modes}{names}\
OpDecorate %words ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
{decorations}\
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%fn = OpTypeFunction %void
%unary = OpTypeFunction %uint %uint
%words = OpTypeRuntimeArray %uint
%Data = OpTypeStruct %words
%block = OpTypePointer StorageBuffer %Data
%ptr = OpTypePointer StorageBuffer %uint
%data = OpVariable %block StorageBuffer
%yes = OpConstantTrue %bool
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%half = OpConstant %float 0.5
{types}{functions}\
%main = OpFunction %void None %fn
%entry = OpLabel
{main}\
OpReturn
OpFunctionEnd
"
        )
    }
}

impl Shape {
    /// Every shape, the three that compilers usually produce first.
    pub const ALL: [Shape; 9] = {
        use Shape::*;
        [Functions, Inlined, Globals, Exits, Nested, Switch, EntryPoints, Structs, OneLine]
    };

    /// A module of about this many lines, for the target `vulkan1.3`.
    pub fn module(self, lines: usize) -> String {
        let mut parts = Parts::default();
        match self {
            Shape::Functions => parts.functions(lines),
            Shape::Inlined => parts.inlined(lines),
            Shape::Globals => parts.globals(lines),
            Shape::Exits => parts.exits(lines),
            Shape::Nested => parts.nested(lines),
            Shape::Switch => parts.switch(lines),
            Shape::EntryPoints => parts.entry_points(lines),
            Shape::Structs => parts.structs(lines),
            Shape::OneLine => return Shape::Functions.module(lines).replace('\n', " "),
        }
        parts.module()
    }
}
