//! Expected values are what PHP 8.5 gives.

use std::cmp::Ordering::{Equal, Greater, Less};

use opline_scalar::Number::{Float, Int};
use opline_scalar::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn printed(value: f64, precision: i32) -> String {
    let mut out = b"e0".to_vec();
    write_float(&mut out, value, precision);
    String::from_utf8(out.split_off(2)).unwrap()
}

#[test]
fn floats_print_under_a_precision() {
    for (value, precision, expected) in [
        (0.1, 17, "0.10000000000000001"),
        (0.1, 60, "0.1000000000000000055511151231257827021181583404541015625"),
        (1e14, 14, "1.0E+14"),
        (1e16, -1, "10000000000000000"),
        (1e17, -1, "1.0E+17"),
        (123456.5, 5, "1.2346E+5"),
        (123456.5, 14, "123456.5"),
        (0.0001, 14, "0.0001"),
        (-0.00001234, 14, "-1.234E-5"),
        (2.5, 0, "2"),
        (100.0, 1, "1.0E+2"),
        (-0.0, 14, "-0"),
        (f64::NEG_INFINITY, 14, "-INF"),
        (f64::NAN, 1, "N"),
    ] {
        assert_eq!(printed(value, precision), expected);
    }
}

#[test]
fn strings_read_as_numbers() {
    for (text, numeric, int) in [
        (" \x0b1\n", Numeric::Whole(Int(1)), 1),
        ("1.e3", Numeric::Whole(Float(1000.0)), 1000),
        ("-.5", Numeric::Whole(Float(-0.5)), 0),
        ("1e+", Numeric::Leading(Int(1)), 1),
        ("-9223372036854775808", Numeric::Whole(Int(i64::MIN)), i64::MIN),
        ("99999999999999999999", Numeric::Whole(Float(1e20)), i64::MAX),
        ("1e1000", Numeric::Whole(Float(f64::INFINITY)), 0),
        (".", Numeric::No, 0),
        ("-", Numeric::No, 0),
        ("", Numeric::No, 0),
    ] {
        assert_eq!((parse_numeric(text.as_bytes()), string_to_int(text.as_bytes())), (numeric, int), "{text}");
    }
    assert!(string_to_float(b"-0").is_sign_negative());
    for text in ["-0", "01", "1 ", "+1", "9223372036854775808", ""] {
        assert_eq!(integer_key(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn strings_compare_loosely() {
    for (left, right, expected) in [
        ("10", "9", Greater),
        ("10", "9a", Less),
        ("9223372036854775807", "9223372036854775808", Less),
        ("9223372036854775809", "9223372036854775808", Greater),
        ("1e1000", "2e1000", Less),
        ("9223372036854775808.0", "9223372036854775809", Equal),
        ("100000000000000000000.0", "100000000000000000001", Less),
    ] {
        assert_eq!(compare_strings_loosely(left.as_bytes(), right.as_bytes()), expected, "{left} <=> {right}");
    }
}

#[test]
fn integers_overflow() {
    assert_eq!(Int(i64::MAX).add(Int(1)), Float(9223372036854775808.0));
    assert_eq!(Int(i64::MIN).divide(Int(-1)), Some(Float(9223372036854775808.0)));
    assert_eq!(Int(1).divide(Float(-0.0)), None);
    assert_eq!(Int(-2).power(Int(63)), Int(i64::MIN));
    assert_eq!(Int(7).power(Int(30)), Float(2.2539340290692256E+25));
    assert_eq!([1e19, -1e19, f64::INFINITY].map(float_to_int), [-8446744073709551616, 8446744073709551616, 0]);
    assert_eq!((shift_left(1, 64), shift_right(-8, 64)), (0, -1));
}

#[test]
fn strings_increment() {
    for (text, expected) in [("", "1"), ("a-z", "a-a"), ("Zz", "AAa"), ("zZ9", "aaA0"), ("9z", "10a"), ("a ", "a ")] {
        assert_eq!(increment_string(text.as_bytes()), expected.as_bytes());
    }
}

fn seeded() -> ProptestConfig {
    let config = ProptestConfig::default();
    if config.rng_seed == RngSeed::Random { ProptestConfig { rng_seed: RngSeed::Fixed(0), ..config } } else { config }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn property_printed_numbers_read_back(float: f64, int: i64) {
        prop_assert_eq!(string_to_float(printed(float, -1).as_bytes()).to_bits(), float.to_bits());
        prop_assert_eq!(integer_key(int.to_string().as_bytes()), Some(int));
    }
}
