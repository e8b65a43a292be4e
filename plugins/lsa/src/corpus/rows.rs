//! Matrices inside a built file. Their values have half precision, which is ample for ranking.

use half::f16;
use half::slice::HalfFloatSliceExt;
use lexent_sdk::Result;
use lexent_sdk::store::{Section, Store, Writer};
use ndarray::Array1;

/// A matrix of which only the entries that are not zero are stored, row after row.
pub(super) struct SparseRows {
    /// Where each row starts, and where the last ends.
    starts: Section<u64>,
    columns: Section<u32>,
    values: Section<f16>,
}

impl SparseRows {
    pub fn write(writer: &mut Writer, name: &str, rows: &[Vec<(u32, f32)>]) -> Result<()> {
        let mut starts = vec![0];
        rows.iter().for_each(|row| starts.push(starts[starts.len() - 1] + row.len() as u64));
        let entries = || rows.iter().flatten();
        writer.section(&format!("{name}.starts"), &starts)?;
        writer.section(&format!("{name}.columns"), &Vec::from_iter(entries().map(|entry| entry.0)))?;
        writer.section(&format!("{name}.values"), &Vec::from_iter(entries().map(|entry| f16::from_f32(entry.1))))
    }

    pub fn open(store: &Store, name: &str) -> Result<Self> {
        Ok(Self {
            starts: store.section(&format!("{name}.starts"))?,
            columns: store.section(&format!("{name}.columns"))?,
            values: store.section(&format!("{name}.values"))?,
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// The columns of a row's entries, with their values.
    pub fn row(&self, row: u32) -> Result<impl ExactSizeIterator<Item = (u32, f32)>> {
        let entries = || {
            let range = *self.starts.get(row as usize)? as usize..*self.starts.get(row as usize + 1)? as usize;
            Some(self.columns.get(range.clone())?.iter().zip(self.values.get(range)?))
        };
        Ok(entries().ok_or_else(|| self.starts.damaged())?.map(|(&column, value)| (column, value.to_f32())))
    }
}

/// A matrix of which every entry is stored.
pub(super) struct DenseRows {
    width: usize,
    values: Section<f16>,
}

impl DenseRows {
    /// `values` come row after row.
    pub fn write(writer: &mut Writer, name: &str, width: usize, values: impl Iterator<Item = f32>) -> Result<()> {
        writer.section(&format!("{name}.width"), &[width as u32])?;
        writer.section(&format!("{name}.values"), &Vec::from_iter(values.map(f16::from_f32)))
    }

    pub fn open(store: &Store, name: &str) -> Result<Self> {
        let values: Section<f16> = store.section(&format!("{name}.values"))?;
        match store.section::<u32>(&format!("{name}.width"))?[..] {
            [width] if width as usize <= values.len() => Ok(Self { width: width as usize, values }),
            _ => Err(values.damaged()),
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// A row, if the matrix has so many.
    pub fn row(&self, row: u32) -> Option<Array1<f32>> {
        let start = row as usize * self.width;
        Some(self.values.get(start..start + self.width)?.to_f32_vec().into())
    }
}
