//! Just enough linear algebra for the fit: solving with a symmetric, positive definite matrix.

use std::ops::{Index, IndexMut};

pub(super) struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

/// The lower triangle L of the Cholesky factoring L·Lᵀ.
pub(super) struct Factored(Matrix);

impl Matrix {
    pub(super) fn zero(size: usize) -> Matrix {
        Matrix {
            size,
            cells: vec![0.0; size * size],
        }
    }

    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    pub(super) fn factor(mut self) -> Factored {
        for row in 0..self.size {
            for column in 0..=row {
                let rest = self[(row, column)] - dot(&self.row(row)[..column], self.row(column));
                self[(row, column)] = if row == column {
                    rest.sqrt()
                } else {
                    rest / self[(column, column)]
                };
            }
        }
        Factored(self)
    }
}

impl Factored {
    pub(super) fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        let Factored(lower) = self;
        for row in 0..lower.size {
            values[row] = (values[row] - dot(&values[..row], lower.row(row))) / lower[(row, row)];
        }
        for row in (0..lower.size).rev() {
            let solved = values[row] / lower[(row, row)];
            values[row] = solved;
            values[..row]
                .iter_mut()
                .zip(lower.row(row))
                .for_each(|(value, factor)| *value -= factor * solved);
        }
        values
    }

    pub(super) fn inverse(&self) -> Matrix {
        let size = self.0.size;
        let unit = |one: usize| (0..size).map(|index| f64::from(index == one)).collect();
        Matrix {
            size,
            cells: (0..size).flat_map(|row| self.solve(unit(row))).collect(),
        }
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
