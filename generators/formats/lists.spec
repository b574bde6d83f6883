# Lists that each start with their length
n: 1..1e5, m: 1..1e5
repeat m {
  k: 0..n, member[k]: index n distinct
}
sum k <= 2e5
