//! A scenario's figures over its rounds, printed as Markdown tables.

use std::fmt::{self, Display};

#[derive(Default)]
pub(crate) struct Report {
    round: usize,
    figures: Vec<Series>,
    targets: Vec<(Series, f64)>,
    notes: Vec<String>,
}

struct Series {
    measure: String,
    of: String,
    /// One for each round.
    values: Vec<f64>,
}

impl Report {
    pub(crate) fn next_round(&mut self) {
        self.round += 1;
    }

    pub(crate) fn put(&mut self, measure: &str, of: impl Display, value: f64) {
        let of = of.to_string();
        match self.figures.iter_mut().find(|it| it.measure == measure && it.of == of) {
            Some(series) => series.values.push(value),
            None => self.figures.push(Series { measure: measure.into(), of, values: vec![value] }),
        }
    }

    /// A fact of this round that the figures cannot be read without.
    pub(crate) fn note(&mut self, text: impl Display) {
        self.notes.push(format!("Round {}: {text}", self.round));
    }

    /// This round's figure, unless it was left out.
    pub(crate) fn get(&self, measure: &str, of: impl Display) -> Option<f64> {
        let of = of.to_string();
        let series = self.figures.iter().find(|it| it.measure == measure && it.of == of)?;
        series.values.get(self.round - 1).copied()
    }

    /// The median of the rounds' values should be at most `most`.
    pub(crate) fn target(&mut self, measure: &str, of: impl Display, value: f64, most: f64) {
        let of = of.to_string();
        match self.targets.iter_mut().find(|(it, _)| it.measure == measure && it.of == of) {
            Some((series, _)) => series.values.push(value),
            None => {
                let series = Series { measure: measure.into(), of, values: vec![value] };
                self.targets.push((series, most));
            }
        }
    }

    /// A target for the ratio of two of this round's figures.
    pub(crate) fn ratio(&mut self, measure: &str, of: impl Display, to: impl Display, most: f64) {
        if let (Some(above), Some(below)) = (self.get(measure, &of), self.get(measure, &to)) {
            let without_unit = measure.rsplit_once(", ").map_or(measure, |(name, _)| name);
            self.target(without_unit, format!("{of} / {to}"), above / below, most);
        }
    }
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

/// Three digits are as many as any figure here can claim.
fn rounded(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&limit| value.abs() < limit).count();
    format!("{value:.decimals$}")
}

impl Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Series { measure, of, values } = self;
        let least = rounded(values.iter().copied().fold(f64::INFINITY, f64::min));
        let most = rounded(values.iter().copied().fold(f64::NEG_INFINITY, f64::max));
        write!(f, "| {measure} | {of} | {} | {least} to {most} |", rounded(median(values)))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n| Measure | Of | Median | Range |\n|---|---|---|---|")?;
        let mut figures: Vec<&Series> = self.figures.iter().collect();
        figures.sort_by_key(|it| self.figures.iter().position(|first| first.measure == it.measure));
        figures.iter().try_for_each(|series| writeln!(f, "{series}"))?;
        if !self.targets.is_empty() {
            writeln!(
                f,
                "\n| Target | Of | Median | Range | At most | |\n|---|---|---|---|---|---|"
            )?;
        }
        self.targets.iter().try_for_each(|(series, most)| {
            let verdict = if median(&series.values) <= *most { "holds" } else { "MISSED" };
            writeln!(f, "{series} {most} | {verdict} |")
        })?;
        if !self.notes.is_empty() {
            writeln!(f)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "- {note}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_taken_within_a_round_and_judged_by_their_median() {
        let mut report = Report::default();
        for (ours, theirs) in [(10.0, 40.0), (30.0, 50.0), (7.0, 10.0)] {
            report.next_round();
            report.put("CPU, us", "ours", ours);
            report.put("CPU, us", "theirs", theirs);
            report.ratio("CPU, us", "ours", "theirs", 0.5);
            report.ratio("CPU, us", "ours", "absent", 0.5);
        }
        let text = report.to_string();
        assert!(text.contains("| CPU, us | ours | 10.0 | 7.00 to 30.0 |"), "{text}");
        assert!(text.contains("| CPU | ours / theirs | 0.600 | 0.250 to 0.700 | 0.5 | MISSED |"));
        assert!(!text.contains("absent"));
    }
}
