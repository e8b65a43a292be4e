//! Recipes for texts of any size that are hard to read, and their mutation.

use fastrand::Rng;

/// In a recipe, each of these becomes a word that the text has not had yet.
const NEW_WORD: char = '§';

/// A text is its start, then one part repeated, then another as often, and then its end. So it can nest to any depth.
#[derive(Debug, Clone)]
pub struct Recipe {
    start: String,
    opening: String,
    closing: String,
    end: String,
}

/// Parts that are only repeated.
#[rustfmt::skip]
const REPEATS: &[&str] = &[
    // Prose, lists and distinct words.
    "The dog saw a cat in the big red house. ", "§ ", "§. ", "no dog, ", "not ", "big ", "He saw it. ", "Ann § met §. ",
    "12 ", "a. ", "a.", ".", "J. ", "a.Bc", "l'", "n't", "give up ", "a.[1]", "[1]", "a", "a@", "\\a", "a_", " ",
    // Other scripts, combining marks, and characters that grow when they are normalised.
    "狗", "狗。", "กา", "काम। ", "\u{102b}", "\u{301}\u{316}", "🇮", "👩\u{200d}", "\u{fdfa}", "İ", "ﬃ", "\u{ad}", "\0",
    // Lines.
    "a\n\n", "A\n", "A\r", "§-\n", "a-\n", "-", "• a\n", "a  \n", "A: b\n",
    // Markdown.
    "[", "]", "[a](", "[a](<b", "![[", "[a][", "[]((", "[a]: b\n", "[§]: b\n", "*a ", "a* ", "*a_ ", "**a*", "_a*_ ", "`a``",
    "> ", "- ", "1. ", "- a\n", "# a\n", "```\n", "|", "<", "<a ", "a <!--", "a <![CDATA[", "a <?", "<b>", "&", "&amp;",
    // Formulas, templates and calls.
    "$a", "{{", "\\begin{align}", "<code>", "a(",
];

/// Whole recipes, in the order of [`Recipe`]'s fields.
const NESTS: &[[&str; 4]] = &[
    ["", "[", "]", ""],
    ["", "[a", "](b)", ""],
    ["", "![a", "](b)", ""],
    ["", "*a **a ", " a** a*", ""],
    ["", "*", "*", ""],
    ["", "> ", "a\n", ""],
    ["", "- ", "a\n", ""],
    ["", "- ", "\n", ""],
    ["", "> - ", "\n>", ""],
    ["[a]: ", "b", " [a]", ""],
    ["[a]: b\n\n", "[a] ", "", ""],
    ["", "|a", "", "\n|-|\n"],
    ["a|b|c|d|e|f|g|h\n-|-|-|-|-|-|-|-\n", "x\n", "", ""],
    ["a b c d e f g h i j k l m n o p q r s t u v w x y z|b\n-|-\n", "§|y\n", "", ""],
    ["name,note\n", "§,b\n", "", ""],
    ["name,note\na,\"", "\"\"", "", "\""],
    ["[", "[", "]", "]"],
    ["[", "{\"a\":[", "]}", "]"],
    ["[", "{\"§\":1},", "", "1]"],
    ["[\"", "\\u00e9", "\\n", "\"]"],
    ["[\"", ",\\\"", "", "]"],
    ["<table>", "<tr><td colspan=99 rowspan=999999>a<td>b", "", "</table>"],
    ["<p>", "<b>", "", "</p>"],
    ["<p>", "<ul><li>a", "</ul>", ""],
    ["<p></p><a ", "§=\" ", "", ""],
    ["<p></p><a ", "§ ", "", ">"],
    ["<table><tr>", "<th>a", "<tr><td>b", "</table>"],
    ["<p></p><script>", "<!--<script>", "", ""],
];

impl Recipe {
    /// The recipes that the search starts from.
    pub fn all() -> Vec<Self> {
        let nests = NESTS.iter().copied().chain(REPEATS.iter().map(|&part| ["", part, "", ""]));
        nests.map(Self::new).collect()
    }

    pub fn new(parts: [&str; 4]) -> Self {
        let [start, opening, closing, end] = parts.map(str::to_owned);
        Self { start, opening, closing, end }
    }

    /// A text of nearly `bytes` bytes, with `middle` between the two repeated parts.
    pub fn text(&self, bytes: usize, middle: &str) -> String {
        let word_bytes = word(0).len();
        let size = |part: &str| part.replace(NEW_WORD, &"x".repeat(word_bytes)).len();
        let room = bytes.saturating_sub(size(&self.start) + middle.len() + size(&self.end));
        let repeats = room / (size(&self.opening) + size(&self.closing));
        let (opening, closing) = (self.opening.repeat(repeats), self.closing.repeat(repeats));
        let template = [&*self.start, &opening, middle, &closing, &self.end].concat();

        let mut parts = template.split(NEW_WORD);
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (number, part) in parts.enumerate() {
            text += &word(number);
            text += part;
        }
        text
    }

    /// This recipe with one of its parts extended or replaced by a part of another.
    pub fn mutated(&self, random: &mut Rng) -> Self {
        let (mut mutant, other) = (self.clone(), random.choice(Self::all()).unwrap());
        match random.u8(..5) {
            0 => mutant.opening += &other.opening,
            1 => mutant.opening.insert_str(0, &other.opening),
            2 => mutant.closing = other.opening,
            3 => mutant.start += &other.opening,
            _ => (mutant.start, mutant.end) = (other.start, other.end),
        }
        mutant
    }
}

/// A different word of five letters for each number.
pub fn word(number: usize) -> String {
    (0..5).map(|digit| char::from(b'a' + (number / 26usize.pow(digit) % 26) as u8)).collect()
}
