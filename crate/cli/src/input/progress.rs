//! A bar on standard error, for work that turns out to take a while.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use profscope_core::front_end::{ByteSource, File};

const PATIENCE: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{spinner} {msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {elapsed}";

/// The bar goes when this is dropped.
pub struct Progress {
    read: Arc<AtomicU64>,
    painter: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn new(total_bytes: u64) -> Self {
        let read = Arc::new(AtomicU64::new(0));
        let painter = io::stderr().is_terminal().then(|| {
            let read = read.clone();
            let (stop, stopped) = mpsc::channel();
            (stop, thread::spawn(move || paint(&read, total_bytes, &stopped)))
        });
        Self { read, painter }
    }

    /// `file`, moving the bar as it is read.
    pub fn watch(&self, file: &File) -> File {
        let source = Watched {
            source: file.source.clone(),
            counted: 0.into(),
            read: self.read.clone(),
        };
        File {
            path: file.path.clone(),
            source: Arc::new(source),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            painter.join().ok();
        }
    }
}

fn paint(read: &AtomicU64, total: u64, stopped: &mpsc::Receiver<()>) {
    if stopped.recv_timeout(PATIENCE) != Err(Timeout) {
        return;
    }
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style).with_elapsed(PATIENCE);
    while stopped.recv_timeout(FRAME) == Err(Timeout) {
        let position = read.load(Relaxed);
        bar.set_message(if position < total { "Reading" } else { "Working" });
        bar.set_position(position);
        bar.tick();
    }
    bar.finish_and_clear();
}

struct Watched {
    source: Arc<dyn ByteSource>,
    counted: AtomicU64,
    read: Arc<AtomicU64>,
}

impl ByteSource for Watched {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        // A file that is read twice still counts once.
        let length = buffer.len() as u64;
        let before = self.counted.fetch_add(length, Relaxed);
        self.read
            .fetch_add(length.min(self.size().saturating_sub(before)), Relaxed);
        self.source.read_exact_at(offset, buffer)
    }
}
