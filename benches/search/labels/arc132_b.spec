n: 2..1e5
# What reversals and rotations can sort: a rotation of 1..n, or of n..1.
one of {
  a: 1..n, up[i in 1..n-1]: (a+i-1) % n + 1
  b: 1..n, down[j in 1..n-1]: (b-j-1) % n + 1
}
