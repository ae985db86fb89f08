//! The form in which facts and links are stored: a format for serde that counts in bits.
//!
//! Most of their numbers are ids and offsets that lie close to the last one of their type, so each
//! is written as that distance, in a code that is shorter the smaller the number. This takes about
//! half the room of varints, and less time than compressing those.

mod bits;
mod read;
mod series;
mod write;

use std::fmt;

use serde::{Serialize, de::DeserializeOwned};

use self::series::Series;
pub(crate) use self::series::{Number, Offset, PoolStart, as_offset, series};

/// Replaces the content of `buffer` with the packed form of `value`.
pub fn pack(value: &impl Serialize, buffer: &mut Vec<u8>) -> Result<(), PackError> {
    let mut packer = write::Packer::new(std::mem::take(buffer));
    let packed = value.serialize(&mut packer);
    *buffer = packer.finish();
    packed
}

/// The value that [`pack`] made `bytes` of.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, PackError> {
    T::deserialize(&mut read::Unpacker::new(bytes))
}

/// The bytes are no packed value, or the value has a type that facts and links do not use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PackError;

impl fmt::Display for PackError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value does not fit its packed form")
    }
}

impl std::error::Error for PackError {}

impl serde::ser::Error for PackError {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl serde::de::Error for PackError {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// How many low bits each kind of number always has. Each doubling beyond them costs two more.
const VARIANT_BITS: u32 = 1;
const NUMBER_BITS: u32 = 3;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Body, Expr, Key, List, Literal, NameId, Node, NodeId, Span};

    fn packed(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = vec![7; 3];
        pack(value, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn numbers_of_every_width_come_back_at_every_alignment() {
        let numbers = (0..32).flat_map(|bits| [(1 << bits) - 1, 1 << bits, u32::MAX >> bits]);
        let spans = numbers.flat_map(|it| [Span::new(it, it / 2), Span::default()]);
        let value = (Vec::from_iter(spans), "größe".to_owned(), Key(u64::MAX), u16::MAX, 255_u8);
        for flags in 0..64 {
            let value = (vec![true; flags], value.clone());
            assert_eq!(unpack(&packed(&value)), Ok(value));
        }
    }

    #[test]
    fn neighbours_take_little_room_however_far_into_a_file_they_are() {
        let ids = Vec::from_iter((1_000_000..1_001_000).map(NodeId::new));
        assert!(packed(&ids).len() < 450);
    }

    #[test]
    fn damaged_bytes_are_refused_or_give_some_value() {
        let callee = NodeId::new(0);
        let exprs = [
            Expr::Literal(Literal::String(NameId::new(40))),
            Expr::Call { callee, arguments: List::new(3..5), new: true },
            Expr::Template(List::EMPTY),
        ];
        let nodes = exprs.map(|expr| Node { span: Span::new(900, 950), expr }).into();
        let body = Body { nodes, ..Body::default() };
        let bytes = packed(&body);
        assert_eq!(unpack(&bytes), Ok(body));
        assert_eq!(unpack::<Body>(&bytes[..bytes.len() / 2]), Err(PackError));
        assert_eq!(unpack::<Body>(&[0; 64]), Err(PackError));
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(unpack::<Body>(&damaged).map_or(0, |it| it.nodes.len()) < bytes.len() * 8);
        }
    }
}
