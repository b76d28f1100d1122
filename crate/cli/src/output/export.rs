//! Writes what a workspace holds, for `open`, `convert`, `merge` and `diff`.

use std::io::Write;

use profscope_core::front_end::{
    AnalysisOptions, Engine, ExportQuery, ExportTarget, File, Page, report_target,
};

use super::destination::{Destination, real_path};
use super::messages;
use crate::failure::{Failure, Result};
use crate::flags::WriteFlags;

/// The name of the saved format, which a report holds too.
pub const SAVED: &str = "profscope";

/// A file that a command is to write.
pub struct Export {
    pub target: ExportTarget,
    /// What goes into it. Its target and the hiding of names are filled in when it is written.
    pub query: ExportQuery,
    /// The page to put it in, if it is a report.
    pub page: Option<Page<'static>>,
    /// The builds that go in too if it is of a series, each as a saved file.
    pub builds: Vec<File>,
}

impl Export {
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

    /// Writes the file where `flags` say, and the key to its aliases.
    pub fn write(mut self, flags: &WriteFlags, engine: &mut Engine, options: &AnalysisOptions) -> Result<()> {
        let mut destination = open(flags, Some(&self.target))?;
        let key_file = flags
            .key_file
            .as_deref()
            .map(|path| Destination::open(Some(path)))
            .transpose()?;
        self.query.hide_names = flags.hide_names;
        let key = self.write_to(&mut destination, engine, options)?;
        if let (Some(mut key_file), Some(key)) = (key_file, key) {
            key_file.write_all(key.as_bytes())?;
            destination.flush()?;
            key_file.finish()?;
        }
        destination.finish()
    }

    /// Writes the file's bytes, and gives the key to its aliases if names are hidden.
    pub fn write_to(
        self,
        bytes: &mut Destination,
        engine: &mut Engine,
        options: &AnalysisOptions,
    ) -> Result<Option<String>> {
        let to = if self.page.is_some() {
            SAVED.into()
        } else {
            self.target.name
        };
        let query = ExportQuery { to, ..self.query };
        let mut export = |bytes: &mut dyn Write| match &self.builds[..] {
            [] => engine.export(options, &query, bytes),
            builds => engine.export_series(options, &query, builds, bytes),
        };
        let exported = match self.page {
            Some(page) => page.write_with(bytes, export)?,
            None => export(bytes)?,
        };
        exported
            .notices
            .iter()
            .for_each(|notice| messages::notice(&messages::brief(notice)));
        Ok(exported.key)
    }
}

fn open(flags: &WriteFlags, target: Option<&ExportTarget>) -> Result<Destination> {
    let destination = Destination::open(flags.output.as_deref())?;
    match target {
        Some(target) if *target == report_target() && destination.is_terminal() => Err(Failure::Usage(
            "a report is for a browser, so it is not written to a terminal\nAdd -o FILE.html, or use `profscope open`.".into(),
        )),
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
