//! Statements in AtCoder's style.

use super::*;

/// `picture` has `/` between its lines and `//` between pictures; the spaces part its formulas.
#[track_caller]
fn check(story: &str, picture: &str, constraints: &str, sample: &str, spec: &str) {
    let line = |line: &str| format!("> ${}$\n>\n", line.replace(' ', "$ $"));
    let pictures = picture
        .split(" // ")
        .map(|lines| lines.split(" / ").map(line).collect::<String>());
    let input = pictures
        .collect::<Vec<_>>()
        .join("\nEach is given as follows:\n\n");
    assert_sure(
        &markdown(story, &input, constraints, &[sample]),
        Markup::Markdown,
        spec,
    );
}

#[test]
fn a_chain_bounds_names_in_whichever_order_they_come() {
    let chain = r"$1 \le K < N \le 2.5 \times 10^5$ & All values are integers.";
    check("", "N K", chain, "5 2", "N: 2..250000, K: 1..N-1");
    check("", "K N", chain, "2 5", "K N: 1..250000 increasing");
    check(
        "",
        "H W",
        r"$1 \le H, W$ & $HW \le 10^6$",
        "2 5",
        "H: 1..1e6, W: 1..1e6 where H*W <= 1e6",
    );
}

#[test]
fn arrays_keep_their_orders_and_positions() {
    let (picture, n) = (r"N / A_1 A_2 \dots A_N", r"$1 \le N \le 9$ & ");
    let cases = [
        (
            r"$0 \le A_1 < A_2 < \dots < A_N < 2^{30}$",
            "A[N]: 0..2^30-1 increasing",
        ),
        (
            r"$|A_i| \le 5$ & $A_i \ne A_j$ if $i \ne j$",
            "A[N]: -5..5 distinct",
        ),
        (r"$1 \le A_i \le i$", "A[i in 1..N]: 1..i"),
        (
            r"$A_i \in \{1, 2, 3\}$ & $A_1 + \dots + A_N \le 20$",
            "A[N]: 1..3; sum A <= 20",
        ),
        (
            r"$A$ is a permutation of $(1, 2, \dots, N)$.",
            "A: permutation N",
        ),
    ];
    for (constraints, spec) in cases {
        check(
            "",
            picture,
            &format!("{n}{constraints}"),
            "2\n1 2",
            &format!("N: 1..9; {spec}"),
        );
    }
    check(
        "",
        r"N / P_2 \dots P_N",
        &format!(r"{n}$1 \le P_i < i$"),
        "3\n1 2",
        "N: 1..9; P: parents N",
    );
}

#[test]
fn edges_become_trees_and_graphs() {
    let tree = r"$2 \le N \le 9$ & $1 \le u_i, v_i \le N$";
    let picture = r"N / u_1 v_1 / \vdots / u_{N-1} v_{N-1}";
    check(
        "You have a tree.",
        picture,
        tree,
        "2\n1 2",
        "N: 2..9; tree N { u v: edge }",
    );
    check(
        "",
        r"N M / A_1 B_1 C_1 / : / A_M B_M C_M",
        r"$2 \le N, M, C_i \le 9$ & $1 \le A_i < B_i \le N$ & $(A_i, B_i) \ne (A_j, B_j)$ & The graph is connected.",
        "3 2\n1 2 5\n2 3 5",
        "N M: 2..9; graph N, M simple connected { A B: edge increasing, C: 2..9 }",
    );
}

#[test]
fn grids_matrices_and_triangles() {
    check(
        "",
        r"H W / S_{11}\dots{}S_{1W} / \vdots / S_{H1}\dots{}S_{HW}",
        r"$1 \le H, W \le 9$ & $S_{ij}$ is `#`, `.` or `G`. & There is exactly one `G`.",
        "1 3\n#G.",
        r##"H W: 1..9; grid H, W of "#.G" { count "G": 1..1 }"##,
    );
    let bounds = r"$2 \le N \le 9$ & $0 \le D_{i,j} \le 5$";
    check(
        "",
        r"N / D_{1,1} \dots D_{1,N} / \vdots / D_{N,1} \dots D_{N,N}",
        &format!("{bounds} & $D_{{i,j}} = D_{{j,i}}$ & $D_{{i,i}} = 0$"),
        "2\n0 3\n3 0",
        "N: 2..9; D[N][N]: 0..5 symmetric diagonal 0",
    );
    let triangle = r"N / D_{1,2} \dots D_{1,N} / \vdots / D_{N-1,N}";
    check(
        "",
        triangle,
        bounds,
        "3\n1 2\n3",
        "N: 2..9; repeat i in 1..N-1 { D[N-i]: 0..5 }",
    );
}

#[test]
fn cases_and_queries_are_drawn_apart() {
    check(
        "",
        r"T / \mathrm{case}_1 / \vdots / \mathrm{case}_T // N / S",
        r"$1 \le T, N \le 99$ & $S$ is a string of length $N$ consisting of $0$'s and $1$'s. & The sum of $N$ over all test cases is at most $500$.",
        "1\n3\n101",
        r#"T: 1..99; repeat T { N: 1..99; S: string "01" N }; sum N <= 500"#,
    );
    check(
        "",
        r"Q / query_1 / \vdots / query_Q // 1 x // 2 l r",
        r"$1 \le Q, x \le 9$ & $0 \le l \le r \le 5$",
        "2\n1 4\n2 0 3",
        r#"Q: 1..9; repeat Q { one of { "1", x: 1..9; "2", l r: 0..5 sorted } }"#,
    );
}
