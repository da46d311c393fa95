//! Keys that are the points of a box of ints.
//!
//! Where a position is a few ints and bools, its key is often the index into an array with one
//! dimension for each. The engine can then find a key without the packing's help, and can move a
//! table to a larger box by copying its rows.

/// The most dimensions of a box.
const MOST_AXES: usize = 8;

/// One dimension: the `size` ints from `least` on. Each step adds `stride` to the key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    pub least: i64,
    pub size: u64,
    pub stride: u64,
}

impl Axis {
    /// The axis that holds one int, and adds nothing to a key.
    pub fn only(int: i64) -> Self {
        Self { least: int, size: 1, stride: 0 }
    }

    /// What an int adds to a key, if it lies on the axis.
    #[inline(always)]
    pub fn offset(self, int: i64) -> Option<u64> {
        let step = int.wrapping_sub(self.least) as u64;
        (step < self.size).then(|| step * self.stride)
    }
}

/// The dimensions of a box, from the most significant. A key that says who is to move has one more,
/// which is not among these: its lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    all: [Axis; MOST_AXES],
    len: usize,
}

impl Axes {
    /// Returns `None` if there are no axes, or too many.
    pub fn new(axes: &[Axis]) -> Option<Self> {
        let mut all = [Axis::default(); MOST_AXES];
        all.get_mut(..axes.len())?.copy_from_slice(axes);
        (!axes.is_empty()).then_some(Self { all, len: axes.len() })
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Axis] {
        &self.all[..self.len]
    }

    /// The key of a point with Left to move, if the box holds it.
    #[inline(always)]
    pub fn key(&self, point: &[i64]) -> Option<u64> {
        debug_assert_eq!(point.len(), self.len);
        self.all.iter().zip(point).try_fold(0, |key, (axis, &int)| Some(key + axis.offset(int)?))
    }

    /// Whether every point of another box lies in this one.
    pub fn contains(&self, inner: &Self) -> bool {
        let holds = |(outer, inner): (&Axis, &Axis)| {
            let last = inner.least + (inner.size - 1) as i64;
            outer.offset(inner.least).and(outer.offset(last)).is_some()
        };
        self.len == inner.len && self.as_slice().iter().zip(inner.as_slice()).all(holds)
    }

    /// Visits each *row*, which is a run of keys that differ only in the last axis and in who is to
    /// move. `visit` is given the row's first key here, its first key in `outer`, and its length.
    /// `outer` must contain this box.
    pub fn each_row<E>(
        &self,
        outer: &Self,
        mut visit: impl FnMut(usize, usize, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let (last, others) = self.as_slice().split_last().expect("a box has an axis");
        let mut point: Vec<i64> = self.as_slice().iter().map(|axis| axis.least).collect();
        loop {
            let [from, to] =
                [self, outer].map(|axes| axes.key(&point).expect("both boxes hold the point"));
            visit(from as usize, to as usize, (last.size * last.stride) as usize)?;
            let can_step = |&at: &usize| others[at].offset(point[at] + 1).is_some();
            let Some(stepped) = (0..others.len()).rfind(can_step) else { return Ok(()) };
            point[stepped] += 1;
            (stepped + 1..others.len()).for_each(|at| point[at] = others[at].least);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_cover_each_point_once_and_keep_its_place() {
        let axis = |least, size, stride| Axis { least, size, stride };
        let inner = Axes::new(&[axis(-1, 3, 24), axis(0, 2, 12), axis(2, 5, 2)]).unwrap();
        let outer = Axes::new(&[axis(-2, 4, 60), axis(0, 3, 20), axis(0, 9, 2)]).unwrap();
        assert!(outer.contains(&inner) && !inner.contains(&outer));
        let mut moved = Vec::new();
        let note = |from: usize, to: usize, length: usize| {
            moved.extend((0..length).map(|step| ((from + step) as u64, (to + step) as u64)));
            Ok::<(), ()>(())
        };
        inner.each_row(&outer, note).unwrap();
        let mut wanted = Vec::new();
        for a in -1..=1 {
            for b in 0..=1 {
                for c in 2..=6 {
                    let [from, to] = [inner, outer].map(|axes| axes.key(&[a, b, c]).unwrap());
                    wanted.extend([(from, to), (from + 1, to + 1)]);
                }
            }
        }
        assert_eq!(moved, wanted);
        assert_eq!(inner.key(&[2, 0, 2]), None);
    }
}
