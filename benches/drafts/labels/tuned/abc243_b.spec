N: 1..1000
A[N]: 1..1e9 distinct
B[N]: 1..1e9 distinct
