N: 1..2e5, M: 1..N
repeat N {
  T: 0..2, X: 1..1e9
}
