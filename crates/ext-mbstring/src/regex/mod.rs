//! The `mb_ereg` functions, on Oniguruma. Text in another encoding is matched as UTF-8.

pub(crate) mod matching;
pub(crate) mod scanning;

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use onig::{MatchParam, Regex, RegexOptions, Region, SearchOptions, Syntax};
use opline_runtime::{Array, Engine, PhpResult, Str, Value, text};

use crate::codec::wide::Order;
use crate::codec::{Codec, Substitute};
use crate::encoding::{Encoding, UTF8};

const MOST_CACHED: usize = 4096;
/// `p` stands for `m` and `s` together.
const OPTIONS: [(u8, RegexOptions); 6] = [
    (b'i', RegexOptions::REGEX_OPTION_IGNORECASE),
    (b'x', RegexOptions::REGEX_OPTION_EXTEND),
    (b'm', RegexOptions::REGEX_OPTION_MULTILINE),
    (b's', RegexOptions::REGEX_OPTION_SINGLELINE),
    (b'l', RegexOptions::REGEX_OPTION_FIND_LONGEST),
    (b'n', RegexOptions::REGEX_OPTION_FIND_NOT_EMPTY),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flavour {
    options: RegexOptions,
    /// The letter that names it.
    syntax: u8,
}

#[derive(Default)]
struct State {
    encoding: Option<&'static Encoding>,
    flavour: Option<Flavour>,
    compiled: HashMap<(String, Flavour), Rc<Regex>>,
}

fn syntax_named(letter: u8) -> Option<&'static Syntax> {
    Some(match letter {
        b'j' => Syntax::java(),
        b'u' => Syntax::gnu_regex(),
        b'g' => Syntax::grep(),
        b'c' => Syntax::emacs(),
        b'r' => Syntax::ruby(),
        b'z' => Syntax::perl_ng(),
        b'b' => Syntax::posix_basic(),
        b'd' => Syntax::posix_extended(),
        _ => return None,
    })
}

impl Flavour {
    /// Without letters, the default.
    fn parse(engine: &mut Engine, letters: Option<&[u8]>) -> PhpResult<Self> {
        if let (None, Some(default)) = (letters, engine.state::<State>().flavour) {
            return Ok(default);
        }
        let mut flavour = Self { options: RegexOptions::empty(), syntax: b'r' };
        for &letter in letters
            .unwrap_or(b"p")
            .iter()
            .flat_map(|letter| if *letter == b'p' { b"ms" } else { std::slice::from_ref(letter) })
        {
            match OPTIONS.iter().find(|(known, _)| *known == letter) {
                Some((_, option)) => flavour.options |= *option,
                None if syntax_named(letter).is_some() => flavour.syntax = letter,
                None => return Err(engine.value_error(text!["Invalid option: \"", vec![letter], "\""])),
            }
        }
        Ok(flavour)
    }

    fn ignoring_case(self, ignores_case: bool) -> Self {
        Self {
            options: self.options
                | if ignores_case { RegexOptions::REGEX_OPTION_IGNORECASE } else { RegexOptions::empty() },
            ..self
        }
    }

    /// `None` follows a warning.
    fn compile(self, engine: &mut Engine, pattern: &[u8]) -> PhpResult<Option<Rc<Regex>>> {
        let encoding = encoding(engine);
        let Some(pattern) = to_utf8(pattern, encoding) else {
            return engine
                .function_warning(text!["Pattern is not valid under ", encoding.name, " encoding"])
                .map(|()| None);
        };
        let (key, cache) = ((pattern, self), &mut engine.state::<State>().compiled);
        if let Some(known) = cache.get(&key) {
            return Ok(Some(known.clone()));
        } else if cache.len() == MOST_CACHED {
            cache.clear();
        }
        match Regex::with_options(&key.0, self.options, syntax_named(self.syntax).unwrap_or(Syntax::ruby())) {
            Ok(regex) => Ok(Some(cache.entry(key).or_insert(Rc::new(regex)).clone())),
            Err(error) => engine.function_warning(text!["mbregex compile err: ", error.description()]).map(|()| None),
        }
    }
}

fn is_supported(encoding: &Encoding) -> bool {
    match encoding.codec {
        Codec::Wide(_, order) => {
            encoding.name.starts_with("UTF") || encoding.name.starts_with("UCS-4") && order != Order::Big
        }
        Codec::DoubleByte(_) => !matches!(encoding.name, "CP936" | "CP950" | "UHC" | "CP51932"),
        _ => encoding.name.starts_with("ISO-8859") || matches!(encoding.name, "UTF-8" | "ASCII" | "KOI8-R"),
    }
}

fn encoding(engine: &mut Engine) -> &'static Encoding {
    let configured = |engine: &Engine| {
        let name = ["mbstring.internal_encoding", "internal_encoding", "default_charset"]
            .into_iter()
            .find_map(|name| engine.changed_setting(name));
        Encoding::find(&name?).filter(|encoding| is_supported(encoding))
    };
    engine.state::<State>().encoding.or_else(|| configured(engine)).unwrap_or(UTF8)
}

/// `None` if the text is not valid.
fn to_utf8(text: &[u8], encoding: &Encoding) -> Option<String> {
    if encoding.is_utf8() {
        str::from_utf8(text).ok().map(Into::into)
    } else {
        encoding.codec.decode(text).into_iter().map(char::from_u32).collect()
    }
}

/// What is searched.
struct Subject {
    text: String,
    encoding: &'static Encoding,
}

/// Where a match and its groups lie in the subject's UTF-8.
struct Groups(Vec<Option<Range<usize>>>);

impl Subject {
    fn new(engine: &mut Engine, text: &[u8]) -> Option<Self> {
        let encoding = encoding(engine);
        to_utf8(text, encoding).map(|text| Self { text, encoding })
    }

    /// A part, in the program's encoding.
    fn part(&self, range: Range<usize>) -> Str {
        let part = &self.text.as_bytes()[range];
        if self.encoding.is_utf8() {
            part.into()
        } else {
            self.encoding.codec.encode(&Codec::Utf8.decode(part), Substitute::Nothing).0.into()
        }
    }

    /// The error is Oniguruma's reason for giving up.
    fn search(
        &self,
        engine: &Engine,
        regex: &Regex,
        start: usize,
        is_anchored: bool,
    ) -> Result<Option<Groups>, String> {
        let limit = |name, default| {
            engine
                .changed_setting(name)
                .and_then(|limit| opline_scalar::string_to_int(&limit).try_into().ok())
                .unwrap_or(default)
        };
        let (mut limits, mut region, text) = (MatchParam::default(), Region::new(), self.text.as_str());
        limits.set_match_stack_limit(limit("mbstring.regex_stack_limit", 100_000));
        limits.set_retry_limit_in_match(limit("mbstring.regex_retry_limit", 1_000_000));
        let found = match is_anchored {
            _ if start > text.len() => Ok(None),
            true => regex.match_with_param(text, start, SearchOptions::SEARCH_OPTION_NONE, Some(&mut region), limits),
            false => regex.search_with_param(
                text,
                start,
                text.len(),
                SearchOptions::SEARCH_OPTION_NONE,
                Some(&mut region),
                limits,
            ),
        };
        let groups = || {
            Groups((0..region.len()).map(|group| region.pos(group).map(|(start, end)| start.min(end)..end)).collect())
        };
        found.map(|found| found.map(|_| groups())).map_err(|error| error.description().into())
    }

    /// The position after the character here, or past the end.
    fn after(&self, position: usize) -> usize {
        position + self.text.get(position..).and_then(|rest| rest.chars().next()).map_or(1, char::len_utf8)
    }

    /// A group that took no part is false, and so is an empty one unless `keeps_empty`.
    fn list(&self, regex: &Regex, groups: &Groups, keeps_empty: bool) -> Array {
        let text_of = |range: Option<Range<usize>>, keeps_empty| {
            range.filter(|range| keeps_empty || !range.is_empty()).map_or(Value::FALSE, |range| self.part(range).into())
        };
        let mut list: Array = groups.0.iter().map(|range| text_of(range.clone(), keeps_empty)).collect();
        regex.foreach_name(|name, numbers| {
            list.set_named(
                self.encoding.codec.encode(&Codec::Utf8.decode(name.as_bytes()), Substitute::Nothing).0,
                text_of(groups.last_of(numbers), false),
            );
            true
        });
        list
    }
}

impl Groups {
    fn whole(&self) -> Range<usize> {
        self.0[0].clone().unwrap_or_default()
    }

    /// Among groups that share a name, the last that took part.
    fn last_of(&self, numbers: &[u32]) -> Option<Range<usize>> {
        numbers.iter().rev().find_map(|&number| self.0.get(number as usize)?.clone())
    }
}

pub(crate) fn matches_ignoring_case(pattern: &[u8], text: &[u8]) -> bool {
    let regex =
        Regex::with_options(&String::from_utf8_lossy(pattern), RegexOptions::REGEX_OPTION_IGNORECASE, Syntax::perl());
    let subject = String::from_utf8_lossy(text);
    regex.is_ok_and(|regex| {
        regex
            .search_with_param(
                &*subject,
                0,
                subject.len(),
                SearchOptions::SEARCH_OPTION_NONE,
                None,
                MatchParam::default(),
            )
            .is_ok_and(|found| found.is_some())
    })
}

pub(crate) fn constant_mb_oniguruma_version() -> String {
    onig::version()
}

pub(crate) fn mb_regex_encoding(engine: &mut Engine, name: Option<&[u8]>) -> PhpResult<Value> {
    let Some(name) = name else {
        return Ok(Value::from(match encoding(engine).name {
            "UTF-32" | "UTF-32BE" => "UCS-4",
            "UTF-32LE" => "UCS-4LE",
            "UTF-16BE" => "UTF-16",
            "BIG-5" => "BIG5",
            "KOI8-R" => "KOI8R",
            "eucJP-win" => "EUC-JP",
            "CP932" | "SJIS-win" => "SJIS",
            name => name,
        }));
    };
    let found = Encoding::find(name).filter(|encoding| is_supported(encoding) && !name.starts_with(b"byte"));
    let found =
        found.ok_or_else(|| engine.argument_value_error(1, text!["must be a valid encoding, \"", name, "\" given"]))?;
    engine.state::<State>().encoding = Some(found);
    Ok(Value::TRUE)
}

pub(crate) fn mb_regex_set_options(engine: &mut Engine, letters: Option<&[u8]>) -> PhpResult<String> {
    let earlier = Flavour::parse(engine, None)?;
    engine.state::<State>().flavour = Some(Flavour::parse(engine, letters)?);
    let letters = OPTIONS.iter().filter(|(_, option)| earlier.options.contains(*option)).map(|(letter, _)| *letter);
    Ok(letters.chain([earlier.syntax]).map(char::from).collect::<String>().replace("ms", "p"))
}
