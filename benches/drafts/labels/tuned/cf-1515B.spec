t: 1..1e4
repeat t {
  n: 1..1e9
}
