use lexent_core::Result;
use lexent_core::capability::{Filler, Filling, Gap, MaskedModel, PairModel, Probabilities, TokenCounts};
use lexent_sdk::proto::{self, request::Kind};

use super::{Instance, owned};

const NOT_FINITE: &str = "a score that is not a finite number";

impl MaskedModel for Instance {
    fn fill(&self, gap: &Gap, proposals: usize, fillers: &[&str]) -> Result<Filling> {
        let request = Kind::Fill(proto::FillRequest {
            before: gap.before.clone(),
            word: gap.word.clone(),
            after: gap.after.clone(),
            proposals: proposals as u32,
            fillers: owned(fillers),
        });
        let reply: proto::FillResponse = self.scheduler.run(|| self.call(request))?;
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
        let request = Kind::Resemble(proto::ResembleRequest { before, after, word, others: owned(others) });
        let reply: proto::ResembleResponse = self.scheduler.run(|| self.call(request))?;
        self.batch(others.len(), reply.cosines, NOT_FINITE, finite)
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
        let request = Kind::Classify(proto::ClassifyRequest { pairs: wire.collect() });
        let reply: proto::ClassifyResponse = self.scheduler.run(|| self.call(request))?;
        self.batch(pairs.len(), reply.probabilities, "probabilities that are not numbers that sum to 1", |wire| {
            let shares = [wire.entailment, wire.neutral, wire.contradiction].map(f64::from);
            let sum: f64 = shares.iter().sum();
            // Dividing in double precision takes out the rounding of single precision.
            let [entailment, neutral, contradiction] = shares.map(|share| share / sum);
            let sound = (sum - 1.0).abs() < 1e-3 && shares.iter().all(|&share| share >= 0.0);
            sound.then_some(Probabilities { entailment, neutral, contradiction })
        })
    }
}

fn finite(score: f32) -> Option<f64> {
    score.is_finite().then_some(score.into())
}
