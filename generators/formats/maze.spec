# The built-in maze
n: 3..25
grid n, n of "###" "..." "BBB" "M11" "M12" "M13" "M21" "M22" "M23" "M31" "M32" "M33" "O11" "O12" "O13" "O21" "O22" "O23" "O31" "O32" "O33" {
  border "###"
  count "BBB": 1
}
