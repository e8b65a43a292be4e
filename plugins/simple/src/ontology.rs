//! Reads the taxonomy of types from SIMPLE's ontology, in RDF/XML.

use std::path::Path;

use lexent_graph::Builder;
use lexent_sdk::xml::{self, Xml};
use lexent_sdk::{Error, Result, source};

pub(crate) fn read(path: &Path, graph: &mut Builder) -> Result<()> {
    let text = source::read(path)?;
    let ontology = Xml::parse(path, &text)?;
    let classes: Vec<_> = ontology.root().children().filter(|node| xml::is(*node, "Class")).collect();
    if classes.is_empty() {
        return Err(Error::in_file(path, "has no <owl:Class>; save the ontology as RDF/XML"));
    }
    for class in classes {
        let name = xml::attribute(class, "about").map_err(|problem| ontology.error(class, problem))?;
        graph.classify(local(name), None);
        // One with no `resource` wraps a restriction.
        let parents = class.children().filter(|node| xml::is(*node, "subClassOf"));
        for parent in parents.filter_map(|node| xml::attribute(node, "resource").ok()) {
            graph.classify(local(name), Some(local(parent)));
        }
    }
    Ok(())
}

fn local(iri: &str) -> &str {
    iri.rsplit(['#', '/']).next().unwrap_or(iri)
}
