//! Callgrind's name compression: `(7) main` defines an id, and `(7)` uses it.

use hashbrown::HashMap;

use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, StringId};

/// The ids of one kind of name: objects, files or functions.
#[derive(Default)]
pub struct Names {
    ids: HashMap<u64, StringId>,
}

impl Names {
    pub fn read(&mut self, text: &[u8], builder: &mut Builder) -> Result<StringId> {
        match split_id(text) {
            None => Ok(builder.text(text)),
            Some((id, [])) => self.ids.get(&id).copied().ok_or_else(|| {
                Problem::new(format!("the name ({id}) is used, but was never defined"))
                    .remedy("If lines were removed from the file, open the whole file instead.")
            }),
            Some((id, name)) => {
                let name = builder.text(name);
                self.ids.insert(id, name);
                Ok(name)
            }
        }
    }
}

/// The id that `text` starts with, and the name after it.
pub fn split_id(text: &[u8]) -> Option<(u64, &[u8])> {
    let text = text.trim_ascii_start().strip_prefix(b"(")?;
    let (digits, rest) = text.split_at(text.iter().position(|byte| !byte.is_ascii_digit())?);
    let name = rest.strip_prefix(b")")?.trim_ascii_start();
    Some((std::str::from_utf8(digits).ok()?.parse().ok()?, name))
}
