//! Resolving, as jobs that a front end can run on any worker or thread.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Workspace;
use super::items::{Resolving, ShelvedBinary};
use super::loading::origin::Origin;
use crate::analysis::run::Run;
use crate::base::path::{base_name, common_head};
use crate::base::problem::{Problem, Result};
use crate::format::{self, Content, ReadOptions};
use crate::profile::{Module, Profile};
use crate::resolve::{self, BinaryFile, Given, Library};
use crate::view::api::{ItemId, Side};

/// Says which run a result is for, and with which binaries it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub item: ItemId,
    binaries: Vec<u32>,
}

pub struct Job {
    pub ticket: Ticket,
    pub side: Side,
    pub path: String,
    pub raw: Arc<Profile>,
    /// Set if the stacks have to be unwound from the file again.
    pub reread: Option<Origin>,
    pub binaries: Vec<BinaryFile>,
}

impl Job {
    pub fn run(&self, library: &Library) -> Result<Profile> {
        let (binaries, refusals) = resolve::vetted(&self.raw, &self.path, &library.with(&self.binaries));
        let given = library.with(&binaries);
        let origin = self.reread.as_ref().filter(|_| !binaries.is_empty());
        let unwound = origin.map(|origin| self.unwound(origin, &given)).transpose()?;
        let mut profile = resolve::resolve(unwound.as_deref().unwrap_or(&self.raw), &self.path, &given)?;
        profile.notices.splice(0..0, refusals);
        Ok(profile)
    }

    fn unwound(&self, origin: &Origin, given: &Given) -> Result<Box<Profile>> {
        let mut unwound =
            Err(Problem::new("the file has changed since it was opened").remedy("Open it again."));
        let options = ReadOptions { binaries: Some(given), ..origin.options() };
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
        for run in self.runs.iter_mut().filter(|run| run.set_aside.is_none()) {
            let Some(resolving) = &mut run.resolving else { continue };
            let offered = offered(&self.binaries, &run.shown);
            let binaries: Vec<_> =
                resolve::relevant(&resolving.raw, &run.shown.path, &offered).into_iter().cloned().collect();
            let ids: Vec<_> = binaries.iter().map(|binary| binary.id).collect();
            if resolving.binaries.as_ref() != Some(&ids) {
                (resolving.binaries, resolving.finished) = (Some(ids.clone()), false);
                jobs.push(Job {
                    ticket: Ticket { item: run.item, binaries: ids },
                    side: run.shown.side,
                    path: run.shown.path.clone(),
                    raw: resolving.raw.clone(),
                    reread: resolving.reread.clone(),
                    binaries,
                });
            }
        }
        jobs
    }

    /// After a failure the run goes back to its addresses: names from binaries that are gone would mislead.
    pub fn finish(&mut self, ticket: Ticket, result: Result<Profile>) {
        let Some(run) = self.runs.iter_mut().find(|run| run.item == ticket.item) else { return };
        let is_current = |resolving: &&mut Resolving| resolving.binaries.as_ref() == Some(&ticket.binaries);
        let Some(resolving) = run.resolving.as_mut().filter(is_current) else { return };
        resolving.finished = true;
        run.shown.profile = Arc::new(result.unwrap_or_else(|problem| {
            let mut unresolved = Profile::clone(&resolving.raw);
            unresolved.notices.push(problem.in_file(&run.shown.path));
            unresolved
        }));
        self.forget_analysis();
    }

    /// Decides which runs count, and runs all jobs here and now.
    pub fn settle(&mut self) {
        self.admit();
        for job in self.jobs() {
            let result = job.run(&self.library);
            self.finish(job.ticket, result);
        }
    }

    pub(crate) fn binaries_for(&self, run: &Run) -> Vec<BinaryFile> {
        offered(&self.binaries, run)
    }
}

/// The files that may serve `run`; of equally near ones, the later wins.
///
/// Two runs of one build need its binary only once, so the other side's files serve too. But not in
/// place of a namesake on the run's own side, unless they lie nearer or have a build id that it asks for.
fn offered(binaries: &[ShelvedBinary], run: &Run) -> Vec<BinaryFile> {
    let (own, other): (Vec<_>, Vec<_>) = binaries.iter().partition(|shelved| shelved.side == run.side);
    let serves = |shelved: &&ShelvedBinary| {
        let (path, identity) = (&shelved.binary.file.path, &shelved.binary.identity);
        let is_rival = |rival: &&ShelvedBinary| {
            let rival = &rival.binary.file.path;
            base_name(rival) == base_name(path)
                && common_head(rival, &run.path) >= common_head(path, &run.path)
        };
        let is_asked_for =
            |module: &Module| !module.build_id.is_empty() && identity.has_build_id(&module.build_id);
        !own.iter().any(is_rival) || run.profile.modules.values().iter().any(is_asked_for)
    };
    other
        .into_iter()
        .filter(serves)
        .chain(own.iter().copied())
        .map(|shelved| shelved.binary.clone())
        .collect()
}
