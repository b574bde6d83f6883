t: 1..100
repeat t {
  n m: 1..2000 where n*m >= 2
  grid n, m of "0#"
}
sum n <= 2000
sum m <= 2000
