# A grid with exactly one S
h: 1..500, w: 1..500
grid h, w of "." "#" "S" {
  count "S": 1..1
}
