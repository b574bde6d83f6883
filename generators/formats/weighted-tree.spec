# A weighted tree
n: 2..2e5
tree n {
  u v: edge, w: 1..1e9
}
