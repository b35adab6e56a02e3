//! Texts in another format than SPIR-V assembly.

use std::ops::Range;

/// A format, by how one of its first lines begins.
pub(super) struct OtherFormat {
    mark: &'static str,
    pub message: &'static str,
    pub help: &'static str,
}

const IS_BINARY: &str = "this is a SPIR-V binary, not assembly";
const DISASSEMBLE: &str = "`spvasm dis` turns it into text";

const FORMATS: &[OtherFormat] = &[
    OtherFormat { mark: "\x03\x02#\x07", message: IS_BINARY, help: DISASSEMBLE },
    OtherFormat { mark: "\x07#\x02\x03", message: IS_BINARY, help: DISASSEMBLE },
    OtherFormat {
        mark: "0x07230203",
        message: "this is a SPIR-V binary in hexadecimal, not assembly",
        help: DISASSEMBLE,
    },
    OtherFormat {
        mark: "119734787",
        message: "this is SPIRV-LLVM-Translator's own `.spt` format, not SPIR-V assembly",
        help: "convert it with `llvm-spirv -to-binary FILE.spt`, then `spvasm dis FILE.spv`",
    },
    OtherFormat {
        mark: "// Module Version",
        message: "this is a listing from `glslang -H`, not SPIR-V assembly",
        help: "compile with `glslang -V -o FILE.spv`, then `spvasm dis FILE.spv`",
    },
    OtherFormat {
        mark: "SPIR-V 1.",
        message: "this is a listing from RenderDoc, not SPIR-V assembly",
        help: "choose RenderDoc's `spirv-dis` view, or save the binary and run `spvasm dis` on it",
    },
    OtherFormat {
        mark: "#version",
        message: "this is GLSL, not SPIR-V assembly",
        help: "compile it with `glslang -V -o FILE.spv`, then `spvasm dis FILE.spv`",
    },
];

/// How many lines that are not blank may hold a mark.
const FIRST_LINES: usize = 4;

/// The format that a text is in, and where its mark stands.
pub(super) fn other_format(text: &str) -> Option<(&'static OtherFormat, Range<usize>)> {
    let mut end = 0;
    let mut lines_seen = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        end += line.len();
        let content = line.trim_start_matches([' ', '\t', '{', '\n', '\r']);
        if content.is_empty() {
            continue;
        }
        if let Some(format) = FORMATS.iter().find(|format| content.starts_with(format.mark)) {
            let start = end - content.len();
            return Some((format, start..start + format.mark.len()));
        }
        lines_seen += 1;
        if lines_seen == FIRST_LINES {
            break;
        }
    }
    None
}
