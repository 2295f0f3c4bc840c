//! `try`, `catch` and `finally`.

use opline_bytecode::{Borrowed, ClassRef, Handler, Instruction as I, Literal, Operand, RegionKind, Updated};
use opline_syntax::{Node, NodeKind as N, Operands};

use super::exits::{Construct, Exit, Finally};
use crate::compiler::Compiler;
use crate::report::Code;

impl<'a> Compiler<'a> {
    pub(super) fn try_statement(&mut self, node: Node<'a>, body: Node<'a>, clauses: Operands<'a>) {
        let (catches, finally): (Vec<_>, Vec<_>) = clauses.partition(|clause| clause.is(N::Catch));
        let Some(&block) = finally.first() else {
            if catches.is_empty() {
                self.locate(body);
                self.error(Code::Jump, node, "Cannot use try without catch or finally", &[]);
            }
            return self.try_catch(body, &catches);
        };
        let (pending, returned) = (self.code.temporary(), self.code.temporary());
        let (entry, entry_with_value) = (self.code.label(), self.code.label());
        let handler = Handler { target: entry, receiver: pending, keep: self.held_temporaries() };
        let guarded = Construct::Guarded(Finally { pending, returned, entry, entry_with_value, exits: Vec::new() });
        self.open_scope(node.start()..block.start(), guarded, Some(RegionKind::Finally(handler)));
        self.try_catch(body, &catches);
        if let Some(Construct::Guarded(finally)) = self.close_scope() {
            self.finally(block, finally);
        }
        self.code.release(returned);
        self.code.release(pending);
    }

    fn try_catch(&mut self, body: Node<'a>, catches: &[Node<'a>]) {
        if catches.is_empty() {
            return self.statement(body);
        }
        let (exception, dispatch, end) = (self.code.temporary(), self.code.label(), self.code.label());
        // Nothing is live in it while the `try` block runs, so the block may use it too.
        self.code.release(exception);
        let handler = Handler { target: dispatch, receiver: exception, keep: self.held_temporaries() };
        self.open_scope(body.span(), Construct::TryBlock, Some(RegionKind::Catch(handler)));
        self.statement(body);
        self.close_scope();
        self.code.jump_if_reachable(end);

        let exception = Operand::Tmp(exception);
        let targets: Vec<_> = catches.iter().map(|_| self.code.label()).collect();
        self.code.bind(dispatch);
        for (catch, &target) in catches.iter().zip(&targets) {
            for name in catch.catch().classes() {
                self.locate(name);
                let class = self.class_reference(name);
                if class == ClassRef::Static {
                    self.error(Code::Name, name, "Bad class name in the catch statement", &[]);
                }
                self.code.emit(I::Catch { exception: Borrowed(exception), class, target });
            }
        }
        self.code.emit_on_side_path(I::Throw { exception });

        for (index, (node, target)) in catches.iter().zip(targets).enumerate() {
            if index > 0 {
                self.code.jump_if_reachable(end);
            }
            let catch = node.catch();
            self.code.bind(target);
            self.locate(*node);
            let receive = match catch.variable {
                Some(variable) => {
                    if variable.text() == b"$this" {
                        self.error(Code::WriteContext, variable, "Cannot re-assign $this", &[]);
                    }
                    I::Assign { result: None, variable: self.code.variable(&variable.text()[1..]), value: exception }
                }
                None => I::Free { value: exception },
            };
            self.code.emit_on_side_path(receive);
            self.statement(catch.body);
        }
        self.code.bind(end);
    }

    fn finally(&mut self, block: Node<'a>, finally: Finally) {
        let Finally { pending, entry, entry_with_value, exits, .. } = finally;
        let returned = exits.contains(&Exit::Return).then_some(finally.returned);
        self.locate(block);
        let zero = self.code.constant(Literal::Int(0));
        self.code.emit(I::Copy { result: pending, value: zero });
        self.code.bind(entry);
        if let Some(result) = returned {
            let value = self.code.constant(Literal::Null);
            self.code.emit(I::Copy { result, value });
        }
        self.code.bind(entry_with_value);
        self.open_scope(
            block.span(),
            Construct::FinallyBlock { pending, returned },
            Some(RegionKind::FinallyBody { pending }),
        );
        self.statement(block.inner());
        self.close_scope();
        self.code.emit(I::EndFinally { pending: Updated(pending) });

        let targets: Vec<_> = exits.iter().map(|_| self.code.label()).collect();
        for (&target, number) in targets.iter().zip(1..) {
            let label = self.code.constant(Literal::Int(number));
            self.code.emit(I::Case { strict: true, subject: Borrowed(Operand::Tmp(pending)), label, target });
        }
        let free = |compiler: &mut Self, returned| {
            for temporary in [Some(pending), returned].into_iter().flatten() {
                compiler.code.emit_on_side_path(I::Free { value: Operand::Tmp(temporary) });
            }
        };
        free(self, returned);
        if exits.is_empty() {
            return;
        }
        let end = self.code.label();
        self.code.jump(end);
        for (exit, target) in exits.into_iter().zip(targets) {
            self.code.bind(target);
            free(self, returned.filter(|_| exit != Exit::Return));
            self.take_exit(exit, returned.filter(|_| exit == Exit::Return).map(Operand::Tmp));
        }
        self.code.bind(end);
    }
}
