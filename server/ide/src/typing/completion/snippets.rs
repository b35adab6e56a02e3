//! Snippets. Each is offered only where it leaves a valid module valid, and declares what it uses.

use spvasm_grammar::{Capability, Decoration, Kind, Op, StorageClass};
use spvasm_semantics::{Block, Inst, TextRange, TextSize, is_terminator};
use spvasm_tree::Edit;
use spvasm_validate::{Section, takes_capability};

use super::{Completer, Item, ItemKind, closeness};
use crate::support::writer::missing;

/// Gives a snippet's lines, having written its other edits. A placeholder is `${1:text}`, and `$0` is the last stop.
type Build = for<'a> fn(&mut Completer<'a>) -> Option<String>;

const SNIPPETS: &[(&str, &str, Build)] = &[
    ("compute", "a compute module", compute),
    ("buffer", "a storage buffer", buffer),
    ("if", "an if/else", selection),
    ("loop", "a counted loop", counted_loop),
];

/// A snippet with each placeholder's text in its place.
fn without_placeholders(snippet: &str) -> String {
    let mut parts = snippet.split("${");
    let head = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(head, |text, part| {
            text + &part.split_once(':').map_or(part, |(_, rest)| rest).replacen('}', "", 1)
        })
        .replace("$0", "")
}

impl<'a> Completer<'a> {
    pub(super) fn snippets(&mut self) {
        if self.cursor.is_followed || self.cursor.indent().is_none() {
            return;
        }
        for &(label, detail, build) in SNIPPETS {
            let Some(snippet) = closeness(self.cursor.typed, label).and_then(|_| build(self))
            else {
                continue;
            };
            let text = without_placeholders(&snippet);
            let edits = self.writer.finish();
            let item = Item {
                detail: detail.into(),
                text,
                snippet: Some(snippet),
                edits,
                ..Item::new(label, ItemKind::Snippet)
            };
            let item = self.aligned(item);
            self.found.items.push(item);
        }
    }

    /// Lays out an item that starts its line in the style of the file.
    pub(super) fn aligned(&mut self, mut item: Item) -> Item {
        let Some(range) = self.cursor.indent() else { return item };
        let style = self.writer.style_at(self.cursor.offset);
        let indent = self.cursor.module.db().slice(range);
        let mut kept = 0;
        for text in [&mut item.text].into_iter().chain(&mut item.snippet) {
            let lines = text
                .split('\n')
                .map(|line| style.line(&indent, line))
                .collect::<Vec<_>>()
                .join(style.line_end);
            kept = indent.bytes().zip(lines.bytes()).take_while(|(old, new)| old == new).count();
            *text = lines[kept..].to_owned();
        }
        if kept < indent.len() {
            let range = TextRange::new(range.start() + TextSize::new(kept as u32), range.end());
            let at = item.edits.partition_point(|edit| edit.range.start() <= range.start());
            item.edits.insert(at, Edit { range, text: String::new() });
        }
        item
    }

    /// The instructions above and below the line being typed.
    fn neighbours(&self) -> (Option<&'a Inst>, Option<&'a Inst>) {
        let Some(inst) = self.cursor.inst else { return (None, self.cursor.module.code().next()) };
        let is_word =
            self.cursor.module.db().range(inst.whole_place()).start() == self.cursor.word.start();
        (
            if is_word { self.cursor.module.above(inst.key()).next() } else { Some(inst) },
            self.cursor.module.below(inst.key()).next(),
        )
    }

    /// The block that new blocks can be cut into here.
    fn open_block(&self) -> Option<&'a Block> {
        let module = self.cursor.module;
        let (above, _) = self.neighbours();
        let above =
            above.filter(|above| !is_terminator(above.op()) && above.op() != Op::SelectionMerge)?;
        let is_line =
            |inst: &&Inst| matches!(inst.op(), Op::Line | Op::NoLine) || inst.row().is_none();
        let must_lead = self
            .cursor
            .module
            .below(above.key())
            .find(|inst| !is_line(inst))
            .is_some_and(|next| next.is_variable() || next.op() == Op::Phi);
        let cfg = module.function_at(above.key())?.cfg(module.db());
        // A loop's header must stay one block, and nothing stands after a function's end.
        let block = &cfg.blocks[cfg.block_at(above.key())? as usize];
        let is_past_end = block.terminator.as_ref().is_some_and(|end| end.key() < above.key())
            || above.op() == Op::FunctionEnd;
        (!must_lead && !block.is_loop() && !is_past_end).then_some(block)
    }

    /// Tells the `OpPhi`s after a block that they are now reached from another label.
    fn hand_over(&mut self, block: &'a Block, label: &str) {
        let module = self.cursor.module;
        for successor in block.targets().filter_map(|target| module.def_of(target)) {
            let leading = self
                .cursor
                .module
                .below(successor.key())
                .take_while(|inst| matches!(inst.op(), Op::Phi | Op::Line | Op::NoLine));
            for (parent, _) in
                leading.flat_map(Inst::uses).filter(|&(_, id)| Some(id) == block.label.result())
            {
                self.writer.replace(parent, label);
            }
        }
    }
}

fn compute(completer: &mut Completer<'_>) -> Option<String> {
    let module = completer.cursor.module;
    let is_kernel = module.target().is_opencl();
    let is_wide = is_kernel && takes_capability(module, Capability::Int64);
    let (int, bits, wide) =
        if is_wide { ("ulong", 64, "OpCapability Int64\n") } else { ("uint", 32, "") };
    let (stage, mode) = match is_kernel {
        true => (
            format!(
                "Addresses\nOpCapability Kernel\n{wide}OpMemoryModel Physical{bits} OpenCL\nOpEntryPoint Kernel"
            ),
            "",
        ),
        false => (
            "Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute".into(),
            "OpExecutionMode %main LocalSize ${1:64} ${2:1} ${3:1}\n",
        ),
    };
    let text = format!(
        "OpCapability {stage} %main \"main\" %global_id\n{mode}\
         OpDecorate %global_id BuiltIn GlobalInvocationId\n\n\
         %void = OpTypeVoid\n\
         %{int} = OpTypeInt {bits} 0\n\
         %v3{int} = OpTypeVector %{int} 3\n\
         %fn_void = OpTypeFunction %void\n\
         %in_v3{int} = OpTypePointer Input %v3{int}\n\
         %global_id = OpVariable %in_v3{int} Input\n\n\
         %main = OpFunction %void None %fn_void\n\
         %entry = OpLabel\n\
         %id = OpLoad %v3{int} %global_id\n\
         %i = OpCompositeExtract %{int} %id 0$0\n\
         OpReturn\n\
         OpFunctionEnd"
    );
    (completer.neighbours() == (None, None)).then_some(text)
}

fn buffer(completer: &mut Completer<'_>) -> Option<String> {
    let module = completer.cursor.module;
    let (above, below) = completer.neighbours();
    let is_global = module.functions().first().is_none_or(|first| {
        above.is_some_and(|above| above.key() < first.header(module.db()).key())
    });
    let is_placed = Section::of(above?) >= Section::MemoryModel
        && below.is_none_or(|below| Section::of(below) >= Section::Declarations);
    if !is_global || !is_placed || !module.features().capabilities.contains(&Capability::Shader) {
        return None;
    }
    // The element's type must stand above the buffer, so where it comes later, so must the buffer.
    let is_f32 = |float: &&Inst| float.args_from(0).map(|arg| arg.word()).eq([Some(32)]);
    if module
        .all(Op::TypeFloat)
        .iter()
        .find(is_f32)
        .is_some_and(|float| above.is_some_and(|above| float.key() > above.key()))
    {
        return None;
    }
    let needs = missing(
        module,
        &module.grammar().kind(Kind::StorageClass).valued(StorageClass::StorageBuffer.0)?.needs,
    )?;
    let bound =
        module.decorating(Decoration::Binding).iter().filter_map(|inst| inst.arg(2)?.word());
    let binding = bound.max().map_or(0, |last| last.saturating_add(1));
    let writer = &mut completer.writer;
    let [array, block, pointer, variable] =
        ["floats", "Buffer", "buffer_ptr", "buffer"].map(|wish| writer.fresh(wish));
    writer.enable(&needs);
    writer.add(Section::Annotations, &format!("OpDecorate {array} ArrayStride 4"));
    writer.add(Section::Annotations, &format!("OpDecorate {block} Block"));
    writer.add(Section::Annotations, &format!("OpMemberDecorate {block} 0 Offset 0"));
    writer.add(Section::Annotations, &format!("OpDecorate {variable} DescriptorSet 0"));
    writer.add(Section::Annotations, &format!("OpDecorate {variable} Binding {binding}"));
    if module.target().version >= spvasm_grammar::Version(1, 4) {
        module.entry_points().for_each(|entry| writer.append(entry.inst, &variable));
    }
    let slot = writer.above_typing();
    let float = writer.ty(&slot, "float", Op::TypeFloat, &["32"]);
    writer.pointer(&slot, "StorageBuffer", &float);
    Some(format!(
        "{array} = OpTypeRuntimeArray {float}\n\
         {block} = OpTypeStruct {array}\n\
         {pointer} = OpTypePointer StorageBuffer {block}\n\
         {variable} = OpVariable {pointer} StorageBuffer"
    ))
}

fn selection(completer: &mut Completer<'_>) -> Option<String> {
    let module = completer.cursor.module;
    let block = completer.open_block()?;
    let is_condition = |inst: &&Inst| module.result_type(inst).is_some_and(|ty| ty.is_bool());
    let above = completer.neighbours().0?;
    let recent = [above].into_iter().chain(completer.cursor.module.above(above.key())).take(64);
    let latest =
        recent.take_while(|inst| inst.op() != Op::Label).find(is_condition).and_then(Inst::result);
    let writer = &mut completer.writer;
    let condition = match latest {
        Some(id) => module.spell(id),
        None => {
            let slot = writer.end_of(Section::Declarations);
            writer.truth(&slot)
        }
    };
    let [then, otherwise, merge] = ["then", "else", "end_if"].map(|wish| writer.fresh(wish));
    completer.hand_over(block, &merge);
    Some(format!(
        "OpSelectionMerge {merge} None\n\
         OpBranchConditional %${{1:{}}} {then} {otherwise}\n\
         {then} = OpLabel$0\n\
         OpBranch {merge}\n\
         {otherwise} = OpLabel\n\
         OpBranch {merge}\n\
         {merge} = OpLabel",
        &condition[1..]
    ))
}

fn counted_loop(completer: &mut Completer<'_>) -> Option<String> {
    let block = completer.open_block()?;
    let start = completer.cursor.module.name(block.label.result()?);
    let writer = &mut completer.writer;
    let slot = writer.end_of(Section::Declarations);
    let boolean = writer.ty(&slot, "bool", Op::TypeBool, &[]);
    let uint = writer.ty(&slot, "uint", Op::TypeInt, &["32", "0"]);
    let [zero, one, count] = [0, 1, 4].map(|value| writer.integer(&slot, &uint, value));
    let [header, body, step, merge, index, more, next] =
        ["loop", "loop_body", "loop_step", "end_loop", "n", "more", "n_next"]
            .map(|wish| writer.fresh(wish));
    completer.hand_over(block, &merge);
    Some(format!(
        "OpBranch {header}\n\
         {header} = OpLabel\n\
         {index} = OpPhi {uint} {zero} %{start} {next} {step}\n\
         {more} = OpULessThan {boolean} {index} %${{1:{}}}\n\
         OpLoopMerge {merge} {step} None\n\
         OpBranchConditional {more} {body} {merge}\n\
         {body} = OpLabel$0\n\
         OpBranch {step}\n\
         {step} = OpLabel\n\
         {next} = OpIAdd {uint} {index} {one}\n\
         OpBranch {header}\n\
         {merge} = OpLabel",
        &count[1..]
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::{EXAMPLE, assert_valid, shader};
    use crate::typing::completion::ItemKind;
    use crate::typing::completion::testing::{accept, items, labels};

    #[test]
    fn a_module_grows_from_snippets_on_each_target() {
        for target in ["vulkan1.0", "vulkan1.3", "opencl2.2", "opencl1.2embedded"] {
            let mut text = accept(&format!(";! target {target}\ncomp$0\n"), "compute", false);
            assert_valid(&text);
            for (label, above) in
                [("loop", "OpReturn"), ("if", "OpBranch %loop_step"), ("loop", "OpBranch %end_if")]
            {
                text = accept(
                    &text.replacen(
                        &format!("               {above}"),
                        &format!("{label}$0\n               {above}"),
                        1,
                    ),
                    label,
                    false,
                );
                assert_valid(&text);
            }
            for _ in 0..if target.starts_with("opencl") { 0 } else { 2 } {
                text = accept(
                    &text.replacen("       %main =", "  buf$0\n       %main =", 1),
                    "buffer",
                    false,
                );
                assert_valid(&text);
            }
            assert_eq!(spvasm_tree::format(&text).unwrap(), text);
        }
    }

    #[test]
    fn a_snippet_is_valid_on_every_line_where_it_is_offered() {
        let looped = accept(&shader("", "loop$0"), "loop", false);
        let mut tried = 0;
        for text in [EXAMPLE, &looped] {
            for (at, _) in text.match_indices('\n') {
                let fixture = format!("{}\n$0{}", &text[..at], &text[at..]);
                for item in items(&fixture).iter().filter(|item| item.kind == ItemKind::Snippet) {
                    assert_valid(&accept(&fixture, &item.label, false));
                    tried += 1;
                }
            }
        }
        assert!(tried > 40, "{tried}");
    }

    #[test]
    fn a_module_is_offered_only_in_an_empty_file() {
        assert_eq!(labels("$0")[0], "compute");
        assert!(!labels("OpCapability Shader\ncompute$0").contains(&"compute".into()));
    }
}
