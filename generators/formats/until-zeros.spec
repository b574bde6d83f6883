# Tests until a line of zeros
repeat 1..100 until "0 0" {
  n: 0..1000, k: 0..1000
  a[n]: 1..1e9
}
