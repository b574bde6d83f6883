# Whether a value occurs twice, in many tests.
t: 1..1e5
repeat t {
  n: 1..2e5
  a[n]: 1..1e6
}
sum n <= 2e5
