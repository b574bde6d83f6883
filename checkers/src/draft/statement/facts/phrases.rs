//! The phrases that promise something, in the words that the glossary leaves.

use std::sync::LazyLock;

use super::{Property, Shape};
use crate::draft::statement::language::{Operator, Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// Rules nothing out.
    Nothing,
    Is(Property),
    Letters(&'static str),
    /// Captures the other side.
    Compared(Operator),
    AtLeast(i128),
    Nonzero,
    /// Captures both ends.
    Between,
    /// Captures a list of the values allowed.
    Equal,
    /// What is compared next is the subject's length, or its sum.
    Length,
    Sum,
    /// Captures the length, or its ends.
    Long,
    OverCases,
    /// Captures what it is a permutation of.
    Permutation,
    /// Captures a count and what is counted, in either order.
    Occurs(Operator),
    Places,
    /// Each captures a character last.
    Without,
    Starts(Operator),
    Ends(Operator),
    Graph(&'static [Shape]),
    /// Each captures two chains.
    Either,
    Implies,
    ImpliedBy,
    /// Captures the divisor.
    Divisible,
    SameLength,
    Coprime,
    /// Captures how many.
    FirstLetters,
    /// Captures the characters.
    EachOnce,
    /// Captures a count first, and an equation last.
    Found(Operator),
}

pub const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";
pub const UPPERCASE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[rustfmt::skip]
pub static PHRASES: LazyLock<Table<Meaning>> = LazyLock::new(|| {
    use Meaning::*;
    use Operator::{Greater, Less};
    use Shape::*;
    Table::new(&[
        (Nothing, "[ if/for/when/where/whenever ] [ all/each/any ] [ integer/pair ] $counter [ , | and ] [ then | such that ] | if '(' $counter ')'"),
        (Nothing, "length/size/element/number of/in [ given/this/initial ] permutation | permutation size/length | connected by/with | order of/in | in same line | same $word as"),
        (Nothing, "in/for [ each/all/any ] ( type $value query/operation | query/operation of [ first/next ] type/kind [ $value ] ) | is [ given ] [ in ] 1 of [ next ] [ $value ] type/kind/form/format"),
        (Nothing, "is integer [ , ] except [ for ] $terms | other than $terms is integer"),
        (Nothing, "for [ all/each/any ] $counter from $value to $value | for [ all/each/any ] $counter between $terms"),
        (Nothing, "not [ necessarily/necessary ] [ is ] guaranteed | not necessarily/necessary [ is ] $word | not has to is $word | count distinct"),
        (Nothing, "numbered/indexed/enumerated/labeled/labelled [ with/by ] [ distinct ] [ integer/number ] [ starting ] from $value [ to/through $value ] | $value indexed/based"),
        (Nothing, "from left/top to right/bottom | in [ same ] order [ of | in which | they ] | in/of this/that/any/arbitrary/given order | without [ any ] space/quote/separator/whitespace [ between them ] | no space"),
        (Nothing, "[ by ] ( using/via/traversing/following | [ moving/walking/traveling ] along/through/by ) [ some | only | 1/0 or more | some count ] [ of ] [ these/given ] road/edge/bridge/corridor/highway | in other word | '(' or ')' | is of 1 of [ next ] [ $value ] type/kind/form/format"),
        (Nothing, "without/no [ any ] [ extra ] leading zero/zeroe | not contain/has [ any ] leading zero/zeroe | in decimal [ notation/representation ]"),
        (Nothing, "contain [ of ] multiple/several/many/1 [ or more ] [ independent ] case | [ in ] 1 [ input ] case/file/input | line contain only"),
        (Nothing, "( may/can/might/could | is allowed to | possibly ) [ is/contain/has/exist ] { loop/multiedge/and/or/equal/same/distinct/disconnected/empty/zero/, }"),

        (Is(Property::Text), "string/word"),
        (Is(Property::Real), "real [ number ] | decimal number/fraction"),
        (Is(Property::Distinct), "distinct | no 2 [ given ] [ $word ] [ of them ] ( is same/equal/identical | coincide ) | no duplicate | appear/occur atmost once"),
        (Is(Property::Ordered(Less)), "[ sorted/given/listed ] [ in ] [ strictly ] increasing [ order ] | strictly increase"),
        (Is(Property::Ordered(Greater)), "[ sorted/given/listed ] [ in ] [ strictly ] decreasing [ order ]"),
        (Is(Property::Ordered(Operator::AtMost)), "[ sorted/given/listed ] [ in ] nondecreasing [ order ] | sorted"),
        (Is(Property::Ordered(Operator::AtLeast)), "[ sorted/given/listed ] [ in ] nonincreasing [ order ]"),
        (Is(Property::Unique), "character/letter [ of/in [ $word ] [ $terms ] ] is [ all ] distinct | no character/letter appear/occur twice | not contain ( same character/letter twice | repeated character/letter )"),
        (Is(Property::Even), "even"),
        (Is(Property::Odd), "odd"),
        (Is(Property::Prime), "prime"),
        (Is(Property::Symmetric), "symmetric"),
        (Is(Property::Balanced), "regular/balanced/correct/valid bracket/parenthese/parenthesis sequence/string"),
        (Permutation, "permutation [ of [ length/size ] $terms | of [ integer/number ] from $value to/through $value | of [ integer/number ] [ between ] $terms [ to/through $value ] ] \
                       | contain each [ integer/number ] ( of $terms | from $value to $value ) exactly once \
                       | each integer/number ( from $value to $value | between $terms ) appear/occur [ in $terms | in [ this ] $word [ $terms ] ] exactly once [ in/among $word [ of $word ] ]"),

        (Letters(LOWERCASE), "[ english ] lowercase [ english ] [ alphabet ] [ letter/character ] [ of english alphabet ]"),
        (Letters(UPPERCASE), "[ english ] uppercase [ english ] [ alphabet ] [ letter/character ] [ of english alphabet ]"),
        (Letters(LETTERS), "english letter/alphabet"),
        (Letters("0123456789"), "[ decimal ] digit"),
        (Letters("."), "period/dot [ sign/character ]"),
        (Letters("?"), "question mark"),
        (Letters("*"), "asterisk"),
        (Letters("_"), "underscore"),
        (Letters("01"), "binary | zero/zeroe and/or one/1"),
        (Letters("()"), "bracket/parenthese/parenthesis sequence | [ opening and closing ] [ round ] bracket/parenthese"),

        (Compared(Operator::AtMost), "atmost $terms [ { lowercase/uppercase/english } character/letter/digit [ long ] ]"),
        (Compared(Operator::AtLeast), "atleast $value [ { lowercase/uppercase/english } character/letter/digit [ long ] ]"),
        (Compared(Less), "[ strictly ] less/smaller than $value"),
        (Compared(Greater), "[ strictly ] greater/larger/more than $value"),
        (Compared(Operator::Unequal), "is not equal $value | is distinct from $value"),
        (AtLeast(1), "positive | nonempty"),
        (AtLeast(0), "nonnegative"),
        (Nonzero, "nonzero"),
        (Between, "( between $terms [ to $value ] | [ in range | range/ranging ] from $value to/through $value | ( in | lie in | belong to ) range/segment/interval $terms [ to $value ] ) [ { lowercase/uppercase/english } character/letter/digit [ long ] ]"),
        (Equal, "( is [ equal ] | equal ) [ either/exactly | 1 of [ next ] [ character/letter/string/number/value ] [ : ] ] $terms"),
        (Length, "length | absolute value | count character/letter in/of"),
        (Long, "length [ exactly | equal | is ] $value | has length of $value | [ exactly ] $value { lowercase/uppercase/english } character/letter/digit [ long ] | of size $value"),
        (Sum, "[ total ] sum [ of ] | total [ value of ]"),
        (OverCases, "over/across/in/for/among/of/on/from [ all [ of ] ] [ $value ] case | over/across/for/among all [ query/set/input ] | for all case"),
        (Places, "[ exactly ] [ with/has ] [ exactly/atmost ] $value ( digit/place after [ decimal ] point | decimal place/digit )"),
        (Occurs(Operator::Equal), "exactly $value [ character/letter/occurrence ] [ of ] $terms | $terms [ each ] appear/occur/exist [ in $terms | in [ this ] $word ] exactly once"),
        (Occurs(Operator::AtLeast), "atleast $value [ character/letter/occurrence ] [ of ] $terms | $terms [ each ] appear/occur [ in $terms | in [ this ] $word ] atleast once"),

        (Without, "none of ( which | whose/its digit/character ) is $terms | not contain [ digit/character/letter ] $terms"),
        (Starts(Operator::Equal), "begin/start with $terms | first character/letter [ of/in $terms ] is $terms"),
        (Starts(Operator::Unequal), "not begin/start with $terms | first character/letter/digit [ of/in $terms ] is not $terms"),
        (Ends(Operator::Equal), "end with $terms | last character/letter [ of/in $terms ] is $terms"),
        (Ends(Operator::Unequal), "not end with $terms | last character/letter/digit [ of/in $terms ] is not $terms"),

        (Graph(&[Tree]), "[ valid/correct ] tree"),
        (Graph(&[NoParallelEdges]), "no edge/road ( appear/occur | is listed/given/repeated ) ( twice | more than once )"),
        (Graph(&[Simple]), "simple"),
        (Graph(&[Directed]), "directed"),
        (Graph(&[Undirected]), "undirected"),
        (Graph(&[Acyclic]), "acyclic | dag | ( no | not contain/has [ any ] | without ) [ directed ] cycle"),
        (Graph(&[Connected]), "is/and connected | connected { undirected/simple/weighted/, } graph"),
        (Graph(&[Connected]), "( possible to | [ you/1 ] can ) reach/get/travel/go/move [ to ] ( between any/each [ 2 | pair of ] $word | [ from ] any/each/all [ other ] $word from/to any/each [ other ] [ $word | 1 ] ) \
                               | any/each $word ( is reachable | can is reached ) from any/each [ other ] [ $word ] | there is/exist path/route/way between any/each ( 2 | pair of ) $word \
                               | from any/each $word [ , ] [ you/1 | it is possible to ] [ can ] reach/get/travel/go [ to ] any/each other [ $word | 1 ]"),
        (Graph(&[Simple]), "( no/neither/without | not contain/has [ any ] ) ( loop [ , ] and/or/nor [ no ] multiedge | multiedge [ , ] and/or/nor [ no ] loop )"),
        (Graph(&[Loopless]), "( no/without | not contain/has [ any ] ) loop | no $word [ that ] connect/lead/goe/connecting [ from ] $word to/with itself"),
        (Graph(&[NoParallelEdges]), "( no/without | not contain/has [ any ] ) multiedge | atmost 1 [ $word ] $word between/connecting [ any/each ] ( pair of | 2 ) $word \
                                     | between any/each ( pair of | 2 ) $word [ , ] there is atmost 1 $word | each/any ( pair of | 2 ) $word is connected by/with atmost 1 $word \
                                     | no 2 $word connect same ( pair of | 2 ) $word | no ( 2 | pair of ) $word is connected by more than 1 $word"),
        (Either, "[ either ] $chain [ , ] or $chain"),
        (Implies, "if $chain [ , ] [ then ] $chain | $chain then $chain"),
        (ImpliedBy, "$chain [ , ] if $chain"),
        (Divisible, "is ( divisible by | multiple of ) $value"),
        (FirstLetters, "first $value { lowercase/uppercase/english } letter [ of [ lowercase/uppercase ] [ english ] alphabet ]"),
        (Coprime, "coprime | relatively prime"),
        (EachOnce, "contain each of $terms exactly once"),
        (Found(Operator::Equal), "exactly $value [ integer ] [ pair/index/cell ] $terms ( such that | satisfying/with ) $chain"),
        (Found(Operator::AtLeast), "atleast $value [ integer ] [ pair/index/cell ] $terms ( such that | satisfying/with ) $chain"),
        (SameLength, "same length"),
    ])
});
