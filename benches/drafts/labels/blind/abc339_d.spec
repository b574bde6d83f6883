N: 2..60
grid N, N of "P.#" {
  count "P": 2..2
}
