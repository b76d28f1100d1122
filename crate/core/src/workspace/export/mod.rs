//! Writing out what a lens shows.

mod filtered;
mod profiles;

use std::io::Write;

use super::Workspace;
use super::api::{ExportQuery, ExportTarget, Exported, Lens, Message};
use crate::format::{FORMATS, Format};
use crate::problem::{Problem, Result};
use crate::profile::Profile;

pub fn export_targets() -> Vec<ExportTarget> {
    FORMATS.iter().filter_map(profile_target).collect()
}

/// The profile's own format where that can be written, and else pprof.
pub fn default_target(profile: &Profile) -> ExportTarget {
    let writable = |name| Format::named(name).and_then(profile_target);
    writable(profile.header.format.as_str()).or_else(|| writable("pprof")).expect("pprof has a writer")
}

fn profile_target(format: &Format) -> Option<ExportTarget> {
    let writer = format.write.as_ref()?;
    Some(ExportTarget {
        name: format.name.into(),
        title: format.title.into(),
        extension: writer.extension.into(),
        binary: writer.binary,
        one_profile: true,
    })
}

impl Workspace {
    pub fn export(&mut self, lens: &Lens, query: &ExportQuery, bytes: &mut dyn Write) -> Result<Exported> {
        let Some((format, Some(writer))) = Format::named(&query.to).map(|format| (format, &format.write))
        else {
            let known: Vec<_> = export_targets().into_iter().map(|target| target.name).collect();
            let problem = Problem::new(format!("profscope cannot write {}", query.to));
            return Err(problem.remedy(format!("Choose one of: {}.", known.join(", "))));
        };
        let notices = self.write_profile(lens, query.side, format, bytes)?;
        Ok(Exported {
            file_name: format!("profile.{}", writer.extension),
            notices: notices.iter().map(Message::from).collect(),
            strings: Vec::new(),
            key: None,
        })
    }
}
