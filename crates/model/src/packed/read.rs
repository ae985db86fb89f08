//! From bits to serde's data model.

use serde::{
    Deserializer,
    de::{DeserializeSeed, EnumAccess, IntoDeserializer, SeqAccess, VariantAccess, Visitor},
    forward_to_deserialize_any,
};

use super::{
    NUMBER_BITS, PackError, Series, VARIANT_BITS,
    bits::{BitReader, at_distance},
};

type Read<T> = Result<T, PackError>;
type Name = &'static str;
type Names = &'static [Name];

pub struct Unpacker<'b> {
    input: BitReader<'b>,
    /// The series that the next number belongs to, and the last number of each.
    series: Option<Series>,
    last: [u32; Series::COUNT],
}

impl<'b> Unpacker<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        Self { input: BitReader::new(bytes), series: None, last: [0; Series::COUNT] }
    }

    fn length(&mut self) -> Read<usize> {
        Ok(self.input.number(NUMBER_BITS)? as usize)
    }
}

impl<'b> Deserializer<'b> for &mut Unpacker<'b> {
    type Error = PackError;

    fn is_human_readable(&self) -> bool {
        false
    }

    /// The bits do not say what they are.
    fn deserialize_any<V: Visitor<'b>>(self, _: V) -> Read<V::Value> {
        Err(PackError)
    }

    forward_to_deserialize_any! {
        <W: Visitor<'b>>
        i8 i16 i32 i64 f32 f64 char bytes byte_buf unit unit_struct tuple_struct map identifier
        ignored_any
    }

    #[inline(always)]
    fn deserialize_bool<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bool(self.input.bits(1)? == 1)
    }

    fn deserialize_u8<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_u32(visitor)
    }

    fn deserialize_u16<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_u32(visitor)
    }

    #[inline(always)]
    fn deserialize_u32<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        let Some(series) = self.series.take() else {
            return visitor.visit_u32(self.input.number(NUMBER_BITS)?);
        };
        let last = &mut self.last[series.position];
        *last = at_distance(*last, self.input.number(series.low_bits)?);
        visitor.visit_u32(*last)
    }

    #[inline]
    fn deserialize_u64<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_u64(self.input.bits(32)? | self.input.bits(32)? << 32)
    }

    fn deserialize_str<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        let length = self.length()?;
        visitor.visit_borrowed_bytes(self.input.bytes(length)?)
    }

    fn deserialize_string<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        if self.input.bits(1)? == 1 { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    #[inline(always)]
    fn deserialize_newtype_struct<V: Visitor<'b>>(self, name: Name, visitor: V) -> Read<V::Value> {
        self.series = Series::of(name);
        visitor.visit_newtype_struct(self)
    }

    #[inline(always)]
    fn deserialize_enum<V: Visitor<'b>>(self, _: Name, _: Names, visitor: V) -> Read<V::Value> {
        visitor.visit_enum(self)
    }

    fn deserialize_seq<V: Visitor<'b>>(self, visitor: V) -> Read<V::Value> {
        let length = self.length()?;
        self.deserialize_tuple(length, visitor)
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'b>>(self, length: usize, visitor: V) -> Read<V::Value> {
        visitor.visit_seq(Parts { unpacker: self, left: length })
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'b>>(
        self,
        _: Name,
        fields: Names,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }
}

/// The items of a sequence, or the fields of a tuple or struct.
struct Parts<'u, 'b> {
    unpacker: &'u mut Unpacker<'b>,
    left: usize,
}

impl<'b> SeqAccess<'b> for Parts<'_, 'b> {
    type Error = PackError;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'b>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.unpacker).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'b> EnumAccess<'b> for &mut Unpacker<'b> {
    type Error = PackError;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<S: DeserializeSeed<'b>>(self, seed: S) -> Read<(S::Value, Self)> {
        let variant = self.input.number(VARIANT_BITS)?;
        Ok((seed.deserialize(variant.into_deserializer())?, self))
    }
}

impl<'b> VariantAccess<'b> for &mut Unpacker<'b> {
    type Error = PackError;

    #[inline(always)]
    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    #[inline(always)]
    fn newtype_variant_seed<S: DeserializeSeed<'b>>(self, seed: S) -> Read<S::Value> {
        seed.deserialize(self)
    }

    #[inline(always)]
    fn tuple_variant<V: Visitor<'b>>(self, length: usize, visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    #[inline(always)]
    fn struct_variant<V: Visitor<'b>>(self, fields: Names, visitor: V) -> Read<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }
}
