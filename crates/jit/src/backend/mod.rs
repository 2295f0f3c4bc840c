//! From a graph to running code, through Cranelift. Nothing here touches an engine.

mod memory;
mod translate;

use std::sync::mpsc::{Receiver, Sender, channel};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;

use crate::ir::Graph;

pub struct Backend {
    isa: OwnedTargetIsa,
    context: cranelift_codegen::Context,
    builder: FunctionBuilderContext,
    memory: memory::CodeMemory,
}

impl Backend {
    /// `None` on any processor but x86-64, since others need their instruction caches flushed.
    pub fn new() -> Option<Self> {
        cfg!(target_arch = "x86_64").then_some(())?;
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok()?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("enable_alias_analysis", "false").ok()?;
        flags.set("unwind_info", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let context = cranelift_codegen::Context::new();
        Some(Self { isa, context, builder: FunctionBuilderContext::new(), memory: memory::CodeMemory::default() })
    }

    /// The address of the code, which lasts as long as the back end.
    pub fn compile(&mut self, graph: &Graph) -> Option<usize> {
        self.context.clear();
        translate::translate(graph, &*self.isa, &mut self.context.func, &mut self.builder);
        let compiled = self.context.compile(&*self.isa, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err().map(|error| &error.inner));
        let bytes = compiled.ok().filter(|code| code.buffer.relocs().is_empty())?.code_buffer();
        self.memory.add(bytes)
    }
}

/// A back end on a thread of its own. It answers with each graph's owner, and its code.
pub struct Worker {
    pub graphs: Sender<Graph>,
    pub finished: Receiver<(usize, Option<usize>)>,
}

impl Worker {
    pub fn start() -> Option<Self> {
        let ((graphs, queue), (answers, finished)) = (channel::<Graph>(), channel());
        let work = move || {
            let Some(mut backend) = Backend::new() else { return };
            let _ = queue.iter().try_for_each(|graph| answers.send((graph.owner, backend.compile(&graph))));
        };
        std::thread::Builder::new().name("opline-jit".into()).spawn(work).ok()?;
        Some(Self { graphs, finished })
    }
}
