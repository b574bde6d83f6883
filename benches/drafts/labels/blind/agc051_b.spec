# The input is empty.
repeat 0 {
  blank
}
