//! Work on another thread, which touches nothing of Godot's.

use std::{
    sync::{Mutex, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::Instant,
};

/// Seconds of game time before a job may be waited for. They are more than the steps that follow a slow frame.
const PATIENCE: f32 = 0.25;

/// Threads whose results nobody wants any more. They must end before the library is unloaded.
static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

pub struct Job<T> {
    thread: Option<JoinHandle<()>>,
    result: mpsc::Receiver<T>,
    began: Instant,
    game_seconds: f32,
}

/// The job's thread panicked or could not be made, and the cause has been printed.
pub struct Broken;

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let thread = thread::Builder::new().name("setpiece".into()).spawn(move || _ = sender.send(work()));
        let thread =
            thread.inspect_err(|error| godot::global::godot_error!("Setpiece has no thread: {error}")).ok();
        Self { thread, result, began: Instant::now(), game_seconds: 0.0 }
    }

    /// The result if there is one yet, after some more seconds of game time.
    ///
    /// A game that runs far faster than the clock, as a test does under `--fixed-fps`, waits for it. Otherwise minutes
    /// of that game would pass during a bake.
    pub fn poll(&mut self, seconds: f32) -> Option<Result<T, Broken>> {
        self.game_seconds += seconds;
        if self.game_seconds > PATIENCE && self.game_seconds > 2.0 * self.began.elapsed().as_secs_f32() {
            return Some(self.wait());
        }
        match self.result.try_recv() {
            Ok(result) => Some(Ok(result)),
            Err(mpsc::TryRecvError::Empty) => None,
            Err(mpsc::TryRecvError::Disconnected) => Some(Err(Broken)),
        }
    }

    pub fn wait(&mut self) -> Result<T, Broken> {
        self.result.recv().map_err(|_| Broken)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        let mut abandoned = ABANDONED.lock().unwrap_or_else(PoisonError::into_inner);
        abandoned.extend(self.thread.take());
        abandoned.retain(|thread| !thread.is_finished());
    }
}

pub fn join_abandoned() {
    let threads = std::mem::take(&mut *ABANDONED.lock().unwrap_or_else(PoisonError::into_inner));
    for thread in threads {
        // A panic has been printed already.
        _ = thread.join();
    }
}
