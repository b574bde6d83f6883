# Lines until the input ends
repeat 1..1000 {
  a b: -100..100 nonzero
}
