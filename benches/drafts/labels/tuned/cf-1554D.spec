t: 1..500
repeat t {
  n: 1..1e5
}
sum n <= 3e5
