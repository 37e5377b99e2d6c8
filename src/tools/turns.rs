//! Lets one question be answered at a time. Each uses all cores, and the next is often about the same image.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError, Weak},
    time::Duration,
};

use crate::{Cancel, Error};

/// How often a waiting call looks whether it, or the one ahead, was cancelled.
const PATIENCE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Turns {
    holder: Mutex<Weak<Cancel>>,
    freed: Condvar,
}

impl Turns {
    /// Runs `work` once the call ahead has ended or been cancelled.
    pub fn take<T>(&self, cancel: &Cancel, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let mut holder = self.holder.lock().unwrap_or_else(PoisonError::into_inner);
        while holder.upgrade().is_some_and(|ahead| !ahead.is_cancelled()) && !cancel.is_cancelled() {
            holder = self.freed.wait_timeout(holder, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        cancel.check()?;
        // The turn lasts as long as this does, so a panic ends it too.
        let turn = Arc::new(cancel.clone());
        *holder = Arc::downgrade(&turn);
        drop(holder);
        let result = work();
        drop(turn);
        self.freed.notify_one();
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_cancelled_call_neither_waits_nor_makes_others_wait() {
        let (turns, first, second) = (Turns::default(), Cancel::default(), Cancel::default());
        let outcomes = turns.take(&first, || {
            second.cancel();
            let refused = turns.take(&second, || Ok(())).map_err(|error| error.kind());
            first.cancel();
            Ok((refused, turns.take(&Cancel::default(), || Ok("answered"))?))
        });
        assert_eq!(outcomes.unwrap(), (Err(ErrorKind::Cancelled), "answered"));
    }
}
