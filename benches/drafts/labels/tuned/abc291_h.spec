N: 1..1e5
tree N {
  A B: edge
}
