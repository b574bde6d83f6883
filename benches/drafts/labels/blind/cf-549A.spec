n m: 1..50
grid n, m of a-z
