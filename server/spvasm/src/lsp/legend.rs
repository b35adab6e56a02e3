//! The types of semantic tokens. A token names its type by its index here.

pub const TYPES: &[&str] = &[
    "variable",
    "type",
    "struct",
    "enumMember",
    "function",
    "parameter",
    "label",
    "namespace",
    "string",
    "keyword",
    "comment",
    "number",
    "macro",
];

pub fn type_index(name: &str) -> u32 {
    TYPES.iter().position(|known| *known == name).unwrap_or(0) as u32
}
