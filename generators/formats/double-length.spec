# Arrays of 2n and of 2^k values
n: 1..1e5, k: 1..17
a[2*n]: 1..1e9
b[2^k]: 0..2^30-1
