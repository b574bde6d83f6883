# How many different points there are.
n: 1..1e5
repeat n { x y: 1..1e9 }
