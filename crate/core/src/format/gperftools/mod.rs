//! gperftools: CPU profiles, heap profiles, and CPU profiles with the symbols that `google-pprof --raw` adds.
//!
//! They hold addresses and a memory map: no names, threads, times or build ids.

pub mod cpu;
pub mod heap;
pub mod heap_records;
mod layout;
pub mod records;
mod symbolized;
#[cfg(test)]
mod tests;
