//! Any text as each kind of host: its regions map both ways, and it follows an edit as a fresh read
//! does.

#![no_main]

use spvasm_hosts::{Host, HostFile, Region};
use spvasm_tree::{Edit, TextRange, TextSize, apply_edits, lex};

fn check_region(host: &str, region: &Region) {
    assert!(host.get(std::ops::Range::<usize>::from(region.range())).is_some());
    for token in lex(region.text()).take(200) {
        let in_host = region.host_range(token.range());
        assert!(host.get(std::ops::Range::<usize>::from(in_host)).is_some());
        if let Some(back) = region.offset(in_host.start()) {
            assert!(region.text().is_char_boundary(back.into()));
        }
        let edit = Edit { range: token.range(), text: "é \"a\"\n".to_owned() };
        let edits = region.host_edits(host, &[edit]).unwrap_or_default();
        assert!(edits.is_sorted_by(|one, next| one.range.end() <= next.range.start()));
        apply_edits(host, &edits);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // The last character is typed into the middle of the rest.
    let (rest, typed) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(1)));
    let middle = TextSize::new(rest.floor_char_boundary(rest.len() / 2) as u32);
    for host in Host::ALL {
        let mut file = HostFile::new(host, rest.to_owned());
        file.edit(TextRange::empty(middle), typed);
        assert_eq!(file.regions(), host.regions(file.text()));
        for region in file.regions() {
            check_region(file.text(), region);
        }
    }
});
