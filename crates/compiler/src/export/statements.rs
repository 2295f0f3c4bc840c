//! Prints the statements of a closure or class inside an assertion.

use opline_syntax::ast::Statement as S;
use opline_syntax::{Node, NodeKind as N, Operands};

use super::Printer;

impl Printer {
    /// ` {`, the statement or statements one level in, and `}`.
    pub(super) fn braced(&mut self, body: Node<'_>) {
        self.put(" {\n");
        self.indented(body);
        self.start_line();
        self.put("}");
    }

    fn indented(&mut self, body: Node<'_>) {
        self.indent += 1;
        self.statement(body);
        self.indent -= 1;
    }

    /// PHP splits `echo $a, $b;` and its like into one statement for each item.
    fn one_each(&mut self, items: Operands<'_>, before: &str, after: &str) {
        for item in items {
            self.start_line();
            self.put(before);
            if item.is(N::Initializer) {
                self.initializer(item)
            } else {
                self.expression(item, 0)
            }
            self.put(after);
        }
    }

    fn statement(&mut self, node: Node<'_>) {
        match node.statement() {
            S::Block(statements) => statements.for_each(|statement| self.statement(statement)),
            S::Empty | S::Error => {}
            S::Echo(values) => self.one_each(values, "echo ", ";\n"),
            S::Global(variables) => self.one_each(variables, "global ", ";\n"),
            S::Static(variables) => self.one_each(variables, "static ", ";\n"),
            S::Unset(variables) => self.one_each(variables, "unset(", ");\n"),
            statement => {
                self.start_line();
                let ending = self.single_statement(node, statement);
                self.put(ending);
            }
        }
    }

    /// Gives what ends the statement's last line.
    fn single_statement(&mut self, node: Node<'_>, statement: S<'_>) -> &'static str {
        match statement {
            S::Expression(expression) => self.expression(expression, 0),
            S::InlineHtml => {
                self.put("echo ");
                self.string(node.text());
            }
            S::Break(operand) => self.keyword_with("break", operand),
            S::Continue(operand) => self.keyword_with("continue", operand),
            S::Return(operand) => self.keyword_with("return", operand),
            S::Goto(label) => self.enclosed("goto ", label, ""),
            S::DoWhile { body, condition } => {
                self.put("do");
                self.braced(body);
                self.enclosed(" while (", condition, ")");
            }
            S::Declare { body } => {
                self.put("declare(");
                self.separated(node.operands().filter(|item| item.is(N::Initializer)), ", ", Self::initializer);
                self.put(")");
                body.into_iter().for_each(|body| self.braced(body));
                return if body.is_some() { "\n" } else { ";\n" };
            }
            _ => {
                self.compound_statement(node, statement);
                return "\n";
            }
        }
        ";\n"
    }

    fn keyword_with(&mut self, keyword: &str, operand: Option<Node<'_>>) {
        self.put(keyword);
        operand.into_iter().for_each(|operand| self.enclosed(" ", operand, ""));
    }

    fn compound_statement(&mut self, node: Node<'_>, statement: S<'_>) {
        match statement {
            S::Label(label) => self.enclosed("", label, ":"),
            S::If(branches) => {
                for (index, node) in branches.enumerate() {
                    let branch = node.branch();
                    let is_else_if = node.text().get(4).is_some_and(u8::is_ascii_whitespace);
                    match branch.condition {
                        Some(condition) if index == 0 => self.enclosed("if (", condition, ")"),
                        Some(condition) => {
                            self.enclosed(if is_else_if { " else if (" } else { " elseif (" }, condition, ")")
                        }
                        None => self.put(" else"),
                    }
                    self.braced(branch.body);
                }
            }
            S::While { condition, body } => {
                self.enclosed("while (", condition, ")");
                self.braced(body);
            }
            S::For { setup, conditions, steps, body } => {
                self.put("for (");
                self.list(setup);
                for part in [conditions, steps] {
                    self.put(if part.clone().next().is_some() { "; " } else { ";" });
                    self.list(part);
                }
                self.put(")");
                self.braced(body);
            }
            S::Foreach(foreach) => {
                self.enclosed("foreach (", foreach.subject, " as ");
                foreach.key.into_iter().for_each(|key| self.enclosed("", key, " => "));
                self.enclosed(if foreach.by_reference { "&" } else { "" }, foreach.value, ")");
                self.braced(foreach.body);
            }
            S::Switch { subject, cases } => self.switch(subject, cases),
            S::Try { body, clauses } => {
                self.put("try");
                self.braced(body);
                clauses.for_each(|clause| self.try_clause(clause));
            }
            S::Function => self.function(node),
            _ => {
                self.class(node);
                self.put("\n");
            }
        }
    }

    fn switch(&mut self, subject: Node<'_>, cases: Operands<'_>) {
        self.enclosed("switch (", subject, ") {\n");
        self.indent += 1;
        for case in cases.map(Node::branch) {
            self.start_line();
            match case.condition {
                Some(label) => self.enclosed("case ", label, ":\n"),
                None => self.put("default:\n"),
            }
            self.indented(case.body);
        }
        self.indent -= 1;
        self.start_line();
        self.put("}");
    }

    fn try_clause(&mut self, clause: Node<'_>) {
        let catch = clause.catch();
        if clause.is(N::Catch) {
            self.put(" catch (");
            self.separated(catch.classes(), "|", Self::name);
            catch.variable.into_iter().for_each(|variable| self.enclosed(" ", variable, ""));
            self.put(")");
        } else {
            self.put(" finally");
        }
        self.braced(catch.body);
    }
}
