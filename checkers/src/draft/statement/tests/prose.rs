//! Statements in the styles of Codeforces, CSES and Kattis, and in Vietnamese.

use super::*;

#[track_caller]
fn check(input: &str, constraints: &str, sample: &str, spec: &str) {
    assert_sure(
        &markdown("", input, constraints, &[sample]),
        Markup::Markdown,
        spec,
    );
}

#[test]
fn many_cases_with_their_sums() {
    check(
        r"The first line has the number of test cases $t$ ($1 \le t \le 10^4$).
The first line of each case contains two integers $n$ and $k$ ($1 \le k \le n \le 2 \cdot 10^5$) — the size of the array $a$ and a limit.
The next line contains $n$ distinct integers $a_1, a_2, \ldots, a_n$ ($|a_i| \le 10^9$).
It is guaranteed that the sum of $n$ and the sum of $k$ over all test cases do not exceed $300\,000$.",
        "",
        "2\n2 1\n5 -5\n1 1\n0",
        "t: 1..1e4; repeat t { n: 1..2e5, k: 1..n; a[n]: -1e9..1e9 distinct }; sum n <= 3e5; sum k <= 3e5",
    );
}

#[test]
fn a_tree_then_queries_that_reuse_its_names() {
    check(
        r"The first line contains $n$ and $q$ ($2 \le n, q \le 50$). Each of the next $n-1$ lines contains two integers $u$ and $v$ ($1 \le u, v \le n$). These edges form a tree.

Then $q$ lines follow, each in one of two formats:

- `1 v x` ($1 \le v \le n$, $0 \le x \le 9$) — paint a vertex;
- `2 l r` ($1 \le l \le r \le n$) — ask.",
        "",
        "2 2\n1 2\n1 2 0\n2 1 2",
        r#"n q: 2..50; tree n { u v: edge }; repeat q { one of { "1", v: index n, x: 0..9; "2", l r: range n } }"#,
    );
}

#[test]
fn strings_and_grids() {
    check(
        r"The first line contains a non-empty string $s$ of at most $100$ lowercase Latin letters. The second line contains a string $t$ ($|t| = |s|$), consisting of the digits `1` to `9`.",
        "",
        "abc\n129",
        "s: string a-z 1..100; t: string 1-9 len(s)",
    );
    check(
        r#"The first line contains $n$ and $m$ ($1 \le n, m \le 50$). Each of the next $n$ lines contains $m$ characters, each either "." or "*"."#,
        "",
        "2 3\n..*\n*..",
        r#"n m: 1..50; grid n, m of "*.""#,
    );
}

#[test]
fn the_samples_settle_where_lines_break() {
    check(
        r"The input contains an integer $n$ ($1 \le n \le 9$), followed by $n$ integers $x_1, \dots, x_n$, each between $0$ and $5$.",
        "",
        "3\n1\n0\n5",
        "n: 1..9; repeat n { x: 0..5 }",
    );
}

#[test]
fn constraints_may_stand_apart_as_on_cses() {
    check(
        r"The first input line has two integers $n$ and $m$: the number of towns and roads.

After that, there are $m$ lines describing the roads. Each line has two integers $a$ and $b$: a road joins those towns.

The last line has $n$ integers $x_1,x_2,\dots,x_n$: the taxes.",
        r"$1 \le n,m \le 10^5$ & $1 \le a,b \le n$ & $1 \le x_i \le 10^9$",
        "2 1\n1 2\n7 8",
        "n m: 1..1e5; repeat m { a b: index n }; x[n]: 1..1e9",
    );
}

#[test]
fn a_list_may_say_it_all_as_on_kattis() {
    check(
        r"The input consists of:

- One line with an integer $n$ ($1 \le n \le 100$), the number of boxes.
- $n$ lines, each with two integers $w$ and $h$ ($1 \le w, h \le 1\,000$), the size of a box.",
        "",
        "2\n1 2\n3 4",
        "n: 1..100; repeat n { w h: 1..1000 }",
    );
}

#[test]
fn vietnamese_with_its_subtasks() {
    let text = "Cho một dãy số.

Dữ liệu vào:
- Dòng đầu tiên chứa hai số nguyên dương n và q (n, q ≤ 10^5).
- Dòng thứ hai chứa n số nguyên a1, a2, ..., an (|ai| ≤ 10^9), các số cách nhau bởi dấu cách.
- q dòng tiếp theo, mỗi dòng gồm hai số nguyên l, r.

Kết quả: In ra q dòng.

Ràng buộc:
- 1 ≤ l ≤ r ≤ n
- Có 40% số test ứng với 40% số điểm có n ≤ 100.

Ví dụ:
Input
3 1
4 -5 6
1 3
Output
5
";
    let spec = "n q: 1..1e5; a[n]: -1e9..1e9; repeat q { l r: range n }";
    assert_sure(text, Markup::Plain, spec);
    // Some keyboards put each accent after its letter.
    let decomposed: String = unicode_normalization::UnicodeNormalization::nfd(text).collect();
    assert_sure(&decomposed, Markup::Plain, spec);
}

#[test]
fn vietnamese_strings_trees_and_cases() {
    check(
        r"Dòng đầu ghi số lượng bộ test $T$ ($1 \le T \le 10$). Mỗi bộ test gồm một xâu $S$ chỉ gồm các chữ cái in thường, có độ dài không quá $1000$.",
        "",
        "2\nabc\nz",
        "T: 1..10; repeat T { S: string a-z 1..1000 }",
    );
    check(
        r"Dòng 1: số nguyên $n$ là số đỉnh của cây ($2 \le n \le 2.10^5$). Mỗi dòng trong $n-1$ dòng tiếp theo chứa hai số $u, v$ mô tả một cạnh ($1 \le u, v \le n$).",
        "",
        "3\n1 2\n1 3",
        "n: 2..2e5; tree n { u v: edge }",
    );
}

#[test]
fn the_widest_subtask_bounds_what_nothing_else_does() {
    check(
        "Một dòng duy nhất chứa số nguyên dương $n$.",
        r"40% số test có $n \le 100$. & 60% số test có $n \le 10^{12}$.",
        "5",
        "n: 1..1e12",
    );
}

#[test]
fn what_is_allowed_or_only_for_hacks_is_no_rule() {
    check(
        &format!(r"{ARRAY} It is not guaranteed that the numbers are distinct. In hacks, $n = 2$."),
        "",
        "2\n4 5",
        "n: 2..50; a[n]: 1..99",
    );
}

#[test]
fn the_story_fills_gaps_but_not_with_what_it_asks_for() {
    let input = r"The first line contains $n$ and $m$ ($2 \le n, m \le 9$). Each of the next $m$ lines contains $u$ and $v$ ($1 \le u, v \le n$).";
    let cases = [
        (
            "You are given a simple connected graph.",
            "graph n, m simple connected { u v: edge }",
        ),
        (
            "This is a simple game. Determine whether the graph is connected.",
            "repeat m { u v: 1..n }",
        ),
    ];
    for (story, spec) in cases {
        let text = markdown(story, input, "", &["3 2\n1 2\n2 3"]);
        assert_sure(&text, Markup::Markdown, &format!("n m: 2..9; {spec}"));
    }
}

#[test]
fn sets_of_numbers_and_the_first_letters() {
    check(
        r"The first line contains $k$ and $x$ ($1 \le k \le 26$, $x \in \{-1, 1\}$). The second line contains a string $s$ ($1 \le |s| \le 9$) of the first $k$ lowercase letters.",
        "",
        "2 -1\nabb",
        "k: 1..26, x: {-1, 1}; s: string a-z 1..9 first k",
    );
}

#[test]
fn a_query_may_be_called_by_the_letters_that_count() {
    check(
        r"The first line contains $n$ and $q$ ($2 \le n, q \le 9$). The second line contains $p_1, \dots, p_n$ ($p_i \ne p_j$ if $i \ne j$). Each integer between $1$ and $n$ occurs in $p$ exactly once. Each of the next $q$ lines contains two integers $i$ and $j$ ($1 \le i \le n$, $0 \le j \le 5$).",
        "",
        "2 2\n2 1\n1 0\n2 2",
        "n q: 2..9; p: permutation n; repeat q { i: index n, j: 0..5 }",
    );
}
