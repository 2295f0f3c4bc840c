//! Prints the closures and classes inside an assertion.

use opline_syntax::ast::{Declaration, Member, Type};
use opline_syntax::{Node, NodeKind as N, Operands, TokenKind as T};

use super::Printer;

/// The order in which PHP prints modifiers.
const MODIFIERS: [T; 10] = [
    T::Public,
    T::Protected,
    T::Private,
    T::PublicSet,
    T::ProtectedSet,
    T::PrivateSet,
    T::Static,
    T::Abstract,
    T::Final,
    T::Readonly,
];

impl Printer {
    pub(super) fn name(&mut self, name: Node<'_>) {
        self.put(name.text());
    }

    pub(super) fn initializer(&mut self, node: Node<'_>) {
        let initializer = node.initializer();
        self.name(initializer.name);
        initializer.value.into_iter().for_each(|value| self.enclosed(" = ", value, ""));
    }

    fn attributes(&mut self, owner: Node<'_>, on_own_lines: bool) {
        for group in owner.children().take_while(|child| child.is(N::AttributeGroup)) {
            self.put("#[");
            self.separated(group.operands(), ", ", |printer, attribute| {
                printer.name(attribute.inner());
                attribute.child(N::Arguments).into_iter().for_each(|arguments| printer.arguments(arguments));
            });
            self.put(if on_own_lines { "]\n" } else { "] " });
            if on_own_lines {
                self.start_line();
            }
        }
    }

    fn modifiers(&mut self, owner: Node<'_>, is_member: bool) {
        self.modifiers_but(owner, is_member, &[]);
    }

    /// PHP leaves some modifiers out for some declarations.
    fn modifiers_but(&mut self, owner: Node<'_>, is_member: bool, omitted: &[T]) {
        let has = |kind| owner.token(kind).is_some() && !omitted.contains(&kind);
        let is_public_by_default = is_member && !has(T::Protected) && !has(T::Private);
        for kind in MODIFIERS.into_iter().filter(|&kind| has(kind) || (kind == T::Public && is_public_by_default)) {
            self.put(format!("{} ", kind.spelling()));
        }
    }

    fn declared_type(&mut self, node: Node<'_>) {
        match node.declared_type() {
            Type::Named(name) => self.name(name),
            Type::Nullable(inner) => {
                self.put("?");
                self.declared_type(inner);
            }
            Type::Union(members) => self.separated(members, "|", Self::declared_type),
            Type::Intersection(members) => self.separated(members, "&", Self::declared_type),
        }
    }

    fn leading_type(&mut self, declared_type: Option<Node<'_>>) {
        if let Some(declared) = declared_type {
            self.declared_type(declared);
            self.put(" ");
        }
    }

    fn trailing_type(&mut self, declared_type: Option<Node<'_>>) {
        if let Some(declared) = declared_type {
            self.put(": ");
            self.declared_type(declared);
        }
    }

    pub(super) fn function(&mut self, node: Node<'_>) {
        self.function_or_method(node, false);
    }

    fn function_or_method(&mut self, node: Node<'_>, is_method: bool) {
        let function = node.function();
        self.attributes(node, function.name.is_some());
        self.modifiers(node, is_method);
        self.put(function.keyword.map_or("", |keyword| keyword.token_kind().spelling()));
        self.put(if node.token(T::Function).is_some() { " " } else { "" });
        self.put(if function.returns_reference { "&" } else { "" });
        self.put(function.name.map(Node::text).unwrap_or_default());
        self.parameters(function.parameters);
        if let Some(captures) = function.captures {
            self.put(" use(");
            self.separated(captures.operands(), ", ", |printer, capture| {
                let (variable, by_reference) = capture.capture();
                printer.enclosed(if by_reference { "&" } else { "" }, variable, "");
            });
            self.put(")");
        }
        self.trailing_type(function.return_type);
        match function.body {
            Some(body) if body.is(N::Block) => self.braced(body),
            Some(body) => self.enclosed(" => ", body, ""),
            None => self.put(";"),
        }
        self.put(if function.name.is_some() { "\n" } else { "" });
    }

    fn parameters(&mut self, parameters: Option<Node<'_>>) {
        let Some(parameters) = parameters else { return };
        self.put("(");
        self.separated(parameters.operands(), ", ", |printer, node| {
            let parameter = node.parameter();
            printer.attributes(node, false);
            printer.modifiers(node, false);
            printer.leading_type(parameter.declared_type);
            printer.put(if parameter.by_reference { "&" } else { "" });
            printer.put(if parameter.is_variadic { "..." } else { "" });
            printer.name(parameter.variable);
            parameter.default.into_iter().for_each(|default| printer.enclosed(" = ", default, ""));
            parameter.hooks.into_iter().for_each(|hooks| printer.member_block(hooks, Self::hook));
        });
        self.put(")");
    }

    pub(super) fn class(&mut self, node: Node<'_>) {
        let class = node.class();
        self.attributes(node, class.name.is_some());
        self.modifiers_but(node, false, if class.name.is_some() { &[] } else { &[T::Readonly] });
        self.put(class.keyword.token_kind().spelling());
        class.name.into_iter().for_each(|name| self.enclosed(" ", name, ""));
        node.child(N::Arguments)
            .filter(|list| list.operands().next().is_some())
            .into_iter()
            .for_each(|list| self.arguments(list));
        self.trailing_type(class.backing_type);
        class.parent.into_iter().for_each(|parent| self.enclosed(" extends ", parent, ""));
        if let Some(interfaces) = class.interfaces {
            self.put(if class.keyword.token_kind() == T::Interface { " extends " } else { " implements " });
            self.list(interfaces.operands());
        }
        self.member_block(class.members, Self::member);
    }

    fn member_block(&mut self, block: Node<'_>, print: fn(&mut Self, Node<'_>)) {
        self.lines_in_braces(block.operands(), print);
    }

    fn lines_in_braces(&mut self, items: Operands<'_>, print: fn(&mut Self, Node<'_>)) {
        self.put(" {\n");
        self.indent += 1;
        for item in items {
            self.start_line();
            print(self, item);
            self.put("\n");
        }
        self.indent -= 1;
        self.start_line();
        self.put("}");
    }

    fn member(&mut self, node: Node<'_>) {
        match node.member() {
            Member::Method => self.function_or_method(node, true),
            Member::Constants(constants) => self.declaration(node, "const ", constants),
            Member::Properties(properties) => self.declaration(node, "", properties),
            Member::EnumCase { name, value } => {
                self.attributes(node, true);
                self.enclosed("case ", name, "");
                value.into_iter().for_each(|value| self.enclosed(" = ", value, ""));
                self.put(";");
            }
            Member::TraitUse(mut items) => {
                self.put("use ");
                let trait_count = items.clone().take_while(|item| item.token_kind().is_name()).count();
                self.separated(items.by_ref().take(trait_count), ", ", Self::name);
                if items.clone().next().is_some() {
                    self.lines_in_braces(items, Self::trait_rule)
                } else {
                    self.put(";")
                }
            }
            Member::Error => {}
        }
    }

    fn declaration(&mut self, node: Node<'_>, keyword: &str, declaration: Declaration<'_>) {
        self.attributes(node, true);
        self.modifiers_but(node, true, &[T::Final, T::Abstract]);
        self.put(keyword);
        self.leading_type(declaration.declared_type);
        let hooks = declaration.items.clone().next().and_then(|first| first.child(N::Hooks));
        self.separated(declaration.items, ", ", Self::initializer);
        match hooks {
            Some(hooks) => self.member_block(hooks, Self::hook),
            None => self.put(";"),
        }
    }

    fn hook(&mut self, node: Node<'_>) {
        let hook = node.function();
        self.attributes(node, true);
        self.modifiers(node, false);
        self.put(if hook.returns_reference { "&" } else { "" });
        self.put(hook.name.map(Node::text).unwrap_or_default());

        match hook.body {
            Some(body) if body.is(N::Block) => self.braced(body),
            Some(body) => self.enclosed(" => ", body, ";"),
            None => self.put(";"),
        }
    }

    fn trait_rule(&mut self, node: Node<'_>) {
        let rule = node.trait_rule();
        rule.trait_name.into_iter().for_each(|name| self.enclosed("", name, "::"));
        self.name(rule.method);
        self.put(if node.is(N::TraitAlias) { " as " } else { " insteadof " });
        self.modifiers(node, false);
        self.list(rule.names);
        self.text.truncate(self.text.trim_ascii_end().len());
        self.put(";");
    }
}
