H W: 2..100
grid H, W of "S" "G" "." "O" {
  count "S": 1..1
  count "G": 1..1
}
