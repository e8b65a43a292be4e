//! Matrix products in f32, for CPUs that have no int16 kernel.

use ndarray::{Array2, ArrayView2};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

thread_local! {
    // An executor cannot move between threads.
    static EXECUTOR: GemmExecutor = GemmExecutor::new();
}

/// Weights in the layout of this CPU's kernel. Unpacked, a single row would take another routine,
/// and give other bits than it does in a batch.
pub(crate) struct Packed(PackedBMatrix<f32>);

/// Packs weights that have one row for each output column.
pub(crate) fn pack(weights: ArrayView2<f32>) -> Packed {
    Packed(EXECUTOR.with(|executor| executor.prepack_b(matrix(&weights.t()))))
}

/// Computes `input · weights + bias`.
pub(crate) fn multiply(input: ArrayView2<f32>, weights: &Packed, bias: &[f32]) -> Array2<f32> {
    let options = GemmOptions { bias: Some(BiasVector::Row(bias)), ..Default::default() };
    gemm(input, GemmInputB::Packed(&weights.0), options)
}

/// Computes `a · b`. Each must be contiguous, by rows or by columns.
pub(crate) fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    gemm(a, GemmInputB::Unpacked(matrix(&b)), GemmOptions::default())
}

fn gemm(a: ArrayView2<f32>, b: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>) -> Array2<f32> {
    let mut output = Array2::zeros((a.nrows(), b.cols()));
    let values = output.as_slice_mut().expect("a new array is contiguous");
    EXECUTOR
        .with(|executor| executor.gemm(values, GemmInputA::Unpacked(matrix(&a)), b, options))
        .expect("the shapes were checked when the model was opened");
    output
}

fn matrix<'a>(view: &ArrayView2<'a, f32>) -> Matrix<'a, f32> {
    let values = view.to_slice_memory_order().expect("the operand is contiguous");
    let strides = if view.is_standard_layout() { [view.ncols(), 1] } else { [1, view.nrows()] };
    Matrix::from_slice_with_strides([view.nrows(), view.ncols()], values, strides).expect("the strides fit the values")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_a_plain_loop_at_odd_sizes() {
        for (rows, depth, columns) in [(1, 1, 1), (1, 33, 17), (7, 1, 5), (13, 301, 67)] {
            let input = Array2::from_shape_fn((rows, depth), |(i, k)| ((i * 7 + k * 3) % 11) as f32 - 5.0);
            let weights = Array2::from_shape_fn((columns, depth), |(j, k)| ((j * 5 + k) % 7) as f32 - 3.0);
            let expected = Array2::from_shape_fn((rows, columns), |(i, j)| {
                (0..depth).map(|k| input[(i, k)] * weights[(j, k)]).sum::<f32>()
            });
            assert_eq!(product(input.view(), weights.t()), expected);
            assert_eq!(multiply(input.view(), &pack(weights.view()), &vec![2.0; columns]), expected + 2.0);
        }
    }
}
