//! A schema's simple types and their facets.

use opline_runtime::{Engine, PhpResult, Str, is_true, text};

use super::{MOST_DERIVATIONS, Schema, Type, attribute, declared_name, expanded, is, parts, target_namespace};
use crate::tree::names::{is_name, is_name_part};
use crate::tree::{Name, Node};

/// libxml's code, and what is wrong.
type Verdict = Option<(i64, Vec<u8>)>;

const DATE: &str = r"-?\d{4,}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])";
const TIME: &str = r"(([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?|24:00:00)";
const ZONE: &str = r"(Z|[+-]\d\d:[0-5]\d)?";

fn matches(engine: &mut Engine, pattern: &[u8], value: &[u8]) -> PhpResult<bool> {
    let classes =
        [(r"\i", r"[\p{L}_:]"), (r"\c", r"[\p{L}\p{N}_:.\-]"), (r"\I", r"[^\p{L}_:]"), (r"\C", r"[^\p{L}\p{N}_:.\-]")];
    let (mut translated, mut is_in_class, mut rest) = (Vec::new(), false, pattern);
    while let [first, ..] = rest {
        let (token, after) = rest.split_at(if *first == b'\\' { rest.len().min(2) } else { 1 });
        match classes.iter().find(|class| class.0.as_bytes() == token) {
            Some((_, class)) => translated.extend(if is_in_class { &class[1..class.len() - 1] } else { class }.bytes()),
            None if !is_in_class && matches!(token, b"^" | b"$") => translated.extend([b'\\', *first]),
            None => translated.extend(token),
        }
        (is_in_class, rest) = (token == b"[" || is_in_class && token != b"]", after);
    }
    Ok(is_true(
        &engine
            .call_builtin_named("preg_match", &mut [text!["\x01^(?:", translated, ")$\x01uD"].into(), value.into()])?,
    ))
}

fn is_builtin_value(engine: &mut Engine, name: &[u8], value: &[u8]) -> PhpResult<bool> {
    let integer = |least: i128, most: i128| {
        Ok(str::from_utf8(value)
            .ok()
            .and_then(|digits| digits.parse().ok())
            .is_some_and(|int| (least..=most).contains(&int)))
    };
    let pattern = match name {
        b"boolean" => return Ok(matches!(value, b"true" | b"false" | b"1" | b"0")),
        b"nonNegativeInteger" => return integer(0, i128::MAX),
        b"positiveInteger" => return integer(1, i128::MAX),
        b"nonPositiveInteger" => return integer(i128::MIN, 0),
        b"negativeInteger" => return integer(i128::MIN, -1),
        b"long" => return integer(i64::MIN.into(), i64::MAX.into()),
        b"int" => return integer(i32::MIN.into(), i32::MAX.into()),
        b"short" => return integer(i16::MIN.into(), i16::MAX.into()),
        b"byte" => return integer(i8::MIN.into(), i8::MAX.into()),
        b"unsignedLong" => return integer(0, u64::MAX.into()),
        b"unsignedInt" => return integer(0, u32::MAX.into()),
        b"unsignedShort" => return integer(0, u16::MAX.into()),
        b"unsignedByte" => return integer(0, u8::MAX.into()),
        b"Name" | b"QName" => return Ok(is_name(value)),
        b"NCName" | b"ID" | b"IDREF" | b"ENTITY" => return Ok(is_name(value) && !value.contains(&b':')),
        b"NMTOKEN" => return Ok(!value.is_empty() && value.iter().all(|&byte| is_name_part(byte))),
        b"integer" => text![r"[+-]?\d+"],
        b"decimal" => text![r"[+-]?(\d+\.?\d*|\.\d+)"],
        b"float" | b"double" => text![r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|-?INF|NaN"],
        b"date" => text![DATE, ZONE],
        b"time" => text![TIME, ZONE],
        b"dateTime" => text![DATE, "T", TIME, ZONE],
        b"gYear" => text![r"-?\d{4,}", ZONE],
        b"gYearMonth" => text![r"-?\d{4,}-(0[1-9]|1[0-2])", ZONE],
        b"duration" => text![r"-?P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?"],
        b"hexBinary" => text!["([0-9a-fA-F]{2})*"],
        b"base64Binary" => text!["[A-Za-z0-9+/ ]*(= ?){0,2}"],
        b"language" => text!["[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"],
        _ => return Ok(true),
    };
    matches(engine, &pattern, value)
}

fn words(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn collapsed(value: &[u8]) -> Vec<u8> {
    words(value).collect::<Vec<_>>().join(&b' ')
}

/// `length` counts characters, or the items of a list.
fn check_bound(facet: &[u8], limit: &[u8], value: &[u8], length: usize) -> Option<Vec<u8>> {
    let number = |text| str::from_utf8(text).ok().and_then(|text| text.parse::<f64>().ok());
    let order = number(value).zip(number(limit)).map_or(value.cmp(limit), |(value, limit)| value.total_cmp(&limit));
    let exceeds = |count: usize| {
        number(limit).and_then(|limit| (count as f64).partial_cmp(&limit)).unwrap_or(std::cmp::Ordering::Equal)
    };
    let digits = String::from_utf8_lossy(value);
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let (whole, fraction) = (whole.trim_start_matches(['+', '-', '0']).len(), fraction.trim_end_matches('0').len());
    let of_length =
        |verb: &str| text!["The value has a length of '", length, "'; this ", verb, " length of '", limit, "'."];
    let of_value = |phrase: &str, end: &str| text!["The value '", value, "' ", phrase, limit, end];
    Some(match facet {
        b"length" if exceeds(length).is_ne() => of_length("differs from the allowed"),
        b"minLength" if exceeds(length).is_lt() => of_length("underruns the allowed minimum"),
        b"maxLength" if exceeds(length).is_gt() => of_length("exceeds the allowed maximum"),
        b"minInclusive" if order.is_lt() => of_value("is less than the minimum value allowed ('", "')."),
        b"maxInclusive" if order.is_gt() => of_value("is greater than the maximum value allowed ('", "')."),
        b"minExclusive" if order.is_le() => of_value("must be greater than '", "'."),
        b"maxExclusive" if order.is_ge() => of_value("must be less than '", "'."),
        b"totalDigits" if exceeds(whole + fraction).is_gt() => of_value("has more digits than are allowed ('", "')."),
        b"fractionDigits" if exceeds(fraction).is_gt() => {
            of_value("has more fractional digits than are allowed ('", "').")
        }
        _ => return None,
    })
}

impl Schema {
    /// The `restriction`, `list` or `union` of a type.
    fn derivation(&self, definition: &Type) -> Option<Node> {
        match definition {
            Type::Defined(node) if is(node, "restriction") => Some(node.clone()),
            Type::Defined(node) if is(node, "complexType") => {
                self.model(definition.clone()).text_type.and_then(|text| self.derivation(&text))
            }
            Type::Defined(node) => parts(node, "restriction list union").next(),
            Type::Builtin(_) => None,
        }
    }

    /// `None` if the value is good.
    pub(super) fn check_value(
        &self,
        engine: &mut Engine,
        definition: &Type,
        value: &[u8],
        depth: usize,
    ) -> PhpResult<Verdict> {
        let invalid = |variety: &str| {
            let name = match definition {
                Type::Builtin(name) => Some(text!["xs:", name]),
                Type::Defined(node) => attribute(node, "name").map(|_| {
                    expanded(&Name {
                        uri: Some(target_namespace(node)).filter(|uri| !uri.is_empty()),
                        ..declared_name(node)
                    })
                }),
            };
            let subject =
                name.map_or_else(|| text!["local ", variety, " type"], |name| text![variety, " type '", name, "'"]);
            Some((1824, text!["'", value, "' is not a valid value of the ", subject, "."]))
        };
        let derivation = match (definition, self.derivation(definition)) {
            (Type::Builtin(name), _) => {
                return Ok(if is_builtin_value(engine, name, &collapsed(value))? { None } else { invalid("atomic") });
            }
            (_, Some(derivation)) if depth < MOST_DERIVATIONS => derivation,
            _ => return Ok(None),
        };
        let mut accepts =
            |member: &Type, value| self.check_value(engine, member, value, depth + 1).map(|verdict| verdict.is_none());
        if is(&derivation, "union") {
            let names = attribute(&derivation, "memberTypes").unwrap_or_default();
            for member in words(&names)
                .filter_map(|name| self.type_named(&derivation, name))
                .chain(parts(&derivation, "simpleType").map(Type::Defined))
            {
                if accepts(&member, value)? {
                    return Ok(None);
                }
            }
            return Ok(invalid("union"));
        }
        let is_list = is(&derivation, "list");
        let Some(base) = self.type_in(&derivation, if is_list { "itemType" } else { "base" }) else { return Ok(None) };
        if is_list {
            return words(value)
                .try_fold(true, |is_good, item| Ok(is_good && accepts(&base, item)?))
                .map(|is_good| invalid("list").filter(|_| !is_good));
        }
        match self.check_value(engine, &base, value, depth + 1)? {
            Some((1824, _)) => Ok(invalid("atomic")),
            None => self.check_facets(engine, &derivation, base, value),
            verdict => Ok(verdict),
        }
    }

    fn check_facets(&self, engine: &mut Engine, restriction: &Node, base: Type, value: &[u8]) -> PhpResult<Verdict> {
        let restricted = |definition: &Type| {
            self.type_in(&self.derivation(definition).filter(|derivation| is(derivation, "restriction"))?, "base")
        };
        let primitive = std::iter::successors(Some(base), restricted).take(MOST_DERIVATIONS).last();
        let is_string = matches!(&primitive, Some(Type::Builtin(name)) if **name == *b"string")
            && parts(restriction, "whiteSpace").next().is_none();
        let value = if is_string { value.to_vec() } else { collapsed(value) };
        let is_list = primitive
            .and_then(|primitive| self.derivation(&primitive))
            .is_some_and(|derivation| is(&derivation, "list"));
        let length = if is_list { words(&value).count() } else { String::from_utf8_lossy(&value).chars().count() };
        let values_of =
            |facet| parts(restriction, facet).filter_map(|facet| attribute(&facet, "value")).collect::<Vec<Str>>();
        let (choices, patterns) = (values_of("enumeration"), values_of("pattern"));
        if !choices.is_empty() && choices.iter().all(|choice| **choice != *value) {
            let set = choices.iter().map(|choice| text!["'", choice, "'"]).collect::<Vec<_>>().join(&b", "[..]);
            return Ok(Some((
                1840,
                text!["[facet 'enumeration'] The value '", value, "' is not an element of the set {", set, "}."],
            )));
        }
        if let Some(last) = patterns.last()
            && !matches(engine, &patterns.join(&b'|'), &value)?
        {
            return Ok(Some((
                1839,
                text!["[facet 'pattern'] The value '", value, "' is not accepted by the pattern '", last, "'."],
            )));
        }
        Ok(restriction.children().find_map(|facet| {
            let (name, limit) = (facet.name().local, attribute(&facet, "value")?);
            Some((1829, text!["[facet '", name, "'] ", check_bound(&name, &limit, &value, length)?]))
        }))
    }
}
