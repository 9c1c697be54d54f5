//! Wider vector instructions on processors that have them, each beside a portable path with the same results.

#![allow(unsafe_code, reason = "only unsafe calls can use what the processor is found to have")]

use super::Row;

/// `products` takes rows in groups of this many.
pub(crate) const GROUP: usize = 8;

/// Runs `work`, which is compiled twice: portably, and for AVX2. It must be marked
/// `#[inline(always)]`, as must all that it calls, or only the portable code is made.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::run(work) };
    }
    work()
}

/// The dot product of each row with `by`.
#[inline(always)]
pub(crate) fn products<const WIDTH: usize>(rows: &[Row<WIDTH>], by: &Row<WIDTH>, out: &mut [i32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::products(rows.as_chunks().0, by, out.as_chunks_mut().0) };
    }
    portable_products(rows, by, out);
}

fn portable_products<const WIDTH: usize>(rows: &[Row<WIDTH>], by: &Row<WIDTH>, out: &mut [i32]) {
    for (row, out) in rows.iter().zip(out) {
        let terms = row.0.iter().zip(&by.0).map(|(&a, &b)| i32::from(a).wrapping_mul(b.into()));
        *out = terms.fold(0, i32::wrapping_add);
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{GROUP, Row};

    #[target_feature(enable = "avx2")]
    pub(super) fn run<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// By hand, since the compiler sums each row's lanes by itself, which takes three times as long.
    #[target_feature(enable = "avx2")]
    pub(super) fn products<const WIDTH: usize>(
        rows: &[[Row<WIDTH>; GROUP]],
        by: &Row<WIDTH>,
        out: &mut [[i32; GROUP]],
    ) {
        // SAFETY: both types are 256 bits of any value.
        let load = |row: &Row<WIDTH>, part: usize| unsafe {
            transmute::<[i16; 16], __m256i>(row.0.as_chunks().0[part])
        };
        for (rows, out) in rows.iter().zip(out) {
            let mut sums = [_mm256_setzero_si256(); GROUP];
            for part in 0..WIDTH / 16 {
                for (sum, row) in sums.iter_mut().zip(rows) {
                    *sum =
                        _mm256_add_epi32(*sum, _mm256_madd_epi16(load(row, part), load(by, part)));
                }
            }
            let [a, b, c, d, e, f, g, h] = sums;
            let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let last = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            let lows = _mm256_permute2x128_si256::<0x20>(first, last);
            let highs = _mm256_permute2x128_si256::<0x31>(first, last);
            // SAFETY: as above.
            *out = unsafe { transmute::<__m256i, [i32; GROUP]>(_mm256_add_epi32(lows, highs)) };
        }
    }
}

#[test]
fn both_paths_give_the_same_products_even_where_they_overflow() {
    use rand::prelude::*;

    let mut rng = SmallRng::seed_from_u64(1);
    let rows = Vec::from_iter((0..3 * GROUP).map(|_| Row::<96>::from_fn(|_| rng.random())));
    let (mut wide, mut portable) = ([0; 3 * GROUP], [0; 3 * GROUP]);
    products(&rows, &rows[0], &mut wide);
    portable_products(&rows, &rows[0], &mut portable);
    assert_eq!(wide, portable);
    assert!(wide.iter().all(|&product| product != 0));
}
