N: 1..15, K: 1..N
repeat N distinct {
  S: string a-z 1..26 unique
}
