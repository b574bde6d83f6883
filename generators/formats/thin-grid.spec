# A grid of bounded area, with two corners free
h w: 2..1e5 where h*w <= 1e6
grid h, w of ".#" {
  at 1, 1: "."
  at h, w: "."
}
