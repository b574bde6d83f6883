# A rooted tree in which a parent may come after its child
n: 1..2e5
boss: parents n shuffled
