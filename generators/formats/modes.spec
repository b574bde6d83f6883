# Lines that depend on an earlier value
mode: 1..2, n: 1..2e5
if mode == 1 {
  a[n]: 1..1e9
} else {
  s: string a-z n
}
