//! Text to words, in one forward pass.

mod batches;
mod encoder;
mod ids;
mod output;

use std::ops::ControlFlow;

use spvasm_grammar::{Grammar, Version};
use spvasm_tree::comments::header_version;
use spvasm_tree::{Binder, Fault, TextRange};

use self::encoder::{Encoder, Source};
use self::ids::Ids;
pub use self::output::{Error, Module};

/// Assembling stops at this many errors, which is far past what anyone reads.
const MOST_ERRORS: usize = 10_000;

/// How to assemble.
#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// The instructions that are known.
    pub grammar: &'static Grammar,
    /// The version for the header. Without it, each module's `; Version:` comment decides, or else
    /// the newest.
    pub version: Option<Version>,
    /// Whether an id such as `%7` gets that number.
    pub preserve_numeric_ids: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { grammar: Grammar::standard(), version: None, preserve_numeric_ids: false }
    }
}

/// Assembles each module of `text`; there is always at least one. On failure it gives every error,
/// in order.
pub fn assemble<'a>(text: &'a str, options: &Options) -> Result<Vec<Module<'a>>, Vec<Error>> {
    if text.is_empty() {
        let range = TextRange::default();
        let message = "the file is empty".into();
        return Err(vec![Error { fault: Fault::Syntax, range, message, suggestion: None }]);
    }
    let mut binder = Binder::new(options.grammar);
    let mut encoder = encoder_at(text, 0, options);
    let mut modules = Vec::new();
    let mut errors = Vec::new();
    encoder.reserve(text);
    batches::each_instruction(text, |header, tokens| {
        if let Some(start) = header
            && !encoder.is_empty()
        {
            let done = std::mem::replace(&mut encoder, encoder_at(text, start, options));
            modules.push(done.finish(start, &mut errors));
        }
        let bound = binder.bind(tokens, |name| encoder.import(name));
        encoder.instruction(Source { tokens, bound });
        if errors.len() + encoder.errors.len() < MOST_ERRORS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    modules.push(encoder.finish(text.len(), &mut errors));
    if errors.is_empty() { Ok(modules) } else { Err(errors) }
}

/// An encoder for the module whose text begins at `start`.
fn encoder_at<'a>(text: &'a str, start: usize, options: &Options) -> Encoder<'a> {
    let own_text = &text[start..];
    let version = options.version.or_else(|| header_version(own_text)).unwrap_or(Version::LATEST);
    let ids = Ids::new(own_text, options.preserve_numeric_ids);
    Encoder::new(options.grammar, version, start, ids)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::words::HEADER_WORDS;

    fn words(text: &str) -> Vec<u32> {
        assemble(text, &Options::default()).unwrap().remove(0).words.split_off(HEADER_WORDS)
    }

    #[test]
    fn a_numbers_type_decides_its_words() {
        let text = "%long = OpTypeInt 64 1 %n = OpConstant %long -2 OpSwitch %n %out 3 %out";
        assert_eq!(words(text)[4..], [0x5_002b, 1, 2, !1, !0, 0x6_00fb, 2, 3, 3, 0, 3]);
    }

    #[test]
    fn raw_words_join_an_instruction_that_has_room() {
        assert_eq!(words("OpStore %a %b\n!0x10000"), [0x4_003e, 1, 2, 0x1_0000]);
        assert_eq!(
            words("OpBranch %a\n!0x10000 \"s\" 1.0"),
            [0x2_00f9, 1, 0x1_0000, 0x73, 0x3f80_0000]
        );
        assert_eq!(words("OpUnknown(9, 2) %a !7"), [0x2_0009, 1, 7]);
    }

    #[test]
    fn each_module_has_its_own_ids_and_version() {
        let text = "; SPIR-V\n\
            ; Version: 1.3\n\
            %9 = OpTypeVoid\n\
            ; SPIR-V\n\
            %a = OpTypeBool %1 = OpTypeVoid\n";
        let modules =
            assemble(text, &Options { preserve_numeric_ids: true, ..Options::default() }).unwrap();
        assert_eq!(modules[0].words[1..], [0x1_0300, 0, 10, 0, 0x2_0013, 9]);
        assert_eq!(modules[1].words[1..], [0x1_0600, 0, 3, 0, 0x2_0014, 2, 0x2_0013, 1]);
    }

    #[test]
    fn every_mistake_is_reported_once() {
        let text = "%int = OpTypeInt 32\n\
            %one = OpConstant %int 1\n\
            %byte = OpTypeInt 8 0\n\
            %big = OpConstant %byte 256\n\
            %glsl = OpExtInstImport \"GLSL.std.45\"\n\
            %x = OpExtInst %byte %glsl Sqrt %big\n\
            OpRetrun";
        let errors = assemble(text, &Options::default()).unwrap_err();
        let line = |error: &Error| {
            format!("{}: {} {:?}\n", &text[error.range], error.message, error.suggestion)
        };
        expect![[r#"
            32: `OpTypeInt` needs a number (Signedness) next None
            256: `256` does not fit in u8, which holds 0 to 255 None
            "GLSL.std.45": no extended instruction set has this name Some("\"GLSL.std.450\"")
            OpRetrun: `OpRetrun` is not an instruction Some("OpReturn")
        "#]]
        .assert_eq(&errors.iter().map(line).collect::<String>());
    }
}
