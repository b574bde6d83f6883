N: 2..100
repeat N distinct {
  x y: -1000..1000
}
