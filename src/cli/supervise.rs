//! Runs the engine while other threads store its work, refresh the summary and show progress.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::meter::Meter;
use super::publish::Publisher;
use crate::engine::{Scheduler, Store, Study};

const SHOW_INTERVAL: Duration = Duration::from_millis(100);
/// Work is stored at a quarter of the time run so far, within these bounds.
const SAVE_INTERVALS: (Duration, Duration) = (Duration::from_millis(50), Duration::from_secs(5));
const FIRST_SUMMARY: Duration = Duration::from_secs(2);
const SUMMARY_INTERVAL: Duration = Duration::from_secs(5);
/// A large sweep's summary is refreshed less often: after this many times what it takes to write.
const SUMMARY_COST_FACTOR: u32 = 100;

/// Returns when the scheduler has finished or was halted, and all its work is stored.
/// A failed write halts it.
pub(super) fn supervise<S: Study>(
    scheduler: &Scheduler<S>,
    store: &mut Store,
    publisher: Option<&mut Publisher<S>>,
    mut meter: Meter,
) -> io::Result<()> {
    let (start, ended) = (Instant::now(), &AtomicBool::new(false));
    // Calls `chore` after each wait that it returns, until the run ends.
    let repeat = |first_wait: Duration, chore: &mut dyn FnMut() -> io::Result<Duration>| {
        let mut due = Instant::now() + first_wait;
        while !ended.load(Ordering::SeqCst) {
            match due.checked_duration_since(Instant::now()) {
                Some(wait) => thread::park_timeout(wait),
                None => {
                    due = chore()
                        .inspect_err(|_| scheduler.halt.store(true, Ordering::SeqCst))
                        .map(|wait| Instant::now() + wait)?
                }
            }
        }
        io::Result::Ok(())
    };
    let save = || {
        let saved = repeat(SAVE_INTERVALS.0, &mut || {
            store.save(scheduler.ledger)?;
            Ok((start.elapsed() / 4).clamp(SAVE_INTERVALS.0, SAVE_INTERVALS.1))
        });
        saved.and_then(|()| store.save(scheduler.ledger))
    };
    let refresh = || {
        let Some(publisher) = publisher else { return Ok(()) };
        // A pool of its own, since the engine's has no thread to spare until a pass ends.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(io::Error::other)?;
        repeat(FIRST_SUMMARY, &mut || {
            let began = Instant::now();
            pool.install(|| publisher.publish_interim(ended))?;
            Ok(SUMMARY_INTERVAL.max(SUMMARY_COST_FACTOR * began.elapsed()))
        })
    };
    let show = || {
        repeat(SHOW_INTERVAL, &mut || {
            meter.show(&scheduler.progress.status());
            Ok(SHOW_INTERVAL)
        })
    };

    thread::scope(|scope| {
        let chores = [scope.spawn(save), scope.spawn(refresh), scope.spawn(show)];
        let end = End { ended, threads: chores.each_ref().map(|chore| chore.thread().clone()) };
        scheduler.run();
        drop(end);
        chores.into_iter().try_for_each(|chore| {
            chore.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// Ends the chores when it is dropped, so that they end even if a study panics.
struct End<'a> {
    ended: &'a AtomicBool,
    threads: [Thread; 3],
}

impl Drop for End<'_> {
    fn drop(&mut self) {
        self.ended.store(true, Ordering::SeqCst);
        self.threads.iter().for_each(Thread::unpark);
    }
}
