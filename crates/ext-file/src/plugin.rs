//! How another extension adds wrappers and filters: it names a [`Plugin`] in its `Extension`.

use std::net::TcpStream;
use std::rc::Rc;

use opline_runtime::{Engine, PhpResult, Resource, Str, Value};

pub use crate::filter::{Filter, Flush, Verdict};
pub use crate::stream::Stream;
pub use crate::stream::context::option as context_option;
pub use crate::stream::device::{Device, Failure, Outcome, Tuning, usual_facts};
pub use crate::stream::handle::close_with_engine;
pub use crate::stream::open::try_open;
pub use crate::wrapper::{Opened, Request, Wrapper};

pub type NewWrapper = fn() -> Rc<dyn Wrapper>;
/// Takes the filter's full name and its parameters.
pub type NewFilter = fn(&mut Engine, &Str, Option<&Value>) -> PhpResult<Option<Box<dyn Filter>>>;

/// Shakes hands as a TLS client. It takes the server's name and a context.
pub type Encrypt = fn(&Engine, TcpStream, &str, &Resource) -> std::io::Result<Box<dyn Device>>;

pub struct Plugin {
    pub encrypt: Option<Encrypt>,
    /// By scheme.
    pub wrappers: &'static [(&'static str, NewWrapper)],
    /// By name, which may end in `.*`.
    pub filters: &'static [(&'static str, NewFilter)],
}

impl Plugin {
    pub const EMPTY: Self = Self { encrypt: None, wrappers: &[], filters: &[] };
}

pub(crate) fn all(engine: &Engine) -> impl Iterator<Item = &'static Plugin> + use<> {
    engine.extensions.iter().filter_map(|extension| (extension.plugin? as &dyn std::any::Any).downcast_ref())
}
