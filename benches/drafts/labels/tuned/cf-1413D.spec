# inexact: exactly n lines of each kind, and no x twice
n: 1..1e5
repeat 2*n {
  one of {
    "+"
    "-", x: 1..n
  }
}
