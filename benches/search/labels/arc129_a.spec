N: 1..1e18, L R: 1..1e18 sorted
