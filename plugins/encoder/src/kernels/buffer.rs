//! Memory that starts on a cache line, so that no vector straddles two.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

thread_local! {
    /// The temporary buffers that this thread is done with. They are as many as it has ever used at once.
    static SPARE: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Buffer<T> {
    lines: Vec<Line>,
    len: usize,
    is_temporary: bool,
    values: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Self {
        Self { lines: vec![Line::zeroed(); Self::lines(len)], len, is_temporary: false, values: PhantomData }
    }

    /// A buffer with arbitrary contents, for a step of a pass. Its memory is used again, since the system would
    /// otherwise map and clear megabytes for each step.
    pub fn temporary(len: usize) -> Self {
        let needed = Self::lines(len);
        let spare = SPARE.with_borrow_mut(|spare| {
            // The smallest that is large enough is taken. If there is none, the largest makes way for a new one.
            let best = (0..spare.len()).min_by_key(|&at| (spare[at].len() < needed, spare[at].len().abs_diff(needed)));
            best.map(|at| spare.swap_remove(at)).filter(|lines| lines.len() >= needed)
        });
        let lines = spare.unwrap_or_else(|| vec![Line::zeroed(); needed]);
        Self { lines, len, is_temporary: true, values: PhantomData }
    }

    fn lines(len: usize) -> usize {
        (len * size_of::<T>()).div_ceil(size_of::<Line>())
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if self.is_temporary {
            SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.lines)));
        }
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.lines)[..self.len]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.len]
    }
}
