//! Which regions of a host file a request is about.

use lsp_types::*;
use spvasm_hosts::HostFile;
use spvasm_semantics::{Encoding, TextRange, TextSize};

use super::positions;

/// What a request is about. In a file of assembly, it is always the file.
#[derive(Clone, Copy)]
pub enum Aim {
    /// The region whose text holds a position.
    At(Position),
    /// The first region that has text within a range.
    First(Range),
    /// Every region that has text within a range.
    Within(Range),
    /// Every region.
    All,
    /// The region with an index.
    Region(usize),
    /// The first whole module, for a command that names only the file.
    Module,
    /// No region: the request is for the host's own tools.
    Nothing,
}

impl Aim {
    /// The bytes of the host that it is about.
    pub fn bytes(self, host: &HostFile, encoding: Encoding) -> TextRange {
        match self {
            Aim::At(position) => TextRange::empty(positions::offset(host, encoding, position)),
            Aim::First(range) | Aim::Within(range) => positions::span(host, encoding, range),
            _ => TextRange::up_to(TextSize::of(host.text())),
        }
    }

    /// The indexes of its regions.
    pub fn regions(self, host: &HostFile, encoding: Encoding) -> Vec<usize> {
        let bytes = self.bytes(host, encoding);
        let regions = host.regions();
        let mut all = 0..regions.len();
        let has_text = |&index: &usize| {
            let region = &regions[index];
            region.range().intersect(bytes).is_some() && region.covered(bytes).is_some()
        };
        match self {
            Aim::At(_) => Vec::from_iter(host.region_at(bytes.start())),
            Aim::First(_) => {
                Vec::from_iter(host.region_at(bytes.start()).or_else(|| all.find(has_text)))
            }
            Aim::Within(_) => all.filter(has_text).collect(),
            Aim::All => all.collect(),
            Aim::Region(index) => all.filter(|&other| other == index).collect(),
            Aim::Module => Vec::from_iter(all.find(|&index| regions[index].is_whole())),
            Aim::Nothing => Vec::new(),
        }
    }
}

/// The parameters of a request about a document.
pub trait Aimed: Clone + Send + 'static {
    fn aim(&self) -> Aim;
}

macro_rules! aims {
    ($($params:ty => |$it:pat_param| $aim:expr;)*) => {
        $(impl Aimed for $params {
            fn aim(&self) -> Aim {
                let $it = self;
                $aim
            }
        })*
    };
}

aims! {
    CallHierarchyIncomingCallsParams => |it| Aim::At(it.item.selection_range.start);
    CallHierarchyOutgoingCallsParams => |it| Aim::At(it.item.selection_range.start);
    CallHierarchyPrepareParams => |it| it.text_document_position_params.aim();
    CodeActionParams => |it| Aim::First(it.range);
    CodeLensParams => |_| Aim::All;
    CompletionParams => |it| it.text_document_position.aim();
    DocumentFormattingParams => |_| Aim::Nothing;
    DocumentHighlightParams => |it| it.text_document_position_params.aim();
    DocumentLinkParams => |_| Aim::All;
    DocumentRangeFormattingParams => |_| Aim::Nothing;
    DocumentSymbolParams => |_| Aim::All;
    FoldingRangeParams => |_| Aim::All;
    GotoDefinitionParams => |it| it.text_document_position_params.aim();
    HoverParams => |it| it.text_document_position_params.aim();
    InlayHintParams => |it| Aim::Within(it.range);
    ReferenceParams => |it| it.text_document_position.aim();
    SelectionRangeParams => |it| it.positions.first().map_or(Aim::Nothing, |&first| Aim::At(first));
    SemanticTokensDeltaParams => |_| Aim::All;
    SemanticTokensParams => |_| Aim::All;
    SemanticTokensRangeParams => |it| Aim::Within(it.range);
    SignatureHelpParams => |it| it.text_document_position_params.aim();
    TextDocumentPositionParams => |it| Aim::At(it.position);
}
