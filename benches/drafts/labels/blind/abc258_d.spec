N: 1..2e5, X: 1..1e9
repeat N {
  A B: 1..1e9
}
