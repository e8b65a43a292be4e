//! What `augment` needs of a row, in either format.

use lexent_grpc::proto::{ParaphraseRequest, Variant};

/// The added column with the variant's number, which is 0 for the original row.
pub(super) const VARIANT_COLUMN: &str = "lexent_variant";

/// The added column that says why a row could not be varied.
pub(super) const ERROR_COLUMN: &str = "lexent_error";

pub(super) trait Row: Send {
    /// The request for the row's variants, or `None` for an empty row. An error says why the row has no usable text.
    fn request(&self) -> Result<Option<ParaphraseRequest>, String>;

    /// Appends the row as it was read, with the added columns. `error` is empty unless the row failed.
    fn write_original(&self, error: &str, output: &mut Vec<u8>);

    /// Appends the row with a variant in place of its text.
    fn write_variant(&self, number: usize, variant: &Variant, output: &mut Vec<u8>);
}
