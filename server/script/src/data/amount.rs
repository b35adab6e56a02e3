//! Holds the number of values that a statement gives against a type.

use spvasm_grammar::counted;

use super::layout::{Layout, Shape};

/// How many numbers a value offers.
#[derive(Clone, Copy)]
pub enum Amount {
    Scalars(usize),
    /// As many as this many elements of the array hold.
    Elements(usize),
    Any,
}

impl Amount {
    /// What the optional COUNT of `fill` or `random` offers.
    pub fn of_count(count: Option<usize>) -> Amount {
        count.map_or(Amount::Any, Amount::Elements)
    }

    /// The length that it gives to the runtime array of a layout, if that has one.
    pub fn fit(self, layout: &Layout) -> Result<Option<usize>, String> {
        match layout.tail() {
            Some((list, _)) => self.runtime_length(layout, list.element.scalars.max(1)).map(Some),
            None => self.check_fixed(layout).map(|()| None),
        }
    }

    fn runtime_length(self, layout: &Layout, each: usize) -> Result<usize, String> {
        let count = match self {
            Amount::Any => {
                return Err(format!("{layout} has no fixed length, so this needs a count"));
            }
            Amount::Elements(count) => return Ok(count),
            Amount::Scalars(count) => count,
        };
        let fixed = layout.scalars;
        let numbers = counted(count, "number");
        match count.checked_sub(fixed) {
            Some(rest) if rest.is_multiple_of(each) => Ok(rest / each),
            _ if fixed == 0 => Err(format!(
                "{numbers} do not make whole elements of {layout}, which have {each} each"
            )),
            _ => Err(format!(
                "this has {numbers}, but {layout} needs {fixed} and then {each} for each element"
            )),
        }
    }

    fn check_fixed(self, layout: &Layout) -> Result<(), String> {
        let (given, needed, unit) = match (self, &layout.shape) {
            (Amount::Any, _) => return Ok(()),
            (Amount::Scalars(count), _) => (count, layout.scalars, "number"),
            (Amount::Elements(count), Shape::List(list)) => {
                (count, list.len.unwrap_or(0), "element")
            }
            (Amount::Elements(_), _) => {
                return Err(format!("{layout} is not an array, so leave the count out"));
            }
        };
        if given != needed {
            return Err(format!("this has {}, but {layout} has {needed}", counted(given, unit)));
        }
        Ok(())
    }
}
