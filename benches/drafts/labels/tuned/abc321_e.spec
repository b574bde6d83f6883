T: 1..1e5
repeat T {
  N: 1..1e18, X: 1..N, K: 0..N-1
}
