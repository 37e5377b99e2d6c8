//! Parallel work whose results come out in order, in bounded memory.

use std::{
    collections::VecDeque,
    sync::{Mutex, mpsc},
    thread,
};

/// How many items each worker may run ahead of the one that is due next.
const LOOKAHEAD: usize = 16;

/// Calls `work` on `jobs` threads, and `emit` on this one in the order of `items`. Stops at `emit`'s first error.
///
/// The threads are not rayon's: a rayon thread that waits inside one image would start on another, and the
/// number of images in memory would have no bound.
pub fn for_each<T: Send, R: Send, E>(
    items: impl IntoIterator<Item = T>,
    jobs: usize,
    work: impl Fn(T) -> R + Sync,
    mut emit: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (queue, queued) = mpsc::channel::<(T, mpsc::SyncSender<R>)>();
    let queued = Mutex::new(queued);
    let next = || queued.lock().ok()?.recv().ok();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some((item, reply)) = next()
                    && reply.send(work(item)).is_ok()
                {}
            });
        }
        let mut replies = items.into_iter().map(move |item| {
            let (reply, result) = mpsc::sync_channel(1);
            queue.send((item, reply)).expect("the receiver outlives the scope");
            result
        });
        let mut pending: VecDeque<_> = replies.by_ref().take(jobs * LOOKAHEAD).collect();
        while let Some(due) = pending.pop_front() {
            emit(due.recv().expect("a worker panicked"))?;
            pending.extend(replies.next());
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicUsize, Ordering::Relaxed},
        time::Duration,
    };

    use super::*;

    #[test]
    fn results_keep_their_order_behind_a_slow_item_and_an_error_stops_the_work() {
        let (started, mut seen) = (AtomicUsize::new(0), Vec::new());
        let work = |item: usize| {
            started.fetch_add(1, Relaxed);
            thread::sleep(Duration::from_millis(if item == 0 { 30 } else { 0 }));
            item
        };
        let stopped = for_each(0..10_000, 3, work, |item| (item < 100).then(|| seen.push(item)).ok_or(item));
        assert_eq!((stopped, seen), (Err(100), (0..100).collect()));
        assert!(started.into_inner() <= 100 + 3 * LOOKAHEAD);
    }
}
