# Distances from the first city, by one-way flights.
n: 1..1e5, m: 1..2e5
repeat m { a b: 1..n, c: 1..1e9 }
