//! ICU's patterns for decimal numbers, without exponents, significant digits, padding or currencies.

/// The prefix and the suffix as the pattern has them.
pub(crate) type Affixes = [String; 2];

#[derive(Clone, Default)]
pub(crate) struct Pattern {
    pub positive: Affixes,
    pub negative: Option<Affixes>,
    pub least_integer: i64,
    pub least_fraction: i64,
    pub most_fraction: i64,
    /// Zero for none.
    pub grouping: i64,
    pub secondary_grouping: i64,
    pub shows_point: bool,
}

/// Each character, and whether quotes make it literal.
pub(crate) fn letters(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    text.char_indices().scan(false, |is_quoted, (at, letter)| {
        *is_quoted ^= letter == '\'';
        Some((at, letter, *is_quoted || letter == '\''))
    })
}

fn split(text: &str) -> Option<(Affixes, &str)> {
    if letters(text).any(|(_, letter, is_literal)| !is_literal && "@*¤".contains(letter)) {
        return None;
    }
    let is_numeric = |letter: char| "#0,.".contains(letter);
    let start = letters(text).find(|&(_, letter, is_literal)| !is_literal && is_numeric(letter))?.0;
    let suffix = text[start..].trim_start_matches(is_numeric);
    let is_plain = !suffix.starts_with(|letter: char| letter == 'E' || letter.is_ascii_digit());
    is_plain.then(|| ([text[..start].into(), suffix.into()], &text[start..text.len() - suffix.len()]))
}

impl Pattern {
    pub fn parse(text: &str) -> Option<Self> {
        let end = letters(text).find(|&(_, letter, is_literal)| letter == ';' && !is_literal).map(|(at, ..)| at);
        let (positive, number) = split(&text[..end.unwrap_or(text.len())])?;
        let (integer, fraction) = number.split_once('.').unwrap_or((number, ""));
        let groups: Vec<_> = integer.split(',').skip(1).map(|group| group.len() as i64).collect();
        let zeros = |digits: &str| digits.matches('0').count() as i64;
        Some(Self {
            positive,
            negative: end.and_then(|end| split(&text[end + 1..])).map(|(affixes, _)| affixes),
            least_integer: zeros(integer).max((zeros(fraction) == 0).into()),
            least_fraction: zeros(fraction),
            most_fraction: fraction.len() as i64,
            grouping: groups.last().copied().unwrap_or(0),
            secondary_grouping: groups.iter().rev().nth(1).copied().unwrap_or(0),
            shows_point: number.ends_with('.'),
        })
    }

    /// Whether a separator comes before the last `remaining` digits of the integer.
    pub fn starts_group(&self, remaining: i64) -> bool {
        let later = if self.secondary_grouping > 0 { self.secondary_grouping } else { self.grouping };
        self.grouping > 0 && remaining >= self.grouping && (remaining - self.grouping) % later == 0
    }

    pub fn show(&self) -> String {
        let width = self.least_integer.max(self.grouping + self.secondary_grouping + 1);
        let mut number = String::new();
        for remaining in (1..=width).rev() {
            number.extend((remaining < width && self.starts_group(remaining)).then_some(','));
            number.push(if remaining <= self.least_integer { '0' } else { '#' });
        }
        number.extend((self.most_fraction > 0 || self.shows_point).then_some('.'));
        number.extend((0..self.most_fraction).map(|place| if place < self.least_fraction { '0' } else { '#' }));
        let forms = [Some(&self.positive), self.negative.as_ref()].into_iter().flatten();
        forms.map(|[prefix, suffix]| format!("{prefix}{number}{suffix}")).collect::<Vec<_>>().join(";")
    }
}
