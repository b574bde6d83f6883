n: 1..1e6, x y: 0..1e18, p: 2..1e9
where x + y > 0
a[n]: 0..1e9 sorted
