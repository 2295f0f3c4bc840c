//! The order of `strnatcmp` and `SORT_NATURAL`, in which runs of digits compare as numbers.

use std::cmp::Ordering;

pub fn compare_naturally<'a>(mut left: &'a [u8], mut right: &'a [u8], ignore_case: bool) -> Ordering {
    if left.is_empty() || right.is_empty() {
        return left.len().cmp(&right.len());
    }
    for text in [&mut left, &mut right] {
        while let [b'0', b'0'..=b'9', ..] = text {
            *text = &text[1..];
        }
    }
    loop {
        for text in [&mut left, &mut right] {
            while let [b' ' | 9..=13, ..] = text {
                *text = &text[1..];
            }
        }
        if let (Some(left_first @ b'0'..=b'9'), Some(right_first @ b'0'..=b'9')) = (left.first(), right.first()) {
            let (left_digits, right_digits) = (take_digits(&mut left), take_digits(&mut right));
            // A leading zero makes both runs fractions, in which length does not decide.
            let is_fraction = *left_first == b'0' || *right_first == b'0';
            let by_length = if is_fraction { Ordering::Equal } else { left_digits.len().cmp(&right_digits.len()) };
            let order = by_length.then_with(|| left_digits.cmp(right_digits));
            if order.is_ne() || left.is_empty() || right.is_empty() {
                return order.then(left.len().cmp(&right.len()));
            }
        }
        let [left_byte, right_byte] = [&mut left, &mut right].map(|text| {
            let byte = text.split_off_first().copied().unwrap_or(0);
            if ignore_case { byte.to_ascii_uppercase() } else { byte }
        });
        if left_byte != right_byte || left.is_empty() || right.is_empty() {
            return left_byte.cmp(&right_byte).then(left.len().cmp(&right.len()));
        }
    }
}

fn take_digits<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let digits;
    (digits, *text) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    digits
}
