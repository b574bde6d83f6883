N: 1..500, C: 3..30
D[C][C]: 1..1000 diagonal 0
c[N][N]: 1..C
