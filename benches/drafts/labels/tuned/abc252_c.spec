N: 2..100
repeat N {
  S: string 0-9 10 unique
}
