//! Finished rows on their way to becoming texels.

/// Some rows of an image. Each frame across it is a cell, with a plane of floats for each channel.
#[derive(Clone, Debug)]
pub struct Band {
    /// The mipmap that they belong to. The image itself is 0.
    pub level: usize,
    /// The first row's place in that.
    pub top: usize,
    /// How many there are.
    pub rows: usize,
    /// The column and row of each cell's first pixel in the whole image, which dither follows.
    pub(crate) first_pixel: [i64; 2],
    cells: usize,
    channels: usize,
    cell_width: usize,
    values: Vec<f32>,
}

impl Band {
    /// A band with no rows yet.
    pub fn new(cells: usize, channels: usize) -> Self {
        Self {
            level: 0,
            top: 0,
            rows: 0,
            first_pixel: [0; 2],
            cells,
            channels,
            cell_width: 0,
            values: Vec::new(),
        }
    }

    pub(crate) fn has_shape(&self, cells: usize, channels: usize) -> bool {
        (self.cells, self.channels) == (cells, channels)
    }

    /// Makes it stand for other rows, whose values are yet to be written.
    pub fn reset(&mut self, top: usize, rows: usize, cell_width: usize) {
        (self.top, self.rows, self.cell_width) = (top, rows, cell_width);
        if self.values.len() < self.cells * self.cell_length() {
            // Fresh zeroed pages are first touched by all threads; growing would do it on this one.
            self.values = vec![0.0; self.cells * self.cell_length()];
        }
    }

    /// Each cell's planes, end to end.
    pub fn cells_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let length = self.cell_length();
        self.values[..self.cells * length].chunks_mut(length.max(1))
    }

    /// The pixels in a row.
    pub fn width(&self) -> usize {
        self.cells * self.cell_width
    }

    /// The place in its own frame of each pixel of a row.
    pub(crate) fn places(&self, row: usize) -> impl Iterator<Item = [i64; 2]> {
        let [left, top] = self.first_pixel;
        let cell = (left..left + self.cell_width as i64).map(move |x| [x, top + row as i64]);
        std::iter::repeat_n(cell, self.cells).flatten()
    }

    /// One channel of a row, cell after cell.
    pub fn line(&self, channel: usize, row: usize) -> impl Iterator<Item = &[f32]> {
        self.plane(channel).map(move |plane| &plane[row * self.cell_width..][..self.cell_width])
    }

    /// One channel of all rows, cell after cell.
    pub fn plane(&self, channel: usize) -> impl Iterator<Item = &[f32]> {
        let length = self.rows * self.cell_width;
        let cells = self.values.chunks(self.cell_length()).take(self.cells);
        cells.map(move |cell| &cell[channel * length..][..length])
    }

    fn cell_length(&self) -> usize {
        self.channels * self.rows * self.cell_width
    }
}
