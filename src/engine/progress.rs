//! How far a run has come, for whoever is watching. Nothing here affects a result.

use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub analyses: usize,
    pub analyses_done: usize,
    pub(super) jobs: usize,
    /// Whether any variant was stopped by the clock.
    pub(super) ran_out_of_time: bool,
    /// Work done in this run.
    pub played: f64,
    /// The work that is left in the jobs that have a forecast, and how many those are.
    forecast: f64,
    jobs_forecast: usize,
}

impl Status {
    /// Jobs with no forecast yet are taken to be like the others.
    pub fn work_left(&self) -> Option<f64> {
        let unknown = self.jobs.saturating_sub(self.jobs_forecast) as f64;
        let average = (self.forecast + self.played) / self.jobs_forecast as f64;
        (self.jobs_forecast > 0).then(|| self.forecast.max(0.0) + unknown * average)
    }
}

#[derive(Default)]
pub(crate) struct Progress(Mutex<Status>);

/// One job's part of the forecast.
#[derive(Default)]
pub(super) struct WorkLeft(Option<f64>);

impl Progress {
    pub fn status(&self) -> Status {
        *self.update()
    }

    pub(super) fn update(&self) -> MutexGuard<'_, Status> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn forecast(&self, job: &mut WorkLeft, work_left: Option<f64>) {
        let Some(work_left) = work_left.map(|work| work.max(0.0)) else { return };
        let mut status = self.update();
        status.jobs_forecast += usize::from(job.0.is_none());
        status.forecast += work_left - job.0.replace(work_left).unwrap_or(0.0);
    }

    pub(super) fn add_played(&self, job: &mut WorkLeft, work: u64) {
        self.update().played += work as f64;
        self.forecast(job, job.0.map(|work_left| work_left - work as f64));
    }
}
