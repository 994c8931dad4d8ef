//! The curvature of a fit: a symmetric, positive definite matrix with an entry only for engines
//! that have met. Solving with it takes time in proportion to those entries.

use std::array;

use nalgebra::DMatrix;

/// Conjugate gradients stop when the residual has shrunk by this factor.
const TOLERANCE: f64 = 1e-9;
/// How many columns of the inverse are found in one pass over the entries.
const COLUMNS_AT_ONCE: usize = 8;
/// With fewer cells than this for each entry, Cholesky's method finds the inverse sooner.
const MIN_CELLS_PER_ENTRY: usize = 8;

pub(super) struct Curvature {
    pub(super) diagonal: Vec<f64>,
    /// A row, a column and a value, for one of each two cells that mirror each other.
    entries: Vec<(u32, u32, f64)>,
}

impl Curvature {
    pub(super) fn new(diagonal: Vec<f64>) -> Curvature {
        let entries = Vec::new();
        Curvature { diagonal, entries }
    }

    /// Adds to a cell off the diagonal, and to its mirror image. Additions to one cell should
    /// follow each other, since they then share an entry.
    pub(super) fn add(&mut self, row: usize, column: usize, value: f64) {
        let cell = (row.min(column) as u32, row.max(column) as u32);
        match self.entries.last_mut() {
            Some((row, column, sum)) if (*row, *column) == cell => *sum += value,
            _ => self.entries.push((cell.0, cell.1, value)),
        }
    }

    pub(super) fn solve(&self, target: &[f64]) -> Vec<f64> {
        let solution = self.solve_each(target.iter().map(|&value| [value]).collect());
        solution.into_flattened()
    }

    pub(super) fn inverse(&self) -> DMatrix<f64> {
        let size = self.diagonal.len();
        if size * size < MIN_CELLS_PER_ENTRY * self.entries.len() {
            self.dense_inverse()
        } else {
            self.sparse_inverse()
        }
    }

    fn dense_inverse(&self) -> DMatrix<f64> {
        let mut lower = DMatrix::from_diagonal(&self.diagonal.clone().into());
        for &(column, row, value) in &self.entries {
            lower[(row as usize, column as usize)] += value;
        }
        let factored = lower.cholesky();
        (factored.expect("the priors make it positive definite")).inverse()
    }

    fn sparse_inverse(&self) -> DMatrix<f64> {
        let size = self.diagonal.len();
        let mut inverse = DMatrix::zeros(size, size);
        for start in (0..size).step_by(COLUMNS_AT_ONCE) {
            let unit = |row| array::from_fn(|offset| f64::from(row == start + offset));
            let rows: Vec<[f64; COLUMNS_AT_ONCE]> = self.solve_each((0..size).map(unit).collect());
            for (row, values) in rows.into_iter().enumerate() {
                for (column, value) in (start..size).zip(values) {
                    inverse[(row, column)] = value;
                }
            }
        }
        inverse
    }

    /// Solves for `N` columns at once by conjugate gradients, with the diagonal as preconditioner.
    fn solve_each<const N: usize>(&self, mut residual: Vec<[f64; N]>) -> Vec<[f64; N]> {
        let size = residual.len();
        let zeros = vec![[0.0; N]; size];
        let (mut solution, mut direction, mut scaled) = (zeros.clone(), zeros.clone(), zeros);
        let (mut first_error, mut last_error) = (None, [0.0; N]);
        // It takes `size` steps at most, but for rounding.
        for _ in 0..10 * size {
            for row in 0..size {
                scaled[row] = residual[row].map(|value| value / self.diagonal[row]);
            }
            let error = dot(&residual, &scaled);
            let enough = (first_error.get_or_insert(error)).map(|first| first * TOLERANCE.powi(2));
            let ratio = |over: [f64; N]| -> [f64; N] {
                let is_open = |column: usize| error[column] > enough[column] && over[column] > 0.0;
                array::from_fn(|column| match is_open(column) {
                    true => error[column] / over[column],
                    false => 0.0,
                })
            };
            if (0..N).all(|column| error[column] <= enough[column]) {
                break;
            }
            let kept = ratio(last_error);
            for row in 0..size {
                for column in 0..N {
                    direction[row][column] =
                        scaled[row][column] + kept[column] * direction[row][column];
                }
            }
            let product = self.times(&direction);
            let step = ratio(dot(&direction, &product));
            for row in 0..size {
                for column in 0..N {
                    solution[row][column] += step[column] * direction[row][column];
                    residual[row][column] -= step[column] * product[row][column];
                }
            }
            last_error = error;
        }
        solution
    }

    fn times<const N: usize>(&self, vectors: &[[f64; N]]) -> Vec<[f64; N]> {
        let mut product: Vec<[f64; N]> = (vectors.iter().zip(&self.diagonal))
            .map(|(values, diagonal)| values.map(|value| value * diagonal))
            .collect();
        for &(row, column, value) in &self.entries {
            let (row, column) = (row as usize, column as usize);
            add_multiple(&mut product[row], value, vectors[column]);
            add_multiple(&mut product[column], value, vectors[row]);
        }
        product
    }
}

fn add_multiple<const N: usize>(sums: &mut [f64; N], factor: f64, values: [f64; N]) {
    for column in 0..N {
        sums[column] += factor * values[column];
    }
}

fn dot<const N: usize>(left: &[[f64; N]], right: &[[f64; N]]) -> [f64; N] {
    let mut sums = [0.0; N];
    for (left, right) in left.iter().zip(right) {
        for column in 0..N {
            sums[column] += left[column] * right[column];
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A chain with a weak prior is the hardest case for conjugate gradients.
    #[test]
    fn both_ways_give_the_same_inverse() {
        for reach in [1, 7] {
            let mut curvature = Curvature::new(vec![0.013; 43]);
            for (row, column) in (0..43 - reach).map(|row| (row, row + reach)) {
                let weight = 0.01 + (row * row % 11) as f64;
                curvature.add(row, column, -weight);
                curvature.diagonal[row] += weight;
                curvature.diagonal[column] += weight;
            }
            let difference = curvature.sparse_inverse() - curvature.dense_inverse();
            assert!(difference.amax() < 1e-6, "{}", difference.amax());
        }
    }
}
