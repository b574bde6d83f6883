n m: 1..100
a: 0..n*m-m, b: 0..n*m-m-a, c: n*m-a-b
