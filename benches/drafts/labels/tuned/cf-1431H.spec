n m: 1..1500, k: 0..1e9
a[i in 1..n]: 0..1e12 sorted where i > 1 or a == 0
b[j in 1..m]: 0..1e12 sorted where j > 1 or b == 0
c[n][m]: 1..1e9
