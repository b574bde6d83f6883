N: 2..1000
P[N]: index N distinct
