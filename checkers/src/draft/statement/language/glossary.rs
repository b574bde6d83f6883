//! Rewrites a sentence in a small English, so that every later table needs one word for an idea.
//! Vietnamese is translated here, phrase by phrase.

use std::sync::LazyLock;

use super::atoms::Atom;
use super::pattern::Table;
use super::term::Term;

/// What is written, and the phrases that it stands for.
#[rustfmt::skip]
const ENGLISH: &[(&str, &str)] = &[
    ("", "the | a | an | also | both | respectively | correspondingly | accordingly | [ , ] inclusive/inclusively | '(' inclusive/inclusively ')' | '(' both inclusive ')' | '(' [ both ] end/bound included ')'"),
    ("", "of/in [ the ] [ standard ] input [ data/file ] | from/on [ the ] standard input | in/within/for [ a/each/one/the ] [ single ] input [ file ]"),
    ("", "[ single ] space/whitespace/comma separated | [ , ] separated/delimited [ by/with ] [ a/one/the/exactly ] [ one/single/empty ] space/whitespace | each separated by [ a ] [ single ] space"),
    ("", "'(' separated by [ a ] [ single ] space ')' | [ , ] one [ $word ] per/on/in [ each/a ] line | [ , ] each on/in [ a/its ] [ single/separate/new/own ] line"),
    ("guaranteed", "[ it [ is ] [ also ] ] guaranteed/guarenteed/garanteed [ , ] [ that ] | we guarantee [ that ] | you may/can [ safely ] assume [ that ] | additional constraint [ on the input ] [ : ]"),
    ("1", "one | [ a/one/the ] single | [ the ] only one"),
    ("2", "two"), ("3", "three"), ("4", "four"), ("5", "five"), ("6", "six"), ("7", "seven"), ("8", "eight"), ("9", "nine"), ("10", "ten"),
    ("pair", "couple"),
    ("next", "following | subsequent | second | third | fourth | fifth | sixth | succeeding"),
    ("in first line", "in [ the ] first string"), ("in next line", "in [ the ] second/third/next string"),
    ("first line contain", "first/only/single string contain"), ("next line contain", "second/third/next string contain"),
    ("and", "as well as"),
    ("last", "final | remaining"),
    ("each", "every"),
    ("is", "are | be | will be | was | were | must be | should be"),
    ("has", "have | having"),
    ("not", "doesn/don/isn/aren/won/can t | doe/do/will/did/can not | cannot"),
    ("contain", "containt | containing | consist/consisting/composed/comprised/formed/made [ only/solely/entirely/up ] of/from | comprise"),
    ("integer", "integer/whole number/value | int | integral"),
    ("positive integer", "natural number/integer"),
    ("nonnegative", "non negative"), ("nonzero", "non zero"), ("nonempty", "non empty | not empty"),
    ("nondecreasing", "non decreasing/descending | weakly increasing"),
    ("nonincreasing", "non increasing/ascending | weakly decreasing"),
    ("increasing", "ascending"), ("decreasing", "descending"),
    ("distinct", "[ pairwise/mutually ] distinct/different/unique [ from each other | from one another ]"),
    ("lowercase", "lower case/cased | small | lowercased"), ("uppercase", "upper case/cased | capital | big/large"),
    ("english", "latin | roman"),
    ("character", "symbol | char"),
    ("vertex", "vertice | node | vertexe"),
    ("loop", "self loop | selfloop"),
    ("multiedge", "multi/multiple/parallel/double/duplicate/duplicated/repeated edge/road/arc"),
    ("undirected", "bidirectional | bi directional | two way | non/not directed/oriented | unoriented"),
    ("directed", "one way/directional | unidirectional | oriented"),
    ("case", "test case | testcase | test | dataset | data set | set of [ input/test ] data | input data set | scenario"),
    ("count", "number/amount/quantity of"),
    ("atmost", "at most | [ doe/do/will/did/can/must/should ] not exceed/exceeding | doesn/don/won t exceed | no/not more/greater/larger/longer/bigger than | less/smaller than or equal [ to ] | up to | never exceed"),
    ("atleast", "at least | no/not less/smaller/fewer/shorter than | greater/larger/more than or equal [ to ]"),
    ("same length", "[ the ] same/equal/identical length"),
    ("equal", "equal to"),
    ("ie", "that is ,"),
];

#[rustfmt::skip]
const VIETNAMESE: &[(&str, &str)] = &[
    ("", "các | những | lần lượt [ là ] | tương ứng | [ , ] [ các/mỗi/hai số [ trên một dòng ] ] [ được ] [ ghi/viết ] ( cách nhau | ngăn/phân cách [ nhau ] ) [ bởi/bằng ] [ ít nhất ] [ một/1 ] ( dấu cách | khoảng trắng/trống )"),
    ("", "[ vào/đọc/nhập ] từ ( bàn phím | thiết bị [ nhập/vào ] chuẩn | file/tệp [ văn bản ] [ $word . $word ] ) | có cấu trúc như sau | có dạng"),
    ("guaranteed", "[ dữ liệu [ vào ] ] [ luôn ] ( đảm bảo | bảo đảm ) [ rằng ]"),
    ("1", "một | duy nhất một"), ("2", "hai"), ("3", "ba"), ("4", "bốn"), ("5", "năm"), ("6", "sáu"),
    ("first line", "dòng đầu [ tiên ] | dòng thứ nhất | dòng 1 | [ một ] dòng duy nhất"),
    ("next line", "dòng thứ hai/ba/tư/2/3/4 | dòng 2/3/4 | dòng cuối [ cùng ]"),
    ("ith line", "dòng thứ $counter"),
    ("next line", "dòng ( tiếp [ theo ] | sau | kế tiếp )"),
    ("follow", "tiếp theo [ là ] | sau đó [ là ] | tiếp đến"),
    ("line", "dòng | hàng"),
    ("each", "mỗi"), ("all", "tất cả | mọi | đều"),
    ("contain", "chứa | [ chỉ ] [ bao ] gồm | ghi | cho | nhập | chỉ chứa"),
    ("integer", "số nguyên | số"), ("positive integer", "số nguyên dương"), ("nonnegative integer", "số nguyên không âm | số tự nhiên"),
    ("real number", "số thực"), ("prime integer", "số nguyên tố"),
    ("string", "xâu [ ký/kí tự ] | chuỗi [ ký/kí tự ]"), ("binary string", "xâu/chuỗi nhị phân"),
    ("character", "ký/kí tự"), ("digit", "chữ số"), ("element", "phần tử"),
    ("lowercase letter", "( chữ [ cái ] | ký/kí tự ) [ latin/latinh | la tinh | tiếng anh ] [ in/viết ] thường"),
    ("uppercase letter", "( chữ [ cái ] | ký/kí tự ) [ latin/latinh | la tinh | tiếng anh ] [ in/viết ] hoa"),
    ("array", "dãy [ số [ nguyên ] ] | mảng"), ("permutation", "hoán vị"),
    ("length", "[ có ] độ/chiều dài"), ("sum", "tổng [ của ]"),
    ("case", "bộ ( test | dữ liệu ) | trường hợp [ thử nghiệm ]"),
    ("count case", "số [ lượng ] ( [ bộ ] test | bộ dữ liệu )"),
    ("count", "số lượng"), ("query", "truy vấn"),
    ("count vertex", "số đỉnh"), ("count edge", "số cạnh"), ("count query", "số truy vấn"), ("count element", "số phần tử"),
    ("atmost", "không [ vượt ] quá | không lớn hơn | tối đa"), ("atleast", "ít nhất | không nhỏ hơn"),
    ("distinct", "[ đôi một ] ( khác nhau | phân biệt )"),
    ("increasing", "tăng dần/ngặt"), ("nondecreasing", "không giảm"), ("decreasing", "giảm dần"), ("nonincreasing", "không tăng"),
    ("tree", "cây"), ("graph", "đồ thị"), ("simple graph", "đơn đồ thị"), ("connected", "liên thông"),
    ("undirected", "vô hướng | hai chiều"), ("directed", "có hướng | một chiều"), ("edge", "cạnh"), ("vertex", "đỉnh"),
    ("even", "[ số ] chẵn"), ("odd", "[ số ] lẻ"),
    ("and", "và"), ("or", "hoặc"), ("is", "là"), ("of", "của"), ("in", "trong | trên"), ("with", "với"), ("has", "có"),
    ("from", "từ"), ("to", "đến/tới"), ("if", "nếu"), ("then", "thì"), ("not", "không"), ("exactly", "đúng"), ("exist", "tồn tại"),
    ("describing", "mô tả | biểu diễn/thị | thể hiện | cho biết"), ("where", "trong đó"),
    ("subtask", "% [ số ] test/điểm | số điểm"),
];

pub fn simplify(atoms: &[Atom]) -> Vec<Atom> {
    static TABLE: LazyLock<Table<&str>> =
        LazyLock::new(|| Table::new(&[ENGLISH, VIETNAMESE].concat()));
    let mut simple = Vec::new();
    let mut at = 0;
    while at < atoms.len() {
        let Some((words, found)) = TABLE.at(atoms, at) else {
            simple.push(atoms[at].clone());
            at += 1;
            continue;
        };
        simple.extend(words.split_whitespace().map(|word| match word.parse() {
            Ok(value) => Atom::Terms(vec![Term::Integer(value)]),
            Err(_) => Atom::Word(word.into()),
        }));
        at = found.end;
    }
    simple
}
