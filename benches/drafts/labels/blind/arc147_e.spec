N: 2..3e5
repeat N {
  A B: 1..1e9
}
