//! The page that reports are made of: the one inside the command, or a saved copy.

use std::fs;
use std::path::Path;

use profscope_core::front_end::Page;

use crate::failure::{Failure, Result};

/// It is empty in a command that was built before the page.
const BUILT_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/page.html"));

const NO_PAGE: &str = "this profscope was built without the page, which a report is made of
Add --page FILE, where FILE is any saved copy of the page: profscope.html from a release, or any report.
To build the page in, run `npm run install-command` in a checkout.";

/// The page in the file at `copy`, or else the built-in one.
pub fn page(copy: Option<&Path>) -> Result<Page<'static>> {
    match copy {
        Some(path) => {
            let html = fs::read(path).map_err(|error| Failure::of_file(path, error))?;
            Page::new(html.leak()).map_err(|problem| Failure::Input(format!("{}: {problem}", path.display())))
        }
        None if BUILT_IN.is_empty() => Err(Failure::Usage(NO_PAGE.into())),
        None => Ok(Page::new(BUILT_IN)?),
    }
}
