//! The types of numbers that are stored as their distance from the one before.
//!
//! Each is a newtype to serde, and is known by its name. All here is inlined, so that the compiler
//! looks the name up, and not each number.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Visitor};

/// The numbers of one type.
#[derive(Clone, Copy)]
pub(super) struct Series {
    pub position: usize,
    /// How many low bits a distance always has.
    pub low_bits: u32,
}

impl Series {
    pub const COUNT: usize = 9;

    #[inline(always)]
    pub fn of(name: &str) -> Option<Self> {
        let (position, low_bits) = match name {
            "FileId" => (0, 2),
            "DeclId" => (1, 2),
            "NodeId" => (2, 2),
            "NameId" => (3, 4),
            "ImportId" => (4, 2),
            "FlowId" => (5, 2),
            "ShapeId" => (6, 2),
            "Offset" => (7, 4),
            "PoolStart" => (8, 2),
            _ => return None,
        };
        Some(Self { position, low_bits })
    }
}

/// Implements serde's traits for the newtype `$name`, which is the number that `$get` gives and that
/// `$make` takes, if it can.
macro_rules! series {
    ($name:ident, $get:expr, $make:expr) => {
        impl serde::Serialize for $name {
            #[inline(always)]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let number = $crate::packed::Number($get(self.0));
                serializer.serialize_newtype_struct(stringify!($name), &number)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            #[inline(always)]
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let (name, any) = (stringify!($name), $crate::packed::Number(0));
                let made = $make(from.deserialize_newtype_struct(name, any)?);
                made.map(Self).ok_or_else(|| serde::de::Error::custom("an id is zero"))
            }
        }
    };
}

pub(crate) use series;

/// What is inside such a newtype. It is also the visitor that reads one.
pub(crate) struct Number(pub u32);

impl Serialize for Number {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.0)
    }
}

impl<'de> Visitor<'de> for Number {
    type Value = u32;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number")
    }

    #[inline(always)]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<u32, D::Error> {
        inner.deserialize_u32(self)
    }

    #[inline(always)]
    fn visit_u32<E>(self, number: u32) -> Result<u32, E> {
        Ok(number)
    }
}

/// A place in a text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Offset(pub u32);

/// A place in one of a body's pools.
pub(crate) struct PoolStart(pub u32);

series!(Offset, u32::from, Some);
series!(PoolStart, u32::from, Some);

/// For a field that is a bare offset.
pub(crate) mod as_offset {
    use super::{Deserialize, Deserializer, Offset, Serialize, Serializer};

    #[inline(always)]
    pub fn serialize<S: Serializer>(offset: &u32, serializer: S) -> Result<S::Ok, S::Error> {
        Offset(*offset).serialize(serializer)
    }

    #[inline(always)]
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        Offset::deserialize(deserializer).map(|it| it.0)
    }
}
