//! What pairing knows of one function of one run.

use std::borrow::Cow;

use crate::profile::FunctionId;
use crate::workspace::Side;

/// One function of one run, under the names that it pairs by.
pub struct Member<'a> {
    pub run: usize,
    pub side: Side,
    pub function: FunctionId,
    pub name: Cow<'a, str>,
    pub file: Cow<'a, str>,
    pub module: &'a str,
    /// What tells the function from its namesakes; empty unless it has some.
    pub variant: String,
    /// Its type arguments, if they too tell it from a namesake; else empty.
    pub type_arguments: &'a str,
    /// Its variant says where it starts.
    pub is_told_by_start: bool,
}
