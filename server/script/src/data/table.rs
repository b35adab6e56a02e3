//! A buffer as rows and columns, any page of which is as quick to reach as the first.

use super::{Layout, ListKind, Number, Shape};

/// An element with more scalars than this is spread over rows.
const MAX_COLUMNS: usize = 32;

/// An array has a row for each element, and a column for each of its scalars. Anything else has a row for each scalar.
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
        let mut element = None;
        while let Shape::List(list) = &element.unwrap_or(layout).unwrapped().0.shape
            && list.kind == ListKind::Array
        {
            element = Some(&*list.element);
        }
        Table {
            layout,
            element: element.filter(|it| (1..=MAX_COLUMNS).contains(&it.scalars)),
            before,
            after,
        }
    }

    fn width(&self) -> usize {
        self.element.map_or(1, |it| it.scalars)
    }

    /// The paths of the scalars within a row.
    fn paths(&self) -> impl Iterator<Item = String> {
        (0..self.width()).map(|n| {
            self.element.and_then(|it| it.nth_scalar(n)).map(|it| it.0).unwrap_or_default()
        })
    }

    /// The headings.
    pub fn columns(&self) -> Vec<String> {
        self.paths()
            .map(
                |path| {
                    if path.is_empty() {
                        "value".into()
                    } else {
                        path.trim_start_matches('.').into()
                    }
                },
            )
            .collect()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.layout.scalars / self.width()
    }

    /// The rows from `start` on.
    pub fn rows(&self, start: usize) -> impl Iterator<Item = Row> {
        let inner = self.paths().next().map_or(0, |it| it.len());
        (start..self.row_count()).map(move |row| {
            let scalars: Vec<_> = (0..self.width())
                .filter_map(|n| self.layout.nth_scalar(row * self.width() + n))
                .collect();
            let path = &scalars[0].0;
            Row {
                label: path[..path.len() - inner].trim_start_matches('.').into(),
                cells: scalars
                    .iter()
                    .map(|&(_, it, at)| it.show(it.read(self.after, at)))
                    .collect(),
                changed: scalars
                    .iter()
                    .map(|&(_, it, at)| it.read(self.before, at) != it.read(self.after, at))
                    .collect(),
            }
        })
    }

    /// At most `points` evenly spaced values of a column, and the rows from one to the next.
    /// Only finite values are given.
    pub fn series(&self, column: usize, points: usize) -> (Vec<Option<f64>>, usize) {
        let step = self.row_count().div_ceil(points.max(1)).max(1);
        let value = |row: usize| {
            let (_, scalar, at) =
                self.layout.nth_scalar(row * self.width() + column.min(self.width() - 1))?;
            Some(Number::to_f64(scalar.number(scalar.read(self.after, at))))
                .filter(|it| it.is_finite())
        };
        ((0..self.row_count()).step_by(step).map(value).collect(), step)
    }
}
