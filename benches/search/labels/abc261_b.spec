N: 2..1000
repeat i in 1..N {
  before: string "WLD" i-1 ~ "-" ~ after: string "WLD" N-i
}
