//! Vectors at a byte for each dimension.
//!
//! A cosine does not depend on length, so each vector is scaled to fill the bytes and its scale is
//! dropped. Sums of integers are exact, so a cosine is the same on every machine, whether its vector
//! was just made or read back.

use crate::Error;

/// More would overflow the sums.
const MOST_DIMENSIONS: usize = 1 << 16;

/// The direction of `floats`, as signed bytes.
pub(crate) fn quantize(floats: &[f32]) -> Result<Vec<u8>, Error> {
    if !(1..=MOST_DIMENSIONS).contains(&floats.len()) {
        return Err(Error::Vector(format!("a vector of {} dimensions", floats.len())));
    }
    if !floats.iter().all(|value| value.is_finite()) {
        return Err(Error::Vector("a vector with a value that is not a number".into()));
    }
    let largest = floats.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    Ok(floats
        .iter()
        .map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned())
        .collect())
}

/// From -1 to 1, and 0 if either has no direction.
pub(crate) fn cosine(a: &[u8], b: &[u8]) -> f32 {
    let (mut ab, mut aa, mut bb) = (0, 0, 0);
    for (a, b) in a.iter().zip(b) {
        let (a, b) = (i32::from(a.cast_signed()), i32::from(b.cast_signed()));
        (ab, aa, bb) = (ab + a * b, aa + a * a, bb + b * b);
    }
    (f64::from(ab) / (f64::from(aa) * f64::from(bb)).sqrt().max(1.0)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_keep_the_cosine() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (scale, share) = (10_f32.powi(random.i32(-6..6)), random.f32() * 2.0 - 1.0);
            let a: Vec<_> = (0..256).map(|_| (random.f32() - 0.5).powi(3)).collect();
            let b: Vec<_> =
                a.iter().map(|a| (a * share + (random.f32() - 0.5).powi(5)) * scale).collect();
            let dot = |x: &[f32], y: &[f32]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f32>();
            let exact = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
            let rounded = cosine(&quantize(&a).unwrap(), &quantize(&b).unwrap());
            assert!((exact - rounded).abs() < 0.003, "{exact} {rounded}");
        }
    }

    #[test]
    fn odd_vectors_are_harmless_or_refused() {
        assert_eq!(cosine(&quantize(&[0.0, 0.0]).unwrap(), &quantize(&[1.0, 2.0]).unwrap()), 0.0);
        let longest = quantize(&vec![-1.0; MOST_DIMENSIONS]).unwrap();
        assert_eq!(cosine(&longest, &longest), 1.0);
        assert!(quantize(&[]).is_err() && quantize(&[1.0, f32::NAN]).is_err());
    }
}
