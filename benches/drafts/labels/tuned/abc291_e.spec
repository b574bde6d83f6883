N: 2..2e5, M: 1..2e5
graph N, M directed acyclic {
  X Y: edge
}
