//! The C library's versions of functions that Rust only approximates by formula.
#![allow(unsafe_code)]

// SAFETY: these are their C signatures, and they are defined for every argument.
unsafe extern "C" {
    pub safe fn acosh(number: f64) -> f64;
    pub safe fn asinh(number: f64) -> f64;
    pub safe fn atanh(number: f64) -> f64;
}
