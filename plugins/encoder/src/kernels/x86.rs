//! The integer instructions of x86-64: `vpdpbusd` and `vpdpwssd` with VNNI, and `vpmaddwd` on AVX2.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::{__m256i, __m512i};
use std::mem::transmute;

use rten_simd::Isa as FloatIsa;
use rten_simd::isa::{Avx2Isa, Avx512Isa};
use rten_simd::ops::ToFloat;

use super::quantize::Precision;
use super::tile::{Dot, Tile, Words};

/// An instruction set. A value exists only once the CPU is known to have it.
#[derive(Clone, Copy)]
pub(crate) struct Isa(Level);

#[derive(Clone, Copy)]
enum Level {
    Avx512Vnni(Avx512Isa),
    AvxVnni(Avx2Isa),
    Avx2(Avx2Isa),
}

impl Isa {
    pub(super) fn named(name: &str) -> Option<Self> {
        let level = match name {
            "avx512-vnni" if is_x86_feature_detected!("avx512vnni") => Level::Avx512Vnni(Avx512Isa::new()?),
            "avx-vnni" if is_x86_feature_detected!("avxvnni") => Level::AvxVnni(Avx2Isa::new()?),
            "avx2" => Level::Avx2(Avx2Isa::new()?),
            _ => return None,
        };
        Some(Self(level))
    }

    /// AVX2 needs as many instructions for int8 as for int16, if no sum is to saturate.
    pub(super) fn has_int8(self) -> bool {
        !matches!(self.0, Level::Avx2(_))
    }

    pub(super) fn multiply_int8(self, tile: Tile) {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            match self.0 {
                Level::Avx512Vnni(isa) => int8_avx512(isa, tile),
                Level::AvxVnni(isa) => int8_avx(isa, tile),
                Level::Avx2(_) => unreachable!("AVX2 has no int8 kernel"),
            }
        }
    }

    pub(super) fn multiply_int16(self, tile: Tile) {
        // SAFETY: `self` proves that the CPU has the instructions.
        unsafe {
            match self.0 {
                Level::Avx512Vnni(isa) => int16_avx512(isa, tile),
                Level::AvxVnni(isa) => int16_avx(isa, tile),
                Level::Avx2(isa) => int16_avx2(isa, tile),
            }
        }
    }
}

/// Defines a function that computes a tile, `$vectors` registers of columns at a time, with `$add` as its [`Dot::add`].
///
/// `$add` is assembly, since the compiler splits and reorders the intrinsics until the sums no longer fit their registers.
macro_rules! kernel {
    ($name:ident, $precision:ident, $features:literal, $isa:ty, $vectors:literal * $register:ty, $class:ident, $add:literal $(, $scratch:ident)?) => {
        #[target_feature(enable = $features)]
        fn $name(isa: $isa, tile: Tile) {
            #[inline]
            #[target_feature(enable = $features)]
            fn add([mut sums, row, columns]: [$register; 3]) -> $register {
                // SAFETY: The instructions change only the registers that are named as outputs.
                unsafe {
                    asm!($add, sums = inout($class) sums, row = in($class) row, columns = in($class) columns,
                        $($scratch = out($class) _,)? options(nostack, preserves_flags));
                }
                sums
            }

            #[derive(Clone, Copy)]
            struct Instructions($isa);

            impl Dot for Instructions {
                const PRECISION: Precision = Precision::$precision;
                type Isa = $isa;
                type Sums = Words<Self>;

                #[inline(always)]
                fn isa(self) -> $isa {
                    self.0
                }

                #[inline(always)]
                fn start(self, offset: i32) -> Self::Sums {
                    self.splat(offset as u32)
                }

                #[inline(always)]
                fn add(self, sums: Self::Sums, row: Words<Self>, columns: Words<Self>) -> Self::Sums {
                    // SAFETY: The type is private to a function that has the features. Its vectors wrap such registers.
                    unsafe {
                        let registers = transmute::<[Words<Self>; 3], [$register; 3]>([sums, row, columns]);
                        transmute::<$register, Words<Self>>(add(registers))
                    }
                }

                #[inline(always)]
                fn to_floats(self, sums: Self::Sums) -> <$isa as FloatIsa>::F32 {
                    self.0.i32().to_float(sums)
                }
            }

            tile.multiply::<_, $vectors>(Instructions(isa));
        }
    };
}

kernel!(
    int8_avx512,
    Int8,
    "avx512vnni,avx512vl,avx512bw,avx512dq",
    Avx512Isa,
    4 * __m512i,
    zmm_reg,
    "vpdpbusd {sums}, {columns}, {row}"
);
kernel!(
    int16_avx512,
    Int16,
    "avx512vnni,avx512vl,avx512bw,avx512dq",
    Avx512Isa,
    4 * __m512i,
    zmm_reg,
    "vpdpwssd {sums}, {columns}, {row}"
);
kernel!(int8_avx, Int8, "avxvnni,fma", Avx2Isa, 2 * __m256i, ymm_reg, "{{vex}} vpdpbusd {sums}, {columns}, {row}");
kernel!(int16_avx, Int16, "avxvnni,fma", Avx2Isa, 2 * __m256i, ymm_reg, "{{vex}} vpdpwssd {sums}, {columns}, {row}");
kernel!(
    int16_avx2,
    Int16,
    "avx2,fma",
    Avx2Isa,
    2 * __m256i,
    ymm_reg,
    "vpmaddwd {pairs}, {columns}, {row}\nvpaddd {sums}, {sums}, {pairs}",
    pairs
);
