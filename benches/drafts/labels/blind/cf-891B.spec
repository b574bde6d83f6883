n: 1..22
a[n]: 0..1e9 distinct
