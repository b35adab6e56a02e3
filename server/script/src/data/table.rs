//! A buffer as rows and columns, any page of which is as quick to reach as the first.

use super::layout::{Layout, ListKind, Shape};

/// An element with more scalars than this is spread over rows.
const MAX_COLUMNS: usize = 32;

/// An array has a row for each element, and a column for each of its scalars. Anything else has a
/// row for each scalar.
pub struct Table<'a> {
    layout: &'a Layout,
    /// The innermost element that fits in a row, if the buffer is an array.
    element: Option<&'a Layout>,
    before: &'a [u8],
    after: &'a [u8],
}

/// A row of a [`Table`].
#[derive(Debug, PartialEq, serde::Serialize)]
pub struct Row {
    /// Its path in the buffer.
    pub label: String,
    /// Its values after the run.
    pub cells: Vec<String>,
    /// Which of them the run changed.
    pub changed: Vec<bool>,
}

impl<'a> Table<'a> {
    /// The table of a buffer, from its bytes before and after a run.
    pub fn new(layout: &'a Layout, before: &'a [u8], after: &'a [u8]) -> Table<'a> {
        let element = innermost_element(layout);
        let element = element.filter(|element| (1..=MAX_COLUMNS).contains(&element.scalars));
        Table { layout, element, before, after }
    }

    fn width(&self) -> usize {
        self.element.map_or(1, |it| it.scalars)
    }

    /// The path of a column's scalar within its row.
    fn path(&self, column: usize) -> String {
        let scalar = self.element.and_then(|element| element.nth_scalar(column));
        scalar.map(|(path, ..)| path).unwrap_or_default()
    }

    /// The headings.
    pub fn columns(&self) -> Vec<String> {
        let heading = |column| match self.path(column).trim_start_matches('.') {
            "" => "value".to_owned(),
            path => path.to_owned(),
        };
        (0..self.width()).map(heading).collect()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.layout.scalars / self.width()
    }

    /// The rows from `start` on.
    pub fn rows(&self, start: usize) -> impl Iterator<Item = Row> {
        (start..self.row_count()).map(|index| self.row(index))
    }

    fn row(&self, index: usize) -> Row {
        let mut row = Row { label: String::new(), cells: Vec::new(), changed: Vec::new() };
        for column in 0..self.width() {
            let Some((path, scalar, at)) = self.layout.nth_scalar(index * self.width() + column)
            else {
                break;
            };
            if column == 0 {
                let of_row = path.strip_suffix(&self.path(0)).unwrap_or(&path);
                row.label = of_row.trim_start_matches('.').into();
            }
            let bits = scalar.read(self.after, at);
            row.cells.push(scalar.show(bits));
            row.changed.push(scalar.read(self.before, at) != bits);
        }
        row
    }

    /// At most `points` evenly spaced values of a column, and the rows from one to the next.
    /// Only finite values are given.
    pub fn series(&self, column: usize, points: usize) -> (Vec<Option<f64>>, usize) {
        let column = column.min(self.width() - 1);
        let step = self.row_count().div_ceil(points.max(1)).max(1);
        let value = |row: usize| {
            let (_, scalar, at) = self.layout.nth_scalar(row * self.width() + column)?;
            let value = scalar.number(scalar.read(self.after, at)).to_f64();
            if value.is_finite() { Some(value) } else { None }
        };
        ((0..self.row_count()).step_by(step).map(value).collect(), step)
    }
}

/// The element of the innermost of nested arrays.
fn innermost_element(layout: &Layout) -> Option<&Layout> {
    match &layout.unwrapped().0.shape {
        Shape::List(list) if list.kind == ListKind::Array => {
            Some(innermost_element(&list.element).unwrap_or(&list.element))
        }
        _ => None,
    }
}
