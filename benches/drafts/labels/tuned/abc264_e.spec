N: 1..2e5-1, M: 1..2e5-N, E: 1..min(5e5, (N+M)*(N+M-1)/2)
graph N+M, E simple {
  U V: edge increasing
}
Q: 1..E
repeat Q {
  X: index E distinct
}
