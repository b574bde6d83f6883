d: 0..2000, n: 1..2000
a[n]: 1..2000
tree n {
  u v: edge
}
