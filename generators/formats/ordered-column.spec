# Events at increasing times, each with a distinct name
n: 1..1e5
repeat n {
  time: 1..1e9 increasing, name: string A-Z a-z 1..20 distinct
}
