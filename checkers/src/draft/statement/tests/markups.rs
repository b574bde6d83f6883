//! One problem, in each form that people keep it in.

use super::*;

const SPEC: &str = "n: 1..2e5; a[n]: 1..1e9";

pub const FORMS: [(Markup, &str); 8] = [
    // Codeforces, saved after MathJax has run.
    (
        Markup::Html,
        r#"<html><head><title>Input</title><script>var x = "<h3>Input</h3>";</script></head><body>
<div class="input-file"><div class="property-title">input</div>standard input</div>
<div class="output-file"><div class="property-title">output</div>standard output</div>
<div class="section-title">Input</div><p>The first line contains <span class="MathJax_Preview">n</span><span class="MathJax"><nobr>n</nobr></span><script type="math/tex">n</script>
($$$1 \le n \le 2 \cdot 10^5$$$).</p><p>The second line contains <i>n</i> integers
<span class="tex-span"><i>a</i><sub><i>i</i></sub></span> (<span class="tex-span">1&thinsp;≤ <i>a</i><sub><i>i</i></sub> &le; 10<sup>9</sup></span>).</p>
<div class="section-title">Output</div><p>The sum.</p><div class="section-title">Example</div>
<div class="title">Input<div class="input-output-copier">Copy</div></div><pre><div class="test-example-line">2</div><div class="test-example-line">3 4</div></pre>
<div class="title">Output</div><pre>7<br></pre>"#,
    ),
    // AtCoder, in two languages, after KaTeX has run.
    (
        Markup::Html,
        r#"<span class="lang-ja"><h3>入力例 1</h3><pre>1
1</pre></span><span class="lang-en"><h3>Constraints</h3><ul>
<li><var><span class="katex"><math><mi>n</mi><annotation encoding="application/x-tex">1 \le n \le 200000</annotation></math><span class="katex-html">1≤n</span></span></var></li>
<li><math><mn>1</mn><mo>≤</mo><msub><mi>a</mi><mi>i</mi></msub><mo>≤</mo><msup><mn>10</mn><mn>9</mn></msup></math></li></ul>
<h3>Input</h3><p>It has this format:</p><pre><var>n</var>
<var>a_1</var> <var>\ldots</var> <var>a_n</var></pre><h3>Output</h3><p>The sum.</p>
<h3>Sample Input 1 <span class="btn-copy">Copy</span></h3><pre>2
3 4</pre><h3>Sample Output 1</h3><pre>7</pre></span>"#,
    ),
    // Kattis, with its samples in a table.
    (
        Markup::Html,
        r#"<h2>Input</h2><p>The first line contains an integer \(1 \le n \le 200\,000\). The second line contains
$n$ positive integers, each at most $10^9$.</p><h2>Output</h2><p>The sum.</p><table><tr><th>Sample Input 1</th>
<th>Sample Output 1</th></tr><tr><td><pre>2
3 4</pre></td><td><pre>7</pre></td></tr></table>"#,
    ),
    (
        Markup::Markdown,
        "**Input**\n\nThe first line contains n (1 <= n <= 2*10^5).\nThe next line contains n integers a_i (1 <= a_i <= 1e9).\n\n\
         **Output**\n\nThe sum.\n\n| Input | Output |\n|---|---|\n| 2<br>3 4 | 7 |\n",
    ),
    (
        Markup::Tex,
        r"\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 megabytes}
\InputFile
The first line contains $n$~($1 \le n \le 2 \cdot 10^5$). % was 10^6

The second line contains $n$ \textbf{integers}
$a_1, \ldots, a_n$ ($1 \le a_i \le 10^9$)~--- the terms.
\OutputFile
The sum.
\Examples
\begin{example}
\exmp{2
3 4
}{7
}%
\end{example}
\end{problem}",
    ),
    // Pasted from MathJax, which drops the scripts.
    (
        Markup::Plain,
        "A. Sum\ninput\nstandard input\noutput\nstandard output\n\nInput\nThe first line contains 𝑛\n (1≤𝑛≤2⋅105\n).\n\n\
         The second line contains 𝑛\n integers 𝑎1,𝑎2,…,𝑎𝑛\n (1≤𝑎𝑖≤109\n).\n\nOutput\nThe sum.\n\nExample\nInputCopy\n2\n3 4\nOutputCopy\n7\nNote\nEasy.",
    ),
    // Pasted from KaTeX, which gives each script a line.
    (
        Markup::Plain,
        "Constraints\n1≤n≤2×10 \n5\n \n1≤a \ni\n\u{200b}\n ≤10 \n9\n \nInput\nIt has this format:\n\n\
         n\na \n1\n\u{200b}\n  … a \nn\n\u{200b}\n \nOutput\nThe sum.\n\nSample Input 1\nCopy\n2\n3 4\nSample Output 1\nCopy\n7\n\nEasy.",
    ),
    // Typed, and wrapped by hand.
    (
        Markup::Plain,
        "Input: The first line of the input contains a single integer n, where\n1 ≤ n ≤ 2·10⁵. The second line contains n integers aᵢ (1 ≤ aᵢ ≤ 10⁹).\n\
         Output: The sum.\n\nExample\n\nInput:\n2\n3 4\n\nOutput:\n7\n",
    ),
];

#[test]
fn every_form_gives_the_same_spec_and_sample() {
    for (markup, text) in FORMS {
        let sample = Sample {
            input: "2\n3 4\n".into(),
            output: Some("7\n".into()),
        };
        assert_eq!(
            Statement::read(text, markup).unwrap().samples(),
            [sample],
            "{text}"
        );
        let draft = draft(text, markup);
        assert_eq!(
            (flat(&draft.spec), draft.doubts),
            (SPEC.into(), vec![]),
            "{text}"
        );
    }
}

#[test]
fn a_formula_that_is_only_an_image_is_a_doubt() {
    let text = FORMS[2].1.replace(
        "</p><h2>Output",
        r#" Also <img class="tex-formula" src="x.png">.</p><h2>Output"#,
    );
    assert_eq!(
        draft(&text, Markup::Html).doubts,
        ["not understood: Also [image]"]
    );
}
