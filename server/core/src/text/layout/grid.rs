//! Finds the column of each cell in an HTML table, where a cell may span several columns or rows.

/// Spans are followed in this many columns. It bounds the empty cells that a short tag can add.
const MAX_COLUMNS: usize = 32;

/// The position in a table that is being read.
#[derive(Default)]
pub(super) struct Grid {
    row: usize,
    /// The column after the one in which the latest cell of this row starts.
    column: usize,
    /// For each column, the first row that no cell covers.
    free_from: [usize; MAX_COLUMNS],
}

impl Grid {
    pub fn begin_row(&mut self) {
        (self.row, self.column) = (self.row + 1, 0);
    }

    /// Places the row's next cell, and gives the number of columns before it that earlier cells cover.
    pub fn place(&mut self, columns: usize, rows: usize) -> usize {
        let skipped = self.free_from.iter().skip(self.column).take_while(|&&row| row > self.row).count();
        for free_from in self.free_from.iter_mut().skip(self.column + skipped).take(columns) {
            *free_from = self.row.saturating_add(rows.max(1));
        }
        self.column += skipped + 1;
        skipped
    }
}
