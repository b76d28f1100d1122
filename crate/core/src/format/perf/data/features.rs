//! What perf adds when a recording ends: names of events, build ids, the command line.

use hashbrown::HashMap;

use super::chain::Mode;
use super::fields::{Fields, Record};
use crate::base::encoding::decode;
use crate::base::path::base_name;
use crate::binary::hex;
use crate::profile::KERNEL_IMAGE;

const BUILD_IDS: u64 = 2;
const ARCHITECTURE: u64 = 6;
const COMMAND_LINE: u64 = 11;
const EVENT_NAMES: u64 = 12;
/// The feature that marks a recording of `perf record --threads`, which leaves the samples in other files.
pub const DIRECTORY: u64 = 24;
pub const USED: [u64; 4] = [BUILD_IDS, ARCHITECTURE, COMMAND_LINE, EVENT_NAMES];

const MISC_BUILD_ID_SIZE: u16 = 1 << 15;
const BUILD_ID_BYTES: usize = 20;

/// What the feature sections of a recording say, as far as it is used.
#[derive(Default)]
pub struct Features {
    /// The build id of each binary, by its path.
    pub build_ids: HashMap<String, String>,
    /// The processor's architecture, as `uname -m` says it.
    pub architecture: Option<String>,
    pub command: Option<String>,
    /// The name of each event, by the index of its attr.
    pub event_names: HashMap<usize, String>,
}

impl Features {
    /// Reads one feature. Gives `None` if it is damaged; what came before the damage is kept.
    pub fn add(&mut self, feature: u64, mut fields: Fields) -> Option<()> {
        match feature {
            BUILD_IDS => {
                while !fields.0.is_empty() {
                    self.add_build_id(Record::take(&mut fields.0)?)?;
                }
            }
            ARCHITECTURE => self.architecture = Some(fields.string()?),
            COMMAND_LINE => {
                let words: Option<Vec<_>> = (0..fields.u32()?).map(|_| fields.string()).collect();
                self.command = Some(words?.join(" "));
            }
            EVENT_NAMES => {
                let count = fields.u32()?;
                let attr_size = fields.u32()?;
                for index in 0..count as usize {
                    let _ = fields.bytes(attr_size.into())?;
                    let ids = fields.u32()?;
                    let name = fields.string()?;
                    fields.bytes(u64::from(ids) * 8)?;
                    self.event_names.insert(index, name);
                }
            }
            _ => {}
        }
        Some(())
    }

    pub fn add_build_id(&mut self, Record { misc, mut body, .. }: Record) -> Option<()> {
        let _pid = body.id()?;
        let id = body.bytes(24)?;
        let length = match misc & MISC_BUILD_ID_SIZE {
            // Older perf pads a shorter id (MD5's 16 bytes, lld's 8) with zeros, and does not say so.
            0 => [8, 16]
                .into_iter()
                .find(|&length| id[length..BUILD_ID_BYTES].iter().all(|&byte| byte == 0)),
            _ => Some(id[BUILD_ID_BYTES].into()),
        };
        let path = decode(body.text());
        // Where perf has found the kernel's file, it lists the id under that file's path.
        let is_kernel = Mode::of(misc) == Mode::Kernel && base_name(&path).starts_with("vmlinux");
        self.build_ids.insert(
            if is_kernel {
                KERNEL_IMAGE.into()
            } else {
                path.into_owned()
            },
            build_id(id, length.unwrap_or(BUILD_ID_BYTES)),
        );
        Some(())
    }
}

/// The first `length` bytes in hex; empty if they are all zero, which stands for none.
pub fn build_id(bytes: &[u8], length: usize) -> String {
    let id = &bytes[..length.min(BUILD_ID_BYTES).min(bytes.len())];
    if id.iter().any(|&byte| byte != 0) {
        hex(id)
    } else {
        String::new()
    }
}
