//! Functions, classes and their parts.

mod attributes;
mod class_constants;
mod classes;
mod functions;
mod methods;
mod modifiers;
mod parameters;
mod properties;
mod types;

pub(crate) use attributes::AttributeTarget;
pub(crate) use classes::ClassState;
pub(crate) use functions::FunctionState;
pub(crate) use types::literal_type;
