n m: 1..250
A[n][m]: 1..n*m distinct
