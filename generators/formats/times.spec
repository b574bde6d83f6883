# Times as hh:mm, each with a fraction a/b
n: 1..1e4
repeat n { h: 0..23 width 2 ~ ":" ~ m: 0..59 width 2, a b: 1..99 joined "/" }
