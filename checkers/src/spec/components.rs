/// Which vertices are joined so far: a disjoint-set forest.
pub struct Components {
    /// A vertex's parent; for a root, minus the size of its set.
    links: Vec<i32>,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            links: vec![-1; vertices],
        }
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[vertex]) {
            if self.links[parent] >= 0 {
                self.links[vertex] = self.links[parent];
            }
            vertex = parent;
        }
        vertex
    }

    /// Whether the two were apart.
    pub fn join(&mut self, left: usize, right: usize) -> bool {
        let (mut large, mut small) = (self.root(left), self.root(right));
        if large == small {
            return false;
        }
        if self.links[large] > self.links[small] {
            (large, small) = (small, large);
        }
        self.links[large] += self.links[small];
        self.links[small] = large as i32;
        true
    }
}
