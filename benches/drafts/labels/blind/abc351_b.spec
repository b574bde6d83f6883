# inexact: one mismatch between the grids, no more and no fewer
N: 1..100
grid N, N of a-z
grid N, N of a-z
