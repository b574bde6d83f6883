# A permutation of 0..n-1 with no fixed point
n: 2..1e5
p[i in 0..n-1]: permutation0 n where p != i
