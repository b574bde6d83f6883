# inexact: each column of l totals exactly L, and v differs from the row before
L: 1..1e12, N1 N2: 1..min(1e5, L)
repeat N1 {
  v1: 1..1e9, l1: 1..L
}
repeat N2 {
  v2: 1..1e9, l2: 1..L
}
sum l1 <= L
sum l2 <= L
