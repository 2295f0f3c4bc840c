//! `Dom\TokenList`, which is a view of an element's `class` attribute.

use std::cell::Cell;

use opline_runtime::{Edges, Engine, Handlers, Iteration, Object, Payload, PhpResult, Str, Thrown, Value};

use crate::dom::Refusal;
use crate::dom::properties::{Accessors, handlers};
use crate::tree::{Handle, Name, Node};

pub(crate) const TOKEN_LIST_HANDLERS: Handlers = Handlers {
    read_dimension: Some(|engine, this, key, _| {
        let index = engine.to_int(key.unwrap_or(&Value::NULL))?;
        Ok(Some(token_list_item(engine, this, index)?.into()))
    }),
    has_dimension: Some(|engine, this, key, _| {
        engine.to_int(key).and_then(|index| Ok(Some(token_list_item(engine, this, index)?.is_some())))
    }),
    is_cloneable: false,
    is_serializable: false,
    ..handlers::<Tokens>()
};

struct Tokens(Handle);

impl Payload for Tokens {}

impl Accessors for Tokens {
    fn read(engine: &mut Engine, this: &Object, name: &[u8]) -> PhpResult<Value> {
        element(engine, this)
            .map(|element| if name == b"length" { of(&element).len().into() } else { value(&element).into() })
    }

    fn is_writable(name: &[u8]) -> bool {
        name == b"value"
    }

    fn write(engine: &mut Engine, this: &Object, _: &[u8], value: &Value) -> PhpResult<()> {
        element(engine, this).map(|element| {
            drop(element.set_attribute(Name::plain("class"), &value.as_string().cloned().unwrap_or_default()))
        })
    }
}

pub(super) fn create(engine: &mut Engine, element: &Node) -> PhpResult<Object> {
    engine
        .builtin_class("Dom\\TokenList")
        .and_then(|class| engine.allocate_object_with(class, Tokens(Handle::new(element))))
}

fn element(engine: &mut Engine, this: &Object) -> PhpResult<Node> {
    this.payload::<Tokens>(engine).map(|tokens| tokens.0.node()).ok_or_else(|| Refusal::InvalidState.throw(engine))
}

fn value(element: &Node) -> Str {
    element.attribute(b"class").map(|attribute| attribute.text()).unwrap_or_default()
}

pub(super) fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn distinct(tokens: impl Iterator<Item = Str>) -> Vec<Str> {
    tokens.map(|token| (token, ())).collect::<opline_runtime::NameMap<()>>().into_keys().collect()
}

pub(super) fn of(element: &Node) -> Vec<Str> {
    distinct(split(&value(element)).map(Str::new))
}

/// Checks the tokens that were given, and changes the list.
fn change<R>(
    engine: &mut Engine,
    this: &Object,
    given: &[&Str],
    edit: impl FnOnce(&mut Vec<Str>) -> R,
) -> PhpResult<R> {
    for token in given {
        if token.is_empty() {
            return Err(engine.throw_with_code(
                "DOMException",
                b"The empty string is not a valid token",
                Refusal::Syntax as i64,
            ));
        }
        if token.iter().any(u8::is_ascii_whitespace) {
            return Err(engine.throw_with_code(
                "DOMException",
                b"The token must not contain any ASCII whitespace",
                Refusal::InvalidCharacter as i64,
            ));
        }
    }
    let element = element(engine, this)?;
    let mut tokens = of(&element);
    let result = edit(&mut tokens);
    if !tokens.is_empty() || element.attribute(b"class").is_some() {
        element.set_attribute(Name::plain("class"), &distinct(tokens.into_iter()).join(&b' ').into());
    }
    Ok(result)
}

pub(crate) fn token_list_item(engine: &mut Engine, this: &Object, index: i64) -> PhpResult<Option<Str>> {
    Ok(of(&element(engine, this)?).into_iter().nth(index as usize))
}

pub(crate) fn token_list_contains(engine: &mut Engine, this: &Object, token: &Str) -> PhpResult<bool> {
    Ok(of(&element(engine, this)?).contains(token))
}

pub(crate) fn token_list_add(engine: &mut Engine, this: &Object, given: &[Value]) -> PhpResult<()> {
    let given: Vec<_> = given.iter().filter_map(Value::as_string).collect();
    change(engine, this, &given, |tokens| tokens.extend(given.iter().copied().cloned()))
}

pub(crate) fn token_list_remove(engine: &mut Engine, this: &Object, given: &[Value]) -> PhpResult<()> {
    let given: Vec<_> = given.iter().filter_map(Value::as_string).collect();
    change(engine, this, &given, |tokens| tokens.retain(|token| !given.contains(&token)))
}

pub(crate) fn token_list_toggle(
    engine: &mut Engine,
    this: &Object,
    token: &Str,
    force: Option<bool>,
) -> PhpResult<bool> {
    change(engine, this, &[token], |tokens| {
        let is_wanted = force.unwrap_or(!tokens.contains(token));
        if is_wanted {
            tokens.push(token.clone())
        } else {
            tokens.retain(|other| other != token)
        }
        is_wanted
    })
}

pub(crate) fn token_list_replace(engine: &mut Engine, this: &Object, token: &Str, new: &Str) -> PhpResult<bool> {
    change(engine, this, &[token, new], |tokens| {
        tokens.iter_mut().find(|other| *other == token).map(|found| *found = new.clone()).is_some()
    })
}

pub(crate) fn token_list_supports(engine: &mut Engine, _token: &Str) -> Thrown {
    engine.type_error("Attribute \"class\" does not define any supported tokens")
}

pub(crate) fn token_list_count(engine: &mut Engine, this: &Object) -> PhpResult<usize> {
    Ok(of(&element(engine, this)?).len())
}

pub(crate) fn token_list_get_iterator(engine: &mut Engine, this: &Object) -> PhpResult<Object> {
    opline_ext_core::new_internal_iterator(engine, Box::new(Walk { list: this.clone(), index: Cell::new(0) }))
}

struct Walk {
    list: Object,
    index: Cell<i64>,
}

impl Iteration for Walk {
    fn rewind(&self, _: &mut Engine) -> PhpResult<()> {
        self.index.set(0);
        Ok(())
    }

    fn valid(&self, engine: &mut Engine) -> PhpResult<bool> {
        Ok(!self.current(engine)?.is_null())
    }

    fn current(&self, engine: &mut Engine) -> PhpResult<Value> {
        token_list_item(engine, &self.list, self.index.get()).map(Value::from)
    }

    fn key(&self, _: &mut Engine) -> PhpResult<Value> {
        Ok(self.index.get().into())
    }

    fn next(&self, _: &mut Engine) -> PhpResult<()> {
        self.index.set(self.index.get() + 1);
        Ok(())
    }

    fn edges(&self, edges: &mut Edges<'_>) {
        edges.object(&self.list);
    }
}
