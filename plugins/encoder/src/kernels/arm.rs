//! The integer instructions of 64-bit Arm: `sdot` for int8 where there is one, and `smlal` for int16.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use rten_simd::isa::ArmNeonIsa;

use super::quantize::{INT8_SHIFT, Precision};
use super::tile::{Dot, Tile};

/// An instruction set. A value exists only once the CPU is known to have it.
#[derive(Clone, Copy)]
pub(crate) struct Isa {
    neon: ArmNeonIsa,
    has_dot: bool,
}

impl Isa {
    pub(super) fn named(name: &str) -> Option<Self> {
        let has_dot = match name {
            "neon-dot" if is_aarch64_feature_detected!("dotprod") => true,
            "neon" => false,
            _ => return None,
        };
        Some(Self { neon: ArmNeonIsa::new()?, has_dot })
    }

    pub(super) fn has_int8(self) -> bool {
        self.has_dot
    }

    pub(super) fn multiply_int8(self, tile: Tile) {
        #[target_feature(enable = "dotprod")]
        fn multiply(isa: ArmNeonIsa, tile: Tile) {
            tile.multiply::<_, 4>(Int8(isa));
        }
        assert!(self.has_dot, "plain NEON has no int8 kernel");
        // SAFETY: `self` proves that the CPU has the instruction.
        unsafe { multiply(self.neon, tile) }
    }

    pub(super) fn multiply_int16(self, tile: Tile) {
        tile.multiply::<_, 2>(Int16(self.neon));
    }
}

#[derive(Clone, Copy)]
struct Int8(ArmNeonIsa);

impl Dot for Int8 {
    const PRECISION: Precision = Precision::Int8;
    type Isa = ArmNeonIsa;
    type Sums = int32x4_t;

    #[inline(always)]
    fn isa(self) -> ArmNeonIsa {
        self.0
    }

    /// `sdot` takes signed columns, so their shift is undone in `add`, and needs no offset.
    #[inline(always)]
    fn start(self, _: i32) -> int32x4_t {
        self.splat(0)
    }

    #[inline(always)]
    fn add(self, sums: int32x4_t, row: int32x4_t, columns: int32x4_t) -> int32x4_t {
        // SAFETY: A value of this type is made only where the CPU has the instruction.
        unsafe { sdot(sums, row, veorq_s32(columns, self.splat(u32::from_ne_bytes([INT8_SHIFT; 4])))) }
    }

    #[inline(always)]
    fn to_floats(self, sums: int32x4_t) -> float32x4_t {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe { vcvtq_f32_s32(sums) }
    }
}

/// Stable Rust has no intrinsic for this instruction.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut sums: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t {
    // SAFETY: The instruction changes only the register of `sums`.
    unsafe {
        asm!("sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sums, in(vreg) a, in(vreg) b, options(pure, nomem, nostack));
    }
    sums
}

#[derive(Clone, Copy)]
struct Int16(ArmNeonIsa);

impl Dot for Int16 {
    const PRECISION: Precision = Precision::Int16;
    type Isa = ArmNeonIsa;
    /// The two halves of each word are summed apart, and are added at the end.
    type Sums = [int32x4_t; 2];

    #[inline(always)]
    fn isa(self) -> ArmNeonIsa {
        self.0
    }

    #[inline(always)]
    fn start(self, _: i32) -> Self::Sums {
        [self.splat(0); 2]
    }

    #[inline(always)]
    fn add(self, [low, high]: Self::Sums, row: int32x4_t, columns: int32x4_t) -> Self::Sums {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe {
            let (row, columns) = (vreinterpretq_s16_s32(row), vreinterpretq_s16_s32(columns));
            [vmlal_s16(low, vget_low_s16(row), vget_low_s16(columns)), vmlal_high_s16(high, row, columns)]
        }
    }

    #[inline(always)]
    fn to_floats(self, [low, high]: Self::Sums) -> float32x4_t {
        // SAFETY: `self` proves that the CPU has NEON.
        unsafe { vcvtq_f32_s32(vpaddq_s32(low, high)) }
    }
}
