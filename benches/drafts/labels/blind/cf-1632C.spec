t: 1..1e4
repeat t {
  a b: 1..1e6 increasing
}
sum b <= 1e6
