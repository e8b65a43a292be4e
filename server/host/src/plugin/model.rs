use std::sync::Arc;

use lexent_core::Result;
use lexent_core::capability::{Filler, Filling, Gap, MaskedModel, PairModel, Probabilities, TokenCounts};
use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{self};

use super::{Instance, owned};

const NOT_FINITE: &str = "a score that is not a finite number";

/// A longer list of words is tried in parts, between which other requests get their turn.
const WORDS_A_TRIAL: usize = 128;

impl MaskedModel for Instance {
    fn fill(&self, gap: &Gap, proposals: usize, fillers: &[&str]) -> Result<Filling> {
        let Gap { before, word, after } = gap.clone();
        let gaps = [proto::Gap { before, word, after, proposals: proposals as u32, fillers: owned(fillers) }];
        let cost = |gap: &proto::Gap| tokens([&gap.before, &gap.word, &gap.after]);
        let call =
            |gaps| Ok(self.call_for_all::<proto::FillResponse>(Kind::Fill(proto::FillRequest { gaps }))?.fillings);
        let reply = self.scheduled(&gaps, cost, call)?.remove(0);
        let filler = |proto::Filler { text, log_probability, log_probability_at_word, tokens }| {
            Some(Filler {
                text,
                log_probability: finite(log_probability)?,
                log_probability_at_word: finite(log_probability_at_word)?,
                tokens: tokens as usize,
            })
        };
        Ok(Filling {
            proposals: self.each(reply.proposals, NOT_FINITE, filler)?,
            fillers: self.batch(fillers.len(), reply.fillers, NOT_FINITE, filler)?,
        })
    }

    fn compare(&self, word: &str, others: &[&str]) -> Result<Vec<f64>> {
        let reply: proto::CompareResponse =
            self.call(Kind::Compare(proto::CompareRequest { word: word.to_owned(), others: owned(others) }))?;
        self.batch(others.len(), reply.cosines, NOT_FINITE, finite)
    }

    fn resemble(&self, gap: &Gap, others: &[&str]) -> Result<Vec<f64>> {
        let Gap { before, word, after } = gap.clone();
        let trial = |others| proto::Trial {
            before: before.clone(),
            after: after.clone(),
            word: word.clone(),
            others: owned(others),
        };
        let trials = Vec::from_iter(others.chunks(WORDS_A_TRIAL).map(trial));
        // It goes through half of the layers.
        let cost = |trial: &proto::Trial| tokens([&trial.before, &trial.after].into_iter().chain(&trial.others)) / 2;
        let call = |trials| {
            Ok(self
                .call_for_all::<proto::ResembleResponse>(Kind::Resemble(proto::ResembleRequest { trials }))?
                .resemblances)
        };
        let cosines = self.scheduled(&trials, cost, call)?.into_iter().flat_map(|resemblance| resemblance.cosines);
        self.batch(others.len(), cosines.collect(), NOT_FINITE, finite)
    }
}

impl PairModel for Instance {
    fn count_tokens(&self, texts: &[&str]) -> Result<TokenCounts> {
        let reply: proto::CountTokensResponse =
            self.call(Kind::CountTokens(proto::CountTokensRequest { texts: owned(texts) }))?;
        let counts = self.batch(texts.len(), reply.counts, "a bad count", |count| count.try_into().ok())?;
        Ok(TokenCounts { counts, window: reply.window as usize })
    }

    fn classify(&self, pairs: &[(&str, &str)]) -> Result<Vec<Probabilities>> {
        let wire = pairs
            .iter()
            .map(|&(text, hypothesis)| proto::Pair { text: text.to_owned(), hypothesis: hypothesis.to_owned() });
        let call = |pairs| {
            Ok(self
                .call_for_all::<proto::ClassifyResponse>(Kind::Classify(proto::ClassifyRequest { pairs }))?
                .probabilities)
        };
        let answers = self.scheduled(&Vec::from_iter(wire), |pair| tokens([&pair.text, &pair.hypothesis]), call)?;
        self.each(answers, "probabilities that are not numbers that sum to 1", |wire| {
            let shares = [wire.entailment, wire.neutral, wire.contradiction].map(f64::from);
            let sum: f64 = shares.iter().sum();
            // Dividing in double precision takes out the rounding of single precision.
            let [entailment, neutral, contradiction] = shares.map(|share| share / sum);
            let sound = (sum - 1.0).abs() < 1e-3 && shares.iter().all(|&share| share >= 0.0);
            sound.then_some(Probabilities { entailment, neutral, contradiction })
        })
    }
}

impl Instance {
    /// Has the model answer some inputs, together with those of other requests.
    fn scheduled<I: Clone + Send + 'static, O: Send + 'static>(
        &self,
        inputs: &[I],
        tokens: impl Fn(&I) -> usize,
        call: impl Fn(Vec<I>) -> Result<Vec<O>>,
    ) -> Result<Vec<O>> {
        let call = |inputs: Vec<I>| self.batch(inputs.len(), call(inputs)?, "", Some);
        self.scheduler.run(Arc::as_ptr(&self.connection).addr(), &self.cancel, inputs, tokens, call)
    }
}

/// Roughly how many tokens some texts have. Counting them would cost a call.
fn tokens<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| 1 + text.len() / 5).sum()
}

fn finite(score: f32) -> Option<f64> {
    score.is_finite().then_some(score.into())
}
