//! Times each integer kernel beside the peak rate of its instruction, on one core, for `tests/bench`.
//!
//! Each output line has a kernel's name, its precision, the peak and its own rate at 128 rows, in billions of operations a second.

#[allow(dead_code, reason = "only the product of a linear layer is timed")]
#[path = "../src/kernels/mod.rs"]
mod kernels;
#[allow(dead_code, reason = "the same")]
#[path = "../src/pool.rs"]
mod pool;

#[cfg(not(target_arch = "x86_64"))]
fn main() {}

#[cfg(target_arch = "x86_64")]
fn main() -> lexent_sdk::Result<()> {
    use std::hint::black_box;
    use std::time::Instant;

    use kernels::quantize::Precision;
    use kernels::{Kernel, linear};
    use ndarray::Array2;

    // The products of a base-size model's twelve layers, whose weights no cache holds.
    const SHAPES: [(usize, usize); 4] = [(2304, 768), (768, 768), (3072, 768), (768, 3072)];
    const ROWS: usize = 128;
    let matrix =
        |rows, depth| Array2::from_shape_fn((rows, depth), |(row, column)| ((row * 31 + column) % 17) as f32 - 8.0);
    let operations = 12 * 2 * ROWS * SHAPES.iter().map(|(columns, depth)| columns * depth).sum::<usize>();
    let rate = |work: &dyn Fn() -> usize| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_secs_f64() / 1e9
    };

    pool::start(1)?;
    for (name, precision, peak) in [
        ("avx512-vnni", Precision::Int8, peak::avx512_int8 as fn() -> usize),
        ("avx512-vnni", Precision::Int16, peak::avx512_int16),
        ("avx-vnni", Precision::Int8, peak::avx_int8),
        ("avx2", Precision::Int16, peak::avx2),
    ] {
        let Some((_, kernel)) = Kernel::available().find(|&(own, _)| own == name) else { continue };
        let kernel = if precision == Precision::Int8 { kernel } else { kernel.exact() };
        let products = Vec::from_iter(SHAPES.repeat(12).into_iter().map(|(columns, depth)| {
            let rows = linear::quantize(precision, &Vec::from_iter(matrix(ROWS, depth)), depth, None);
            (rows, linear::pack(precision, matrix(columns, depth).view(), None), vec![0.0; columns])
        }));
        let pass = || {
            let mut output = Array2::zeros((ROWS, 3072));
            for (rows, weights, bias) in &products {
                linear::multiply(
                    kernel,
                    rows,
                    (weights, bias),
                    |_| {},
                    output.slice_mut(ndarray::s![.., ..bias.len()]),
                );
                black_box(&output);
            }
            operations
        };
        // The two take turns, and the turn with the median ratio counts.
        let mut turns = Vec::from_iter((0..31).map(|_| (rate(&peak), rate(&|| pool::run(pass)))));
        turns.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
        println!("{name} {} {:.0} {:.0}", format!("{precision:?}").to_lowercase(), turns[15].0, turns[15].1);
    }
    Ok(())
}

/// Loops of independent multiply-adds that touch no memory. Each gives its number of operations.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod peak {
    use std::arch::asm;

    const ROUNDS: usize = 20_000_000;

    macro_rules! repeat {
        ($feature:tt, $operations:literal, $($instruction:literal),+) => {{
            assert!(is_x86_feature_detected!($feature));
            // SAFETY: The CPU has the instructions, and they change only registers that a call may.
            unsafe {
                asm!("2:", ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11", $($instruction),+, ".endr", "dec rax", "jnz 2b", "vzeroupper",
                    inout("rax") ROUNDS => _, clobber_abi("sysv64"));
            }
            ROUNDS * 12 * $operations
        }};
    }

    pub fn avx512_int8() -> usize {
        repeat!("avx512vnni", 128, r"vpdpbusd zmm\n, zmm14, zmm15")
    }

    pub fn avx_int8() -> usize {
        repeat!("avxvnni", 64, r"{{vex}} vpdpbusd ymm\n, ymm14, ymm15")
    }

    pub fn avx512_int16() -> usize {
        repeat!("avx512vnni", 64, r"vpdpwssd zmm\n, zmm14, zmm15")
    }

    pub fn avx2() -> usize {
        repeat!("avx2", 32, "vpmaddwd ymm13, ymm14, ymm15", r"vpaddd ymm\n, ymm\n, ymm13")
    }
}
