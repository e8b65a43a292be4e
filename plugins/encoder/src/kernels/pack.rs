//! The layout of a product's right operand: `[strip][step][column]`, in words, and `[strip][group][column]` for the scales.

use std::ops::Deref;

use super::buffer::Buffer;
use super::quantize::{self, INT8_SHIFT, Precision};

/// The columns whose words are interleaved, so that a step fills a cache line.
pub(crate) const STRIP: usize = 16;

/// The columns of a tile: any four strips in a row.
pub(crate) const PANEL: usize = 4 * STRIP;

/// A matrix with a whole number of panels.
pub(crate) struct Packed<Words> {
    pub words: Words,
    pub scales: Vec<f32>,
    pub steps: usize,
    pub groups: usize,
}

/// The columns of one tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Panel<'a> {
    pub words: &'a [u32],
    pub scales: &'a [f32],
}

impl<Words: Deref<Target = [u32]>> Packed<Words> {
    /// The panel that starts at a column, which is the first of a strip.
    #[inline(always)]
    pub(super) fn panel(&self, first: usize) -> Panel<'_> {
        let Self { words, scales, steps, groups } = self;
        Panel { words: &words[first * steps..][..PANEL * steps], scales: &scales[first * groups..][..PANEL * groups] }
    }
}

impl Packed<Buffer<u32>> {
    /// Quantises and packs `count` columns of one depth. Further columns, up to a whole panel, are zero.
    pub fn new(
        precision: Precision,
        (count, depth): (usize, usize),
        columns: impl Iterator<Item = impl AsRef<[f32]>>,
        allocate: fn(usize) -> Buffer<u32>,
    ) -> Self {
        let (steps, count) = (precision.steps(depth), count.next_multiple_of(PANEL));
        let (groups, stride) = (precision.groups(steps), quantize::stride(steps));
        let mut packed = Self { words: allocate(count * steps), scales: vec![0.0; count * groups], steps, groups };
        let shift = if precision == Precision::Int8 { u32::from_ne_bytes([INT8_SHIFT; 4]) } else { 0 };
        let (mut columns, mut rows) = (columns.fuse(), allocate(STRIP * stride));
        for (strip, scales) in packed.words.chunks_mut(STRIP * steps).zip(packed.scales.chunks_mut(STRIP * groups)) {
            let mut filled = 0;
            for (row, column) in rows.chunks_exact_mut(stride).zip(&mut columns) {
                precision.quantize(column.as_ref(), row);
                (0..groups)
                    .for_each(|group| scales[group * STRIP + filled] = quantize::scale_and_offset(row, steps, group).0);
                filled += 1;
            }
            let lines = strip.as_chunks_mut::<STRIP>().0;
            if filled < STRIP {
                lines.fill([0; STRIP]);
            }
            for (column, row) in (0..STRIP).zip(rows.chunks_exact(stride)).take(filled) {
                lines.iter_mut().zip(row).for_each(|(line, word)| line[column] = word ^ shift);
            }
        }
        packed
    }
}
