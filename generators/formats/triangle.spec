# A triangle of numbers
n: 1..1000
repeat i in 1..n { a[i]: 0..99 }
