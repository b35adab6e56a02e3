//! Which declaration each name refers to.
//!
//! Whatever looks like a declaration counts as one. A wrong guess only hides an outer name, which
//! then becomes a hole.

use rustc_hash::FxHashMap;

use super::lexer::Kind;
use super::tokens::Tokens;

/// How far a declaration's type, or what follows a parameter list, is looked at.
const REACH: usize = 16;

/// The declarations and uses of a file's names. Each is the index of its token.
#[derive(Default)]
pub(super) struct Names {
    declarations: FxHashMap<usize, usize>,
    uses: FxHashMap<usize, Vec<usize>>,
}

/// A declaration that can still be seen.
struct Visible {
    token: usize,
    scope_end: usize,
}

pub(super) fn is_declaration(tokens: &Tokens<'_>, index: usize) -> bool {
    let before = index.checked_sub(1);
    let follows_type = match tokens.kind(before) {
        Kind::Word => !matches!(tokens.text(before), "else" | "case" | "do" | "throw"),
        // The address of a variable as an argument.
        _ if tokens.text(before) == "&" => !matches!(tokens.text(index.checked_sub(2)), "(" | ","),
        kind => kind == Kind::TypeEnd,
    };
    let is_followed =
        matches!(tokens.text(Some(index + 1)), "=" | ";" | "," | ")" | "(" | "{" | "[" | ":");
    match tokens.all[index].kind {
        Kind::Word => follows_type && is_followed,
        kind => kind == Kind::MacroName,
    }
}

/// The index at which a declaration can no longer be seen. A parameter lasts for its function's
/// body.
fn scope_end(tokens: &Tokens<'_>, index: usize) -> usize {
    let Some(parent) = tokens.all[index].parent else { return tokens.all.len() };
    let bracket = &tokens.all[parent];
    if bracket.text == "{" {
        return bracket.end;
    }
    let after = tokens.all.iter().enumerate().skip(bracket.end).take(REACH);
    for (at, token) in after {
        match token.text {
            "{" => return token.end,
            ";" => return at,
            _ => {}
        }
    }
    bracket.parent.map_or(tokens.all.len(), |outer| tokens.all[outer].end)
}

impl Names {
    pub(super) fn resolve(tokens: &Tokens<'_>) -> Names {
        let mut names = Names::default();
        let mut visible: FxHashMap<&str, Vec<Visible>> = FxHashMap::default();
        for (index, token) in tokens.all.iter().enumerate() {
            if is_declaration(tokens, index) {
                let declared = Visible { token: index, scope_end: scope_end(tokens, index) };
                visible.entry(token.text).or_default().push(declared);
                continue;
            }
            if token.kind != Kind::Word || tokens.kind(index.checked_sub(1)) == Kind::Member {
                continue;
            }
            let Some(candidates) = visible.get_mut(token.text) else { continue };
            while candidates.last().is_some_and(|it| it.scope_end < index) {
                candidates.pop();
            }
            if let Some(declared) = candidates.last() {
                names.declarations.insert(index, declared.token);
                names.uses.entry(declared.token).or_default().push(index);
            }
        }
        names
    }

    /// The declaration that a name refers to.
    pub(super) fn declaration(&self, name: usize) -> Option<usize> {
        self.declarations.get(&name).copied()
    }

    /// The uses of a declaration.
    pub(super) fn uses(&self, declaration: usize) -> &[usize] {
        self.uses.get(&declaration).map_or(&[], Vec::as_slice)
    }

    /// How many statements add text to a variable.
    pub(super) fn additions(&self, tokens: &Tokens<'_>, declaration: usize) -> usize {
        let adds = |&name: &&usize| match tokens.kind(Some(name + 1)) {
            Kind::Append => true,
            Kind::Insert => tokens.kind(name.checked_sub(1)) != Kind::Insert,
            Kind::Member => matches!(tokens.text(Some(name + 2)), "append" | "insert" | "replace"),
            _ => false,
        };
        self.uses(declaration).iter().filter(adds).count()
    }

    /// Whether a declaration is of a macro, or of a `const` variable that nothing assigns to.
    pub(super) fn is_constant(&self, tokens: &Tokens<'_>, declaration: usize) -> bool {
        let name = &tokens.all[declaration];
        let before = tokens.all[..declaration].iter().rev().take(REACH);
        let mut type_words = before.take_while(|token| token.statement == name.statement);
        let is_const = type_words.any(|token| matches!(token.text, "const" | "constexpr"));
        let is_assigned = |name: &usize| tokens.kind(Some(name + 1)) == Kind::Assign;
        name.kind == Kind::MacroName
            || (is_const && !self.uses(declaration).iter().any(is_assigned))
    }
}
