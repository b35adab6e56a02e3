//! The tools that a header's generator word can name.

/// One tool a line, by its number in `spir-v.xml` of SPIRV-Headers (copyright the Khronos Group, MIT licence).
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
    let registry =
        std::fs::read_to_string(std::path::Path::new(&headers).join("../spir-v.xml")).unwrap();
    let mut list = String::new();
    for (number, row) in
        registry.lines().filter(|line| line.trim_start().starts_with("<id value=")).enumerate()
    {
        let attribute = |name: &str| row.split_once(&format!(" {name}=\""))?.1.split('"').next();
        assert_eq!(attribute("value"), Some(number.to_string().as_str()));
        list +=
            &(["vendor", "tool"].into_iter().filter_map(attribute).collect::<Vec<_>>().join(" ")
                + "\n");
    }
    expect_test::expect_file!["generators.txt"].assert_eq(&list);
}
