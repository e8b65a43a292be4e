//! The int16 kernels for x86-64: `vpdpwssd` on AVX-512 VNNI, and `vpmaddwd` on AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::int16::{PANEL, STRIP, Tile};

/// The values of one strip at two steps of depth: one cache line.
const LINE: usize = 2 * STRIP;

/// An instruction set. A value exists only once the CPU is known to have it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Isa(Level);

#[derive(Debug, Clone, Copy)]
enum Level {
    Avx2,
    Vnni,
}

impl Isa {
    pub fn vnni() -> Option<Self> {
        (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")).then_some(Self(Level::Vnni))
    }

    pub fn avx2() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(Level::Avx2))
    }

    /// Writes the dot products of one to six rows with the columns of a panel. Meanwhile it fetches
    /// `ahead` into the cache.
    pub(super) fn multiply(self, rows: &[i16], panel: &[i16], ahead: &[i16], tile: &mut Tile) {
        match rows.len() / (panel.len() / PANEL) {
            1 => self.multiply_rows::<1>(rows, panel, ahead, tile),
            2 => self.multiply_rows::<2>(rows, panel, ahead, tile),
            3 => self.multiply_rows::<3>(rows, panel, ahead, tile),
            4 => self.multiply_rows::<4>(rows, panel, ahead, tile),
            5 => self.multiply_rows::<5>(rows, panel, ahead, tile),
            _ => self.multiply_rows::<6>(rows, panel, ahead, tile),
        }
    }

    fn multiply_rows<const ROWS: usize>(self, rows: &[i16], panel: &[i16], ahead: &[i16], tile: &mut Tile) {
        let depth = panel.len() / PANEL;
        assert!(depth.is_multiple_of(2) && rows.len() == ROWS * depth);
        // SAFETY: `self` proves that the CPU has the instructions, and the sizes are checked above.
        unsafe {
            match self.0 {
                Level::Avx2 => multiply_avx2::<ROWS>(rows, panel, ahead, depth, tile),
                Level::Vnni => multiply_vnni::<ROWS>(rows, panel, ahead, depth, tile),
            }
        }
    }

    /// Runs plain code, compiled for this instruction set's wide registers.
    #[inline(always)]
    pub(super) fn vectorized<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx512bw")]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            match self.0 {
                Level::Avx2 => avx2(work),
                Level::Vnni => avx512(work),
            }
        }
    }
}

/// # Safety
///
/// `depth` is even, `rows` has `ROWS * depth` values and `panel` has `PANEL * depth`.
#[target_feature(enable = "avx512bw,avx512vnni")]
unsafe fn multiply_vnni<const ROWS: usize>(rows: &[i16], panel: &[i16], ahead: &[i16], depth: usize, tile: &mut Tile) {
    let mut sums = [[_mm512_setzero_si512(); PANEL / STRIP]; ROWS];
    let stride = ahead.len().div_ceil(depth / 2);
    for step in 0..depth / 2 {
        for line in (0..stride).step_by(LINE) {
            _mm_prefetch::<_MM_HINT_T1>(ahead.as_ptr().wrapping_add(step * stride + line).cast());
        }
        let mut weights = [_mm512_setzero_si512(); PANEL / STRIP];
        for (strip, weights) in weights.iter_mut().enumerate() {
            let line = panel.as_ptr().wrapping_add(strip * STRIP * depth + step * LINE);
            // SAFETY: A strip has `depth / 2` lines.
            *weights = unsafe { _mm512_loadu_si512(line.cast()) };
        }
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: A row has `depth / 2` pairs.
            let pair = unsafe { rows.as_ptr().add(row * depth + 2 * step).cast::<i32>().read_unaligned() };
            let pair = _mm512_set1_epi32(pair);
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = _mm512_dpwssd_epi32(*sum, pair, weights);
            }
        }
    }
    for (tile, sums) in tile.iter_mut().zip(sums) {
        *tile = bytemuck::cast(sums);
    }
}

/// # Safety
///
/// As for [`multiply_vnni`].
#[target_feature(enable = "avx2")]
unsafe fn multiply_avx2<const ROWS: usize>(rows: &[i16], panel: &[i16], ahead: &[i16], depth: usize, tile: &mut Tile) {
    let stride = ahead.len().div_ceil(PANEL / STRIP * depth / 2);
    // Sixteen registers hold the sums of one strip only.
    for strip in 0..PANEL / STRIP {
        let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
        for step in 0..depth / 2 {
            let line = panel.as_ptr().wrapping_add(strip * STRIP * depth + step * LINE);
            _mm_prefetch::<_MM_HINT_T1>(ahead.as_ptr().wrapping_add((strip * depth / 2 + step) * stride).cast());
            // SAFETY: A strip has `depth / 2` lines.
            let weights = unsafe { line.cast::<[__m256i; 2]>().read_unaligned() };
            for (row, sums) in sums.iter_mut().enumerate() {
                // SAFETY: A row has `depth / 2` pairs.
                let pair = unsafe { rows.as_ptr().add(row * depth + 2 * step).cast::<i32>().read_unaligned() };
                let pair = _mm256_set1_epi32(pair);
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
                }
            }
        }
        for (tile, sums) in tile.iter_mut().zip(sums) {
            tile[strip * STRIP..][..STRIP].copy_from_slice(bytemuck::cast_slice(&sums));
        }
    }
}
