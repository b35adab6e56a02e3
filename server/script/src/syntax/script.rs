//! The statements of a module.

use spvasm_tree::{SyntaxKind, comments, lex};

use super::cursor::Cursor;
use super::parse::{directive, whole};
use super::statement::{Directive, Name, Statement};
use crate::problem::Problem;

/// A file's `;!` comments, parsed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The statements that could be read, in order. A later one outranks an earlier one for the
    /// same thing.
    pub statements: Vec<Statement>,
    /// One problem for each statement that could not.
    pub problems: Vec<Problem>,
    /// Every `%name` in the comments, with the `%`.
    pub ids: Vec<Name>,
}

impl Script {
    /// Parses comments, each given with its offset in the file. Those that hold no statement are
    /// passed over.
    pub fn parse<'a>(comments: impl IntoIterator<Item = (usize, &'a str)>) -> Script {
        let bodies = comments.into_iter().filter_map(|(offset, text)| {
            Some((offset + comments::STATEMENT_PREFIX.len(), comments::statement(text)?))
        });
        let mut cursor = Cursor::new(bodies);
        let mut script = Script::default();
        while !cursor.is_done() {
            if !cursor.at_line_end() {
                let start = cursor.mark();
                match whole(&mut cursor, directive) {
                    Ok(directive) => {
                        let span = cursor.since(start);
                        script.statements.push(Statement { directive, span, flag: None });
                    }
                    Err(problem) => script.problems.push(problem),
                }
            }
            cursor.next_statement();
        }
        script.ids = cursor.ids;
        script
    }

    /// Parses the comments of assembly text that starts at `offset` in its file.
    pub fn of_text(text: &str, offset: usize) -> Script {
        let comments = lex(text).filter(|token| token.kind == SyntaxKind::Comment);
        Script::parse(comments.map(|token| (offset + token.offset as usize, token.text)))
    }

    /// The `expect` statements.
    pub fn expectations(&self) -> impl Iterator<Item = &Statement> {
        self.statements.iter().filter(|it| matches!(it.directive, Directive::Expect(..)))
    }

    /// Whether a `dispatch` statement names this entry point.
    pub fn dispatches(&self, entry: &str) -> bool {
        self.statements.iter().any(|statement| match &statement.directive {
            Directive::Dispatch(dispatch) => dispatch.entry.text == entry,
            _ => false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::statement::{Value, ValueKind};
    use crate::syntax::tables::DIRECTIVES;

    /// Each problem, with the text that it points at.
    fn problems(text: &str) -> Vec<(&str, String)> {
        let problems = Script::of_text(text, 0).problems.into_iter();
        problems.map(|it| (&text[it.span.unwrap()], it.message)).collect()
    }

    #[test]
    fn reads_every_directive() {
        let text: String = DIRECTIVES
            .iter()
            .map(|(name, example, _)| format!(";! {name} {example} ; remark\r\n"))
            .collect();
        let script = Script::of_text(&text, 0);
        assert_eq!((script.statements.len(), script.problems), (DIRECTIVES.len(), vec![]));
        let groups = DIRECTIVES.iter().position(|(name, ..)| *name == "groups").unwrap();
        assert_eq!(script.statements[groups].directive, Directive::Groups([4, 1, 1]));
    }

    #[test]
    fn a_value_goes_on_while_a_bracket_is_open() {
        let text = ";! %x = [1,\nOpNop ;!   2, ; two\n;! ]\n%s = OpString \"\n;! not a comment\"";
        let script = Script::of_text(text, 0);
        let [
            Statement {
                directive: Directive::Input(_, Value { kind: ValueKind::List(items), .. }),
                ..
            },
        ] = &script.statements[..]
        else {
            panic!("{script:?}")
        };
        assert_eq!(items.iter().map(|it| &text[it.span.clone()]).collect::<Vec<_>>(), ["1", "2"]);
        assert_eq!(script.problems, []);
    }

    #[test]
    fn an_unclosed_bracket_costs_one_statement() {
        let text = ";! %x = [1, 2\n;! groups 2\n;! %y = [1 2,\n;!  3]\n;! 0:1 = 5";
        let expected = [
            ("2", "expected `,` or `]`, but the line ends".into()),
            ("2", "expected `,` or `]`, not `2`".into()),
        ];
        assert_eq!(problems(text), expected);
        assert_eq!(Script::of_text(text, 0).statements.len(), 2);
    }

    #[test]
    fn a_problem_points_at_its_word() {
        let text = ";! expct %é = 1\n\
            ;! %x = rnge(0, 4)\n\
            ;! %x = fill(0, 99999999999999999999999)\n\
            ;! groups -1";
        expect_test::expect![[r#"
            [
                (
                    "expct",
                    "`expct` is not a directive of `;!` comments; did you mean `expect`?",
                ),
                (
                    "rnge",
                    "there is no function `rnge`; did you mean `range`?",
                ),
                (
                    "99999999999999999999999",
                    "`99999999999999999999999` is too large for a count",
                ),
                (
                    "-1",
                    "`-1` cannot be a number of workgroups",
                ),
            ]
        "#]]
        .assert_debug_eq(&problems(text));
    }

    #[test]
    fn nesting_is_limited() {
        for opener in ["[", "&", "f32(", "{a:"] {
            let text = format!(";! %x = {}", opener.repeat(100_000));
            assert!(problems(&text)[0].1.contains("levels of nesting"));
        }
    }
}
