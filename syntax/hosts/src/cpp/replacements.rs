//! The words of a string that the program replaces, as `replaceAll(code, "TYPE", type)` does.

use super::lexer::Kind;
use super::tokens::Tokens;

/// What a word can have besides letters and digits. None of it can make the word a region of its
/// own.
const PUNCTUATION: &str = "_$#@%{}<>[].:-";

fn replaces(function: &str) -> bool {
    function.to_ascii_lowercase().contains("replace")
}

/// The opening parenthesis of a method that is called on a name, if the method's name passes a
/// test.
fn method_call(tokens: &Tokens<'_>, name: usize, is_wanted: fn(&str) -> bool) -> Option<usize> {
    let is_call = tokens.kind(Some(name + 1)) == Kind::Member && tokens.text(Some(name + 3)) == "(";
    if is_call && is_wanted(tokens.text(Some(name + 2))) { Some(name + 3) } else { None }
}

/// The opening parenthesis of the call that a token is an argument of, and the function's name.
fn call_around<'a>(tokens: &Tokens<'a>, argument: usize) -> Option<(usize, &'a str)> {
    let call = tokens.all[argument].parent.filter(|&call| tokens.all[call].text == "(")?;
    Some((call, tokens.text(call.checked_sub(1))))
}

/// The text of a literal that is one word, and a whole argument or element.
fn word<'a>(tokens: &Tokens<'a>, index: usize) -> Option<&'a str> {
    let function = index.checked_sub(2);
    let begins = match tokens.text(index.checked_sub(1)) {
        "(" => tokens.kind(function) == Kind::Word && tokens.text(function) != "string",
        before => matches!(before, "," | "{"),
    };
    let ends = matches!(tokens.text(Some(index + 1)), "," | ")" | "}");
    let text = tokens.all[index].text.strip_prefix('"')?.strip_suffix('"')?;
    let is_word = text.chars().all(|c| c.is_ascii_alphanumeric() || PUNCTUATION.contains(c));
    if begins && ends && is_word && text.len() > 1 { Some(text) } else { None }
}

/// The words that are replaced in the string that begins at the token `start`, or through the
/// `uses` of its variable. The longest come first.
pub(super) fn words(tokens: &Tokens<'_>, start: usize, uses: &[usize]) -> Vec<String> {
    let mut words = Vec::new();
    let mut calls = Vec::new();
    for &mention in uses.iter().chain([&start]) {
        calls.extend(method_call(tokens, mention, replaces));
        match call_around(tokens, mention) {
            Some((call, function)) if replaces(function) => calls.push(call),
            Some((_, "Substitute")) => words.extend((0..10).map(|digit| format!("${digit}"))),
            _ => {}
        }
    }
    // `std::string::replace` takes the position that an earlier `find` gave.
    if !calls.is_empty() {
        let finds = |method: &str| method == "find";
        calls.extend(uses.iter().filter_map(|&name| method_call(tokens, name, finds)));
    }
    for call in calls {
        let found = (call..tokens.all[call].end).filter_map(|index| word(tokens, index));
        words.extend(found.map(str::to_owned));
    }
    words.sort_by(|one, other| other.len().cmp(&one.len()).then_with(|| one.cmp(other)));
    words.dedup();
    words
}
