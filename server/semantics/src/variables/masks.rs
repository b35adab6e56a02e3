//! Sets of a value's scalars, as bits.

use super::places::Part;
use super::span::Span;

/// Some scalars of a value. Of one with over 64 scalars, it is all of them or none.
pub(super) type Mask = u64;

/// The scalars of a span, within a value of `total` scalars.
pub(super) fn mask_of(span: Span, total: u32) -> Mask {
    if total > Mask::BITS {
        return Mask::MAX;
    }
    match span.seen_from(Span { first: 0, count: total }) {
        Some(span) => Mask::MAX >> (Mask::BITS - span.count) << span.first,
        None => 0,
    }
}

/// All the scalars of a value.
pub(super) fn full(total: u32) -> Mask {
    mask_of(Span::ALL, total)
}

/// What `whole` says of a part, counted from the start of the part.
pub(super) fn extract(whole: Mask, total: u32, part: Part) -> Mask {
    let selected = mask_of(part.span, total);
    if selected == 0 {
        return 0;
    }
    if whole & selected == selected {
        return Mask::MAX;
    }
    if part.is_exact && total <= Mask::BITS { (whole & selected) >> part.span.first } else { 0 }
}

/// `whole` with a part replaced. Where the place is uncertain, all that it may be leaves the set.
pub(super) fn insert(whole: Mask, total: u32, part: Part, value: Mask) -> Mask {
    let selected = mask_of(part.span, total);
    let kept = whole & !selected;
    if !part.is_exact || selected == 0 {
        return kept;
    }
    if total <= Mask::BITS {
        return kept | (value << part.span.first & selected);
    }
    if part.span.count == total && value == Mask::MAX { Mask::MAX } else { 0 }
}

#[test]
fn a_part_goes_into_a_mask_and_comes_out_again() {
    let middle = Part { span: Span { first: 1, count: 2 }, is_exact: true };
    assert_eq!(insert(0b1111, 4, middle, 0b10), 0b1101);
    assert_eq!(extract(0b1101, 4, middle), 0b10);
    assert_eq!(extract(0b0110, 4, middle), Mask::MAX);

    let somewhere = Part { is_exact: false, ..middle };
    assert_eq!(insert(0b1111, 4, somewhere, 0b11), 0b1001);
    assert_eq!(extract(0b1101, 4, somewhere), 0);

    assert_eq!(full(64), Mask::MAX);
    assert_eq!(insert(full(100), 100, middle, 0), 0);
}
