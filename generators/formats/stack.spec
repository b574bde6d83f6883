# A stack that is never popped when empty
q: 1..2e5
repeat q {
  one of {
    "push", x: 1..1e9
    { "pop"; where lines("pop") < lines("push") }
  }
}
