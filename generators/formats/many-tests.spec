# Many tests, with a bound on their total size
t: 1..1e4
repeat t {
  n: 1..2e5
  a[n]: 1..1e9
}
sum n <= 2e5
