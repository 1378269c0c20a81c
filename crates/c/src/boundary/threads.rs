//! Threads that last for one call. One that outlived it would crash a host that unloads the library, as an editor does.

use std::{fmt::Display, thread};

use rayon::ThreadPoolBuilder;

use super::{Error, Result};
use crate::api::basics::SpResult;

/// The threads of one call, which are joined even if its work panics.
#[derive(Default)]
struct Workers(Vec<thread::JoinHandle<()>>);

impl Drop for Workers {
    fn drop(&mut self) {
        for worker in self.0.drain(..) {
            _ = worker.join();
        }
        // Each worker leaves a record with the collector that rayon's queues use, and leak checkers report those until
        // another thread has swept them up. A thread of the host's would be left with a record of its own.
        if let Ok(sweeper) = thread::Builder::new().spawn(|| crossbeam_epoch::pin().flush()) {
            _ = sweeper.join();
        }
    }
}

fn no_thread(cause: impl Display) -> Error {
    Error::new(SpResult::Internal, format!("no thread could be started: {cause}"))
}

/// Runs work that uses every core.
pub fn on_every_core<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let mut workers = Workers::default();
    let builder = ThreadPoolBuilder::new().spawn_handler(|worker| {
        workers.0.push(thread::Builder::new().spawn(|| worker.run())?);
        Ok(())
    });
    // The pool is dropped first, which tells the workers to end.
    let pool = builder.build().map_err(no_thread)?;
    pool.install(work)
}
