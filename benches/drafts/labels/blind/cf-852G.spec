N: 1..1e5, M: 1..5000
repeat N {
  word: string a-e 1..50
}
repeat M {
  pattern: string a-e "?" 1..50
  where count(pattern, "?") <= 3
}
