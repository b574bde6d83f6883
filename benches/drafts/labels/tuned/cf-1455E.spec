t: 1..1e4
repeat t {
  repeat 4 distinct {
    x y: 0..1e9
  }
}
