T: 1..2e5
repeat T {
  N: 2..2e5, M: 1..min(2e5, N*(N-1))
  graph N, M simple directed {
    U V: edge
  }
}
sum N <= 2e5
sum M <= 2e5
