//! What a bone's name says about it, in the conventions of the common rigs.

use crate::Side;

/// The words for each digit, from the thumb on.
const DIGITS: [&[&str]; 5] =
    [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["little", "pinky", "pinkie"]];
/// The middle finger's words also name the middle phalanx of any finger.
const MIDDLE: usize = 2;
const SIDES: [[&str; 2]; 2] = [["left", "l"], ["right", "r"]];
/// Words for the bone in the palm that a finger begins with.
const METACARPAL: [&str; 4] = ["metacarpal", "meta", "carpal", "palm"];
/// Words for a marker at a fingertip, which carries no skin.
const TIP: [&str; 6] = ["tip", "end", "nub", "null", "marker", "aux"];

/// A bone's name as lower-case words and numbers. `LeftHandIndex1` is `left`, `hand`, `index` and `1`.
pub struct Name(Vec<String>);

impl Name {
    pub fn new(name: &str) -> Self {
        let letters: Vec<char> = name.chars().collect();
        let mut spaced = String::new();
        for (index, &letter) in letters.iter().enumerate() {
            let before = if index == 0 { ' ' } else { letters[index - 1] };
            let after = letters.get(index + 1).copied().unwrap_or(' ');
            let is_a_capital = letter.is_uppercase() && (before.is_lowercase() || after.is_lowercase());
            if is_a_capital || letter.is_numeric() != before.is_numeric() {
                spaced.push(' ');
            }
            spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        }
        Self(spaced.replace("finger", " finger ").split_whitespace().map(String::from).collect())
    }

    fn has(&self, wanted: &[&str]) -> bool {
        self.0.iter().any(|word| wanted.contains(&word.as_str()))
    }

    pub fn word_count(&self) -> usize {
        self.0.len()
    }

    pub fn side(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.has(&SIDES[side]))
    }

    /// Which digit of a hand it belongs to, from 0 for the thumb.
    pub fn digit(&self) -> Option<usize> {
        if self.has(&["toe"]) {
            return None;
        }
        let other_digit = (0..DIGITS.len()).find(|&digit| digit != MIDDLE && self.has(DIGITS[digit]));
        other_digit.or(self.has(DIGITS[MIDDLE]).then_some(MIDDLE))
    }

    /// The first number after the word for its digit.
    pub fn number(&self) -> Option<u32> {
        let digit = DIGITS[self.digit()?];
        self.0.iter().skip_while(|word| !digit.contains(&word.as_str())).find_map(|word| word.parse().ok())
    }

    /// Whether it has a word for the middle, apart from the one that names its finger.
    pub fn is_middle_phalanx(&self) -> bool {
        let middles = self.0.iter().filter(|word| DIGITS[MIDDLE].contains(&word.as_str())).count();
        middles > usize::from(self.digit() == Some(MIDDLE))
    }

    pub fn is_metacarpal(&self) -> bool {
        self.has(&METACARPAL)
    }

    pub fn is_tip(&self) -> bool {
        self.has(&TIP)
    }

    /// Rigify has several bones for each joint, and those named `DEF-` carry the skin.
    pub fn is_deforming(&self) -> bool {
        self.has(&["def"])
    }
}
