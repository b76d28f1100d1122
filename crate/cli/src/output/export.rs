//! Writes what a workspace holds, for `convert`, `merge` and `diff`.

use std::io::Write;

use profscope_core::front_end::{AnalysisOptions, Engine, ExportQuery, ExportTarget, View};

use super::destination::{Destination, real_path};
use super::messages;
use crate::failure::{Failure, Result};
use crate::flags::WriteFlags;

/// A file that a command is to write.
pub struct Export<'a> {
    pub flags: &'a WriteFlags,
    pub target: ExportTarget,
    pub view: View,
    pub include_sources: bool,
}

impl Export<'_> {
    /// Fails where `write` would for its destination's sake, but before any time is spent on reading.
    pub fn check(flags: &WriteFlags, target: Option<&ExportTarget>) -> Result<()> {
        if let (Some(key_file), Some(output)) = (&flags.key_file, &flags.output)
            && (key_file == output || real_path(key_file).is_some_and(|path| Some(path) == real_path(output)))
        {
            return Err(Failure::Usage(
                "--key-file and --output name the same file".into(),
            ));
        }
        match &flags.output {
            // Opening a named pipe waits for its reader, and closing it again would send that one away.
            Some(path) if path.exists() && !path.is_file() && !path.is_dir() => Ok(()),
            _ => open(flags, target).map(drop),
        }
    }

    pub fn write(self, engine: &mut Engine, options: &AnalysisOptions) -> Result<()> {
        let Self {
            flags,
            target,
            view,
            include_sources,
        } = self;
        let mut destination = open(flags, Some(&target))?;
        let key_file = flags
            .key_file
            .as_deref()
            .map(|path| Destination::open(Some(path)))
            .transpose()?;
        let query = ExportQuery {
            to: target.name,
            view,
            hide_names: flags.hide_names,
            include_sources,
            ..ExportQuery::default()
        };
        let exported = engine.export(options, &query, &mut destination)?;
        exported
            .notices
            .iter()
            .for_each(|notice| messages::notice(&messages::text_of(notice)));
        if let (Some(mut key_file), Some(key)) = (key_file, exported.key) {
            key_file.write_all(key.as_bytes())?;
            destination.flush()?;
            key_file.finish()?;
        }
        destination.finish()
    }
}

fn open(flags: &WriteFlags, target: Option<&ExportTarget>) -> Result<Destination> {
    let destination = Destination::open(flags.output.as_deref())?;
    match target {
        Some(ExportTarget {
            binary: true,
            name,
            extension,
            ..
        }) if destination.is_terminal() => Err(Failure::Usage(format!(
            "a {name} file is not text, so it is not written to a terminal\nAdd -o FILE.{extension}, or choose another format with --to."
        ))),
        _ => Ok(destination),
    }
}
