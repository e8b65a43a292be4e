//! Times each int16 kernel beside the peak rate of its instruction, on one core, for `tests/bench`.
//!
//! Each output line has a kernel's name, the peak and its own rate at 128 rows, in billions of operations a second.

#[allow(dead_code, reason = "only the int16 product is timed")]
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

    use kernels::int16::{self, Isa, Packed};
    use ndarray::Array2;

    // The products of a base-size model's twelve layers, whose weights no cache holds.
    const SHAPES: [(usize, usize); 4] = [(2304, 768), (768, 768), (3072, 768), (768, 3072)];
    const ROWS: usize = 128;
    let matrix =
        |rows, depth| Array2::from_shape_fn((rows, depth), |(row, column)| ((row * 31 + column) % 17) as f32 - 8.0);
    let layer = SHAPES
        .map(|(columns, depth)| (matrix(ROWS, depth), int16::pack(matrix(columns, depth).view()), vec![0.0; columns]));
    let layers = vec![layer; 12];
    let operations = 12 * 2 * ROWS * SHAPES.iter().map(|(columns, depth)| columns * depth).sum::<usize>();
    let rate = |work: &dyn Fn() -> usize| {
        let start = Instant::now();
        work() as f64 / start.elapsed().as_secs_f64() / 1e9
    };

    pool::start(1)?;
    for (name, isa, peak) in
        [("avx512-vnni", Isa::vnni(), peak::vnni as fn() -> usize), ("avx2", Isa::avx2(), peak::avx2)]
    {
        let Some(isa) = isa else { continue };
        let pass = || {
            for (input, (values, scales), bias) in layers.iter().flatten() {
                black_box(int16::multiply(isa, input.view(), Packed { values, scales }, bias, |_| {}));
            }
            operations
        };
        // The two take turns, and the turn with the median ratio counts.
        let mut turns = Vec::from_iter((0..31).map(|_| (rate(&peak), rate(&|| pool::run(pass)))));
        turns.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
        println!("{name} {:.0} {:.0}", turns[15].0, turns[15].1);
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

    pub fn vnni() -> usize {
        repeat!("avx512vnni", 64, r"vpdpwssd zmm\n, zmm14, zmm15")
    }

    pub fn avx2() -> usize {
        repeat!("avx2", 32, "vpmaddwd ymm13, ymm14, ymm15", r"vpaddd ymm\n, ymm\n, ymm13")
    }
}
