//! Valid Vulkan compute modules of any size, in the shapes that strain a validator.

use std::fmt::Write;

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
struct Parts {
    entries: String,
    modes: String,
    names: String,
    decorations: String,
    types: String,
    functions: String,
    main: String,
}

macro_rules! add {
    ($part:expr, $($format:tt)+) => {
        writeln!($part, $($format)+).expect("a string takes any text")
    };
}

/// 22 lines that load, compute, choose and loop, from `%v{n}` to `%v{n + 1}`.
fn step(code: &mut String, n: usize) {
    let next = n + 1;
    add!(code, "%p{n} = OpAccessChain %ptr %data %zero %v{n}\n%x{n} = OpLoad %uint %p{n}");
    add!(code, "%f{n} = OpConvertUToF %float %x{n}\n%root{n} = OpExtInst %float %glsl Sqrt %f{n}");
    add!(code, "%small{n} = OpFOrdLessThan %bool %root{n} %half\nOpSelectionMerge %join{n} None");
    add!(
        code,
        "OpBranchConditional %small{n} %then{n} %else{n}\n%then{n} = OpLabel\n%sum{n} = OpIAdd %uint %x{n} %one"
    );
    add!(
        code,
        "OpBranch %join{n}\n%else{n} = OpLabel\nOpStore %p{n} %v{n}\nOpBranch %join{n}\n%join{n} = OpLabel"
    );
    add!(
        code,
        "%v{next} = OpPhi %uint %sum{n} %then{n} %x{n} %else{n}\nOpBranch %loop{n}\n%loop{n} = OpLabel"
    );
    add!(
        code,
        "OpLoopMerge %done{n} %again{n} None\nOpBranchConditional %small{n} %again{n} %done{n}"
    );
    add!(code, "%again{n} = OpLabel\nOpBranch %loop{n}\n%done{n} = OpLabel");
}

impl Parts {
    fn steps(&mut self, lines: usize, inline: bool) {
        let steps = (lines / 22).max(2);
        if inline {
            add!(self.main, "%v0 = OpCopyObject %uint %one");
            return (0..steps).for_each(|n| step(&mut self.main, n));
        }
        for first in (0..steps).step_by(10).map(|first| first / 10 * 11) {
            add!(
                self.functions,
                "%g{first} = OpFunction %uint None %unary\n%v{first} = OpFunctionParameter %uint"
            );
            add!(self.functions, "%start{first} = OpLabel");
            let end = first + steps.min(10);
            (first..end).for_each(|n| step(&mut self.functions, n));
            add!(self.functions, "OpReturnValue %v{end}\nOpFunctionEnd");
            add!(self.main, "%call{first} = OpFunctionCall %uint %g{first} %one");
        }
    }

    fn globals(&mut self, lines: usize) {
        for n in 0..lines * 9 / 50 {
            add!(self.names, "OpName %Pair{n} \"Pair{n}\"");
            add!(self.decorations, "OpDecorate %spec{n} SpecId {n}");
            add!(
                self.types,
                "%spec{n} = OpSpecConstant %uint {n}\n%Pair{n} = OpTypeStruct %uint %float"
            );
            add!(self.types, "%pair{n} = OpSpecConstantComposite %Pair{n} %spec{n} %half");
        }
        self.steps(lines / 10, false);
    }

    fn exits(&mut self, lines: usize) {
        add!(self.main, "OpSelectionMerge %exit None\nOpSwitch %zero %b0\n%b0 = OpLabel");
        (1..lines / 2)
            .for_each(|n| add!(self.main, "OpBranchConditional %yes %exit %b{n}\n%b{n} = OpLabel"));
        add!(self.main, "OpBranch %exit\n%exit = OpLabel");
    }

    fn nested(&mut self, lines: usize) {
        for nest in Vec::from_iter(0..lines / 5).chunks(1_000) {
            for n in nest {
                add!(
                    self.main,
                    "OpSelectionMerge %m{n} None\nOpBranchConditional %yes %t{n} %m{n}\n%t{n} = OpLabel"
                );
            }
            nest.iter().rev().for_each(|n| add!(self.main, "OpBranch %m{n}\n%m{n} = OpLabel"));
        }
    }

    fn switch(&mut self, lines: usize) {
        for cases in Vec::from_iter(0..lines / 3).chunks(16_000) {
            add!(self.main, "OpSelectionMerge %m{0} None\nOpSwitch %one %m{0}", cases[0]);
            cases.iter().for_each(|n| add!(self.main, "  {n} %c{n}"));
            cases.iter().for_each(|n| add!(self.main, "%c{n} = OpLabel\nOpBranch %m{}", cases[0]));
            add!(self.main, "%m{} = OpLabel", cases[0]);
        }
    }

    fn entry_points(&mut self, lines: usize) {
        self.steps(lines * 9 / 10, false);
        let calls = std::mem::take(&mut self.main);
        add!(
            self.functions,
            "%shared = OpFunction %void None %fn\n%calls = OpLabel\n{calls}OpReturn\nOpFunctionEnd"
        );
        for n in 0..lines / 70 {
            add!(self.entries, "OpEntryPoint GLCompute %e{n} \"e{n}\" %data");
            add!(self.modes, "OpExecutionMode %e{n} LocalSize 1 1 1");
            add!(self.functions, "%e{n} = OpFunction %void None %fn\n%l{n} = OpLabel");
            add!(self.functions, "%r{n} = OpFunctionCall %void %shared\nOpReturn\nOpFunctionEnd");
        }
    }

    fn structs(&mut self, lines: usize) {
        for n in 0..lines / 4 {
            let inner = if n % 250 == 0 { "uint".to_owned() } else { format!("S{}", n - 1) };
            add!(
                self.types,
                "%S{n} = OpTypeStruct %{inner} %float\n%P{n} = OpTypePointer Function %S{n}"
            );
            self.main += &format!("%s{n} = OpVariable %P{n} Function\n");
        }
        (0..lines / 4).for_each(|n| add!(self.main, "%w{n} = OpLoad %S{n} %s{n}"));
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
            Shape::Functions | Shape::Inlined => parts.steps(lines, self == Shape::Inlined),
            Shape::Globals => parts.globals(lines),
            Shape::Exits => parts.exits(lines),
            Shape::Nested => parts.nested(lines),
            Shape::Switch => parts.switch(lines),
            Shape::EntryPoints => parts.entry_points(lines),
            Shape::Structs => parts.structs(lines),
            Shape::OneLine => return Shape::Functions.module(lines).replace('\n', " "),
        }
        let Parts { entries, modes, names, decorations, types, functions, main } = parts;
        format!(
            "OpCapability Shader\n%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n\
             OpEntryPoint GLCompute %main \"main\" %data\n{entries}OpExecutionMode %main LocalSize 1 1 1\n{modes}{names}\
             OpDecorate %words ArrayStride 4\nOpDecorate %Data Block\nOpMemberDecorate %Data 0 Offset 0\n\
             OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0\n{decorations}\
             %void = OpTypeVoid\n%bool = OpTypeBool\n%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32\n\
             %fn = OpTypeFunction %void\n%unary = OpTypeFunction %uint %uint\n%words = OpTypeRuntimeArray %uint\n\
             %Data = OpTypeStruct %words\n%block = OpTypePointer StorageBuffer %Data\n\
             %ptr = OpTypePointer StorageBuffer %uint\n%data = OpVariable %block StorageBuffer\n\
             %yes = OpConstantTrue %bool\n%zero = OpConstant %uint 0\n%one = OpConstant %uint 1\n\
             %half = OpConstant %float 0.5\n{types}{functions}\
             %main = OpFunction %void None %fn\n%entry = OpLabel\n{main}OpReturn\nOpFunctionEnd\n"
        )
    }
}
