N Q: 1..2e5, X: 1..1e9
W[N]: 1..1e9
repeat Q {
  K: 1..1e12
}
