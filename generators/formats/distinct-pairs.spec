# Distinct pairs with a < b
n: 2..500, m: 0..n*(n-1)/2
repeat m distinct {
  a b: index n increasing
}
