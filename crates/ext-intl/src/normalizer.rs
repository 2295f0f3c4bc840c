//! Unicode's normal forms.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use opline_runtime::{Engine, PhpResult, Str};

/// `None` if the text is not UTF-8.
pub(crate) fn normalizer_normalize(engine: &mut Engine, string: &Str, form: i64) -> PhpResult<Option<Str>> {
    let text = str::from_utf8(string).ok();
    let normal = match form {
        4 => text.map(|text| DecomposingNormalizer::new_nfd().normalize(text)),
        8 => text.map(|text| DecomposingNormalizer::new_nfkd().normalize(text)),
        16 => text.map(|text| ComposingNormalizer::new_nfc().normalize(text)),
        32 => text.map(|text| ComposingNormalizer::new_nfkc().normalize(text)),
        _ => return Err(engine.argument_value_error(2, "must be a a valid normalization form")),
    };
    Ok(normal.map(|normal| if let Cow::Owned(changed) = normal { changed.as_str().into() } else { string.clone() }))
}

pub(crate) fn normalizer_is_normalized(engine: &mut Engine, string: &Str, form: i64) -> PhpResult<bool> {
    Ok(normalizer_normalize(engine, string, form)?.as_ref() == Some(string))
}
