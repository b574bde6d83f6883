N: 1..18
repeat N {
  A B: 1..1e9
}
