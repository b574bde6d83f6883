t: 1..1e4
repeat t {
  a b c: 1..1e8 distinct
}
