//! Parses statements.

use std::num::NonZeroU32;
use std::path::Path;

use super::cursor::{Cursor, is_word};
use super::port::{PORT_WORDS, port};
use super::value::value;
use super::{
    DIRECTIVES, Directive, Dispatch, Place, Root, Script, Statement, Step, Tolerance, Value,
    ValueKind,
};
use crate::Problem;
use crate::problem::{Result, choices};

pub fn script<'a>(bodies: impl Iterator<Item = (usize, &'a str)>) -> Script {
    let mut cursor = Cursor::new(bodies);
    let mut script = Script::default();
    while !cursor.is_done() {
        if !cursor.at_line_end() {
            let start = cursor.mark();
            match whole(&mut cursor, directive) {
                Ok(directive) => script.statements.push(Statement {
                    directive,
                    span: cursor.since(start),
                    flag: None,
                }),
                Err(problem) => script.problems.push(problem),
            }
        }
        cursor.next_statement();
    }
    Script { ids: cursor.ids, ..script }
}

/// The statement that a flag stands for: `buffer`, `push`, `spec`, `groups` or `subgroup`, and the text after it.
/// Its files are looked for in `folder`.
pub fn parse_flag(flag: &str, text: &str, folder: &Path) -> Result<Statement> {
    let flag_name = format!("--{flag}");
    let input = |place: &str, value: &str| {
        Ok(Directive::Input(parse_place(place)?, flag_value(value, folder)?))
    };
    let directive = match (flag, text.split_once('=')) {
        ("push", _) => input("push", text),
        ("spec", Some((id, value))) if !id.starts_with('%') => input(&format!("spec {id}"), value),
        ("buffer" | "spec", Some((place, value))) => input(place, value),
        ("buffer" | "spec", None) => {
            Err(Problem::new(format!("expected `NAME=VALUE`, not `{text}`")))
        }
        _ => alone(&format!("{flag} {text}"), directive),
    };
    let directive = directive.map_err(|problem| problem.of_flag(Some(&flag_name)))?;
    Ok(Statement { directive, span: 0..0, flag: Some(flag_name) })
}

/// A place that stands alone, as in `--save PLACE=FILE`.
pub fn parse_place(text: &str) -> Result<Place> {
    alone(text, place)
}

/// In a flag, a file's name is all that follows the `@`, as the shell has already dealt with quotes.
fn flag_value(text: &str, folder: &Path) -> Result<Value> {
    match text.trim_start().strip_prefix('@') {
        Some(path) => Ok(Value { kind: ValueKind::File(folder.join(path)), span: 0..0 }),
        None => alone(text, value).map(|mut value| {
            value.move_files_to(folder);
            value
        }),
    }
}

fn alone<T>(text: &str, parse: fn(&mut Cursor) -> Result<T>) -> Result<T> {
    whole(&mut Cursor::new([(0, &*text.replace('\n', " "))]), parse)
}

fn whole<T>(cursor: &mut Cursor, parse: fn(&mut Cursor) -> Result<T>) -> Result<T> {
    let parsed = parse(cursor)?;
    if cursor.at_line_end() { Ok(parsed) } else { Err(cursor.expected("the end of the line")) }
}

fn directive(cursor: &mut Cursor) -> Result<Directive> {
    let bare = |c: char| !c.is_whitespace() && !";,".contains(c);
    Ok(if cursor.eat("target") {
        Directive::Target(cursor.string("an environment such as `vulkan1.2`", bare)?)
    } else if cursor.eat("allow") {
        let mut codes = Vec::new();
        while codes.is_empty() || !cursor.at_line_end() {
            if !cursor.eat(",") {
                codes.push(cursor.string("a warning's code", bare)?);
            }
        }
        Directive::Allow(codes)
    } else if cursor.eat("entry") {
        Directive::Entry(cursor.string("an entry point's name", bare)?)
    } else if cursor.eat("groups") {
        Directive::Groups(groups(cursor)?)
    } else if cursor.eat("local") {
        Directive::Local(sides(cursor, "a side of a workgroup, from 1 up")?)
    } else if cursor.eat("size") {
        Directive::Size(frame_size(cursor)?)
    } else if cursor.eat("vertices") {
        Directive::Vertices(cursor.count::<NonZeroU32>("a number of vertices from 1 up")?.get())
    } else if cursor.eat("subgroup") {
        let start = cursor.mark();
        let size: u32 = cursor.count("a subgroup size")?;
        if !size.is_power_of_two() {
            return Err(Problem::at(&cursor.since(start), "a subgroup's size is a power of two"));
        }
        Directive::Subgroup(size)
    } else if cursor.eat("dispatch") {
        let entry = cursor.string("an entry point's name", bare)?;
        Directive::Dispatch(dispatch(
            cursor,
            Dispatch { entry, groups: None, push: None, times: 1 },
        )?)
    } else if cursor.eat("expect") {
        let (place, value) = assignment(cursor)?;
        Directive::Expect(place, value, tolerance(cursor)?)
    } else {
        let first = cursor.rest().split(|c| !is_word(c)).next().unwrap_or_default().to_owned();
        let is_port =
            PORT_WORDS.contains(&&*first) && cursor.rest()[first.len()..].starts_with(':');
        let is_place = is_port || ["push", "spec"].contains(&&*first);
        if first.starts_with(char::is_alphabetic) && !is_place {
            let known: Vec<_> = DIRECTIVES.iter().map(|it| it.0).collect();
            let span = cursor.string("a directive", is_word)?.span;
            let hint = if cursor.eat("=") {
                format!("; for an input, write `%{first}`")
            } else {
                choices(&first, &known)
            };
            return Err(Problem::at(
                &span,
                format!("`{first}` is not a directive of `;!` comments{hint}"),
            ));
        }
        let (place, value) = assignment(cursor)?;
        Directive::Input(place, value)
    })
}

fn assignment(cursor: &mut Cursor) -> Result<(Place, Value)> {
    let place = place(cursor)?;
    cursor.expect("=")?;
    Ok((place, value(cursor)?))
}

fn groups(cursor: &mut Cursor) -> Result<[u32; 3]> {
    up_to_three(cursor, |cursor| cursor.count("a number of workgroups"))
}

fn sides(cursor: &mut Cursor, what: &str) -> Result<[u32; 3]> {
    up_to_three(cursor, |cursor| cursor.count(what).map(NonZeroU32::get))
}

/// A number for each axis, with or without commas. A missing one is 1.
fn up_to_three(
    cursor: &mut Cursor,
    number: impl Fn(&mut Cursor) -> Result<u32>,
) -> Result<[u32; 3]> {
    let mut numbers = [1; 3];
    for (axis, given) in numbers.iter_mut().enumerate() {
        if axis > 0 && !cursor.eat(",") && !cursor.rest().starts_with(char::is_numeric) {
            break;
        }
        *given = number(cursor)?;
    }
    Ok(numbers)
}

fn frame_size(cursor: &mut Cursor) -> Result<[u32; 2]> {
    let width: NonZeroU32 = cursor.count("a width from 1 up")?;
    cursor.eat(",");
    let height: NonZeroU32 = cursor.count("a height from 1 up")?;
    Ok([width.get(), height.get()])
}

fn dispatch(cursor: &mut Cursor, mut dispatch: Dispatch) -> Result<Dispatch> {
    while !cursor.at_line_end() {
        if cursor.eat("groups") {
            dispatch.groups = Some(groups(cursor)?);
        } else if cursor.eat("push") {
            dispatch.push = Some(value(cursor)?);
        } else if cursor.eat("times") {
            dispatch.times = cursor.count::<NonZeroU32>("a number of dispatches from 1 up")?.get();
        } else {
            return Err(cursor.expected("`groups`, `push` or `times`"));
        }
    }
    Ok(dispatch)
}

fn tolerance(cursor: &mut Cursor) -> Result<Tolerance> {
    if !cursor.eat("within") {
        return Ok(Tolerance::Exact);
    }
    let number = cursor
        .number()
        .ok_or_else(|| cursor.expected("a tolerance such as `1e-6`, `1e-3 relative` or `2 ulp`"))?;
    let amount = number.text.parse().ok().filter(|&amount| amount >= 0.0);
    let amount =
        amount.ok_or_else(|| Problem::at(&number.span, "a tolerance is a number from 0 up"))?;
    let kinds = [
        ("absolute", Tolerance::Absolute(amount)),
        ("relative", Tolerance::Relative(amount)),
        ("ulp", Tolerance::Ulp(amount)),
    ];
    match kinds.iter().find(|(word, _)| cursor.eat(word)) {
        Some(&(_, tolerance)) => Ok(tolerance),
        None if cursor.at_line_end() => Ok(Tolerance::Absolute(amount)),
        None => Err(cursor.expected("`absolute`, `relative` or `ulp`")),
    }
}

pub fn place(cursor: &mut Cursor) -> Result<Place> {
    let start = cursor.mark();
    let root = if let Some(id) = cursor.id() {
        Root::Id(id.text)
    } else if let Some(port) = port(cursor)? {
        Root::Port(port)
    } else if cursor.eat("push") {
        Root::Push
    } else if cursor.eat("spec") {
        Root::Spec(cursor.count("a `SpecId`")?)
    } else {
        let set = digits(cursor, "`%name` or `SET:BINDING`")?;
        cursor.expect(":")?;
        let binding = digits(cursor, "a binding")?;
        Root::Slot(set, binding, cursor.eat(":").then(|| digits(cursor, "an element")).transpose()?)
    };
    let mut place = Place { root, span: cursor.since(start), steps: Vec::new() };
    loop {
        let start = cursor.mark();
        let steps = if cursor.eat(".") {
            vec![Step::Member(cursor.string("a member's name", is_word)?.text)]
        } else if cursor.eat("[") {
            subscripts(cursor)?
        } else {
            return Ok(place);
        };
        place.steps.extend(steps.into_iter().map(|step| (step, cursor.since(start))));
    }
}

/// Unlike [`Cursor::count`], this stops at the `.` of `0:1.member`.
pub(super) fn digits(cursor: &mut Cursor, what: &str) -> Result<u32> {
    let digits = cursor.take_while(|c| c.is_ascii_digit()).ok_or_else(|| cursor.expected(what))?;
    digits
        .text
        .parse()
        .map_err(|_| Problem::at(&digits.span, format!("`{}` is too large", digits.text)))
}

/// What follows `[`: one subscript, or one for the rows and one for the columns.
fn subscripts(cursor: &mut Cursor) -> Result<Vec<Step>> {
    let mut steps = vec![subscript(cursor)?];
    if cursor.eat(",") {
        steps.push(match (&steps[0], subscript(cursor)?) {
            (Step::Slice(..), Step::Slice(start, end)) => Step::Columns(start, end),
            (Step::Slice(..), Step::Index(index)) => Step::Columns(index, index.checked_add(1)),
            (_, within_row) => within_row,
        });
    }
    cursor.expect("]")?;
    Ok(steps)
}

fn subscript(cursor: &mut Cursor) -> Result<Step> {
    let start = if cursor.rest().starts_with("..") { 0 } else { cursor.count("an index")? };
    Ok(match cursor.eat("..") {
        true if cursor.rest().starts_with([']', ',']) => Step::Slice(start, None),
        true => Step::Slice(start, Some(cursor.count("an index")?)),
        false => Step::Index(start),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert_eq!(script.statements[3].directive, Directive::Groups([4, 1, 1]));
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
        let text = ";! expct %é = 1\n;! %x = rnge(0, 4)\n;! %x = fill(0, 99999999999999999999999)\n;! groups -1";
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
