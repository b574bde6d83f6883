# Boards, each followed by an empty line
t: 1..1000
repeat t {
  grid 4, 4 of "XOT." { count "T": 0..1 }
  blank
}
