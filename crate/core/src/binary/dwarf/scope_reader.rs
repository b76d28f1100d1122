//! Finds a unit's scopes in one pass over its entries.

use std::ops::Range;
use std::sync::OnceLock;

use gimli::{AttributeValue, UnitRef};
use hashbrown::HashMap;

use super::lines::{FileNumber, Place};
use super::scopes::{Scope, Scopes};
use super::sections::{Home, Slice};
use super::subprogram::Subprogram;
use super::units::{Dwarf, Opened};
use crate::base::interval_map::IntervalMap;
use crate::base::limits;

/// The attributes that say where an entry's code is.
#[derive(Default)]
pub struct Extent<'a> {
    low: Option<AttributeValue<Slice<'a>>>,
    high: Option<AttributeValue<Slice<'a>>>,
    ranges: Option<AttributeValue<Slice<'a>>>,
}

impl<'a> Extent<'a> {
    /// Keeps `attribute` if it says where code is, and answers whether it does.
    pub fn take(&mut self, attribute: &gimli::Attribute<Slice<'a>>) -> bool {
        match attribute.name() {
            gimli::DW_AT_low_pc => self.low = Some(attribute.value()),
            gimli::DW_AT_high_pc => self.high = Some(attribute.value()),
            gimli::DW_AT_ranges => self.ranges = Some(attribute.value()),
            _ => return false,
        }
        true
    }

    /// Whether the entry said where its code is. A start alone does not.
    pub fn is_given(&self) -> bool {
        self.high.is_some() || self.ranges.is_some()
    }
}

/// Stands for [`limits::TABLE_SHARING`] among the library's errors. It uses this one only for expressions.
pub(super) const TOO_MANY_RANGES: gimli::Error = gimli::Error::TooManyIterations;

/// A function or inlined call around the entry that is being read.
struct Enclosing {
    /// How deep its entry lies in the unit's tree.
    depth: isize,
    /// The index of its scope. A function whose code was discarded has none.
    scope: Option<u32>,
}

impl Dwarf {
    /// The scopes of the unit with this index, parsed on first use, from its split unit if it has one.
    pub(super) fn scopes(&self, index: u32) -> &Scopes {
        let unit = &self.main.units[index as usize];
        unit.scopes.get_or_init(|| {
            let split = self.or_report(self.open_split(index, None));
            let opened = split.or_else(|| self.or_report(self.open(Home::Main, unit.offset)));
            opened
                .map(|opened| self.or_report(self.parse_scopes(&opened)))
                .unwrap_or_default()
        })
    }

    /// The function whose code `scope` is, described on first use.
    pub(super) fn subprogram<'a>(&'a self, scopes: &'a Scopes, scope: &Scope) -> &'a Subprogram {
        let (entry, subprogram) = &scopes.functions[scope.function as usize];
        subprogram.get_or_init(|| self.or_report(self.describe(*entry)))
    }

    fn parse_scopes(&self, opened: &Opened) -> gimli::Result<Scopes> {
        let unit = opened.unit();
        let mut found = Scopes::default();
        let mut ranges = Vec::new();
        let mut functions = HashMap::new();

        let mut enclosing = Vec::<Enclosing>::new();
        let mut entries = unit.entries_raw(None)?;
        while !entries.is_empty() {
            let offset = entries.next_offset();
            let depth = entries.next_depth();
            let Some(abbreviation) = entries.read_abbreviation()? else {
                continue;
            };
            while enclosing.pop_if(|outer| outer.depth >= depth).is_some() {}
            let parent = match (abbreviation.tag(), enclosing.last()) {
                (gimli::DW_TAG_subprogram, _) if has_code(abbreviation) => None,
                (
                    gimli::DW_TAG_inlined_subroutine,
                    Some(&Enclosing {
                        scope: Some(parent), ..
                    }),
                ) => Some(parent),
                _ => {
                    entries.skip_attributes(abbreviation.attributes())?;
                    continue;
                }
            };
            if enclosing.len() > limits::INLINE_DEPTH {
                let cause =
                    limits::exceeded_by_binary("the depth of inlining", limits::INLINE_DEPTH, "functions");
                self.losses.add(&self.path, "some inlined functions", cause);
                return Ok(Scopes::default());
            }
            let mut extent = Extent::default();
            let mut call = Place::default();
            let mut entry = opened.entry_at(offset);
            for &specification in abbreviation.attributes() {
                let attribute = entries.read_attribute(specification)?;
                let number = || attribute.udata_value().unwrap_or(0);
                match attribute.name() {
                    gimli::DW_AT_call_file => call.file = FileNumber::new(number()),
                    gimli::DW_AT_call_line => call.line = number() as u32,
                    gimli::DW_AT_GNU_discriminator => call.discriminator = number() as u32,
                    gimli::DW_AT_abstract_origin if parent.is_some() => {
                        entry = opened.entry_referred_to(attribute.value()).unwrap_or(entry);
                    }
                    _ => _ = extent.take(&attribute),
                }
            }
            let index = found.scopes.len() as u32;
            let first = ranges.len();
            self.add_ranges(unit, &extent, index, &mut ranges)?;
            // An inlined call with no code of its own may still hold calls that have some.
            let is_kept = parent.is_some() || ranges.len() > first;
            enclosing.push(Enclosing {
                depth,
                scope: is_kept.then_some(index),
            });
            if !is_kept {
                continue;
            }
            if parent.is_none() {
                found.outermost.extend_from_slice(&ranges[first..]);
            }
            let function = *functions.entry(entry).or_insert_with(|| {
                found.functions.push((entry, OnceLock::new()));
                found.functions.len() as u32 - 1
            });
            found.scopes.push(Scope {
                function,
                parent,
                call,
            });
        }
        found.innermost = IntervalMap::new(&ranges);
        found.scopes.shrink_to_fit();
        found.functions.shrink_to_fit();
        Ok(found)
    }

    /// Adds the ranges of `extent` that begin in code, each with `value`.
    pub(super) fn add_ranges<'a>(
        &self,
        unit: UnitRef<Slice<'a>>,
        extent: &Extent<'a>,
        value: u32,
        ranges: &mut Vec<(Range<u64>, u32)>,
    ) -> gimli::Result<()> {
        let most = (self.main.size + unit.header.unit_length()).saturating_mul(limits::TABLE_SHARING);
        let mut add = |range: Range<u64>| {
            if !range.is_empty() && self.code.at(range.start).is_some() {
                ranges.push((range, value));
            }
            if ranges.len() > most {
                Err(TOO_MANY_RANGES)
            } else {
                Ok(())
            }
        };
        if let Some(mut list) = extent
            .ranges
            .map(|list| unit.attr_ranges(list))
            .transpose()?
            .flatten()
        {
            while let Some(range) = list.next()? {
                add(range.begin..range.end)?;
            }
        } else if let (Some(low), Some(high)) = (extent.low, extent.high)
            && let Some(start) = unit.attr_address(low)?
        {
            let end = unit
                .attr_address(high)?
                .or_else(|| start.checked_add(high.udata_value()?));
            add(start..end.unwrap_or(start))?;
        }
        Ok(())
    }
}

/// Whether entries of this shape say where their code is, which declarations do not.
fn has_code(abbreviation: &gimli::Abbreviation) -> bool {
    let mut names = abbreviation.attributes().iter().map(|attribute| attribute.name());
    names.any(|name| matches!(name, gimli::DW_AT_high_pc | gimli::DW_AT_ranges))
}
