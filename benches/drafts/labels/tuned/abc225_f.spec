N: 1..50, K: 1..N
repeat N {
  S: string a-z 1..50
}
