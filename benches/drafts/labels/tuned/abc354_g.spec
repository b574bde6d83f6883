N: 1..100
repeat N {
  S: string a-z 1..5000
}
A[N]: 1..1e9
sum len(S) <= 5000
