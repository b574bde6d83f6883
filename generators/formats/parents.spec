# Rooted trees, given by each vertex's parent
t: 1..1000
repeat t {
  n: 1..2e5
  p: parents n
  s: string "BW" n
}
sum n <= 2e5
