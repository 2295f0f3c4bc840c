//! Showing values: `var_dump`, `debug_zval_dump`, `print_r` and `var_export`.

pub(crate) mod export;
pub(crate) mod readable;
pub(crate) mod typed;

use foldhash::HashSet;
use opline_runtime::{Array, Engine, Object, ObjectExt, PhpResult, Purpose, Str, Value};

struct Printer<'a> {
    engine: &'a mut Engine,
    out: Vec<u8>,
    /// Whether the text is printed as it comes, between whatever `__debugInfo` prints.
    streams: bool,
    /// The arrays and objects that the value being printed is inside of.
    enclosing: HashSet<usize>,
}

impl<'a> Printer<'a> {
    fn new(engine: &'a mut Engine, streams: bool) -> Self {
        Self { engine, out: Vec::new(), streams, enclosing: HashSet::default() }
    }

    fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.out.extend_from_slice(bytes.as_ref());
    }

    fn indent(&mut self, width: usize) {
        self.out.resize(self.out.len() + width, b' ');
    }

    fn flush(&mut self) -> PhpResult<()> {
        if self.streams { self.engine.echo(&std::mem::take(&mut self.out)) } else { Ok(()) }
    }

    /// Prints the contents of the container at `address`.
    fn inside(&mut self, address: usize, print: impl FnOnce(&mut Printer<'_>) -> PhpResult<()>) -> PhpResult<()> {
        if self.out.len() > 1 << 16 {
            self.flush()?;
            self.engine.reserve_memory(self.out.len())?;
        }
        self.enclosing.insert(address);
        let (out, enclosing) = (&mut self.out, &mut self.enclosing);
        let printed = self.engine.descend(|engine| {
            let mut inner = Printer {
                engine,
                out: std::mem::take(out),
                streams: self.streams,
                enclosing: std::mem::take(enclosing),
            };
            let printed = print(&mut inner);
            (*out, *enclosing) = (inner.out, inner.enclosing);
            printed
        });
        self.enclosing.remove(&address);
        printed
    }

    /// What `__debugInfo` or the class's handler shows; `None` for plain properties.
    fn custom_properties(&mut self, object: &Object) -> PhpResult<Option<Array>> {
        let class = object.class();
        let Some(method) = class.method(b"__debugInfo") else {
            if let Some(instance) = self.engine.proxied_instance(object) {
                return Ok(Some(crate::record([("instance", instance.into())])));
            }
            return class.handlers.properties.map_or(Ok(None), |list| list(self.engine, object, Purpose::Debug));
        };
        self.flush()?;
        match self.engine.call_method(object, method, [])?.into_array() {
            Ok(properties) => Ok(Some(properties)),
            Err(other) if other.is_null() => {
                let advice = "::__debugInfo() is deprecated, return an empty array instead";
                self.engine.deprecate(opline_runtime::text!["Returning null from ", class, advice])?;
                Ok(Some(Array::new()))
            }
            Err(_) => Err(self.engine.fatal("__debuginfo() must return an array")),
        }
    }

    /// Prints the text, or returns it.
    fn finish(self, returns: bool) -> PhpResult<Option<Value>> {
        if returns { Ok(Some(self.out.into())) } else { self.engine.echo(&self.out).map(|()| None) }
    }
}

fn case_name(case: &Object) -> Str {
    case.slot(0).into_string().unwrap_or_default()
}

/// The owner of a private property as dumps show it, and its name.
fn split_property_name(key: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let (owner, name) = opline_runtime::access::unmangle(key);
    (owner.and_then(|owner| owner.split(|&byte| byte == 0).next()), name)
}
