//! Resolving, as jobs that a front end can run on any worker or thread.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::item::ItemId;
use super::loading::origin::Origin;
use super::run::Resolving;
use super::side::Side;
use super::state::Workspace;
use crate::base::cores;
use crate::base::problem::{Problem, Result};
use crate::format::{self, Content, ReadOptions};
use crate::profile::Profile;
use crate::resolve::{self, BinaryFile, Given, Library};

/// Says which run a result is for, and with which binaries it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    /// The run that the result is for.
    pub item: ItemId,
    binaries: Vec<u32>,
}

/// The naming of one run's addresses, with all that it takes.
pub struct Job {
    /// What to hand back with the result.
    pub ticket: Ticket,
    /// The side that the run is on.
    pub side: Side,
    /// The path of the run's file.
    pub path: String,
    /// The profile before any binary named its frames.
    pub raw: Arc<Profile>,
    /// Set if the stacks have to be unwound from the file again.
    pub reread: Option<Origin>,
    /// The files that may serve the run.
    pub binaries: Vec<BinaryFile>,
}

impl Job {
    /// The profile with names. `library` keeps the binaries that were opened, for the next job.
    pub fn run(&self, library: &Library) -> Result<Profile> {
        let (binaries, refusals) = resolve::vetted(&self.raw, &self.path, &library.with(&self.binaries));
        let given = library.with(&binaries);
        let origin = self.reread.as_ref().filter(|_| !binaries.is_empty());
        // Naming the innermost frames loads most of the debug info that their callers will need.
        let load_debug_info = || drop(resolve::resolve(&self.raw, &self.path, &given));
        let unwind = |origin| cores::while_preparing(load_debug_info, || self.unwound(origin, &given));
        let unwound = origin.map(unwind).transpose()?;
        let mut profile = resolve::resolve(unwound.as_deref().unwrap_or(&self.raw), &self.path, &given)?;
        profile.notices.splice(0..0, refusals);
        Ok(profile)
    }

    fn unwound(&self, origin: &Origin, given: &Given) -> Result<Box<Profile>> {
        let mut unwound =
            Err(Problem::new("the file has changed since it was opened").remedy("Open it again."));
        let options = ReadOptions {
            binaries: Some(given),
            ..origin.options().with_times(self.raw.timeline.is_wanted())
        };
        format::open(&origin.file, options, &mut |opened| match opened.content {
            Ok(Content::Profile(profile)) if opened.path == self.path => unwound = Ok(profile),
            Ok(Content::Damaged { problem, .. }) | Err(problem)
                if opened.path == self.path || opened.path == origin.file.path =>
            {
                unwound = Err(problem)
            }
            _ => {}
        });
        unwound
    }
}

impl Workspace {
    /// A job for each run whose binaries have changed. Each is handed out once.
    pub fn jobs(&mut self) -> Vec<Job> {
        let mut jobs = Vec::new();
        for (side, run) in self.admitted() {
            let Some(resolving) = &run.resolving else { continue };
            let offered = self.binaries_for(&run.on(side));
            let binaries: Vec<_> = resolve::relevant(&resolving.raw, &run.path, &offered)
                .into_iter()
                .cloned()
                .collect();
            let ids: Vec<_> = binaries.iter().map(|binary| binary.id).collect();
            if resolving.binaries.as_ref() != Some(&ids) {
                jobs.push(Job {
                    ticket: Ticket {
                        item: run.item,
                        binaries: ids,
                    },
                    side,
                    path: run.path.clone(),
                    raw: resolving.raw.clone(),
                    reread: resolving.reread.clone(),
                    binaries,
                });
            }
        }
        for Job { ticket, .. } in &jobs {
            if let Some(resolving) = self.run_mut(ticket.item).and_then(|run| run.resolving.as_mut()) {
                resolving.binaries = Some(ticket.binaries.clone());
                resolving.finished = false;
            }
        }
        jobs
    }

    /// Takes the result of a job, unless its binaries have changed since.
    ///
    /// After a failure the run goes back to its addresses: names from binaries that are gone would mislead.
    pub fn finish(&mut self, ticket: Ticket, result: Result<Profile>) {
        let Some(run) = self.run_mut(ticket.item) else {
            return;
        };
        let is_current = |resolving: &&mut Resolving| resolving.binaries.as_ref() == Some(&ticket.binaries);
        let Some(resolving) = run.resolving.as_mut().filter(is_current) else {
            return;
        };
        resolving.finished = true;
        run.profile = Arc::new(result.unwrap_or_else(|problem| {
            let mut unresolved = Profile::clone(&resolving.raw);
            unresolved.notices.push(problem.in_file(&run.path));
            unresolved
        }));
        self.revision.runs += 1;
    }

    /// Decides which runs count, and runs all jobs here and now.
    pub fn settle(&mut self) {
        self.admit();
        for job in self.jobs() {
            let result = job.run(&self.library);
            self.finish(job.ticket, result);
        }
    }
}
