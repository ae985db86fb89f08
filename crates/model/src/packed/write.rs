//! From serde's data model to bits.

use serde::{
    Serialize, Serializer,
    ser::{self, Impossible},
};

use super::{
    NUMBER_BITS, PackError, Series, VARIANT_BITS,
    bits::{BitWriter, distance},
};

type Done = Result<(), PackError>;
type Name = &'static str;

pub struct Packer {
    out: BitWriter,
    /// The series that the next number belongs to, and the last number of each.
    series: Option<Series>,
    last: [u32; Series::COUNT],
}

impl Packer {
    pub fn new(buffer: Vec<u8>) -> Self {
        Self { out: BitWriter::new(buffer), series: None, last: [0; Series::COUNT] }
    }

    pub fn finish(self) -> Vec<u8> {
        self.out.finish()
    }

    #[inline(always)]
    fn bits(&mut self, value: u64, width: u32) -> Done {
        self.out.bits(value, width);
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, number: u32, low_bits: u32) -> Done {
        self.out.number(number, low_bits);
        Ok(())
    }

    fn length(&mut self, length: Option<usize>) -> Done {
        self.number(length.and_then(|it| it.try_into().ok()).ok_or(PackError)?, NUMBER_BITS)
    }
}

macro_rules! refuse {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$output, PackError> {
            Err(PackError)
        }
    )*};
}

impl Serializer for &mut Packer {
    type Ok = ();
    type Error = PackError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Impossible<(), PackError>;
    type SerializeTupleVariant = Self;
    type SerializeMap = Impossible<(), PackError>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline(always)]
    fn serialize_bool(self, value: bool) -> Done {
        self.bits(value.into(), 1)
    }

    fn serialize_u8(self, value: u8) -> Done {
        self.number(value.into(), NUMBER_BITS)
    }

    fn serialize_u16(self, value: u16) -> Done {
        self.number(value.into(), NUMBER_BITS)
    }

    #[inline(always)]
    fn serialize_u32(self, value: u32) -> Done {
        let Some(series) = self.series.take() else { return self.number(value, NUMBER_BITS) };
        let last = std::mem::replace(&mut self.last[series.position], value);
        self.number(distance(last, value), series.low_bits)
    }

    /// Only hashes are so wide, and no code makes them shorter.
    #[inline]
    fn serialize_u64(self, value: u64) -> Done {
        self.bits(value & u64::from(u32::MAX), 32)?;
        self.bits(value >> 32, 32)
    }

    fn serialize_str(self, text: &str) -> Done {
        self.length(Some(text.len()))?;
        self.out.bytes(text.as_bytes());
        Ok(())
    }

    #[inline(always)]
    fn serialize_none(self) -> Done {
        self.bits(0, 1)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.bits(1, 1)?;
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Done {
        self.series = Series::of(name);
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: Name, variant: u32, _: Name) -> Done {
        self.number(variant, VARIANT_BITS)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T>(self, _: Name, variant: u32, _: Name, value: &T) -> Done
    where
        T: Serialize + ?Sized,
    {
        self.number(variant, VARIANT_BITS)?;
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: Name,
        variant: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, PackError> {
        self.number(variant, VARIANT_BITS).map(|()| self)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: Name,
        variant: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, PackError> {
        self.number(variant, VARIANT_BITS).map(|()| self)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Self, PackError> {
        self.length(length).map(|()| self)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Self, PackError> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, PackError> {
        Ok(self)
    }

    refuse! {
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_i64(i64) -> ();
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(Name) -> ();
        serialize_tuple_struct(Name, usize) -> Self::SerializeTupleStruct;
        serialize_map(Option<usize>) -> Self::SerializeMap;
    }
}

/// The parts of any compound value simply follow each other.
macro_rules! in_sequence {
    ($($compound:ident::$method:ident($($name:ty)?);)*) => {$(
        impl ser::$compound for &mut Packer {
            type Ok = ();
            type Error = PackError;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }

            #[inline(always)]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

in_sequence! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(Name);
    SerializeStructVariant::serialize_field(Name);
}
