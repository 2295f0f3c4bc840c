//! `NumberFormatter`, for the decimal style and for patterns. The other styles are refused.

use fixed_decimal::{Decimal, SignedRoundingMode as Signed, UnsignedRoundingMode as Unsigned};
use icu_decimal::DecimalFormatter;
use opline_runtime::{Engine, Handlers, Object, Payload, PhpResult, Reference, Value, text};
use opline_scalar::Number;

use crate::pattern::{Affixes, Pattern, letters};

const PATTERN_DECIMAL: i64 = 0;
const DECIMAL: i64 = 1;
const TYPE_INT32: i64 = 1;
const TYPE_INT64: i64 = 2;
const MOST_DIGITS: i64 = 340;

/// The numbers of the symbols that are used.
const POINT: usize = 0;
const SEPARATOR: usize = 1;
const PERCENT: usize = 3;
const ZERO: usize = 4;
const MINUS: usize = 6;
const PLUS: usize = 7;
const PER_MILLE: usize = 12;
const INFINITY: usize = 14;
const NAN: usize = 15;
const SYMBOLS: [&str; 18] =
    [".", ",", ";", "%", "0", "#", "-", "+", "¤", "XXX", ".", "E", "‰", "*", "∞", "NaN", "@", ","];

/// By PHP's number for each.
const ROUNDING: [Signed; 7] = [
    Signed::Ceil,
    Signed::Floor,
    Signed::Unsigned(Unsigned::Trunc),
    Signed::Unsigned(Unsigned::Expand),
    Signed::Unsigned(Unsigned::HalfEven),
    Signed::Unsigned(Unsigned::HalfTrunc),
    Signed::Unsigned(Unsigned::HalfExpand),
];

#[derive(Clone)]
struct Format {
    pattern: Pattern,
    symbols: [String; SYMBOLS.len()],
    is_grouped: bool,
    rounding: i64,
}

impl Payload for Format {}

impl Default for Format {
    fn default() -> Self {
        let pattern = Pattern { least_integer: 1, most_fraction: 3, ..Pattern::default() };
        Self { pattern, symbols: SYMBOLS.map(Into::into), is_grouped: true, rounding: 4 }
    }
}

pub(crate) const NUMBER_FORMATTER_HANDLERS: Handlers = Handlers {
    create: Some(|engine, class| engine.allocate_object_with(class, Format::default())),
    clone: Some(|engine, original, copy| {
        *state(engine, copy) = state(engine, original).clone();
        Ok(())
    }),
    is_serializable: false,
    ..Handlers::ORDINARY
};

fn state<'a>(engine: &'a mut Engine, this: &'a Object) -> &'a mut Format {
    this.payload_mut(engine).expect("each object is created with a format")
}

impl Format {
    /// The library formats numbers but does not tell its symbols, so they are read from a sample.
    fn of_locale(locale: &icu_locale_core::Locale) -> Option<Self> {
        let formatter = DecimalFormatter::try_new(locale.into(), Default::default()).ok()?;
        let sample = formatter.format(&"-1234567890.5".parse::<Decimal>().ok()?).to_string();
        let letters: Vec<_> = sample.chars().collect();
        let runs: Vec<_> = letters.chunk_by(|left, right| left.is_numeric() == right.is_numeric()).collect();
        let [minus, .., secondary, separator, primary, point, _] = runs[..] else { return None };
        let mut format = Self::default();
        for (symbol, letters) in
            [(MINUS, minus), (SEPARATOR, separator), (POINT, point), (ZERO, &primary[primary.len() - 1..])]
        {
            format.symbols[symbol] = letters.iter().collect();
        }
        format.pattern.grouping = primary.len() as i64;
        format.pattern.secondary_grouping = if secondary.len() == primary.len() { 0 } else { secondary.len() as i64 };
        format.is_grouped = locale.id.variants.iter().all(|variant| variant.as_str() != "posix");
        Some(format)
    }

    fn affixes(&self, is_negative: bool) -> Affixes {
        let Pattern { positive: [prefix, suffix], negative, .. } = &self.pattern;
        let implied = [format!("{}{prefix}", if is_negative { "-" } else { "" }), suffix.clone()];
        negative.clone().filter(|_| is_negative).unwrap_or(implied).map(|affix| {
            let pieces = letters(&affix).map(|(at, letter, is_literal)| match (letter, is_literal) {
                ('\'', _) => if affix[..at].ends_with('\'') { "'" } else { "" }.into(),
                ('-', false) => self.symbols[MINUS].clone(),
                ('+', false) => self.symbols[PLUS].clone(),
                ('%', false) => self.symbols[PERCENT].clone(),
                ('‰', false) => self.symbols[PER_MILLE].clone(),
                _ => letter.to_string(),
            });
            pieces.collect()
        })
    }

    /// The power of ten that a percent or per mille sign stands for.
    fn scale(&self) -> i16 {
        let has = |sign| {
            self.pattern
                .positive
                .iter()
                .flat_map(|affix| letters(affix))
                .any(|(_, letter, is_literal)| letter == sign && !is_literal)
        };
        if has('%') { 2 } else { 3 * i16::from(has('‰')) }
    }

    fn zero(&self) -> u32 {
        self.symbols[ZERO].chars().next().unwrap_or('0').into()
    }

    /// Takes the number as Rust prints it.
    fn show(&self, number: &str) -> String {
        let (pattern, [mut text, suffix]) = (&self.pattern, self.affixes(number.starts_with('-')));
        let Ok(mut decimal) = number.parse::<Decimal>() else {
            return if number == "NaN" { self.symbols[NAN].clone() } else { text + &self.symbols[INFINITY] + &suffix };
        };
        decimal.multiply_pow10(self.scale());
        decimal.round_with_mode(-pattern.most_fraction as i16, ROUNDING[self.rounding as usize]);
        let lowest = i64::from(decimal.nonzero_magnitude_end()).min(-pattern.least_fraction);
        let highest = i64::from(decimal.nonzero_magnitude_start()).max(pattern.least_integer - 1).max(-1);
        let highest = if decimal.is_zero() && lowest < 0 { pattern.least_integer - 1 } else { highest };
        for place in (lowest..=highest).rev() {
            if place == -1 || place < highest && self.is_grouped && pattern.starts_group(place + 1) {
                text += &self.symbols[if place == -1 { POINT } else { SEPARATOR }];
            }
            text.extend(char::from_u32(self.zero() + u32::from(decimal.digit_at(place as i16))));
        }
        text + if lowest == 0 && pattern.shows_point { &self.symbols[POINT] } else { "" } + &suffix
    }

    /// The number that the text starts with, and what is left.
    fn read<'a>(&self, text: &'a str, is_negative: bool) -> Option<(f64, &'a str)> {
        let ([prefix, suffix], mut digits) =
            (self.affixes(is_negative), String::from(if is_negative { "-" } else { "" }));
        let digit = |text: &str| {
            text.chars().next().and_then(|letter| {
                letter.to_digit(10).or(u32::from(letter).checked_sub(self.zero()).filter(|&digit| digit < 10))
            })
        };
        let mut rest = text.strip_prefix(&prefix)?;
        loop {
            let after = |symbol: usize| {
                rest.strip_prefix(&self.symbols[symbol]).filter(|after| !digits.contains('.') && digit(after).is_some())
            };
            rest = match (digit(rest), after(POINT), after(SEPARATOR).filter(|_| self.is_grouped)) {
                (Some(digit), ..) => {
                    digits.push((b'0' + digit as u8).into());
                    &rest[rest.ceil_char_boundary(1)..]
                }
                (_, Some(after), _) => {
                    digits.push('.');
                    after
                }
                (.., Some(after)) => after,
                _ => return Some((format!("{digits}e{}", -self.scale()).parse().ok()?, rest.strip_prefix(&suffix)?)),
            };
        }
    }
}

pub(crate) fn construct(
    engine: &mut Engine,
    this: &Object,
    locale: &[u8],
    style: i64,
    pattern: Option<&[u8]>,
) -> PhpResult<()> {
    let format = crate::locale::parse(engine, locale).and_then(|locale| Format::of_locale(&locale));
    *state(engine, this) =
        format.ok_or_else(|| engine.argument_value_error(1, text!["\"", locale, "\" is invalid"]))?;
    match style {
        DECIMAL => Ok(()),
        PATTERN_DECIMAL
            if set_pattern(
                engine,
                this,
                pattern.filter(|pattern| !pattern.is_empty()).unwrap_or(b"#.#################"),
            ) =>
        {
            Ok(())
        }
        _ => Err(engine.throw(
            "IntlException",
            "NumberFormatter::__construct(): only the decimal style and plain patterns are supported",
        )),
    }
}

pub(crate) fn create(engine: &mut Engine, locale: &[u8], style: i64, pattern: Option<&[u8]>) -> PhpResult<Object> {
    let formatter = engine.new_builtin_object("NumberFormatter")?;
    construct(engine, &formatter, locale, style, pattern).map(|()| formatter)
}

pub(crate) fn format(engine: &mut Engine, this: &Object, number: Number, kind: i64) -> String {
    state(engine, this).show(&match (number, kind) {
        (Number::Int(int), _) => int.to_string(),
        (Number::Float(float), TYPE_INT32 | TYPE_INT64) => (float as i64).to_string(),
        (Number::Float(float), _) => float.to_string(),
    })
}

pub(crate) fn parse(
    engine: &mut Engine,
    this: &Object,
    text: &[u8],
    kind: i64,
    offset: Option<&Reference>,
) -> PhpResult<Option<Value>> {
    let skipped = offset.map_or(Ok(0), |offset| engine.to_int(&offset.get()))?.max(0) as usize;
    let (text, format) = (String::from_utf8_lossy(text), state(engine, this));
    let start = text.char_indices().nth(skipped).map_or(text.len(), |(at, _)| at);
    let Some((number, rest)) = format.read(&text[start..], true).or_else(|| format.read(&text[start..], false)) else {
        return Ok(None);
    };
    offset
        .map(|offset| engine.assign_reference(offset, text[..text.len() - rest.len()].chars().count()))
        .transpose()?;
    Ok(Some(if matches!(kind, TYPE_INT32 | TYPE_INT64) { (number as i64).into() } else { number.into() }))
}

/// False for an attribute that is not supported.
pub(crate) fn set_attribute(engine: &mut Engine, this: &Object, attribute: i64, value: Number) -> bool {
    let (Format { pattern, is_grouped, rounding, .. }, value) =
        (state(engine, this), (value.to_float() as i64).clamp(0, MOST_DIGITS));
    match attribute {
        1 => *is_grouped = value != 0,
        2 => pattern.shows_point = value != 0,
        4 => pattern.least_integer = value,
        6 => (pattern.least_fraction, pattern.most_fraction) = (pattern.least_fraction.min(value), value),
        7 => (pattern.least_fraction, pattern.most_fraction) = (value, pattern.most_fraction.max(value)),
        8 => (pattern.least_fraction, pattern.most_fraction) = (value, value),
        10 => pattern.grouping = value,
        11 if value < ROUNDING.len() as i64 => *rounding = value,
        15 => pattern.secondary_grouping = value,
        _ => return false,
    }
    true
}

pub(crate) fn get_attribute(engine: &mut Engine, this: &Object, attribute: i64) -> Option<i64> {
    let Format { pattern, is_grouped, rounding, .. } = state(engine, this);
    Some(match attribute {
        1 => (*is_grouped).into(),
        2 => pattern.shows_point.into(),
        4 | 5 => pattern.least_integer,
        6 => pattern.most_fraction,
        7 | 8 => pattern.least_fraction,
        10 => pattern.grouping,
        11 => *rounding,
        15 => pattern.secondary_grouping,
        _ => return None,
    })
}

pub(crate) fn set_text_attribute(engine: &mut Engine, this: &Object, attribute: i64, value: &[u8]) -> bool {
    let Pattern { positive, negative, .. } = &mut state(engine, this).pattern;
    let negative = negative.get_or_insert_with(|| [format!("-{}", positive[0]), positive[1].clone()]);
    let quoted = if value.is_empty() {
        String::new()
    } else {
        format!("'{}'", String::from_utf8_lossy(value).replace('\'', "''"))
    };
    positive.iter_mut().chain(negative).nth(attribute as usize).map(|affix| *affix = quoted).is_some()
}

pub(crate) fn get_text_attribute(engine: &mut Engine, this: &Object, attribute: i64) -> Option<String> {
    [false, true].into_iter().flat_map(|is_negative| state(engine, this).affixes(is_negative)).nth(attribute as usize)
}

pub(crate) fn set_symbol(engine: &mut Engine, this: &Object, symbol: i64, value: &[u8]) -> bool {
    state(engine, this)
        .symbols
        .get_mut(symbol as usize)
        .map(|symbol| *symbol = String::from_utf8_lossy(value).into())
        .is_some()
}

pub(crate) fn get_symbol(engine: &mut Engine, this: &Object, symbol: i64) -> Option<String> {
    state(engine, this).symbols.get(symbol as usize).cloned()
}

pub(crate) fn set_pattern(engine: &mut Engine, this: &Object, pattern: &[u8]) -> bool {
    let parsed = str::from_utf8(pattern).ok().filter(|_| pattern.len() as i64 <= MOST_DIGITS).and_then(Pattern::parse);
    let format = state(engine, this);
    parsed.map(|pattern| (format.is_grouped, format.pattern) = (pattern.grouping > 0, pattern)).is_some()
}

pub(crate) fn get_pattern(engine: &mut Engine, this: &Object) -> String {
    state(engine, this).pattern.show()
}
