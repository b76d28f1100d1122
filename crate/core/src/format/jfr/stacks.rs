//! Makes stacks and contexts of a chunk's constants, each of them once.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::names::{class_name, source_file};
use super::values::{Key, Value, Values};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::profile::{Builder, ContextId, Frame, FrameId, Function, FunctionId, StackId, StringId};

/// The key of the label that has the class of what was allocated or waited for.
const CLASS_LABEL: &str = "class";
/// The kinds of frame that are no Java method in async-profiler's files. In the JDK's, `Native` is one.
const NATIVE_KINDS: [&str; 3] = ["Native", "C++", KERNEL];
/// Only async-profiler has this kind of frame.
const KERNEL: &str = "Kernel";

/// An event's stack.
#[derive(Clone, Copy)]
pub struct Trace {
    /// There is none if the event has no frames.
    pub stack: Option<StackId>,
    /// The number of frames, if the outer ones were lost at a limit.
    pub cut_at: Option<u32>,
}

pub struct Stacks<'a> {
    values: &'a Values<'a>,
    /// The kinds of frame whose class is a library. There are none in the JDK's files.
    native_kinds: HashSet<Key>,
    traces: HashMap<Key, Trace>,
    /// By the key of a method, and whether it is native.
    functions: HashMap<(Key, bool), FunctionId>,
    /// By the keys of a thread and of a class.
    contexts: HashMap<[Option<Key>; 2], ContextId>,
}

impl<'a> Stacks<'a> {
    pub fn new(values: &'a Values<'a>) -> Result<Self> {
        let mut native_kinds = HashSet::new();
        let mut has_kernel = false;
        for &kind in &values.frame_types {
            let description = values.text(kind)?;
            has_kernel |= description == KERNEL;
            native_kinds.extend(kind.key().filter(|_| NATIVE_KINDS.contains(&&*description)));
        }
        if !has_kernel {
            native_kinds.clear();
        }
        Ok(Self {
            values,
            native_kinds,
            traces: HashMap::new(),
            functions: HashMap::new(),
            contexts: HashMap::new(),
        })
    }

    pub fn is_of_async_profiler(&self) -> bool {
        !self.native_kinds.is_empty()
    }

    /// The stack that an event has in its field `stackTrace`.
    #[inline]
    pub fn trace(&mut self, value: Value<'a>, builder: &mut Builder) -> Result<Trace> {
        if let Some(&trace) = value.key().and_then(|key| self.traces.get(&key)) {
            return Ok(trace);
        }
        let [is_cut, frames] = self.values.fields(value, ["truncated", "frames"])?;
        let frames = self.values.items(frames)?;
        let mut stack = None;
        for &frame in frames.iter().rev() {
            let frame = self.frame(frame, builder)?;
            stack = Some(builder.push(stack, frame));
        }
        let cut_at = (is_cut.number() != 0).then_some(frames.len() as u32);
        let trace = Trace { stack, cut_at };
        self.traces.extend(value.key().zip(Some(trace)));
        Ok(trace)
    }

    fn frame(&mut self, value: Value<'a>, builder: &mut Builder) -> Result<FrameId> {
        let [method, line, kind] = self.values.fields(value, ["method", "lineNumber", "type"])?;
        let is_native = kind.key().is_some_and(|kind| self.native_kinds.contains(&kind));
        let key = method.key().zip(Some(is_native));
        let function = match key.and_then(|key| self.functions.get(&key)) {
            Some(&function) => function,
            None => {
                let function = self.function(method, is_native, builder)?;
                self.functions.extend(key.zip(Some(function)));
                function
            }
        };
        let file = builder.profile.functions[function].file;
        // The line is an `int`, which is -1 where none is known.
        let line = u32::try_from(line.number() as i32).unwrap_or(0);
        Ok(builder.frame(Frame {
            file,
            line: if file == StringId::EMPTY { 0 } else { line },
            ..Frame::of(function)
        }))
    }

    /// Overloads are one function, and so are the interpreted, the compiled and the inlined code of a method.
    fn function(&self, method: Value<'a>, is_native: bool, builder: &mut Builder) -> Result<FunctionId> {
        let [class, name] = self.values.fields(method, ["type", "name"])?;
        let class = self.name_of(class)?;
        let name = self.values.text(name)?;
        let name = if name.is_empty() { "[unknown]" } else { &name };
        let function = if class.is_empty() {
            Function {
                // async-profiler names code with no symbol by the path of its library.
                module: name.starts_with('/').then(|| builder.module(base_name(name), "")),
                ..Function::named(builder.string(name))
            }
        } else if is_native {
            Function {
                module: Some(builder.module(&class, "")),
                ..Function::named(builder.string(name))
            }
        } else {
            let class = class_name(&class);
            Function {
                file: builder.string(&source_file(&class)),
                ..Function::named(builder.string(&format!("{class}.{name}")))
            }
        };
        Ok(builder.function(function))
    }

    fn name_of(&self, class: Value<'a>) -> Result<Cow<'a, str>> {
        let [name] = self.values.fields(class, ["name"])?;
        self.values.text(name)
    }

    /// The context of an event on `thread` that concerns an object of `class`. Either may be null.
    #[inline]
    pub fn context(
        &mut self,
        thread: Value<'a>,
        class: Value<'a>,
        builder: &mut Builder,
    ) -> Result<ContextId> {
        let keys = [thread.key(), class.key()];
        if let Some(&context) = self.contexts.get(&keys) {
            return Ok(context);
        }
        let mut labels = Vec::new();
        let class_text = self.name_of(class)?;
        if !class_text.is_empty() {
            labels.push((
                builder.string(CLASS_LABEL),
                builder.string(&class_name(&class_text)),
            ));
        }
        let label = builder.string(&self.label(thread)?);
        let context = builder.context(label, labels);
        if !matches!(thread, Value::Written(..)) && !matches!(class, Value::Written(..)) {
            self.contexts.insert(keys, context);
        }
        Ok(context)
    }

    /// The JVM's own threads have no Java id, and virtual threads have no id in the operating system.
    fn label(&self, thread: Value<'a>) -> Result<String> {
        let names = ["javaName", "javaThreadId", "osName", "osThreadId"];
        let (name, id) = match self.values.fields(thread, names)? {
            [name, Value::Number(id @ 1..), ..] | [.., name, Value::Number(id)] => {
                (self.values.text(name)?, id)
            }
            _ => return Ok(String::new()),
        };
        Ok(format!(
            "{} ({id})",
            if name.is_empty() { "Thread" } else { &name }
        ))
    }
}
