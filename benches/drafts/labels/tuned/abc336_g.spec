X[16]: 0..1e6
sum X >= 1
sum X <= 1e6
