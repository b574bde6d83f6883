s: string a-z 1..5e5
m: 1..5e4
repeat m {
  t: string a-z 1..5e4
}
q: 1..5e5
repeat q {
  l r: range m, pl pr: 1..len(s) sorted
}
sum len(t) <= 5e4
