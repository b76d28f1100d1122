//! Puts the page into the command, if `npm run build` has written it.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // The folder is watched and not the file, since cargo takes a missing file for one that always changes.
    println!("cargo::rerun-if-changed=page");
    let page = match fs::read("page/index.html") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read?,
    };
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("page.html"), page)
}
