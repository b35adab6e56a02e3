//! Writes the vertex shader that gives a device a fragment shader's triangle and inputs.
//!
//! It has an output of the same type for each input. Each scalar's value is a component of a
//! constant vector, which `VertexIndex` chooses.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use spvasm_job::{Frame, Interpolant};
use spvasm_script::data::{Layout, ListKind, Scalar, Shape};
use spvasm_script::{Interface, Location, Role, StageVariable};

/// The clip coordinates of [`Frame::vertices`], by axis.
const POSITION: [[f32; 3]; 4] = [[-1.0, 3.0, -1.0], [-1.0, -1.0, 3.0], [0.5; 3], [1.0; 3]];

/// The assembly of the vertex stage, for SPIR-V 1.0.
pub(crate) fn text(frame: &Frame, interface: &Interface) -> String {
    let mut stage = VertexStage::default();
    stage.position();
    for varying in &frame.inputs {
        let input = interface.variables.iter().find_map(|variable| match &variable.role {
            Role::Input(input) if input.is_fragment() && input.id == varying.variable => {
                Some(input)
            }
            _ => None,
        });
        if let Some(input) = input {
            stage.output(frame, input, &varying.scalars);
        }
    }
    stage.finish()
}

#[derive(Default)]
struct VertexStage {
    capabilities: BTreeSet<&'static str>,
    outputs: Vec<String>,
    decorations: String,
    globals: String,
    code: String,
    /// The types and constants, by their instructions.
    known: HashMap<String, String>,
    ids: usize,
}

impl VertexStage {
    fn id(&mut self) -> String {
        self.ids += 1;
        format!("%{}", self.ids)
    }

    fn global(&mut self, instruction: &str) -> String {
        let id = self.id();
        line(&mut self.globals, format_args!("{id} = {instruction}"));
        id
    }

    /// A type or a constant, which is declared once.
    fn shared(&mut self, instruction: String) -> String {
        if let Some(id) = self.known.get(&instruction) {
            return id.clone();
        }
        let id = self.global(&instruction);
        self.known.insert(instruction, id.clone());
        id
    }

    fn value(&mut self, instruction: String) -> String {
        let id = self.id();
        line(&mut self.code, format_args!("{id} = {instruction}"));
        id
    }

    fn constant(&mut self, value: u32) -> String {
        let uint = self.scalar_type(Scalar::Uint(4));
        self.shared(format!("OpConstant {uint} {value}"))
    }

    fn scalar_type(&mut self, scalar: Scalar) -> String {
        let width = 8 * scalar.size();
        self.capabilities.extend(match width {
            16 => Some("StorageInputOutput16"),
            64 if scalar.is_float() => Some("Float64"),
            64 => Some("Int64"),
            _ => None,
        });
        self.shared(match scalar {
            _ if scalar.is_float() => format!("OpTypeFloat {width}"),
            Scalar::Int(_) => format!("OpTypeInt {width} 1"),
            _ => format!("OpTypeInt {width} 0"),
        })
    }

    fn words_type(&mut self, count: usize) -> String {
        let uint = self.scalar_type(Scalar::Uint(4));
        self.shared(format!("OpTypeVector {uint} {count}"))
    }

    fn type_of(&mut self, layout: &Layout) -> String {
        match &layout.shape {
            Shape::Scalar(scalar) => self.scalar_type(*scalar),
            Shape::Pointer(_) => self.words_type(2),
            Shape::List(list) => {
                let element = self.type_of(&list.element);
                let len = list.len.unwrap_or(1);
                let instruction = match list.kind {
                    ListKind::Vector => format!("OpTypeVector {element} {len}"),
                    ListKind::Matrix => format!("OpTypeMatrix {element} {len}"),
                    ListKind::Array => {
                        format!("OpTypeArray {element} {}", self.constant(len as u32))
                    }
                };
                self.shared(instruction)
            }
            Shape::Struct(_, members) => {
                let types: Vec<_> = members.iter().map(|it| self.type_of(&it.layout)).collect();
                self.global(&format!("OpTypeStruct {}", types.join(" ")))
            }
        }
    }

    fn variable(&mut self, ty: &str) -> String {
        let pointer = self.shared(format!("OpTypePointer Output {ty}"));
        let variable = self.global(&format!("OpVariable {pointer} Output"));
        self.outputs.push(variable.clone());
        variable
    }

    fn position(&mut self) {
        let layout = Layout::packed(ListKind::Vector, Scalar::Float(4).into(), Some(4));
        let ty = self.type_of(&layout);
        let variable = self.variable(&ty);
        line(&mut self.decorations, format_args!("OpDecorate {variable} BuiltIn Position"));
        let mut values = POSITION.iter().map(|axis| axis.map(|value| value.to_bits().into()));
        self.store(&variable, &layout, &mut values);
    }

    fn output(&mut self, frame: &Frame, input: &StageVariable, scalars: &[Interpolant]) {
        let layout = match &input.layout.shape {
            Shape::List(list) if input.is_per_vertex => &list.element,
            _ => &input.layout,
        };
        let ty = self.type_of(layout);
        let variable = self.variable(&ty);
        match &layout.shape {
            Shape::Struct(_, members) if input.is_block => {
                line(&mut self.decorations, format_args!("OpDecorate {ty} Block"));
                let mut first_scalar = 0;
                for (index, member) in members.iter().enumerate() {
                    let target = format!("OpMemberDecorate {ty} {index}");
                    self.locate(&target, input.locations.get(first_scalar));
                    first_scalar += member.layout.scalars;
                }
            }
            _ => self.locate(&format!("OpDecorate {variable}"), input.locations.first()),
        }
        let mut values = (0..layout.scalars).map(|index| {
            [0, 1, 2].map(|vertex| {
                let skipped = if input.is_per_vertex { vertex * layout.scalars } else { 0 };
                let interpolant = scalars.get(skipped + index).unwrap_or(&scalars[index]);
                interpolant.at(frame.size, frame.vertices()[vertex])
            })
        });
        self.store(&variable, layout, &mut values);
    }

    fn locate(&mut self, target: &str, place: Option<&Location>) {
        let Location { location, component } = place.copied().unwrap_or_default();
        line(&mut self.decorations, format_args!("{target} Location {location}"));
        if component > 0 {
            line(&mut self.decorations, format_args!("{target} Component {component}"));
        }
    }

    /// Stores each scalar of a part of a variable. `chain` is the variable and the indexes of the
    /// part, and `values` gives each scalar's bits at the three vertices.
    fn store(&mut self, chain: &str, layout: &Layout, values: &mut dyn Iterator<Item = [u64; 3]>) {
        let parts = match &layout.shape {
            Shape::List(list) => vec![&*list.element; list.len.unwrap_or(0)],
            Shape::Struct(_, members) => members.iter().map(|member| &member.layout).collect(),
            Shape::Scalar(_) | Shape::Pointer(_) => {
                let ty = self.type_of(layout);
                let value = self.chosen(layout, &ty, values.next().unwrap_or_default());
                let pointer = self.shared(format!("OpTypePointer Output {ty}"));
                let pointer = self.value(format!("OpAccessChain {pointer} {chain}"));
                line(&mut self.code, format_args!("OpStore {pointer} {value}"));
                return;
            }
        };
        for (index, part) in parts.into_iter().enumerate() {
            let index = self.constant(index as u32);
            self.store(&format!("{chain} {index}"), part, values);
        }
    }

    /// The scalar of the vertex that is running. It is made from 32-bit words, since a device may
    /// pass a narrow or a wide type between stages without having constants of it.
    fn chosen(&mut self, layout: &Layout, ty: &str, bits: [u64; 3]) -> String {
        if let Shape::Scalar(half @ Scalar::Float(2)) = layout.shape {
            let wide = bits.map(|bits| (half.number(bits).to_f64() as f32).to_bits());
            let word = self.chosen_word(wide);
            let float = self.scalar_type(Scalar::Float(4));
            let float = self.value(format!("OpBitcast {float} {word}"));
            return self.value(format!("OpFConvert {ty} {float}"));
        }
        let low = self.chosen_word(bits.map(|bits| bits as u32));
        match layout.size {
            2 => self.value(format!("OpSConvert {ty} {low}")),
            8 => {
                let high = self.chosen_word(bits.map(|bits| (bits >> 32) as u32));
                let pair = self.words_type(2);
                let pair = self.value(format!("OpCompositeConstruct {pair} {low} {high}"));
                self.value(format!("OpBitcast {ty} {pair}"))
            }
            _ => self.value(format!("OpBitcast {ty} {low}")),
        }
    }

    fn chosen_word(&mut self, words: [u32; 3]) -> String {
        let uint = self.scalar_type(Scalar::Uint(4));
        let vector = self.words_type(3);
        let words = words.map(|word| self.constant(word)).join(" ");
        let words = self.shared(format!("OpConstantComposite {vector} {words}"));
        self.value(format!("OpVectorExtractDynamic {uint} {words} %vertex"))
    }

    fn finish(mut self) -> String {
        let uint = self.scalar_type(Scalar::Uint(4));
        let mut head = String::from("OpCapability Shader\n");
        for capability in &self.capabilities {
            line(&mut head, format_args!("OpCapability {capability}"));
        }
        if self.capabilities.contains("StorageInputOutput16") {
            head += "OpExtension \"SPV_KHR_16bit_storage\"\n";
        }
        let outputs = self.outputs.join(" ");
        let VertexStage { decorations, globals, code, .. } = self;
        format!(
            "{head}OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main \"main\" %vertex_index {outputs}
            OpDecorate %vertex_index BuiltIn VertexIndex
            {decorations}{globals}
            %input = OpTypePointer Input {uint}
            %vertex_index = OpVariable %input Input
            %void = OpTypeVoid
            %signature = OpTypeFunction %void
            %main = OpFunction %void None %signature
            %start = OpLabel
            %vertex = OpLoad {uint} %vertex_index
            {code}OpReturn
            OpFunctionEnd\n"
        )
    }
}

fn line(text: &mut String, line: std::fmt::Arguments) {
    writeln!(text, "{line}").expect("a string takes any text");
}
