# inexact: some query must be of kind 2
n m: 1..3e5
repeat n {
  s: string a-z 1..3e5
}
repeat m {
  one of {
    "1", i: index n, x: 0..1e9
    "2", q: string a-z 1..3e5
  }
}
sum len(s) <= 3e5
sum len(q) <= 3e5
