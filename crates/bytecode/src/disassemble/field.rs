//! The fields of instructions as text.

use super::{literal, upper_snake_case};
use crate::{
    ArrayItem, Base, BinaryOp, Body, Borrowed, ClassId, ClassRef, Const, ConstantId, ConsumedOnJump, Cv, Destination,
    FunctionId, Handler, IncDecOp, IncludeKind, JumpTable, Literal, Magic, Name, Operand, Place, ResultOnJump,
    StaticId, Step, Target, Tmp, UnaryOp, Updated,
};

pub(crate) trait Listed {
    /// `None` for a field that is absent.
    fn list(&self, body: &Body) -> Option<String>;

    /// Adds the field's name to its text, where position alone would not tell what it is.
    fn labelled(&self, _name: &str, text: String) -> Option<String> {
        Some(text)
    }
}

impl Listed for bool {
    fn list(&self, _: &Body) -> Option<String> {
        Some(self.to_string())
    }

    fn labelled(&self, name: &str, _: String) -> Option<String> {
        self.then(|| format!("({name})"))
    }
}

impl<T: Listed> Listed for Option<T> {
    fn list(&self, body: &Body) -> Option<String> {
        self.as_ref()?.list(body)
    }

    fn labelled(&self, name: &str, text: String) -> Option<String> {
        Some(format!("{name}: {text}"))
    }
}

fn text(field: &dyn Listed, body: &Body) -> String {
    field.list(body).unwrap_or_default()
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

macro_rules! listed {
    ($($($type:ty),+ => |$field:ident, $body:pat_param| $text:expr;)*) => {$($(
        impl Listed for $type {
            fn list(&self, $body: &Body) -> Option<String> {
                let $field = self;
                Some($text)
            }
        }
    )+)*};
}

listed! {
    u32 => |number, _| number.to_string();
    BinaryOp, UnaryOp, IncDecOp, IncludeKind => |op, _| upper_snake_case(&format!("{op:?}"));
    Magic => |magic, _| format!("__{}__", upper_snake_case(&format!("{magic:?}")));
    Tmp => |temporary, _| format!("T{}", temporary.0);
    Target => |target, _| format!("-> {:04}", target.0);
    FunctionId => |id, _| format!("function#{}", id.0);
    ClassId => |id, _| format!("class#{}", id.0);
    ConstantId => |id, _| format!("constant#{}", id.0);
    StaticId => |id, _| format!("static#{}", id.0);
    Borrowed, Updated, ConsumedOnJump, ResultOnJump => |wrapper, body| text(&wrapper.0, body);
    Cv => |variable, body| {
        let name = body.variables.get(variable.0 as usize).map_or("?".to_owned(), |name| literal::name(name));
        format!("CV{}(${name})", variable.0)
    };
    Const => |id, body| body.literals.get(id.0 as usize).map_or_else(|| format!("literal#{}", id.0), literal::value);
    Name => |name, body| match body.literals.get(name.0 as usize) {
        Some(Literal::String(name)) => literal::name(name),
        _ => text(&Const(name.0), body),
    };
    Operand => |operand, body| match operand {
        Operand::Cv(variable) => text(variable, body),
        Operand::Tmp(temporary) => text(temporary, body),
        Operand::Const(literal) => text(literal, body),
        Operand::This => "$this".to_owned(),
    };
    Destination => |destination, body| match destination {
        Destination::Cv(variable) => text(variable, body),
        Destination::Tmp(temporary) => text(temporary, body),
    };
    ClassRef => |class, body| match class {
        ClassRef::Named(name) => text(name, body),
        ClassRef::SelfClass => "self".to_owned(),
        ClassRef::Parent => "parent".to_owned(),
        ClassRef::Static => "static".to_owned(),
        ClassRef::Dynamic(operand) => text(operand, body),
        ClassRef::Anonymous(id) => text(id, body),
    };
    Base => |base, body| match base {
        Base::Cv(variable) => text(variable, body),
        Base::This => text(&Operand::This, body),
        Base::Tmp(temporary) => text(temporary, body),
        Base::Named(name) => format!("${{{}}}", text(name, body)),
        Base::Global(name) => format!("$GLOBALS[{}]", text(name, body)),
        Base::Superglobal(name) => format!("${}", text(name, body)),
        Base::Static { class, name } => format!("{}::${{{}}}", text(class, body), text(name, body)),
    };
    Box<Place> => |place, body| {
        let steps = place.path.iter().map(|step| match step {
            Step::Dim(key) => format!("[{}]", text(key, body)),
            Step::Append => "[]".to_owned(),
            Step::Property(name) => format!("->{}", text(name, body)),
        });
        text(&place.base, body) + &steps.collect::<String>()
    };
    Box<[Operand]> => |parts, body| format!("[{}]", joined(parts.iter().map(|part| text(part, body))));
    Box<[ArrayItem]> => |items, body| {
        let key = |item: &ArrayItem| item.key.list(body).map(|key| key + " => ").unwrap_or_default();
        format!("[{}]", joined(items.iter().map(|item| key(item) + &text(&item.value, body))))
    };
    Box<JumpTable> => |table, body| {
        let cases = table.cases.iter().map(|(label, target)| format!("{} {}", text(label, body), text(target, body)));
        format!("[{}]", joined(cases.chain([format!("default {}", text(&table.default, body))])))
    };
    Handler => |handler, body| {
        let keep = joined(handler.keep.iter().map(|temporary| text(temporary, body)));
        format!("{} with {}, keeping [{keep}]", text(&handler.target, body), text(&handler.receiver, body))
    };
}
