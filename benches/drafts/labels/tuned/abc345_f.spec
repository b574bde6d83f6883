N: 1..2e5, M: 0..min(2e5, N*(N-1)/2), K: 0..N
graph N, M simple {
  u v: edge increasing
}
