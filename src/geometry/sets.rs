//! Disjoint sets, for joining runs into components and blobs into lines.

#[derive(Default)]
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len() as u32);
        self.0.len() - 1
    }

    /// The lowest member of the set that holds `item`.
    pub fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// Each item's set, numbered from 0 in order of first appearance.
    pub fn into_labels(mut self) -> Vec<u32> {
        let mut count = 0;
        for item in 0..self.0.len() {
            let parent = self.0[item] as usize;
            self.0[item] = if parent == item { count } else { self.0[parent] };
            count += u32::from(parent == item);
        }
        self.0
    }

    /// Sorts `items`, one for each member, into their sets.
    pub fn gather<T>(self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut sets: Vec<Vec<T>> = Vec::new();
        for (label, item) in self.into_labels().into_iter().zip(items) {
            match sets.get_mut(label as usize) {
                Some(set) => set.push(item),
                None => sets.push(vec![item]),
            }
        }
        sets
    }
}
