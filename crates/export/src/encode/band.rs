//! Evaluated rows on their way to a file.

/// Some rows of an image. Each frame across it is a cell, with a plane of floats for each channel.
pub(crate) struct Band {
    /// The first row's place in the image.
    pub(crate) top: usize,
    pub(crate) rows: usize,
    cells: usize,
    channels: usize,
    cell_width: usize,
    values: Vec<f32>,
}

impl Band {
    pub(crate) fn new(cells: usize, channels: usize) -> Self {
        Self { top: 0, rows: 0, cells, channels, cell_width: 0, values: Vec::new() }
    }

    /// Makes it stand for other rows, whose values are yet to be written.
    pub(crate) fn reset(&mut self, top: usize, rows: usize, cell_width: usize) {
        (self.top, self.rows, self.cell_width) = (top, rows, cell_width);
        if self.values.len() < self.cells * self.cell_length() {
            // Fresh zeroed pages are first touched by all threads; growing would do it on this one.
            self.values = vec![0.0; self.cells * self.cell_length()];
        }
    }

    pub(crate) fn cells_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let length = self.cell_length();
        self.values[..self.cells * length].chunks_mut(length.max(1))
    }

    /// The pixels in a row.
    pub(super) fn width(&self) -> usize {
        self.cells * self.cell_width
    }

    /// One channel of a row, cell after cell.
    pub(super) fn line(&self, channel: usize, row: usize) -> impl Iterator<Item = &[f32]> {
        let start = (channel * self.rows + row) * self.cell_width;
        let cells = self.values.chunks(self.cell_length()).take(self.cells);
        cells.map(move |cell| &cell[start..][..self.cell_width])
    }

    fn cell_length(&self) -> usize {
        self.channels * self.rows * self.cell_width
    }
}
