N: 2..2e5, Q: 1..2e5
repeat Q {
  a b c d: 0..N-1
  where a != c or b != d
}
