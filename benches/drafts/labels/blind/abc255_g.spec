N M: 1..2e5
A[N]: 1..1e18
repeat M distinct {
  X: 1..1e18, Y: 1..X
}
