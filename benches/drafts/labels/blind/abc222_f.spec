N: 2..2e5
tree N {
  A B: edge, C: 1..1e9
}
D[N]: 1..1e9
