//! What evaluation and training ask of the engine, beside answers.

use lexent_core::judge::Method;
use lexent_core::judge::classifier::ClassifierTrainer;
use lexent_core::judge::features::FeatureSet;
use lexent_core::lexical::Target;
use lexent_core::rank::fused::{Evidence, Fused, Stage};
use lexent_core::tasks::entail;
use lexent_core::tasks::substitute::Query;
use lexent_core::{Feature, Profile, Resources};

use super::{Engine, Route};
use crate::language::methods::Judge;
use crate::{Language, Model, Result, TrainedMethod, Trainer, limits};

impl Engine {
    /// The weights of a language's `fused` substitution.
    pub fn fused(&self, language: &str) -> Result<&Fused> {
        Ok(&self.language(language)?.methods.fused)
    }

    /// Gives what a ranker sees of a target's candidates after one of its passes.
    pub fn evidence(&self, language: &str, query: &Query, fused: &Fused, stage: Stage) -> Result<Evidence> {
        limits::check_query(query)?;
        let route = Route { language, ..Route::default() };
        let answer = self.run(route, &self.select(route)?, Fused::PROFILE, |resources| {
            let document = query.document(resources)?;
            let target = Target::select(resources, &document, query)?;
            let mut evidence = fused.gather(resources, &[&target])?;
            if stage == Stage::Second {
                evidence = fused.shortlist(resources, &[&target], &mut evidence)?;
            }
            Ok(evidence.remove(0))
        });
        Ok(answer?.value)
    }

    /// The checkpoint of a language's masked model.
    pub fn masked_checkpoint(&self, language: &str) -> Result<String> {
        let route = Route { language, ..Route::default() };
        let checkpoint = |resources: &Resources| Ok(resources.masked_model()?.info()?.checkpoint.clone());
        Ok(self.run(route, &self.select(route)?, Fused::PROFILE, checkpoint)?.value)
    }

    /// What training starts from, if the route's method learns. `afresh` sets the present calibration aside.
    pub fn trainer(&self, route: Route, afresh: bool) -> Result<Option<Trainer>> {
        let selection = self.select(route)?;
        Ok(match selection.language.judge(route.method, route.features)? {
            Judge::Fused if afresh => Some(Trainer::Fused(Default::default())),
            Judge::Fused => Some(Trainer::Fused(selection.language.methods.calibrated(&selection).clone())),
            Judge::Neural => None,
            Judge::Classifier(learner) => {
                let feature_set = route.features.unwrap_or(FeatureSet::All);
                Some(Trainer::Classifier(ClassifierTrainer { learner, feature_set }))
            }
        })
    }

    /// Gives the features that a method measures of a pair.
    pub fn measure(&self, route: Route, method: &dyn Method, query: &entail::Query) -> Result<Vec<Feature>> {
        limits::check_pair(query)?;
        Ok(self
            .run(route, &self.select(route)?, method.profile(), |resources| {
                entail::measure(resources, &self.indexes, method, query)
            })?
            .value)
    }

    /// Makes a model of a method that was trained on a route's features.
    pub fn model(&self, route: Route, method: TrainedMethod) -> Result<Model> {
        Model::new(method, self.select(route)?.resources())
    }

    /// Opens what a language has for analysing running text.
    pub fn analysis(&self, language: &str) -> Result<Resources> {
        let (route, profile) = (
            Route { language, ..Route::default() },
            Profile { name: "analysis", needs: &[], uses: Language::ANALYSIS },
        );
        Ok(self.run(route, &self.select(route)?, profile, |resources| Ok(resources.clone()))?.value)
    }
}
