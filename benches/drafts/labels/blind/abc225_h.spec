N: 2..2e5, M: 2..N, K: 0..M
A[K]: 1..N increasing
