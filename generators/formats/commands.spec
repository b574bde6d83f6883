# A token from a list
q: 1..1e5
repeat q {
  direction: "left" "right" "up" "down", steps: 1..1e9
}
