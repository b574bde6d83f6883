# Values of k bits, and a mask with no bit in common with another
n: 1..2e5, k: 1..30
a[n]: 0..(1 << k) - 1
x y: 0..1 << 30 where x & y == 0
