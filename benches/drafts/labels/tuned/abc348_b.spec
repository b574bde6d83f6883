N: 2..100
repeat N distinct {
  X Y: -1000..1000
}
