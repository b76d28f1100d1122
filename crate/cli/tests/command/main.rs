//! The command as its users run it: from a shell, on files.
#![cfg(unix)]

mod binaries;
mod ci;
mod comparing;
mod docs;
mod folders;
mod inputs;
mod notices;
mod outputs;
mod recordings;
mod reports;
mod shell;
mod sums;
mod terminal;
mod time;
mod trend;
mod untrusted;
mod usage;
mod valgrind;
mod viewing;
