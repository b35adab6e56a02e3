//! A function's control flow in the author's names, for a view or as DOT.

use std::ops::Range;

use spvasm_grammar::Op;
use spvasm_semantics::{
    Arg, Block, Cfg, Function, Inst, Module, Part, Snapshot, TextRange, TextSize,
};
use spvasm_tree::Token;

use super::symbols;
use crate::support::describe::clipped;
use crate::support::walk;

/// How much of a function is shown.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    /// The most blocks: those around `centre` in the file.
    pub blocks: usize,
    /// An offset within the function.
    pub centre: TextSize,
    /// The most instructions of a block. Those in the middle are left out.
    pub lines: usize,
}

/// A block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    /// Its label, with the `%`.
    pub name: String,
    /// From its label to its last instruction.
    pub range: TextRange,
    /// Its instructions after the label.
    pub lines: Vec<String>,
    /// Whether an error lies in it.
    pub has_error: bool,
}

/// An edge between the blocks with two indexes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edge {
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// `branch`, `merge` or `continue`.
    pub kind: &'static str,
    /// When a branch is taken: `true`, `false`, `default` or a switch's cases.
    pub label: Option<String>,
}

/// The graph of one function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    /// The function's id, and its debug name if that differs.
    pub function: String,
    /// Its blocks, in the order of the file.
    pub nodes: Vec<Node>,
    /// Its edges. Branches from one block to another are one edge.
    pub edges: Vec<Edge>,
}

impl Graph {
    /// The graph of the function that holds `extent.centre`. `errors` are offsets, in order.
    pub fn at(snapshot: &Snapshot, extent: Extent, errors: &[TextSize]) -> Option<Graph> {
        let module = snapshot.piece_at(extent.centre).module();
        let (inst, ..) = snapshot.inst_before(extent.centre)?;
        let is_past_inst = extent.centre > snapshot.range(inst.whole_place()).end();
        if inst.op() == Op::FunctionEnd && is_past_inst {
            return None;
        }
        Graph::of(module, module.function_at(inst.key())?, extent, errors)
    }

    /// The graph of a function, if that has a name.
    pub fn of(
        module: Module<'_>,
        function: Function,
        extent: Extent,
        errors: &[TextSize],
    ) -> Option<Graph> {
        let db = module.db();
        let cfg = function.cfg(db);
        let name = symbols::title(module, function.header(db).result()?);
        let shown = shown_blocks(db, cfg, extent);
        let mut nodes = nodes(module, function, shown.clone());
        for node in &mut nodes {
            node.mark_errors(errors);
            node.shorten(extent.lines);
        }
        let edges = edges(cfg, shown.start..shown.start + nodes.len());
        Some(Graph { function: name, nodes, edges })
    }

    /// The graph in Graphviz's language. Nodes are numbered, so a module's text is only in labels.
    pub fn dot(&self) -> String {
        let name = escaped(&self.function);
        let mut dot = format!("digraph \"{name}\" {{\n");
        dot += &format!("  label=\"{name}\";\n");
        dot += "  labelloc=t;\n";
        dot += "  node [shape=box, fontname=monospace];\n";
        for (index, node) in self.nodes.iter().enumerate() {
            let mut label = format!("{}\\l", escaped(&node.name));
            for line in &node.lines {
                label += &format!("  {}\\l", escaped(line));
            }
            let style = if node.has_error { ", color=red, penwidth=2" } else { "" };
            dot += &format!("  b{index} [label=\"{label}\"{style}];\n");
        }
        for edge in &self.edges {
            let attributes = match (edge.kind, &edge.label) {
                ("branch", None) => String::new(),
                ("branch", Some(label)) => format!(" [label=\"{}\"]", escaped(label)),
                ("merge", _) => " [label=merge, style=dashed]".into(),
                _ => " [label=continue, style=dotted]".into(),
            };
            dot += &format!("  b{} -> b{}{attributes};\n", edge.from, edge.to);
        }
        dot + "}\n"
    }
}

/// A text for a quoted string of DOT.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl Node {
    fn mark_errors(&mut self, errors: &[TextSize]) {
        let next_error = errors.partition_point(|&error| error < self.range.start());
        self.has_error = errors.get(next_error).is_some_and(|&error| error <= self.range.end());
    }

    fn shorten(&mut self, most_lines: usize) {
        if self.lines.len() <= most_lines {
            return;
        }
        let kept_at_each_end = most_lines / 2;
        let middle = kept_at_each_end..self.lines.len() - kept_at_each_end;
        let note = format!("; {} more", middle.len());
        self.lines.splice(middle, [note]);
    }
}

/// The indexes of the blocks around the centre.
fn shown_blocks(snapshot: &Snapshot, cfg: &Cfg, extent: Extent) -> Range<usize> {
    let centre =
        snapshot.inst_before(extent.centre).and_then(|(inst, ..)| cfg.block_at(inst.key()));
    let centre = centre.unwrap_or(0) as usize;
    let count = extent.blocks.min(cfg.blocks.len());
    let first = centre.saturating_sub(count / 2).min(cfg.blocks.len() - count);
    first..first + count
}

fn nodes(module: Module<'_>, function: Function, shown: Range<usize>) -> Vec<Node> {
    if shown.is_empty() {
        return Vec::new();
    }
    let db = module.db();
    let blocks = &function.cfg(db).blocks;
    let first_label = &blocks[shown.start].label;
    let last_label = &blocks[shown.end - 1].label;
    let end = match blocks.get(shown.end) {
        Some(next) => next.label.key(),
        None => function.keys(db).end,
    };
    let last_block = module.below(last_label.key()).take_while(|inst| inst.key() < end);
    let last = last_block.last().unwrap_or(last_label);
    let text = db.range(first_label.whole_place()).cover(db.range(last.whole_place()));

    let mut nodes = Vec::new();
    walk::each_within(db, text, |_, inst, tokens| {
        if (first_label.key()..end).contains(&inst.key()) && inst.op() != Op::FunctionEnd {
            add_instruction(&mut nodes, inst, tokens);
        }
        true
    });
    nodes
}

fn add_instruction(nodes: &mut Vec<Node>, inst: &Inst, tokens: &[Token<'_>]) {
    let range = walk::part_range(tokens, Part::Whole);
    if inst.op() == Op::Label {
        let name = clipped(tokens[0].text, 1000);
        nodes.push(Node { name, range, lines: Vec::new(), has_error: false });
    } else if let Some(node) = nodes.last_mut() {
        let words: Vec<_> = tokens.iter().take(64).map(|token| token.text).collect();
        node.lines.push(clipped(&words.join(" "), 160));
        node.range = node.range.cover(range);
    }
}

/// One operand of a block's terminator or merge instruction that names a block.
struct Exit<'a> {
    target: Arg<'a>,
    kind: &'static str,
    condition: Option<String>,
}

/// When a terminator goes to its target with an index.
fn condition(terminator: &Inst, index: usize) -> Option<String> {
    match (terminator.op(), index) {
        (Op::BranchConditional, 0) => Some("true".into()),
        (Op::BranchConditional, _) => Some("false".into()),
        (Op::Switch, 0) => Some("default".into()),
        (Op::Switch, _) => {
            let case = terminator.arg(2 * index)?;
            match case.number() {
                Some(text) => Some(text.to_owned()),
                None => Some(case.word()?.to_string()),
            }
        }
        _ => None,
    }
}

fn exits(block: &Block) -> Vec<Exit<'_>> {
    let mut exits = Vec::new();
    for (index, target) in block.targets().enumerate() {
        exits.push(Exit { target, kind: "branch", condition: condition(target.inst(), index) });
    }
    if let Some(merge) = &block.merge {
        for (target, kind) in Block::labels_in(merge).zip(["merge", "continue"]) {
            exits.push(Exit { target, kind, condition: None });
        }
    }
    exits
}

/// The edges between the shown blocks, which are numbered from 0.
fn edges(cfg: &Cfg, shown: Range<usize>) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (from, block) in cfg.blocks[shown.clone()].iter().enumerate() {
        let mut own = Vec::new();
        for exit in exits(block) {
            let Some(target) = exit.target.id().and_then(|label| cfg.block(label)) else {
                continue;
            };
            if shown.contains(&(target as usize)) {
                let to = target as usize - shown.start;
                own.push(Edge { from, to, kind: exit.kind, label: exit.condition });
            }
        }
        own.sort_by_key(|edge| (edge.kind, edge.to));
        let parallel = own.chunk_by(|one, other| one.kind == other.kind && one.to == other.to);
        edges.extend(parallel.map(joined));
    }
    edges
}

/// One edge with the labels of several that have the same ends.
fn joined(parallel: &[Edge]) -> Edge {
    let labels: Vec<_> = parallel.iter().filter_map(|edge| edge.label.as_deref()).collect();
    let label = if labels.is_empty() { None } else { Some(clipped(&labels.join(", "), 60)) };
    Edge { label, ..parallel[0].clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const BODY: &str = "OpSelectionMerge %loop None\n\
        OpSwitch %one %loop 1 %a 2 %a\n\
        %a = OpLabel\n\
        %s = OpString \"\\\"]; b9 [x=\\\\N &lt;\n\
        \"\n\
        OpBranch %loop\n\
        %loop = OpLabel\n\
        OpLoopMerge %end %loop None\n\
        $0OpBranchConditional %true %loop %end\n\
        %end = OpLabel";

    #[test]
    fn dot_has_every_kind_of_edge_and_text_stays_text() {
        let fixture = Fixture::compute("", BODY);
        let extent = Extent { blocks: usize::MAX, centre: fixture.offset, lines: usize::MAX };
        let expected = expect_test::expect![[r#"
            digraph "%main" {
              label="%main";
              labelloc=t;
              node [shape=box, fontname=monospace];
              b0 [label="%entry\l  OpSelectionMerge %loop None\l  OpSwitch %one %loop 1 %a 2 %a\l"];
              b1 [label="%a\l  %s = OpString \"\\\"]; b9 [x=\\\\N &amp;lt;\\n\"\l  OpBranch %loop\l"];
              b2 [label="%loop\l  OpLoopMerge %end %loop None\l  OpBranchConditional %true %loop %end\l", color=red, penwidth=2];
              b3 [label="%end\l  OpReturn\l"];
              b0 -> b1 [label="1, 2"];
              b0 -> b2 [label="default"];
              b0 -> b2 [label=merge, style=dashed];
              b1 -> b2;
              b2 -> b2 [label="true"];
              b2 -> b3 [label="false"];
              b2 -> b2 [label=continue, style=dotted];
              b2 -> b3 [label=merge, style=dashed];
            }
        "#]];
        expected.assert_eq(&Graph::at(&fixture, extent, &[fixture.offset]).unwrap().dot());
    }

    #[test]
    fn a_large_function_is_cut_around_the_cursor() {
        let fixture = Fixture::compute("", BODY);
        let graph =
            Graph::at(&fixture, Extent { blocks: 2, centre: fixture.offset, lines: 0 }, &[])
                .unwrap();
        let nodes: Vec<_> =
            graph.nodes.iter().map(|node| format!("{} {:?}", node.name, node.lines)).collect();
        assert_eq!(nodes, ["%a [\"; 2 more\"]", "%loop [\"; 2 more\"]"]);
        assert_eq!(
            graph.edges.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>(),
            [(0, 1), (1, 1), (1, 1)]
        );
        assert_eq!(
            Graph::at(&fixture, Extent { blocks: 2, centre: 0.into(), lines: 0 }, &[]),
            None
        );
    }
}
