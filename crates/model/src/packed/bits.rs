//! Streams of bits, lowest first, with numbers in exponential Golomb codes.

use super::PackError;

/// A stream ends with this many bytes of zeros, so that any place in it can be read with one load.
const PADDING: usize = size_of::<u128>();

pub struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that do not fill a word yet, and their number.
    pending: u64,
    count: u32,
}

impl BitWriter {
    pub fn new(mut buffer: Vec<u8>) -> Self {
        buffer.clear();
        Self { bytes: buffer, pending: 0, count: 0 }
    }

    /// Writes `value`, which fits in `width` bits. That is less than 64.
    #[inline(always)]
    pub fn bits(&mut self, value: u64, width: u32) {
        self.pending |= value << self.count;
        self.count += width;
        if self.count >= u64::BITS {
            self.bytes.extend_from_slice(&self.pending.to_le_bytes());
            self.count -= u64::BITS;
            self.pending = value >> (width - self.count);
        }
    }

    /// Writes a zero for each bit that the number needs beyond `low_bits`, a one, and its bits.
    /// With fewer than two low bits, it must be below 2³⁰.
    #[inline(always)]
    pub fn number(&mut self, number: u32, low_bits: u32) {
        let shifted = u64::from(number) + (1 << low_bits);
        let width = shifted.ilog2();
        let zeros = width - low_bits;
        self.bits(((shifted ^ 1 << width) << 1 | 1) << zeros, zeros + 1 + width);
    }

    /// Writes `bytes` as they are, from the next whole byte on.
    pub fn bytes(&mut self, bytes: &[u8]) {
        let used = self.count.div_ceil(8) as usize;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..used]);
        self.bytes.extend_from_slice(bytes);
        (self.pending, self.count) = (0, 0);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes(&[0; PADDING]);
        self.bytes
    }
}

/// Reads what a [`BitWriter`] wrote, by the methods of the same names.
pub struct BitReader<'b> {
    bytes: &'b [u8],
    position: usize,
}

impl<'b> BitReader<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    #[inline(always)]
    fn peek(&self) -> Result<u64, PackError> {
        let start = self.position / 8;
        let window = self.bytes.get(start..start + PADDING).and_then(|it| it.first_chunk());
        Ok((u128::from_le_bytes(*window.ok_or(PackError)?) >> (self.position % 8)) as u64)
    }

    #[inline(always)]
    pub fn bits(&mut self, width: u32) -> Result<u64, PackError> {
        let value = self.peek()? & ((1 << width) - 1);
        self.position += width as usize;
        Ok(value)
    }

    #[inline(always)]
    pub fn number(&mut self, low_bits: u32) -> Result<u32, PackError> {
        let next = self.peek()?;
        let zeros = next.trailing_zeros();
        let width = zeros + low_bits;
        if width > u32::BITS {
            return Err(PackError);
        }
        self.position += (zeros + 1 + width) as usize;
        let shifted = (next >> (zeros + 1)) & ((1 << width) - 1) | 1 << width;
        Ok((shifted - (1 << low_bits)) as u32)
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'b [u8], PackError> {
        let start = self.position.div_ceil(8);
        let bytes = self.bytes.get(start..).and_then(|it| it.get(..length)).ok_or(PackError)?;
        self.position = (start + length) * 8;
        Ok(bytes)
    }
}

/// How far `to` is from `from`, as a number that is small if they are close in either direction.
#[inline(always)]
pub fn distance(from: u32, to: u32) -> u32 {
    let signed = to.wrapping_sub(from).cast_signed();
    (signed << 1 ^ signed >> 31).cast_unsigned()
}

/// The number that has this [`distance`] from `from`.
#[inline(always)]
pub fn at_distance(from: u32, distance: u32) -> u32 {
    from.wrapping_add(distance >> 1 ^ (distance & 1).wrapping_neg())
}
