//! Reads what a module asks of a device: by its declarations, and by its instructions.

use std::collections::{BTreeSet, HashMap};

use spvasm_binary::{Decoded, Decoder};
use spvasm_grammar::{ExecutionMode, Grammar, Op, Scope, StorageClass};

/// A feature that an instruction needs, whatever capabilities the module declares.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    pub name: String,
    /// What a message calls the instruction.
    pub user: String,
}

#[derive(Default)]
pub struct Demands {
    /// The x of SPIR-V 1.x.
    pub spirv_minor: u32,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    pub features: BTreeSet<Feature>,
    /// Whether each subgroup must be full.
    pub full_subgroups: bool,
}

impl Demands {
    /// The demands of a valid module.
    pub fn of(words: &[u32]) -> Demands {
        let mut demands = Demands { spirv_minor: (words[1] >> 8) & 0xff, ..Demands::default() };
        let mut ids = Ids::default();
        let mut decoder = Decoder::new(Grammar::standard(), words);
        while let Some(inst) = decoder.advance() {
            ids.note(inst);
            match (inst.op(), &inst.operands[..]) {
                (Op::Capability, _) => demands.capabilities.extend(inst.words.get(1)),
                (Op::Extension, [name]) => demands.extensions.push(name.string()),
                (Op::TypeCooperativeMatrixKHR, _) => demands.full_subgroups = true,
                _ => demands.features.extend(feature_of(inst, &ids)),
            }
        }
        demands
    }
}

/// The types of data that atomics tell apart.
#[derive(Clone, Copy)]
enum Data {
    Int { width: u32 },
    Float { width: u32 },
    Vector,
}

/// What the instructions so far say of their results.
#[derive(Default)]
struct Ids {
    types_of_values: HashMap<u32, u32>,
    data_types: HashMap<u32, Data>,
    pointer_types: HashMap<u32, StorageClass>,
    constants: HashMap<u32, u32>,
}

impl Ids {
    fn note(&mut self, inst: &Decoded) {
        if let (Some(value), Some(ty)) = (inst.result(), inst.result_type()) {
            self.types_of_values.insert(value, ty);
        }
        match (inst.op(), inst.words) {
            (Op::TypeInt, &[_, id, width, ..]) => {
                self.data_types.insert(id, Data::Int { width });
            }
            (Op::TypeFloat, &[_, id, width, ..]) => {
                self.data_types.insert(id, Data::Float { width });
            }
            (Op::TypeVector, &[_, id, ..]) => {
                self.data_types.insert(id, Data::Vector);
            }
            (Op::TypePointer | Op::TypeUntypedPointerKHR, &[_, id, class, ..]) => {
                self.pointer_types.insert(id, StorageClass(class));
            }
            (Op::Constant, &[_, _, id, value]) => {
                self.constants.insert(id, value);
            }
            _ => {}
        }
    }
}

fn feature_of(inst: &Decoded, ids: &Ids) -> Option<Feature> {
    let feature = |name: &str, user: &str| Some(Feature { name: name.into(), user: user.into() });
    match (inst.op(), inst.words) {
        (Op::ExecutionModeId, &[_, _, mode, ..]) if mode == ExecutionMode::LocalSizeId.0 => {
            feature("maintenance4", "`LocalSizeId`")
        }
        (Op::Variable, &[_, _, _, class, _]) if class == StorageClass::Workgroup.0 => {
            feature("shaderZeroInitializeWorkgroupMemory", "an initializer of `Workgroup` memory")
        }
        (Op::ReadClockKHR, &[_, _, _, scope]) => match Scope(*ids.constants.get(&scope)?) {
            Scope::Device => feature("shaderDeviceClock", "`OpReadClockKHR` in `Device` scope"),
            _ => feature("shaderSubgroupClock", "`OpReadClockKHR` in `Subgroup` scope"),
        },
        (Op::AtomicStore, &[_, pointer, _, _, value]) => {
            atomic_feature(inst.op(), pointer, *ids.types_of_values.get(&value)?, ids)
        }
        (op, &[_, ty, _, pointer, ..]) if inst.instruction?.class == "Atomic" => {
            atomic_feature(op, pointer, ty, ids)
        }
        _ => None,
    }
}

/// Vulkan has a feature for each kind of memory, type and operation.
fn atomic_feature(op: Op, pointer: u32, ty: u32, ids: &Ids) -> Option<Feature> {
    let class = *ids.pointer_types.get(ids.types_of_values.get(&pointer)?)?;
    let memory = match class {
        StorageClass::Workgroup => "Shared",
        StorageClass::Image => "Image",
        _ => "Buffer",
    };
    let operation = match op {
        Op::AtomicFAddEXT => "AtomicAdd",
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => "AtomicMinMax",
        _ => "Atomics",
    };
    let name = match *ids.data_types.get(&ty)? {
        Data::Int { width: 64 } => format!("shader{memory}Int64Atomics"),
        Data::Int { .. } => return None,
        Data::Float { width } => format!("shader{memory}Float{width}{operation}"),
        Data::Vector => "shaderFloat16VectorAtomics".into(),
    };
    Some(Feature { name, user: format!("`{op}` on `{class}` memory") })
}

#[test]
fn each_instruction_names_a_feature_of_the_table() {
    let declarations = "%float = OpTypeFloat 32 %double = OpTypeFloat 64 %long = OpTypeInt 64 0
        %uint = OpTypeInt 32 0 %device = OpConstant %uint 1 %one = OpConstant %double 1
        %in_buffer = OpTypeUntypedPointerKHR StorageBuffer %buffer = OpUndef %in_buffer
        %in_image = OpTypePointer Image %float %texel = OpUndef %in_image
        %in_shared = OpTypePointer Workgroup %long %shared = OpVariable %in_shared Workgroup";
    for (code, expected) in [
        ("%r = OpAtomicExchange %float %buffer %s %s %v", Some("shaderBufferFloat32Atomics")),
        ("OpAtomicStore %buffer %s %s %one", Some("shaderBufferFloat64Atomics")),
        ("%r = OpAtomicFAddEXT %float %texel %s %s %v", Some("shaderImageFloat32AtomicAdd")),
        ("%r = OpAtomicFMaxEXT %float %buffer %s %s %v", Some("shaderBufferFloat32AtomicMinMax")),
        ("%r = OpAtomicLoad %long %shared %s %s", Some("shaderSharedInt64Atomics")),
        ("%r = OpAtomicIAdd %uint %buffer %s %s %v", None),
        ("%r = OpReadClockKHR %long %device", Some("shaderDeviceClock")),
        ("%r = OpVariable %in_shared Workgroup %v", Some("shaderZeroInitializeWorkgroupMemory")),
        ("OpExecutionModeId %main LocalSizeId %x %y %z", Some("maintenance4")),
    ] {
        let text = format!("{declarations} {code}");
        let words = spvasm_binary::assemble(&text, &Default::default()).unwrap().remove(0).words;
        let feature = Demands::of(&words).features.pop_first();
        assert_eq!(feature.as_ref().map(|feature| &*feature.name), expected, "{code}");
        let mut structs = super::table::TABLE.structs.values();
        assert!(expected.is_none_or(|name| structs.any(|known| known.position(name).is_some())));
    }
}
