# inexact: a removed value must be present at that moment
Q K: 1..5000
repeat Q {
  op: "+" "-", x: 1..5000
}
