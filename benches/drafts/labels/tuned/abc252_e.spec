N: 2..2e5, M: N-1..min(2e5, N*(N-1)/2)
graph N, M simple connected {
  A B: edge increasing, C: 1..1e9
}
