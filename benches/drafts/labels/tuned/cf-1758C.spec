t: 1..1e4
repeat t {
  n: 2..2e5, x: 2..n
}
sum n <= 2e5
