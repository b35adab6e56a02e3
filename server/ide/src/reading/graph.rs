//! A function's control flow in the author's names, for a view or as DOT.

use std::fmt::Write;

use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Block, Function, Inst, Module, Snapshot, TextRange, TextSize};

use crate::reading::symbols;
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

/// A block's edges: each target, its kind and its label.
fn exits(block: &Block) -> impl Iterator<Item = (Arg<'_>, &'static str, Option<String>)> {
    let branches = block.targets().enumerate().map(|(at, target)| {
        let inst = target.inst();
        let label = match (inst.op(), at) {
            (Op::BranchConditional, _) => Some((at == 0).to_string()),
            (Op::Switch, 0) => Some("default".into()),
            (Op::Switch, _) => inst.arg(2 * at).and_then(|case| {
                case.number()
                    .map(str::to_owned)
                    .or_else(|| case.word().map(|word| word.to_string()))
            }),
            _ => None,
        };
        (target, "branch", label)
    });
    let structure = block.merge.iter().flat_map(Block::labels_in).zip(["merge", "continue"]);
    branches.chain(structure.map(|(target, kind)| (target, kind, None)))
}

impl Graph {
    /// The graph of the function that holds `extent.centre`. `errors` are the offsets of errors, in order.
    pub fn at(snapshot: &Snapshot, extent: Extent, errors: &[TextSize]) -> Option<Graph> {
        let module = snapshot.piece_at(extent.centre).module();
        let (inst, node, start) = snapshot.inst_before(extent.centre)?;
        let is_past =
            inst.op() == Op::FunctionEnd && extent.centre > node.0.text_range().end() + start;
        Graph::of(module, module.function_at(inst.key()).filter(|_| !is_past)?, extent, errors)
    }

    /// The graph of a function, if that has a name.
    pub fn of(
        module: Module<'_>,
        function: Function,
        extent: Extent,
        errors: &[TextSize],
    ) -> Option<Graph> {
        let db = module.db();
        let mut nodes = Vec::<Node>::new();
        let mut edges = Vec::<Edge>::new();
        let cfg = function.cfg(db);
        let name = symbols::title(module, function.header(db).result()?);
        let centre = db
            .inst_before(extent.centre)
            .and_then(|(inst, ..)| cfg.block_at(inst.key()))
            .unwrap_or(0) as usize;
        let first = centre
            .saturating_sub(extent.blocks / 2)
            .min(cfg.blocks.len().saturating_sub(extent.blocks));
        let blocks = &cfg.blocks[first..cfg.blocks.len().min(first.saturating_add(extent.blocks))];
        let Some((head, tail)) = blocks.first().zip(blocks.last()) else {
            return Some(Graph { function: name, nodes, edges });
        };
        let end = cfg
            .blocks
            .get(first + blocks.len())
            .map_or(function.keys(db).end, |next| next.label.key());
        let last = module.below(tail.label.key()).take_while(|it| it.key() < end).last();
        let span = db
            .range(head.label.whole_place())
            .cover(db.range(last.unwrap_or(&tail.label).whole_place()));
        walk::each_within(db, span, |_, inst: &Inst, tokens| {
            let range = walk::part_range(tokens, spvasm_semantics::Part::Whole);
            match nodes.last_mut() {
                _ if !(head.label.key()..end).contains(&inst.key())
                    || inst.op() == Op::FunctionEnd => {}
                Some(node) if inst.op() != Op::Label => {
                    let words: Vec<_> = tokens.iter().take(64).map(|token| token.text).collect();
                    node.lines.push(clipped(&words.join(" "), 160));
                    node.range = node.range.cover(range);
                }
                _ => nodes.push(Node {
                    name: clipped(tokens[0].text, 1000),
                    range,
                    lines: Vec::new(),
                    has_error: false,
                }),
            }
            true
        });
        for node in &mut nodes {
            let next_error =
                errors.get(errors.partition_point(|&error| error < node.range.start()));
            node.has_error = next_error.is_some_and(|&error| error <= node.range.end());
            let count = node.lines.len();
            let kept = extent.lines / 2;
            if count > extent.lines {
                node.lines.splice(kept..count - kept, [format!("; {} more", count - 2 * kept)]);
            }
        }
        for (from, block) in blocks.iter().enumerate() {
            let inside = |target: Arg<'_>| {
                (cfg.block(target.id()?)? as usize)
                    .checked_sub(first)
                    .filter(|&to| to < nodes.len())
            };
            let mut own: Vec<_> = exits(block)
                .filter_map(|(target, kind, label)| {
                    Some(Edge { from, to: inside(target)?, kind, label })
                })
                .collect();
            own.sort_by_key(|edge| (edge.kind, edge.to));
            edges.extend(own.chunk_by(|a, b| (a.kind, a.to) == (b.kind, b.to)).map(|same| {
                let labels: Vec<_> = same.iter().filter_map(|edge| edge.label.as_deref()).collect();
                Edge {
                    label: (!labels.is_empty()).then(|| clipped(&labels.join(", "), 60)),
                    ..same[0].clone()
                }
            }));
        }
        Some(Graph { function: name, nodes, edges })
    }

    /// The graph in Graphviz's language. Nodes are numbered, so a module's text stands only in quoted labels.
    pub fn dot(&self) -> String {
        let quoted =
            |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let name = quoted(&self.function);
        let mut out = format!(
            "digraph \"{name}\" {{\n  label=\"{name}\";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n"
        );
        for (at, node) in self.nodes.iter().enumerate() {
            let lines: String =
                node.lines.iter().map(|line| format!("  {}\\l", quoted(line))).collect();
            let marks = if node.has_error { ", color=red, penwidth=2" } else { "" };
            _ = writeln!(out, "  b{at} [label=\"{}\\l{lines}\"{marks}];", quoted(&node.name));
        }
        for Edge { from, to, kind, label } in &self.edges {
            let attributes = match (*kind, label) {
                ("branch", None) => String::new(),
                ("branch", Some(label)) => format!(" [label=\"{}\"]", quoted(label)),
                ("merge", _) => " [label=merge, style=dashed]".into(),
                _ => " [label=continue, style=dotted]".into(),
            };
            _ = writeln!(out, "  b{from} -> b{to}{attributes};");
        }
        out + "}\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const BODY: &str = "OpSelectionMerge %loop None\nOpSwitch %one %loop 1 %a 2 %a\n%a = OpLabel\n\
        %s = OpString \"\\\"]; b9 [x=\\\\N &lt;\n\"\nOpBranch %loop\n\
        %loop = OpLabel\nOpLoopMerge %end %loop None\n$0OpBranchConditional %true %loop %end\n%end = OpLabel";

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
