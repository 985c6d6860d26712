//! Groups the columns that share no row, so that one sweep finds all of a group.

use super::Pattern;

/// A colour for each column, apart from a few long rows that are found in another way.
#[derive(Default)]
pub(super) struct Colouring {
    pub(super) of_column: Vec<usize>,
    pub(super) colours: usize,
    /// For each row that is left out, its position among those.
    pub(super) long_rows: Vec<Option<usize>>,
    pub(super) long_count: usize,
}

/// The rows to leave out, and a lower bound on the sweeps. One dense row would otherwise give
/// every column its own colour.
pub(super) fn long_rows(pattern: &Pattern) -> (Vec<usize>, usize) {
    let mut rows: Vec<_> = (0..pattern.rows()).collect();
    rows.sort_by_key(|&row| std::cmp::Reverse(pattern.row(row).len()));
    let sweeps = |count: usize| count + rows.get(count).map_or(0, |&row| pattern.row(row).len());
    let count = (0..=rows.len()).min_by_key(|&count| sweeps(count)).unwrap_or(0);
    let sweeps = sweeps(count);
    rows.truncate(count);
    (rows, sweeps)
}

impl Colouring {
    /// Gives each column the first colour that is free. `by_column` is the transpose. If the
    /// matrix `is_symmetric`, the columns of the long rows are found with them, and get no colour.
    pub(super) fn new(pattern: &Pattern, by_column: &Pattern, is_symmetric: bool) -> Self {
        const NONE: usize = usize::MAX;
        let (long, mut long_rows) = (long_rows(pattern).0, vec![None; pattern.rows()]);
        long.iter().enumerate().for_each(|(position, &row)| long_rows[row] = Some(position));
        // For each colour, the last column that found it taken.
        let (mut of_column, mut taken) = (vec![NONE; pattern.columns], Vec::new());
        for (column, rows) in by_column.each_row().enumerate() {
            let mut rows = rows.iter().filter(|&&row| long_rows[row].is_none()).peekable();
            if rows.peek().is_none() || is_symmetric && long_rows[column].is_some() {
                continue;
            }
            for &row in rows {
                let earlier = pattern.row(row).iter().take_while(|&&other| other < column);
                let colours = earlier.map(|&other| of_column[other]).filter(|&own| own != NONE);
                colours.for_each(|colour| taken[colour] = column);
            }
            of_column[column] = taken.iter().position(|&by| by != column).unwrap_or_else(|| {
                taken.push(NONE);
                taken.len() - 1
            });
        }
        Self { of_column, colours: taken.len(), long_rows, long_count: long.len() }
    }

    pub(super) fn sweeps(&self) -> usize {
        self.colours + self.long_count
    }
}

/// The sweeps that share a pass over the tape.
pub(super) const LANES: usize = 4;

/// The lane of sweep number `sweep`, if it is in the pass that starts at `first`.
#[inline]
pub(super) fn lane(sweep: usize, first: usize) -> Option<usize> {
    sweep.checked_sub(first).filter(|&lane| lane < LANES)
}
