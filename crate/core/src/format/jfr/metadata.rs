//! The types of one chunk. Their ids and their fields differ between JDKs and writers, so both go by name.

use std::rc::Rc;

use hashbrown::HashMap;

use super::bytes::{Bytes, Text, damaged};
use crate::base::limits::{self, JFR_NESTING};
use crate::base::problem::Result;
use crate::profile::{Column, id};

id!(
    /// Identifies a type of one chunk. It is not the number that the file has for the type.
    TypeId
);

#[derive(Default)]
pub struct Types {
    pub all: Column<TypeId, Type>,
    by_number: HashMap<u64, TypeId>,
}

pub struct Type {
    pub name: Rc<str>,
    pub layout: Layout,
    pub fields: Vec<Field>,
}

/// How a value of a type is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Byte,
    Number,
    /// A number with a fraction, of so many bytes.
    Float(usize),
    Text,
    /// The values of the fields, one after another.
    Fields,
}

pub struct Field {
    pub name: Rc<str>,
    pub of: TypeId,
    /// The field has the key of its value in the pool of that type.
    pub is_key: bool,
    /// The field has a count, and then so many values.
    pub is_list: bool,
}

/// A node of the metadata's tree, without its children.
#[derive(Clone, Default)]
struct Element {
    tag: Rc<str>,
    name: Rc<str>,
    id: Option<u64>,
    class: Option<u64>,
    is_key: bool,
    is_list: bool,
    /// How many children are still to be read.
    children: usize,
}

impl Types {
    /// Reads what follows the size and the type of the metadata's event.
    pub fn read(mut bytes: Bytes) -> Result<Self> {
        // The start, the duration and the version of the metadata.
        bytes.skip_numbers(3)?;
        let count = bytes.count()?;
        let string = |_| match bytes.text()? {
            Text::Here(text) => Ok(Rc::from(&*text)),
            Text::Pooled(_) => Err(damaged("the metadata uses the pool of strings")),
        };
        let strings = (0..count).map(string).collect::<Result<Vec<Rc<str>>>>()?;

        let mut types = Self::default();
        // A field may be of a type that comes later, so each waits here with the type that has it.
        let mut fields = Vec::new();
        let mut path = vec![Element::read(&mut bytes, &strings)?];
        while let Some(parent) = path.last_mut() {
            if parent.children == 0 {
                path.pop();
                continue;
            }
            parent.children -= 1;
            let element = Element::read(&mut bytes, &strings)?;
            match (&*parent.tag, &*element.tag) {
                ("metadata", "class") => types.add(&element)?,
                ("class", "field") => fields.extend(types.all.ids().next_back().zip(Some(element.clone()))),
                _ => {}
            }
            check_nesting(path.len())?;
            path.push(element);
        }
        for (owner, element) in fields {
            let of = element.class.and_then(|number| types.numbered(number));
            types.all[owner].fields.push(Field {
                name: element.name,
                of: of.ok_or_else(|| damaged("a field has no known type"))?,
                is_key: element.is_key,
                is_list: element.is_list,
            });
        }
        Ok(types)
    }

    fn add(&mut self, class: &Element) -> Result<()> {
        let layout = match &*class.name {
            "boolean" | "byte" => Layout::Byte,
            "char" | "short" | "int" | "long" => Layout::Number,
            "float" => Layout::Float(4),
            "double" => Layout::Float(8),
            "java.lang.String" => Layout::Text,
            _ => Layout::Fields,
        };
        let id = self.all.push(Type {
            name: class.name.clone(),
            layout,
            fields: Vec::new(),
        });
        let number = class.id.ok_or_else(|| damaged("a type has no id"))?;
        self.by_number.insert(number, id);
        Ok(())
    }

    /// The type that has this number in the file.
    #[inline]
    pub fn numbered(&self, number: u64) -> Option<TypeId> {
        self.by_number.get(&number).copied()
    }

    /// Passes over the value of `field`, which lies inside `depth` other values.
    #[inline]
    pub fn skip_field(&self, field: &Field, bytes: &mut Bytes, depth: usize) -> Result<()> {
        let count = if field.is_list { bytes.count()? } else { 1 };
        if field.is_key {
            return bytes.skip_numbers(count);
        }
        (0..count).try_for_each(|_| self.skip(field.of, bytes, depth))
    }

    /// Passes over a value of the type `of`, which lies inside `depth` others.
    pub fn skip(&self, of: TypeId, bytes: &mut Bytes, depth: usize) -> Result<()> {
        let Type { layout, fields, .. } = &self.all[of];
        match *layout {
            Layout::Byte => bytes.byte().map(drop),
            Layout::Number => bytes.number().map(drop),
            Layout::Float(length) => bytes.take(length).map(drop),
            Layout::Text => bytes.skip_text(),
            // Values that take no bytes could be made to take any time.
            Layout::Fields if fields.is_empty() => Err(damaged("a value's type has no fields")),
            Layout::Fields => {
                check_nesting(depth)?;
                (fields.iter()).try_for_each(|field| self.skip_field(field, bytes, depth + 1))
            }
        }
    }
}

#[inline]
fn check_nesting(depth: usize) -> Result<()> {
    if depth > JFR_NESTING {
        return Err(limits::exceeded("the nesting of types", JFR_NESTING, "levels"));
    }
    Ok(())
}

impl Element {
    fn read(bytes: &mut Bytes, strings: &[Rc<str>]) -> Result<Self> {
        let string = |bytes: &mut Bytes| {
            let index = usize::try_from(bytes.number()?).ok();
            let string = index.and_then(|index| strings.get(index));
            string.ok_or_else(|| damaged("the metadata uses a string that it does not have"))
        };
        let mut element = Self {
            tag: string(bytes)?.clone(),
            ..Self::default()
        };
        for _ in 0..bytes.count()? {
            let key = string(bytes)?;
            let value = string(bytes)?;
            match &**key {
                "name" => element.name = value.clone(),
                "id" => element.id = value.parse().ok(),
                "class" => element.class = value.parse().ok(),
                "constantPool" => element.is_key = &**value == "true",
                "dimension" => element.is_list = &**value != "0",
                _ => {}
            }
        }
        element.children = bytes.count()?;
        Ok(element)
    }
}
