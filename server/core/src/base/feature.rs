/// One named measurement behind an answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Feature {
    /// What was measured.
    pub name: &'static str,
    /// The measurement.
    pub value: f64,
    /// What it added to the sum behind the score, where a method has such a sum.
    pub contribution: Option<f64>,
}

impl Feature {
    pub(crate) fn new(name: &'static str, value: f64) -> Self {
        Self { name, value, contribution: None }
    }
}
