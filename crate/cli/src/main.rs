//! The `profscope` command.

fn main() {}
