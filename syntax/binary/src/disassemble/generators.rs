//! The tools that a header's generator word can name.

/// One tool a line, by its number in `spir-v.xml` of SPIRV-Headers (copyright the Khronos Group,
/// MIT licence).
const TOOLS: &str = include_str!("generators.txt");

/// The tool and its version, as the header comment gives them.
pub(super) fn describe(word: u32) -> String {
    let tool = word >> 16;
    let version = word & 0xffff;
    match TOOLS.lines().nth(tool as usize) {
        Some(name) => format!("{name}; {version}"),
        None => format!("Unknown({tool}); {version}"),
    }
}

/// `UPDATE_EXPECT=1` rewrites the list.
#[test]
fn the_list_is_fresh() {
    let headers =
        std::env::var_os("SPIRV_HEADERS").expect("SPIRV_HEADERS is not set; use tests/run");
    let path = std::path::Path::new(&headers).join("../spir-v.xml");
    let registry = std::fs::read_to_string(path).unwrap();
    let rows = registry.lines().filter(|line| line.trim_start().starts_with("<id value="));
    let mut list = String::new();
    for (number, row) in rows.enumerate() {
        let attribute = |name: &str| {
            let (_, after) = row.split_once(&format!(" {name}=\""))?;
            after.split('"').next()
        };
        assert_eq!(attribute("value"), Some(number.to_string().as_str()));
        let words: Vec<&str> = ["vendor", "tool"].into_iter().filter_map(attribute).collect();
        list += &words.join(" ");
        list += "\n";
    }
    expect_test::expect_file!["generators.txt"].assert_eq(&list);
}
