//! From a graph to Cranelift's own form.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, AbiParam, BlockArg, InstBuilder, JumpTableData, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use opline_heap::{layout, tag};

use crate::ir::{Arithmetic, Comparison, Conversion, End, ExitId, Graph, MOST_ARGUMENTS, Op, V, Width};

struct Translator<'a> {
    graph: &'a Graph,
    builder: FunctionBuilder<'a>,
    frame: Value,
    is_live: Vec<bool>,
    values: Vec<Option<Value>>,
    blocks: Vec<ir::Block>,
    exits: Vec<Option<ir::Block>>,
    /// By the number of arguments.
    signatures: [ir::SigRef; MOST_ARGUMENTS + 1],
}

pub(super) fn translate(
    graph: &Graph,
    isa: &dyn TargetIsa,
    function: &mut ir::Function,
    context: &mut FunctionBuilderContext,
) {
    let signature = |arguments: usize| Signature {
        params: vec![AbiParam::new(I64); arguments],
        returns: vec![AbiParam::new(I64); 2],
        call_conv: isa.default_call_conv(),
    };
    function.signature = signature(1);
    let mut builder = FunctionBuilder::new(function, context);
    let blocks: Vec<_> = graph.blocks.iter().map(|_| builder.create_block()).collect();
    let frame = builder.append_block_param(blocks[0], I64);
    let signatures = std::array::from_fn(|arguments| builder.import_signature(signature(arguments)));
    let (is_live, values, exits) = (graph.liveness(), vec![None; graph.nodes.len()], vec![None; graph.exits.len()]);
    let mut translator = Translator { graph, builder, frame, is_live, values, blocks, exits, signatures };
    translator.all_blocks();
    translator.all_exits();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(isa.frontend_config());
}

fn trusted() -> MemFlagsData {
    MemFlagsData::trusted()
}

impl Translator<'_> {
    fn all_blocks(&mut self) {
        let graph = self.graph;
        for (block, &target) in graph.blocks.iter().zip(&self.blocks) {
            for &phi in block.phis.iter().filter(|phi| self.is_live[phi.0 as usize]) {
                let kind = if graph.is_float(phi) { F64 } else { I64 };
                self.values[phi.0 as usize] = Some(self.builder.append_block_param(target, kind));
            }
        }
        for (id, end) in &graph.ends {
            let block = &graph.blocks[id.0 as usize];
            self.start(self.blocks[id.0 as usize], block.is_cold);
            for &value in &block.body {
                if self.is_live[value.0 as usize] {
                    self.values[value.0 as usize] = self.op(graph.op(value), block.is_cold);
                }
            }
            self.end(end);
        }
    }

    fn start(&mut self, block: ir::Block, is_cold: bool) {
        self.builder.switch_to_block(block);
        if is_cold {
            self.builder.set_cold_block(block);
        }
    }

    fn all_exits(&mut self) {
        let tail = self.builder.create_block();
        let id = self.builder.append_block_param(tail, I64);
        for (number, block) in std::mem::take(&mut self.exits).into_iter().enumerate() {
            let Some(block) = block else { continue };
            self.start(block, true);
            for &(width, offset, value) in &self.graph.exits[number] {
                self.store(width, self.frame, offset, value);
            }
            let number = self.builder.ins().iconst(I64, number as i64);
            self.builder.ins().jump(tail, &[number.into()]);
        }
        self.start(tail, true);
        let owner = self.builder.ins().iconst(I64, self.graph.owner as i64);
        let call = self.call_routine(crate::exit::leave as *const (), &[owner, id, self.frame]);
        let results = self.builder.inst_results(call).to_vec();
        self.builder.ins().return_(&results);
    }

    fn call_routine(&mut self, routine: *const (), arguments: &[Value]) -> ir::Inst {
        let target = self.builder.ins().iconst(I64, routine as i64);
        self.builder.ins().call_indirect(self.signatures[arguments.len()], target, arguments)
    }

    /// A value as it was made: a comparison is a byte.
    fn raw(&mut self, value: V) -> Value {
        match self.graph.op(value) {
            Op::Int(int) => self.builder.ins().iconst(I64, int),
            Op::Float(bits) => self.builder.ins().f64const(f64::from_bits(bits)),
            Op::Frame => self.frame,
            _ => self.values[value.0 as usize].expect("definitions come before their uses"),
        }
    }

    fn is_byte(&self, value: Value) -> bool {
        self.builder.func.dfg.value_type(value) == I8
    }

    fn value(&mut self, value: V) -> Value {
        let raw = self.raw(value);
        if self.is_byte(raw) { self.builder.ins().uextend(I64, raw) } else { raw }
    }

    fn exit(&mut self, exit: ExitId) -> ir::Block {
        *self.exits[exit.0 as usize].get_or_insert_with(|| self.builder.create_block())
    }

    /// Goes on in a new block if the condition is as expected.
    fn expect(&mut self, condition: Value, expected: bool, otherwise: ir::Block, is_cold: bool) {
        let next = self.builder.create_block();
        let (yes, no) = if expected { (next, otherwise) } else { (otherwise, next) };
        self.builder.ins().brif(condition, yes, &[], no, &[]);
        self.start(next, is_cold);
    }

    fn store(&mut self, width: Width, base: Value, offset: i32, value: V) {
        let value = self.value(value);
        match width {
            Width::Byte => self.builder.ins().istore8(trusted(), value, base, offset),
            Width::Half => self.builder.ins().istore32(trusted(), value, base, offset),
            Width::Word | Width::Float => self.builder.ins().store(trusted(), value, base, offset),
        };
    }

    fn op(&mut self, op: Op, is_cold: bool) -> Option<Value> {
        Some(match op {
            Op::Int(_) | Op::Float(_) | Op::Frame | Op::Phi | Op::Proven(_) => return None,
            Op::StackPointer => self.builder.ins().get_stack_pointer(I64),
            Op::Arithmetic(kind, left, right) => self.arithmetic(kind, left, right),
            Op::Checked(kind, left, right, exit) => {
                let (left, right, exit) = (self.value(left), self.value(right), self.exit(exit));
                let (result, overflowed) = match kind {
                    Arithmetic::Add => self.builder.ins().sadd_overflow(left, right),
                    Arithmetic::Subtract => self.builder.ins().ssub_overflow(left, right),
                    _ => self.builder.ins().smul_overflow(left, right),
                };
                self.expect(overflowed, false, exit, is_cold);
                result
            }
            Op::Compare(kind, left, right) => self.compare(kind, left, right),
            Op::Convert(kind, value) => {
                let (value, ins) = (self.value(value), self.builder.ins());
                match kind {
                    Conversion::IntToFloat => ins.fcvt_from_sint(F64, value),
                    Conversion::FloatToInt => ins.fcvt_to_sint_sat(I64, value),
                    Conversion::FloatToBits => ins.bitcast(I64, MemFlagsData::new(), value),
                    Conversion::BitsToFloat => ins.bitcast(F64, MemFlagsData::new(), value),
                    Conversion::SquareRoot => ins.sqrt(value),
                    Conversion::Magnitude => ins.fabs(value),
                }
            }
            Op::Select(condition, yes, no) => {
                let (condition, yes, no) = (self.raw(condition), self.value(yes), self.value(no));
                self.builder.ins().select(condition, yes, no)
            }
            Op::Load(width, base, offset) => {
                let (base, ins) = (self.value(base), self.builder.ins());
                match width {
                    Width::Byte => ins.uload8(I64, trusted(), base, offset),
                    Width::Half => ins.uload32(trusted(), base, offset),
                    Width::Word => ins.load(I64, trusted(), base, offset),
                    Width::Float => ins.load(F64, trusted(), base, offset),
                }
            }
            Op::Call(target, arguments) => {
                let arguments: Vec<_> = arguments.into_iter().flatten().map(|argument| self.value(argument)).collect();
                let target = self.value(target);
                let call = self.builder.ins().call_indirect(self.signatures[arguments.len()], target, &arguments);
                self.builder.inst_results(call)[0]
            }
            Op::Second(call) => {
                let first = self.raw(call);
                self.builder.inst_results(self.builder.func.dfg.value_def(first).unwrap_inst())[1]
            }
            Op::Store(width, base, offset, value) => {
                let base = self.value(base);
                self.store(width, base, offset, value);
                return None;
            }
            Op::Guard(condition, expected, exit) => {
                let (condition, exit) = (self.raw(condition), self.exit(exit));
                self.expect(condition, expected, exit, is_cold);
                return None;
            }
            Op::Retain { tag, payload } | Op::Release { tag, payload } => {
                self.count(matches!(op, Op::Retain { .. }), tag, payload, is_cold);
                return None;
            }
        })
    }

    fn arithmetic(&mut self, kind: Arithmetic, left: V, right: V) -> Value {
        let (mut a, mut b) = (self.raw(left), self.raw(right));
        if !(matches!(kind, Arithmetic::And | Arithmetic::Or | Arithmetic::Xor) && self.is_byte(a) && self.is_byte(b)) {
            (a, b) = (self.value(left), self.value(right));
        }
        let ins = self.builder.ins();
        match (kind, self.graph.is_float(left)) {
            (Arithmetic::Add, true) => ins.fadd(a, b),
            (Arithmetic::Subtract, true) => ins.fsub(a, b),
            (Arithmetic::Multiply, true) => ins.fmul(a, b),
            (Arithmetic::Divide, true) => ins.fdiv(a, b),
            (Arithmetic::Add, _) => ins.iadd(a, b),
            (Arithmetic::Subtract, _) => ins.isub(a, b),
            (Arithmetic::Multiply, _) => ins.imul(a, b),
            (Arithmetic::Divide, _) => ins.sdiv(a, b),
            (Arithmetic::Remainder, _) => ins.srem(a, b),
            (Arithmetic::And, _) => ins.band(a, b),
            (Arithmetic::Or, _) => ins.bor(a, b),
            (Arithmetic::Xor, _) => ins.bxor(a, b),
            (Arithmetic::ShiftLeft, _) => ins.ishl(a, b),
            (Arithmetic::ShiftRight, _) => ins.sshr(a, b),
            (Arithmetic::ShiftRightUnsigned, _) => ins.ushr(a, b),
        }
    }

    fn compare(&mut self, kind: Comparison, left: V, right: V) -> Value {
        let (on_words, on_floats) = match kind {
            Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
            Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
            Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Comparison::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Comparison::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        let (a, b) = (self.value(left), self.value(right));
        if self.graph.is_float(left) {
            self.builder.ins().fcmp(on_floats, a, b)
        } else {
            self.builder.ins().icmp(on_words, a, b)
        }
    }

    fn count(&mut self, raises: bool, tag: V, payload: V, is_cold: bool) {
        let (known, header) = (self.graph.constant(tag), self.value(payload));
        let tag = self.value(tag);
        let done = (known.is_none() || !raises).then(|| self.builder.create_block());
        if let (None, Some(done)) = (known, done) {
            let is_counted = self.builder.ins().band_imm_u(tag, i64::from(tag::COUNTED));
            self.expect(is_counted, true, done, is_cold);
        }
        let count = self.builder.ins().load(I32, trusted(), header, layout::COUNT as i32);
        let changed = self.builder.ins().iadd_imm_s(count, if raises { 1 } else { -1 });
        let slowly = (!raises).then(|| self.builder.create_block());
        if let Some(slowly) = slowly {
            self.expect(changed, true, slowly, is_cold);
            if known != Some(tag::STRING.into()) {
                let info = self.builder.ins().load(I32, trusted(), header, layout::INFO as i32);
                let is_settled = self.builder.ins().band_imm_u(info, i64::from(layout::INFO_NOT_A_NEW_ROOT));
                self.expect(is_settled, true, slowly, is_cold);
            }
        }
        self.builder.ins().store(trusted(), changed, header, layout::COUNT as i32);
        let Some(done) = done else { return };
        self.builder.ins().jump(done, &[]);
        if let Some(slowly) = slowly {
            self.start(slowly, true);
            self.call_routine(crate::routines::release as *const (), &[header, tag]);
            self.builder.ins().jump(done, &[]);
        }
        self.start(done, is_cold);
    }

    fn end(&mut self, end: &End) {
        match *end {
            End::Jump(target, ref values) => {
                let mut arguments = Vec::new();
                for (phi, &value) in self.graph.blocks[target.0 as usize].phis.iter().zip(values) {
                    if self.is_live[phi.0 as usize] {
                        arguments.push(BlockArg::from(self.value(value)));
                    }
                }
                self.builder.ins().jump(self.blocks[target.0 as usize], &arguments)
            }
            End::Branch(condition, yes, no) => {
                let condition = self.raw(condition);
                self.builder.ins().brif(condition, self.blocks[yes.0 as usize], &[], self.blocks[no.0 as usize], &[])
            }
            End::Switch(index, ref table, default) => {
                let index = self.value(index);
                let index = self.builder.ins().ireduce(I32, index);
                let mut call =
                    |id: &crate::ir::BlockId| self.builder.func.dfg.block_call(self.blocks[id.0 as usize], &[]);
                let table = JumpTableData::new(call(&default), &table.iter().map(call).collect::<Vec<_>>());
                let table = self.builder.create_jump_table(table);
                self.builder.ins().br_table(index, table)
            }
            End::Exit(exit) => {
                let exit = self.exit(exit);
                self.builder.ins().jump(exit, &[])
            }
            End::Return { payload, tag } => {
                let results = [self.value(payload), self.value(tag)];
                self.builder.ins().return_(&results)
            }
        };
    }
}
